from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.errors import KbError
from kb.function.evaluation import cross_validate
from kb.function.evidence import Evidence
from kb.function.labels import NOTHING, go_labels
from kb.function.methods import METHODS, FunctionMethod, method_named
from kb.function.outcome import Outcome, unpredicted
from tests.data import real_annotations, real_network
from tests.functions.worlds import everyone, toy, world

ENSEMBLE = METHODS["ensemble"]


def modules_of(made):
    return pd.Series(list(made.leaf)).groupby(list(made.leaf.values())).agg(list).tolist()


def further(made):
    """Complexes and structures that both follow the modules."""
    modules = modules_of(made)
    a, b = zip(*(pair for members in modules for pair in combinations(members, 2)), strict=True)
    names = [f"complex {number}" for number in range(len(modules))]
    return {"complexes": ProteinSets.of(modules, names), "structures": Network.from_edges(a, b, [0.8] * len(a))}


@cache
def planted():
    made = world()
    evidence = made.evidence(**further(made), symbols={name: name.lower() for name in made.leaf})
    return made, evidence, made.labels(evidence)


@cache
def predicted(name):
    _, evidence, labels = planted()
    return METHODS[name](evidence, labels, everyone(evidence))


@pytest.mark.parametrize("name", sorted(METHODS.keys() - {"naive"}))
def test_every_method_finds_planted_functions_and_gives_reasons(name):
    made, evidence, labels = planted()
    stored = Outcome.of(predicted(name), evidence, labels, METHODS[name].min_score).predictions
    blank = stored[stored["known"] == NOTHING]
    implied = [labels.ancestry[labels.terms["term"].tolist().index(made.leaf[p])].toarray() for p in blank["protein"]]
    right = [row[labels.terms["term"].tolist().index(term)] for row, term in zip(implied, blank["term"], strict=True)]
    assert blank["protein"].nunique() >= 20
    assert np.mean(right) > (0.4 if name == "stm" else 0.7)  # STM merges planted modules; chance is 0.08
    assert stored["score"].between(0, 1).all()
    assert all("gen" in reasons[0] and "GEN" not in "".join(reasons) for reasons in stored["reasons"])
    rows, terms = (
        evidence.proteins.get_indexer(stored["protein"]),
        pd.Index(labels.terms["term"]).get_indexer(stored["term"]),
    )
    assert not labels.known[rows, terms].any()


@pytest.mark.parametrize("name", METHODS)
def test_every_method_scores_its_targets_only(name):
    _, evidence, labels = planted()
    prediction = METHODS[name](evidence, labels.hiding([3, 4]), np.array([3, 4]))
    assert set(prediction.scores.nonzero()[0]) == {3, 4}
    assert set(prediction.offer(labels.hiding([3, 4])).nonzero()[0]) <= {3, 4}


def test_neighbour_counting_by_hand():
    evidence, labels = toy("AB AC AD AE EF", {"B": "x", "C": "xy", "D": "y", "F": "y"})
    prediction = METHODS["neighbours"](evidence, labels, np.array([0]))
    assert prediction.scores[[0]].toarray()[0] == pytest.approx([2 / 3, 2 / 3])
    assert prediction.offer(labels).indices.tolist() == [1]  # the commoner of the two
    assert prediction.explain(prediction.offer(labels)) == [["2 of 3 annotated partners have it: C, D"]]


def test_the_ensemble_never_scores_a_term_above_its_parent():
    _, _, labels = planted()
    child, parent = labels.ancestry.nonzero()
    scores, offered = predicted("ensemble").scores.toarray(), predicted("ensemble").offer(labels).toarray()
    assert (scores[:, child] <= scores[:, parent]).all()
    assert (offered[:, child] <= offered[:, parent])[offered[:, parent] > 0].all()


def test_the_ensemble_is_the_same_on_any_number_of_threads(monkeypatch):
    evidence, labels = toy(
        " ".join(chr(0x100 + a) + chr(0x100 + (a + step) % 90) for a in range(90) for step in (1, 2)),
        {chr(0x100 + a): [str((a + step) // 2 * 3 + k) for step in range(4) for k in range(3)] for a in range(90)},
    )
    scores = []
    for threads in ("1", "3"):
        monkeypatch.setenv("PPIKB_THREADS", threads)
        scores.append(ENSEMBLE(replace(evidence), labels, everyone(evidence)).scores.toarray())
    assert scores[0].any()
    assert np.array_equal(*scores)


@pytest.mark.parametrize(("kind", "words"), [("structures", "similar structure"), ("complexes", "of “complex ")])
def test_further_evidence_helps_where_the_network_says_nothing(kind, words):
    made = world(inside=0.006)
    evidence = made.evidence(**{kind: further(made)[kind]})
    labels = made.labels(evidence)
    outcome = Outcome.of(ENSEMBLE(evidence, labels, everyone(evidence)), evidence, labels, 0.3)
    stored = outcome.predictions.query("known == @NOTHING")
    right = stored[stored["term"] == stored["protein"].map(made.leaf)]
    assert len(right) >= 20
    assert not right["protein"].isin(evidence.network.proteins).all()
    assert all(any(words in reason for reason in reasons) for reasons in right["reasons"])


def test_shuffled_labels_bring_the_ensemble_down_to_naive():
    _, evidence, labels = planted()
    shuffled = labels.shuffled(np.random.default_rng(0))
    true, noise, naive = (
        cross_validate(METHODS[name], evidence, its_labels, folds=3).summary.iloc[0]
        for name, its_labels in [("ensemble", labels), ("ensemble", shuffled), ("naive", shuffled)]
    )
    assert true.fmax > naive.fmax + 0.2
    assert noise.fmax == pytest.approx(naive.fmax, abs=0.03)
    assert noise.coverage < 0.05


def test_cross_validation_shows_a_method_nothing_of_the_tested_proteins():
    made = world()
    rows = pd.concat([made.rows, made.rows.assign(evidence="IEA")])
    labels, tested = replace(made, rows=rows).labels(evidence := made.evidence()), []

    class Watched(FunctionMethod):
        def __call__(self, evidence, labels, targets, *rest):
            assert labels.known[targets].nnz == labels.stated[targets].nnz == 0
            tested.extend(targets)
            return super().__call__(evidence, labels, targets, *rest)

    cross_validate(Watched("neighbours", "", file="baselines"), evidence, labels)
    assert sorted(tested) == labels.labelled.tolist()


def test_each_protein_without_a_prediction_is_told_why():
    evidence, labels = toy("AB CD EF EG", {"A": "x", "B": "x", "F": "x", "G": "y"})
    outcome = Outcome.of(METHODS["neighbours"](evidence, labels, everyone(evidence)), evidence, labels, 0.6)
    why = unpredicted([outcome], evidence, 0.6).set_index("protein")["why"]
    assert len(why) == 7
    assert "already among its annotations" in why["A"]
    assert "has annotations to learn from" in why["C"]
    assert why["E"] == "its likeliest new term, “x”, scores 0.50, under the 0.6 needed"


def test_names_and_parameters_are_checked():
    assert [method_named(name).name for name in ("Neighbor-counting", "link_based", "gap-mining")] == [
        "neighbours",
        "links",
        "gap",
    ]
    with pytest.raises(KbError, match="choose from ensemble"):
        method_named("blast")
    with pytest.raises(KbError, match="depth must be a whole number from 1 to 5"):
        METHODS["gap"].settings({"depth": 9})
    with pytest.raises(KbError, match="too few"):
        ENSEMBLE(*toy("AB", {"A": "x"}), np.array([1]))


def test_on_real_data_the_ensemble_beats_its_baselines_and_is_calibrated():
    evidence, annotations = Evidence(real_network("yeast_krogan_core")), real_annotations("yeast")
    labels = go_labels(annotations, evidence.proteins, "molecular_function")
    ours, *others = (
        cross_validate(METHODS[name], evidence, labels, folds=2) for name in ("ensemble", "neighbours", "naive")
    )
    assert all(ours.summary["fmax"][0] > other.summary["fmax"][0] + 0.04 for other in others)
    bands = ours.calibration.query("predictions >= 100")
    assert len(bands) >= 3
    assert (bands["score"] - bands["precision"]).abs().max() < 0.1
