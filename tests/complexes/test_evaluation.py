import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.stats import hypergeom

from kb.centrality import betweenness
from kb.complexes.assessment import topology
from kb.complexes.assessment.modules import Categories, essential_curves, method_rows, module_table
from kb.complexes.evaluation import MEASURES, score
from kb.complexes.matching import match
from kb.complexes.mcl import mcl
from kb.core.sets import ProteinSets
from kb.errors import KbError
from tests.complexes.graphs import from_pairs, random_network
from tests.data import real_complexes, real_network


@pytest.mark.parametrize("seed", range(15))
def test_scores_equal_the_dense_formulas(seed):
    random = np.random.default_rng(seed)

    def random_sets():
        sets = (
            random.integers(40) + random.integers(9, size=random.integers(2, 9)) for _ in range(random.integers(5, 30))
        )
        return ProteinSets.of(map(str, members) for members in sets)

    predicted, reference, universe = random_sets(), random_sets(), set(map(str, range(42)))
    rows = {cut for members in reference if len(cut := frozenset(members) & universe) > 2}
    columns = list(dict.fromkeys(frozenset(members) for members in predicted if len(members) > 2))
    repeats = [any(2 * len(a & b) > min(len(a), len(b)) for b in columns[:i]) for i, a in enumerate(columns)]
    shared = np.array([[len(a & b) for b in columns] for a in rows])
    overlap = shared**2 / np.outer([len(a) for a in rows], [len(b) for b in columns])
    expected = {
        "unique_f": 2 * (overlap >= 0.25)[linear_sum_assignment(overlap >= 0.25, True)].sum() / sum(shared.shape),
        "repeats": np.mean(repeats),
        "sensitivity": shared.max(1).sum() / sum(map(len, rows)),
        "ppv": shared.max(0).sum() / shared.sum(),
        "separation": (shared**2 / np.maximum(np.outer(shared.sum(1), shared.sum(0)), 1)).sum() / shared.size**0.5,
        "fraction_matched": (overlap.max(1) >= 0.25).mean(),
        "precision": (overlap.max(0) >= 0.25).mean(),
        "mmr": overlap[linear_sum_assignment(overlap, maximize=True)].sum() / len(rows),
    }
    scores = score(predicted, reference, universe)
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_mcl_on_krogan_core_scores_as_the_reference_program_does():
    network = real_network("yeast_krogan_core")
    scores = score(mcl(network), real_complexes("yeast_cyc2008"), network.proteins)
    expected = {"references": 169, "predictions": 367, "sensitivity": 0.7784, "ppv": 0.7143, "accuracy": 0.7457}
    expected |= {"separation": 0.4758, "fraction_matched": 0.7337, "mmr": 0.4107, "composite": 1.8901, "f": 0.4173}
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert list(scores)[:2] == ["unique_f", "repeats"]


def test_no_predictions_score_zero_and_no_references_are_an_error():
    reference = ProteinSets.of(["ABC"])
    assert [score(ProteinSets.of([]), reference)[name] for name in MEASURES] == [0] * len(MEASURES)
    with pytest.raises(KbError, match="same kind of identifier"):
        score(reference, reference, universe="XYZ")


def test_known_extended_and_novel():
    reference = ProteinSets.of(["ABCD", "abcdefghijklmnop", "XY", "QRSTUVW"], ["small", "large", "pair", "half seen"])
    predicted = ProteinSets.of(["ABC", "ABCDZ", "abc", "XZ", "12", "QRZ"])
    table = match(predicted, reference, set("ABCDabcdefghijklmnopXYZQR12"))
    assert table["status"].tolist() == ["known", "extended", "known", "novel", "novel", "extended"]
    assert table["match"].tolist() == ["small", "small", "large", "", "", "half seen"]
    assert table["closest"].tolist()[3:5] == ["pair", ""]
    assert (table["missing_members"][0], table["new_members"][1]) == (["D"], ["Z"])


@pytest.mark.parametrize("seed", range(4))
def test_topology_equals_networkx(seed):
    network = random_network(seed, 200)
    graph = nx.from_pandas_edgelist(network.to_frame(), "a", "b")
    assert topology.clustering_coefficient(network) == pytest.approx(nx.average_clustering(graph))
    between = nx.betweenness_centrality(graph, normalized=False)
    assert betweenness(network) == pytest.approx([between[protein] for protein in network.proteins])

    part = graph.subgraph(network.proteins[:150])
    diameter = max(nx.diameter(part.subgraph(nodes)) for nodes in nx.connected_components(part))
    expected = [len(part), part.number_of_edges(), nx.density(part), diameter, nx.number_of_isolates(part)]
    assert topology.shapes(network, ProteinSets.of([part])).iloc[0].tolist() == pytest.approx(expected)


def test_the_stm_papers_tables():
    network = from_pairs("AB AC AD AE AF FL FG FN GN GH HI HJ HK KM")
    functions = Categories.from_sets(network, ProteinSets.of(["ABC", "DIJM"], ["first", "second"]))
    modules = ProteinSets.of(["KM", "ABCDEF"])
    minus_log_p = -np.log10(hypergeom.sf(2, 14, 3, 6))
    expected = {"rank": 2, "size": 6, "density": 1 / 3, "diameter": 2, "function": "first", "minus_log_p": minus_log_p}
    shares = {"hit": 3 / 6, "discordant": 1 / 6, "unknown": 2 / 6}
    assert module_table(modules, functions).to_dict("records") == [pytest.approx(expected | shares)]

    rows = method_rows(modules, functions)
    assert rows["modules"].tolist() == [1, 0]
    assert rows["discarded"].tolist() == pytest.approx([8 / 14, 1])
    assert rows["function"][0] == pytest.approx(minus_log_p)
    assert functions.shapes()[["diameter", "singletons"]].to_numpy().tolist() == [[2, 0], [0, 4]]

    curves = essential_curves(network, ["H", "G"])
    assert [curves[name].tolist() for name in ("stm", "degree")] == [[0, 1, 1, 1], [0, 0, 1, 2]]
