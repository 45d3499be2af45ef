from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from kb.core.annotations import Annotations
from kb.core.ontology import Ontology
from kb.function.structure.evaluation import evaluate_structures
from kb.function.structure.go_distance import NO_PATH, distance_components, gene_distances
from kb.structure.classes import NO_CLASS, spectral_classes
from kb.structure.genes import protein_similarities
from kb.structure.measures import COMPUTED
from kb.structure.prediction import ClassVote, representative_terms


def ontology(parents):
    names = sorted({*parents, *parents.values()})
    terms = pd.DataFrame({"id": names, "name": names, "aspect": "molecular_function"})
    return Ontology(terms, pd.DataFrame({"child": list(parents), "parent": list(parents.values()), "relation": "is_a"}))


def annotated(terms_of, go):
    rows = [(protein, term, "IDA") for protein, terms in terms_of.items() for term in terms]
    return Annotations.of(pd.DataFrame(rows, columns=["protein", "term", "evidence"]), go)


def pairs_of(*rows):
    return pd.DataFrame(rows, columns=["a", "b", "score"])


@pytest.fixture
def forest():
    random = np.random.default_rng(0)
    go = ontology({f"t{i:03}": f"t{random.integers(i):03}" for i in range(2, 200)})
    return go, csgraph.shortest_path(go.parents, directed=False, unweighted=True)


def test_gene_similarity_is_the_best_of_all_their_chains():
    random, chains = np.random.default_rng(0), [f"c{i}" for i in range(20)]
    scores = pairs_of(*((a, b, random.random()) for a, b in combinations(chains, 2) if random.random() < 0.4))
    links = pd.DataFrame({"structure": random.choice(chains, 30), "protein": random.choice(list("PQRSTU"), 30)})
    expected = {}
    for a, b, score in scores.itertuples(index=False):
        for p in links.loc[links["structure"] == a, "protein"]:
            for q in links.loc[(links["structure"] == b) & (links["protein"] != p), "protein"]:
                expected[min(p, q), max(p, q)] = max(score, expected.get((min(p, q), max(p, q)), 0))
    assert protein_similarities(scores, links).set_index(["a", "b"])["score"].to_dict() == expected


def test_gene_distances_equal_shortest_paths(forest):
    go, paths = forest
    chosen = np.random.default_rng(1).integers(len(go), size=(1100, 2))
    terms = sparse.csr_array((np.ones(2200, bool), (np.arange(2200) // 2, chosen.ravel())), shape=(1100, len(go)))
    expected = paths[chosen[:, None, :, None], chosen[None, :, None, :]].min(axis=(2, 3))
    np.testing.assert_array_equal(gene_distances(terms, go), np.minimum(expected, NO_PATH))


def test_distance_components_equal_those_of_the_full_graph(forest):
    (go, paths), terms = forest, np.arange(3, 200, 5)
    for row in distance_components(terms, go, range(1, 9)).itertuples():
        count, groups = csgraph.connected_components(paths[np.ix_(terms, terms)] <= row.distance)
        assert (row.components, row.largest) == (count, sorted(np.bincount(groups), reverse=True)[:10])


@pytest.mark.parametrize("size", [8, 150])
def test_spectral_clustering_splits_what_weak_links_join(size):
    planted = np.arange(4 * size) // size
    weights = np.where(planted[:, None] == planted, 0.8, 0.0) - 0.8 * np.eye(4 * size)
    for i in range(3):
        weights[i * size, (i + 1) * size] = weights[(i + 1) * size, i * size] = 0.6
    assert spectral_classes(sparse.csr_array(np.pad(weights, (0, 1))), 4).tolist() == [*planted, NO_CLASS]


def test_a_proteins_own_terms_do_not_change_its_scores():
    vote, known = (
        ClassVote(sparse.csr_array(0.8 - 0.8 * np.eye(4)), 0.5),
        np.array([[1, 0], [1, 0], [0, 1], [0, 1]], bool),
    )
    hidden = known & [[False], [True], [True], [True]]
    first, second = (vote.scores(sparse.csr_array(terms)).toarray()[0] for terms in (known, hidden))
    np.testing.assert_allclose([first, second], [np.array([0.64, 1.28]) / (1.92 + 0.25)] * 2, rtol=1e-6)


def test_a_term_that_everyone_has_does_not_represent_a_class():
    go = ontology({"binding": "root", "kinase": "root"})
    terms = {name: ["binding", *["kinase"] * (name in "AB")] for name in "ABCDEF"}
    best = representative_terms(np.array([0, 0, 0, -1, -1, -1]), list("ABCDEF"), annotated(terms, go), top=1)
    assert best[["term", "proteins"]].to_numpy().tolist() == [["kinase", 2]]


def test_the_rates_of_a_worked_example():
    """Left out in turn, A and B each meet one mate with their term and C; C meets two at distance 2; D meets none."""
    annotations = annotated({"A": "x", "B": "x", "C": "y", "D": "y"}, ontology({"x": "root", "y": "root"}))
    pairs = pairs_of(("A", "B", 0.9), ("A", "C", 0.7), ("B", "C", 0.7), ("C", "D", 0.45))
    result = evaluate_structures(pairs, list("ABCD"), annotations, COMPUTED, folds=4, sigma=2)
    near = np.exp(-4 / 8)
    expected = {"coverage": 3 / 4, "r1": 1 / 3, "r2": (2 + near) / 3, "r3": (1 + 2 * near) / 3}
    assert {name: result.headline[name] for name in expected} == pytest.approx(expected)
    curve = result.curves.set_index("threshold").loc[0.5]
    assert curve[["pairs", "share_a_term", "share_a_term_shuffled"]].tolist() == pytest.approx([3, 1 / 3, 2 / 6])
    assert result.thresholds.iloc[-1][["covered", "coverage"]].tolist() == [0, 0]


@pytest.mark.parametrize("informative", [True, False])
def test_only_real_signal_beats_the_shuffled_baseline(informative):
    family = np.arange(120) // 10
    function = family if informative else np.random.default_rng(0).permutation(family)
    go = ontology({f"f{i}": "root" for i in range(12)})
    annotations = annotated({f"p{i}": [f"f{term}"] for i, term in enumerate(function)}, go)
    pairs = pairs_of(*((f"p{i}", f"p{j}", 0.8) for i, j in combinations(range(120), 2) if family[i] == family[j]))
    result = evaluate_structures(pairs, [f"p{i}" for i in range(120)], annotations, COMPUTED, class_counts=[12])
    vote, spectral = result.prediction.iloc[0], result.spectral.iloc[0]
    margins = (
        result.headline["r1_margin"],
        spectral["r1"] - spectral["r1_shuffled"],
        vote["fmax"] - vote["fmax_shuffled"],
    )
    assert all(margin > 0.7 if informative else abs(margin) < 0.08 for margin in margins)
