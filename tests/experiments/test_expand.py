"""Candidates around a few genes."""

import json

import numpy as np
import pytest
from scipy.stats import kstest

from kb import KbError, Network
from kb.expansion import expand
from kb.expansion.chance import degree_bins, lists_like
from tests.data import real_network
from tests.experiments import protocols
from tests.experiments.world import CLIQUES, GENES


@pytest.fixture(scope="module")
def hubs():
    """A random network with very unequal degrees."""
    random = np.random.default_rng(0)
    appeal = np.arange(1, 1001) ** -0.6
    a, b = random.choice(1000, (2, 12_000), p=appeal / appeal.sum())
    return Network.from_positions(GENES[:1000], a, b, random.uniform(0.3, 1, len(a)))


def test_scores_equal_their_definition(hubs):
    seeds, weights = ["G5", "G50", "G500"], hubs.adjacency.toarray().astype(float)
    steps = weights / np.sqrt(np.outer(weights.sum(0) + 1, weights.sum(0) + 1))
    shares = (steps + 6 * steps @ steps)[:, hubs.index.get_indexer(seeds)]
    found = expand(hubs, [*seeds, "stranger"], 300)
    rows = hubs.index.get_indexer(found.candidates["id"])
    np.testing.assert_allclose(found.candidates["score"], shares.sum(1)[rows], rtol=1e-5)
    assert found.candidates["score"].is_monotonic_decreasing and not set(seeds) & set(found.candidates["id"])
    for row, through in zip(rows, found.candidates["through"], strict=True):
        assert through[0] == seeds[shares[row].argmax()]
        assert {seed for seed in seeds if weights[row, hubs.index.get_loc(seed)]} <= set(through)
    assert found.notes == ["Not in the network, and so no seeds (1): stranger."]


def test_random_lists_have_the_seeds_degrees_and_no_repeats(hubs):
    seeds, bins = np.argsort(-hubs.degrees)[[*range(15), 400, 401, 999]], degree_bins(hubs.degrees)
    lists = lists_like(seeds, hubs.degrees, 4000, 0).toarray()
    assert lists.max() == 1 and np.bincount(bins).min() >= 20
    assert all(sorted(bins[row > 0]) == sorted(bins[seeds]) for row in lists[:50])
    assert lists[:, bins == 0].mean(0) == pytest.approx(15 / (bins == 0).sum(), abs=0.03)


def test_p_values_are_uniform_for_random_seeds_and_do_not_favour_hubs(hubs):
    random, like = np.random.default_rng(0), hubs.proteins[np.argsort(-hubs.degrees)[30:430:10]]
    found = [expand(hubs, protocols.of_like_degrees(hubs, like, random), 1000, seed) for seed in range(12)]
    p, degrees = (np.concatenate([one.candidates[name] for one in found]) for name in ("p", "degree"))
    assert kstest(p, "uniform").statistic < 0.06
    assert 0.02 < (p[degrees > 50] < 0.05).mean() < 0.09
    assert kstest([one.connectivity.p for one in found], "uniform").pvalue > 0.01


def test_hidden_disease_genes_are_found():
    network = real_network("human_biogrid")
    sets, random = protocols.disease_genes(network), np.random.default_rng(0)
    with pytest.MonkeyPatch.context() as patch:  # the p-values are not needed
        patch.setattr("kb.expansion.DRAWS", 10)
        share, degree = protocols.hidden_share(network, sets)
    assert share >= 0.15 and degree < 50
    assert (
        expand(network, sets[1], 1).connectivity.p
        < 0.05
        < expand(network, random.choice(network.proteins, 30), 1).connectivity.p
    )


def test_the_command_python_and_the_report_agree(world, ppikb, write):
    seeds = CLIQUES[3][:4]
    done = ppikb("expand", *seeds, "NOPE1", "--top", 6, "--json")
    rows = json.loads(done.out)
    assert {row["name"] for row in rows} == set(CLIQUES[3][4:])
    assert all(sorted(row["through"]) == seeds and row["p"] < 0.001 for row in rows)
    assert "are more connected than chance: 6 interactions" in done.err and "1 unmatched: NOPE1" in done.err
    assert rows == json.loads(ppikb("expand", write("seeds.txt", "\n".join(seeds)), "--top", 6, "--json").out)
    analysis = world.analyze(seeds)
    assert analysis.expansion.candidates["p"][:6].tolist() == [row["p"] for row in rows]
    assert analysis.expansion.methods in analysis.html()
    assert "no more connected than chance" in ppikb("expand", "G300", "G400", "G500").out


def test_seeds_that_cannot_be_used_are_refused(hubs, monkeypatch):
    with pytest.raises(KbError, match="no seed has an interaction"):
        expand(hubs, ["stranger"])
    assert "alone" in str(expand(hubs, ["G1"]).connectivity)
    monkeypatch.setattr("kb.expansion.MAX_SEEDS", 2)
    with pytest.raises(KbError, match="over the limit"):
        expand(hubs, GENES[:3])
