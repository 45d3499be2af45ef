from collections import Counter
from itertools import combinations, pairwise
from math import ceil

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kb.errors import KbError
from kb.function.gap import TREE_SIZE, Miner
from kb.function.gap import mining as gap_mining
from kb.function.methods import METHODS
from tests.functions.worlds import everyone, toy

PROTEINS = "ABCDEFGHI"


def brute_force(edges, labelled, target, depth, max_gap, support):
    """The frequent patterns with their supports, by listing every subsequence of every path."""
    paths, seen, leaves = [[target]], {target}, []
    for path in paths:
        partners = sorted({other for edge in edges if path[-1] in edge for other in edge} & labelled.keys() - seen)
        if len(path) > depth or not partners:
            leaves += [path[1:]] * (len(path) > 1)
        else:
            seen.update(partners)
            paths += [[*path, other] for other in partners]
    counts = Counter()
    for leaf in leaves:
        sequence = [label for protein in leaf for label in sorted(labelled[protein])]
        choices = (places for size in range(1, depth + 1) for places in combinations(range(len(sequence)), size))
        allowed = (places for places in choices if all(b - a - 1 <= max_gap for a, b in pairwise(places)))
        counts.update({"".join(sequence[place] for place in places) for places in allowed})
    least = support if support >= 1 else ceil(support * len(leaves))
    return {pattern: count for pattern, count in counts.items() if count >= least}


@settings(max_examples=120)
@given(
    edges=st.sets(st.sampled_from(["".join(pair) for pair in combinations(PROTEINS, 2)]), min_size=6, max_size=13),
    labelled=st.dictionaries(st.sampled_from(PROTEINS), st.sets(st.sampled_from("wxyz"), min_size=1), min_size=7),
    depth=st.integers(1, 5),
    max_gap=st.integers(0, 7),
    support=st.sampled_from([1, 2, 3, 0.5]),
)
def test_it_equals_a_brute_force_miner(edges, labelled, depth, max_gap, support):
    evidence, labels = toy(" ".join(edges), labelled)
    assume(len(labels.terms))
    terms, mine = labels.terms["term"].tolist(), Miner(evidence, labels, depth, max_gap, support)
    parameters = {"depth": depth, "max_gap": max_gap, "support": support}
    assigned = METHODS["gap"](evidence, labels, everyone(evidence), parameters).offer(labels)
    for position, target in enumerate(evidence.proteins):
        expected, mined = brute_force(edges, labelled, target, depth, max_gap, support), mine(position)
        spelt = ["".join(terms[item] for item in pattern if item >= 0) for pattern in mined.patterns]
        assert sorted(zip(spelt, mined.supports.tolist(), strict=True)) == sorted(expected.items())

        itemsets = Counter(
            frozenset(items)
            for pattern in expected
            for size in range(1, 5)
            for items in combinations(set(pattern), size)
        )
        chosen = frozenset(terms[term] for term in assigned[[position]].indices)
        assert itemsets[chosen] == max(itemsets.values()) if expected else not chosen


def test_a_gap_is_the_number_of_labels_skipped():
    """The paper's example: {f1 f2} {f1 f3 f4} {f1 f2 f3} holds f1 f2 f2 only across a gap of four."""
    evidence, labels = toy("TA AB BC", {"A": "12", "B": "134", "C": "123"})
    found = {
        gap: Miner(evidence, labels, 3, gap, 1)(evidence.proteins.get_loc("T")).patterns.tolist() for gap in (3, 4)
    }
    assert [0, 1, 1] in found[4]
    assert [0, 1, 1] not in found[3]
    assert [1, 2, 3] in found[3]


def test_a_targets_own_labels_play_no_part():
    scores = []
    for own in ("x", "y"):
        evidence, labels = toy("AB AC BC CD", {"A": own, "B": "x", "C": "xy", "D": "y"})
        scores.append(METHODS["gap"](evidence, labels, np.array([0])).scores.toarray())
    assert scores[0].any()
    assert np.array_equal(*scores)


def test_the_tree_is_bounded_at_a_hub_unless_the_support_needs_more():
    spokes = [chr(0x100 + number) for number in range(200)]
    evidence, labels = toy(" ".join("A" + spoke for spoke in spokes), dict.fromkeys(spokes, "x"))
    assert len(Miner(evidence, labels, 3, 3, 0.3)(0).places) == TREE_SIZE
    assert Miner(evidence, labels, 3, 3, 150)(0).supports.tolist() == [200]


def test_a_sequence_is_cut_at_one_word():
    many = [chr(0x100 + number) for number in range(70)]
    evidence, labels = toy("AB", {"B": many})
    assert len(Miner(evidence, labels, 1, 0, 1)(0).patterns) == gap_mining.MAX_ITEMS


def test_too_many_patterns_or_labels_are_refused():
    many = [chr(0x100 + number) for number in range(300)]
    evidence, labels = toy("AB", {"B": many[:64]})
    with pytest.raises(KbError, match="raise the support"):
        Miner(evidence, labels, 5, 63, 1)(0)
    with pytest.raises(KbError, match="use a GO slim"):
        Miner(*toy("AB", {"B": many}), 3, 3, 1)


def test_the_reason_names_a_pattern_and_the_partners_it_runs_through():
    evidence, labels = toy("AB BC BD", {"B": "x", "C": "xy", "D": "x"})
    prediction = METHODS["gap"](evidence, labels, np.array([0]), {"support": 2})
    assert prediction.explain(prediction.offer(labels)) == [
        [
            "2 of 2 frequent patterns hold it, mostly on paths through B; “x → x” is on 2 of 2 paths",
            "1 of 1 annotated partner has it: B",
        ]
    ]
