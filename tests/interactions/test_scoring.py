from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import special

from kb.core.network import Network
from kb.errors import KbError
from kb.interactions import candidates, topology
from kb.interactions.evaluation import CONFIDENCE, DEGREE_CONTROL, evaluate
from kb.interactions.features import PairEvidence, PairFeatures
from kb.interactions.holdout import matched_non_edges
from kb.interactions.model import Model, fit_model
from kb.interactions.scoring import score_network
from kb.interactions.training import train


def network_of(a, b):
    return Network.from_edges([f"P{i}" for i in a], [f"P{i}" for i in b])


def modules_with_noise():
    """Forty modules of ten, each with four fifths of its pairs, and 400 random edges."""
    random = np.random.default_rng(0)
    inside = [(m * 10 + i, m * 10 + j) for m in range(40) for i, j in combinations(range(10), 2)]
    kept = [pair for pair in inside if random.random() < 0.8]
    return network_of(*np.vstack([kept, random.integers(400, size=(400, 2))]).T)


def same_module(pairs):
    return pairs["a"].str[1:].astype(int) // 10 == pairs["b"].str[1:].astype(int) // 10


def hubby_random_network():
    random, popularity = np.random.default_rng(1), 1 / np.arange(10, 1510) ** 0.7
    return network_of(*random.choice(1500, size=(2, 12_000), p=popularity / popularity.sum()))


def test_non_edges_have_the_degrees_of_the_edges():
    network = hubby_random_network()
    a, b = (ends[::5] for ends in network.pairs()[:2])
    x, y = matched_non_edges(network.adjacency, a, b, np.random.default_rng(0))
    assert Counter([*x, *y]) == Counter([*a, *b])
    assert not network.adjacency[x, y].any()
    assert (x != y).all()


def test_the_model_recovers_a_known_equation_and_survives_storage():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((20_000, 3)), columns=["strong", "patchy", "idle"])
    table.loc[::3, "patchy"] = np.nan
    truth = special.expit(-2 + 4 * table["strong"] + (2 * table["patchy"] - 1).fillna(0))
    model = fit_model(table, (random.random(len(table)) < truth).to_numpy())
    assert np.abs(model.confidence(table) - truth).mean() < 0.015
    assert model.contributions(table)["idle"].max() < 0.2
    assert not model.contributions(table)["patchy"][::3].any()
    assert all((np.diff(curve.log_odds) > -1e-12).all() for curve in model.curves.values())
    assert Model.from_dict(model.to_dict()) == model


def test_noise_gets_low_confidence_and_missing_module_pairs_are_proposed():
    network = modules_with_noise()
    scores = score_network(PairFeatures(PairEvidence(network)))
    real = same_module(scores.known)
    assert scores.known[["a", "b"]].equals(network.to_frame()[["a", "b"]])
    assert scores.known["confidence"][real].quantile(0.05) > scores.known["confidence"][~real].quantile(0.95)
    assert len(scores.candidates) == network.edge_count // 10
    assert same_module(scores.candidates).mean() > 0.95
    assert scores.candidates.merge(scores.known, on=["a", "b"]).empty
    assert scores.candidates["probability"].is_monotonic_decreasing


def test_a_pair_reported_elsewhere_is_no_candidate():
    features = PairFeatures(PairEvidence(modules_with_noise()))
    first = score_network(features, 20).candidates
    second = score_network(features, 20, Network.from_edges(first["b"], first["a"])).candidates
    assert len(second) == 20
    assert second.merge(first, on=["a", "b"]).empty
    assert score_network(features, 0).candidates.empty


def test_records_count_only_as_far_as_they_agree_with_the_other_features():
    network = modules_with_noise()
    edges, random = network.to_frame(), np.random.default_rng(0)
    replicated = same_module(edges) & (random.random(len(edges)) < 0.5)
    records = edges.assign(sources=1 + replicated, coexpression=random.random(len(edges)))
    curves = train(PairFeatures(PairEvidence(network, records=records))).curves
    assert curves["further_sources"]([0, 1])[0] == 0
    assert curves["further_sources"]([0, 1])[1] > 1
    assert curves["coexpression"]([1])[0] < 0.5


def test_a_random_network_scores_at_chance_whatever_its_records_say():
    network = hubby_random_network()
    records = network.to_frame().assign(sources=2, coexpression=0.9)
    auroc = evaluate(PairFeatures(PairEvidence(network, records=records))).scores.set_index("predictor")["auroc"]
    assert auroc[CONFIDENCE] == pytest.approx(0.5, abs=0.04)
    assert auroc[DEGREE_CONTROL] == pytest.approx(0.5, abs=0.04)


def test_results_do_not_depend_on_threads(monkeypatch):
    features = PairFeatures(PairEvidence(modules_with_noise()))
    monkeypatch.setenv("PPIKB_THREADS", "1")
    one = score_network(features)
    monkeypatch.setenv("PPIKB_THREADS", "3")
    monkeypatch.setattr(topology, "_PAIRS_PER_TASK", 97)
    monkeypatch.setattr(candidates, "_PROTEINS_PER_TASK", 31)
    several = score_network(features)
    assert one.known.equals(several.known)
    assert one.candidates.equals(several.candidates)


def test_a_screen_of_a_few_large_baits_is_scored():
    preys = np.arange(10, 30_010)
    scores = score_network(PairFeatures(PairEvidence(network_of(preys % 10, preys))))
    assert scores.known["confidence"].between(0.3, 0.7).all()
    assert scores.candidates.empty


@pytest.mark.parametrize(
    ("pairs", "message"),
    [([(0, 1), (1, 2)], "at least 50 interactions"), (list(combinations(range(20), 2)), "no non-edges")],
)
def test_networks_that_teach_nothing_are_refused(pairs, message):
    with pytest.raises(KbError, match=message):
        score_network(PairFeatures(PairEvidence(network_of(*np.transpose(pairs)))))
