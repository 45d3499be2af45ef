from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd
import pytest

from kb.complexes.cohesion import affinity as cohesion_affinity
from kb.complexes.cohesion import cohesion
from kb.complexes.evaluation import score
from kb.complexes.mcl import mcl
from kb.core.network import Network
from tests.complexes.graphs import from_pairs, planted, random_network
from tests.data import CLUSTERONE, real_complexes, real_network

YEAST = ["yeast_collins", "yeast_krogan_core", "yeast_krogan_extended", "yeast_dip_core", "yeast_biogrid"]


def plain_candidates(network):
    """Steps 1 to 3 of docs/validation/complexes.md on dense matrices: each candidate's quality.

    Also those that are at a peak on some seed's path."""
    w = np.minimum(network.adjacency.toarray().astype(float) / np.percentile(network.adjacency.data, 99), 1)
    mass = 5 + (w**2).sum(1)
    c = np.sqrt(w) * (2.5 * w + w @ w) / (np.minimum.outer(mass, mass) ** 0.7 * np.maximum.outer(mass, mass) ** 0.3)
    c[c < 0.1] = w[c < 0.1] = 0
    total, qualities, peaks = c.sum(1), {}, set()
    for seed in range(len(w)):
        members, path = [seed], []
        while True:
            n, pull, inside = len(members), c[members].sum(0), np.ix_(members, members)
            outsiders = [x for x in range(len(w)) if x not in members and pull[x] >= 0.02 * n]
            rival = max(outsiders, key=lambda x: pull[x] / total[x] ** 0.1, default=None)
            clique_grows = rival is not None and (c[inside] > 0).sum() + 2 * (c[members, rival] > 0).sum() == n * (
                n + 1
            )
            if n >= 2 and not (clique_grows and pull[rival] * (n - 1) >= 0.98 * c[inside].sum()):
                density = (c[inside].sum() / n - (0 if rival is None else 0.175 * pull[rival])) / n
                isolation, coverage = c[inside].sum() / total[members].sum(), w[inside].sum() / (n * (n - 1))
                quality = density * (4 + 3 * isolation) / 7 / coverage**0.2 * (n / 4) ** 0.125
                qualities[frozenset(members)] = {2: 0.725 * density * isolation**0.5, 3: 0.825 * quality}.get(
                    n, quality
                )
                path.append(frozenset(members))
            if rival is None or pull[seed] < 0.4 * c[inside].sum() / n:
                break
            members.append(rival)
        peaks |= {one for one, after in pairwise([*path, None]) if qualities.get(after, 0) <= qualities[one]}
    return qualities, peaks


def akin(one, other):
    return 2 * len(one & other) > min(len(one), len(other))


def plain_cohesion(network):
    """Steps 4 and 5: the main forms and the variants, with their qualities."""
    (qualities, peaks), main, variants, bar = plain_candidates(network), [], [], 0.07

    def as_main(members):
        reuse = sum(len(members & other) for other in main) / len(members)
        return qualities[members] * 0.4**reuse * (not any(akin(members, other) for other in main))

    def as_variant(members):
        overlap = max(len(members & other) ** 2 / (len(members) * len(other)) for other in main + variants)
        reuse = sum(len(members & other) for other in main + variants) / len(members)
        allowed = len(members) > 2 and overlap <= 0.8 and any(akin(members, other) for other in main)
        return qualities[members] * (2 / 3) ** reuse * (1 - overlap / 3) * allowed

    while (offer := as_main(best := max(qualities, key=as_main))) >= min(bar, 0.15):
        main.append(best)
        bar += 1.3 * offer / len(network)
    while as_variant(best := max(peaks, key=as_variant)) >= 0.065:
        variants.append(best)
    weights = network.adjacency.toarray() / np.percentile(network.adjacency.data, 99)
    main = [one for one in main if len(one) > 2 or weights[tuple(one)] >= 0.9 or any(akin(one, v) for v in variants)]
    return ({tuple(network.proteins[sorted(one)]): qualities[one] for one in sets} for sets in (main, variants))


def of_pairs(pairs):
    return Network.from_edges(*zip(*pairs, strict=True))


def names(prefix, count):
    return tuple(f"{prefix}{i:05}" for i in range(count))


@pytest.mark.parametrize("seed", range(12))
def test_equals_the_plain_description(seed, monkeypatch):
    monkeypatch.setattr(cohesion_affinity, "BLOCK", 16)
    random = np.random.default_rng(seed)
    groups = [random.choice(60, random.integers(3, 11), replace=False) for _ in range(10)]
    pairs = [pair for group in groups for pair in combinations(group, 2) if random.random() < 0.7]
    a, b = np.concatenate([pairs, random.integers(60, size=(40, 2))]).T
    network = Network.from_positions(names("P", 60), a, b, random.uniform(0.3, 1, len(a)))
    found, (main, variants) = cohesion(network), plain_cohesion(network)
    assert len(main) > 3
    assert variants
    for sets, expected in ((found, main), (found.variants, variants)):
        assert dict(zip(sets, sets.scores, strict=True)) == pytest.approx(expected, rel=1e-5)
    assert all(akin(set(one), set(found[family])) for one, family in zip(found.variants, found.variant_of, strict=True))


@pytest.mark.parametrize("size", [4, 6, 12])
def test_planted_cliques_come_out_whole_and_once(size):
    rows, cliques = planted(size=size)
    assert sorted(cohesion(of_pairs(rows))) == [tuple(sorted(clique)) for clique in cliques]


def test_two_complexes_may_share_a_protein():
    first, second = (*names("A", 5), "S"), (*names("B", 5), "S")
    assert set(cohesion(of_pairs([*combinations(first, 2), *combinations(second, 2)]))[:2]) == {first, second}


def test_recovers_incomplete_complexes_from_noise():
    random, proteins = np.random.default_rng(0), names("P", 600)
    groups = [proteins[first : first + 8] for first in range(0, 240, 8)]
    pairs = [pair for group in groups for pair in combinations(group, 2) if random.random() < 0.8]
    found = cohesion(of_pairs(pairs + random.choice(proteins, (900, 2)).tolist()))
    for sets, least in ((found, 0.6), (found.with_variants(), 0.7)):
        best = [max(len(set(group) & set(one)) ** 2 / (8 * len(one)) for one in sets) for group in groups]
        assert min(best) >= least
        assert np.median(best) == 1
    assert all(any(len(set(top) & set(group)) >= 0.8 * len(top) for group in groups) for top in found[:20])


def test_a_bait_and_its_preys_are_a_complex_but_rank_below_a_clique():
    found = cohesion(from_pairs("AB AC AD AE WX WY WZ XY XZ YZ"))
    assert found.members == [tuple("WXYZ"), tuple("ABCDE")]


def test_two_proteins_that_have_only_each_other_are_a_complex_beside_any_others():
    cliques = [pair for i in range(30) for pair in combinations(names(f"K{i:02}_", 5), 2)]
    assert cohesion(of_pairs([*cliques, ("X", "Y")]))[-1] == ("X", "Y")


def test_equal_complexes_are_all_kept_whatever_their_names():
    trios = [names(f"T{i:02}_", 3) for i in range(40)]
    assert set(cohesion(of_pairs([(hub, end) for hub, *ends in trios for end in ends]))) == set(trios)


def test_the_unit_of_the_weights_changes_nothing():
    network = random_network(1, 300, weighted=True)
    rows = network.to_frame()
    assert cohesion(Network.from_edges(rows["a"], rows["b"], rows["weight"] / 64)).members == cohesion(network).members


def test_threads_change_nothing_across_blocks(monkeypatch):
    network, results = random_network(2, 4 * cohesion_affinity.BLOCK), []
    for threads in "14":
        monkeypatch.setenv("PPIKB_THREADS", threads)
        found = cohesion(network)
        results.append((found.members, found.scores.tolist()))
    assert results[0] == results[1]


def test_work_is_bounded_at_hubs_and_size_in_huge_cliques():
    hubs, clique = names("H", 4), names("K", 300)
    network = of_pairs([*combinations(hubs, 2), *product(hubs, names("L", 2000)), *combinations(clique, 2)])
    assert np.diff(cohesion_affinity.affinities(network).starts).max() == cohesion_affinity.MAX_PARTNERS
    found = cohesion(network)
    assert len(found[0]) == found.sizes.max() == 100
    assert set(found[0]) < set(clique)


def test_a_heterodimer_needs_a_sure_edge():
    assert list(cohesion(Network.from_edges(list("APX"), list("BQY"), [1, 0.95, 0.8]))) == [("A", "B"), ("P", "Q")]


@cache
def predicted(name):
    return cohesion(real_network(name))


def scores(sets, name, reference):
    return score(sets, real_complexes(reference), real_network(name).proteins)


def test_the_means_over_five_yeast_networks():
    means = pd.DataFrame(scores(predicted(name), name, "yeast_cyc2008") for name in YEAST).mean()
    assert (means[["unique_f", "composite", "separation"]] >= [0.58, 1.95, 0.57]).all()
    assert means["repeats"] == 0
    every = [scores(predicted(name).with_variants(), name, "yeast_cyc2008")["composite"] for name in YEAST]
    assert np.mean(every) >= 2.1


@pytest.mark.parametrize(("name", "clusterone"), CLUSTERONE.items())
def test_unique_f_is_a_tenth_above_clusterone_and_mcl(name, clusterone):
    reference = "yeast_cyc2008" if name.startswith("yeast") else "human_corum"
    peers = max(clusterone, scores(mcl(real_network(name)), name, reference)["unique_f"])
    assert scores(predicted(name), name, reference)["unique_f"] >= 1.1 * peers


def test_is_no_worse_than_mcl_on_a_two_hybrid_network():
    results = predicted("human_huri"), mcl(real_network("human_huri"))
    ours, theirs = (scores(sets, "human_huri", "human_corum")["unique_f"] for sets in results)
    assert ours >= theirs


@pytest.mark.parametrize("name", YEAST)
def test_the_top_fifth_matches_twice_as_often_as_the_bottom_fifth(name):
    found = predicted(name)
    fifths = np.array_split(np.flatnonzero(found.sizes > 2), 5)
    top, bottom = (scores(found.take(fifths[i]), name, "yeast_cyc2008")["precision"] for i in (0, -1))
    assert top >= 2 * bottom > 0
