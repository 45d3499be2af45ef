"""Labels, the hierarchy, the solver and the metrics, each against a plain dense answer."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score

from kb.core.annotations import Annotations
from kb.function import metrics
from kb.function.ensemble import ridge
from kb.function.evidence import NEAREST
from kb.function.funcat import funcat_labels
from kb.function.hierarchy import consistent, most_specific
from kb.function.labels import NOTHING, SOME, UNTRAINED, go_labels
from tests.functions.worlds import BRANCHES, LEAVES, PROCESS, ontology, world


def annotations(*rows):
    return Annotations.of(pd.DataFrame(rows, columns=["protein", "term", "evidence"]), ontology())


def terms_of(labels, matrix, protein):
    return set(labels.terms["term"][matrix[[protein]].indices])


def test_labels_are_experimental_closed_and_without_the_root():
    rows = annotations(
        ("A", LEAVES[0], "IDA"), ("B", LEAVES[0], "IPI"), ("C", LEAVES[0], "IEA"), ("C", LEAVES[1], "IMP")
    )
    denied = annotations(("D", BRANCHES[0], ""))
    labels = go_labels(rows, list("ABCD"), PROCESS, evidence="experimental", negations=denied, min_proteins=1)
    assert [terms_of(labels, labels.matrix, i) for i in range(3)] == [
        {LEAVES[0], BRANCHES[0]},
        set(),
        {LEAVES[1], BRANCHES[1]},
    ]
    assert terms_of(labels, labels.known, 1) == terms_of(labels, labels.refuted, 3) == {LEAVES[0], BRANCHES[0]}
    assert {case: found.tolist() for case, found in labels.cases.items()} == {
        NOTHING: [3],
        UNTRAINED: [1],
        SOME: [0, 2],
    }
    assert labels.hiding([1, 2, 3]).known.sum(axis=1).tolist() == [2, 0, 0, 0]


@pytest.mark.parametrize(("code", "evidence", "count"), [("IEA", "all", 216), ("IPI", "experimental", 0)])
def test_electronic_labels_stand_in_for_too_few_experimental_ones_but_ipi_never(code, evidence, count):
    made = world()
    assert made.labels(made.evidence()).evidence == "experimental"
    labels = replace(made, rows=made.rows.assign(evidence=code)).labels(made.evidence())
    assert (labels.evidence, len(labels.labelled)) == (evidence, count)


def test_funcat_codes_become_their_top_class():
    rows = pd.DataFrame({"protein": list("AAABB"), "term": ["02.11.05", "02", "1.01", "99", "kinase"]})
    labels = funcat_labels(rows, ["A", "B"])
    assert labels.terms["name"].tolist() == ["metabolism", "energy"]
    assert labels.matrix.toarray().tolist() == [[True, True], [False, False]]


@pytest.mark.parametrize("seed", range(5))
def test_scores_become_consistent_with_any_hierarchy(seed):
    random = np.random.default_rng(seed)
    above = np.linalg.matrix_power(np.tril(random.random((20, 20)) < 0.12) | np.eye(20, dtype=bool), 20)
    ancestry = sparse.csr_array(above)
    scores = consistent(sparse.random_array((30, 20), density=0.3, rng=random, format="csr"), ancestry)
    child, parent = ancestry.nonzero()
    assert (scores.toarray()[:, child] <= scores.toarray()[:, parent]).all()
    assert np.array_equal(consistent(scores, ancestry).toarray(), scores.toarray())

    called, kept = scores.toarray() >= 0.4, most_specific(scores, ancestry, 0.4).toarray() > 0
    assert np.array_equal(kept @ above, called)
    assert not (kept & (kept @ (above & ~np.eye(20, dtype=bool)))).any()


def test_the_factored_ridge_is_the_dense_one(monkeypatch):
    monkeypatch.setattr(ridge, "STEPS", 25)
    profiles = world().evidence().profiles
    training, targets = profiles[:200], profiles[200:]
    values = ridge.label_block(sparse.random_array((200, 10), density=0.2, rng=0, format="csc"), 0)
    system = (training @ training.T).toarray() + ridge.PENALTY * np.eye(200)
    expected = (targets @ training.T) @ np.linalg.solve(system, values)
    np.testing.assert_allclose(ridge.Ridge(training, targets).predict(values), expected, atol=1e-5)


def test_lookalikes_are_the_highest_cosines():
    evidence = world().evidence()
    cosines = (evidence.profiles @ evidence.profiles.T).toarray()
    np.fill_diagonal(cosines, 0)
    best = np.sort(evidence.lookalikes.toarray())[:, -NEAREST:]
    np.testing.assert_allclose(best, np.sort(cosines)[:, -NEAREST:], atol=1e-6)


def test_fmax_and_aupr_are_those_of_the_dense_matrices():
    random = np.random.default_rng(0)
    truth = random.random((80, 150)) < 0.1
    scores = np.round(random.random(truth.shape) + 0.4 * truth, 2)
    scores[scores < 0.5] = 0
    best = 0
    for threshold in np.quantile(scores, 1 - np.geomspace(3e-4, 0.3, 100)):
        calls = [(row >= threshold, true) for row, true in zip(scores, truth, strict=True)]
        precision = np.mean([true[called].mean() for called, true in calls if called.any()])
        recall = np.mean([called[true].mean() for called, true in calls])
        best = max(best, 2 * precision * recall / (precision + recall))
    both = sparse.csr_array(truth), sparse.csr_array(scores)
    assert metrics.precision_recall(*both)["f"].max() == pytest.approx(best)
    assert metrics.average_precision(*both) == pytest.approx(average_precision_score(truth.ravel(), scores.ravel()))


def test_an_empty_prediction_is_never_right():
    truth = sparse.csr_array(np.array([[1, 1], [1, 0], [1, 0], [1, 0]], bool))
    assigned = sparse.csr_array([[0.3, 0], [1, 0.35], [0, 0], [0.7, 0]], dtype=np.float32)
    assert (metrics.subset_accuracy(truth, assigned), metrics.coverage(assigned)) == (0.5, 0.75)
    bands = metrics.bands(truth, assigned)
    assert bands[["band", "predictions", "precision"]].to_numpy().tolist() == [[0.3, 2, 0.5], [0.7, 1, 1], [0.9, 1, 1]]
