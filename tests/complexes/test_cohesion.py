from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from kb.complexes.cohesion import affinity as cohesion_affinity
from kb.complexes.cohesion import cohesion
from kb.complexes.evaluation import score
from kb.complexes.mcl import mcl
from kb.core.network import Network
from tests.complexes.graphs import from_pairs, planted, random_network
from tests.data import real_complexes, real_network

YEAST = ["yeast_collins", "yeast_krogan_core", "yeast_krogan_extended", "yeast_dip_core", "yeast_biogrid"]


def plain_candidates(network):
    """Steps 1 to 3 of docs/validation/complexes.md on dense matrices: each candidate's quality."""
    w = np.minimum(network.adjacency.toarray().astype(float) / np.percentile(network.adjacency.data, 99), 1)
    mass = 5 + (w**2).sum(1)
    c = np.sqrt(w) * (2.5 * w + w @ w) / (np.minimum.outer(mass, mass) ** 0.7 * np.maximum.outer(mass, mass) ** 0.3)
    c[c < 0.1] = w[c < 0.1] = 0
    total, qualities = c.sum(1), {}
    for seed in range(len(w)):
        members = [seed]
        while True:
            n, pull, inside = len(members), c[members].sum(0), np.ix_(members, members)
            outsiders = [x for x in range(len(w)) if x not in members and pull[x] >= 0.02 * n]
            rival = max(outsiders, key=lambda x: pull[x] / total[x] ** 0.2, default=None)
            clique_grows = rival is not None and (c[inside] > 0).sum() + 2 * (c[members, rival] > 0).sum() == n * (
                n + 1
            )
            if n >= 3 and not (clique_grows and pull[rival] * (n - 1) >= 0.98 * c[inside].sum()):
                density = (c[inside].sum() / n - (0 if rival is None else 0.1 * pull[rival])) / n
                isolation, coverage = c[inside].sum() / total[members].sum(), w[inside].sum() / (n * (n - 1))
                quality = density * (1 + isolation) / 2 / coverage**0.42 * (0.85 if n == 3 else 1)
                qualities[frozenset(members)] = quality
            if rival is None or pull[seed] < 0.4 * c[inside].sum() / n:
                break
            members.append(rival)
    return qualities


def plain_cohesion(network):
    qualities, chosen = plain_candidates(network), []

    def offer(members):
        overlap = max((len(members & other) ** 2 / (len(members) * len(other)) for other in chosen), default=0)
        reuse = sum(len(members & other) for other in chosen) / len(members)
        return qualities[members] * (2 / 3) ** reuse * (1 - overlap / 3) * (overlap <= 0.8)

    while qualities and offer(best := max(qualities, key=offer)) >= 0.04 + 0.5 * len(chosen) / len(network):
        chosen.append(best)
    return {tuple(network.proteins[sorted(members)]): qualities[members] for members in chosen}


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
    found, expected = cohesion(network), plain_cohesion(network)
    assert len(expected) > 3
    assert dict(zip(found, found.scores, strict=True)) == pytest.approx(expected, rel=1e-5)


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
    best = [max(len(set(group) & set(members)) ** 2 / (8 * len(members)) for members in found) for group in groups]
    assert min(best) >= 0.7
    assert np.median(best) == 1
    assert all(any(len(set(top) & set(group)) >= 0.8 * len(top) for group in groups) for top in found[:20])


def test_a_bait_and_its_preys_are_a_complex_but_rank_below_a_clique():
    found = cohesion(from_pairs("AB AC AD AE WX WY WZ XY XZ YZ"))
    assert found.members == [tuple("WXYZ"), tuple("ABCDE")]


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


@cache
def predicted(name):
    return cohesion(real_network(name))


def scores(sets, name, reference):
    return score(sets, real_complexes(reference), real_network(name).proteins)


@pytest.mark.parametrize(
    ("networks", "reference", "floors"),
    [
        (YEAST, "yeast_cyc2008", (2.12, 0.68, 0.45)),
        (["human_hprd"], "human_corum", (0.724, 0.303, 0.201)),
        (["human_biogrid"], "human_corum", (0.764, 0.237, 0.187)),
    ],
)
def test_composite_f_and_separation_on_real_networks(networks, reference, floors):
    results = [scores(predicted(name), name, reference) for name in networks]
    for measure, floor in zip(("composite", "f", "separation"), floors, strict=True):
        assert np.mean([result[measure] for result in results]) >= floor, measure


def test_is_no_worse_than_mcl_on_a_two_hybrid_network():
    ours, theirs = predicted("human_huri"), mcl(real_network("human_huri"))
    assert (
        scores(ours, "human_huri", "human_corum")["composite"]
        >= scores(theirs, "human_huri", "human_corum")["composite"]
    )


@pytest.mark.parametrize("name", YEAST)
def test_the_top_fifth_matches_twice_as_often_as_the_bottom_fifth(name):
    found = predicted(name)
    fifths = np.array_split(np.arange(len(found)), 5)
    top, bottom = (scores(found.take(fifths[i]), name, "yeast_cyc2008")["precision"] for i in (0, -1))
    assert top >= 2 * bottom > 0
