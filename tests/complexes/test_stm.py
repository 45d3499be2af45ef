from fractions import Fraction
from itertools import combinations
from math import prod

import networkx as nx
import numpy as np
import pytest
from scipy.stats import erlang

from kb.complexes.stm import ERLANG, election, influence, preliminary_modules, stm
from kb.core.network import Network
from tests.complexes.graphs import from_pairs, random_network
from tests.data import real_network

FIGURE_2 = from_pairs("AB AC AD AE AF FL FG FN GN GH HI HJ HK KM")
DELAYS = [1, *erlang.cdf(1, np.arange(1, 60))]


def signals(network, source):
    """The signal from one protein at every protein, over the strongest of the shortest paths."""
    degrees, start = network.degrees, network.index.get_loc(source)
    received = np.zeros(len(network))
    received[start] = degrees[start]
    frontier, passed_on, reached = np.array([start]), received[[start]], received > 0
    for delay in ERLANG:
        edges = network.adjacency[frontier].tocoo()
        arriving = np.zeros(len(network))
        np.maximum.at(arriving, edges.col, passed_on[edges.row])
        frontier = np.flatnonzero((arriving > 0) & ~reached)
        reached[frontier] = True
        received[frontier], passed_on = arriving[frontier] * delay, arriving[frontier] / degrees[frontier]
    return dict(zip(network.proteins, received, strict=True))


def brute_force_election(graph):
    elected = {}
    for voter in graph:
        received = {voter: graph.degree[voter]}
        for source, paths in nx.single_source_all_shortest_paths(graph, voter):
            if source != voter:
                least = min(prod(graph.degree[node] for node in path[1:-1]) for path in paths)
                received[source] = graph.degree[source] / least * DELAYS[len(paths[0]) - 2]
        best = max(received.values())
        elected[voter] = {source for source, signal in received.items() if signal >= best * (1 - 1e-12)}
    return elected


def brute_force_merge(graph, modules, threshold):
    def similarity(pair):
        a, b = modules[pair[0]], modules[pair[1]]
        links = sum((u in a and v in b) or (v in a and u in b) for u, v in graph.edges)
        return Fraction(links, min(len(a), len(b)))

    while (
        len(modules) > 1 and similarity(pair := max(combinations(range(len(modules)), 2), key=similarity)) >= threshold
    ):
        modules[pair[0]] |= modules.pop(pair[1])
    return {tuple(sorted(module)) for module in modules if len(module) > 1}


def elected_by(network):
    return election(network).groupby("protein")["representative"].agg(set).to_dict()


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("B", [5.0, 0.5057, 0.0396, 0.0054]),
        ("N", [0.7902, 4.0, 3.0, 0.8428]),
        ("K", [0.0084, 0.0881, 0.4741, 4.0]),
        ("M", [0.0009, 0.0133, 0.0991, 1.2642]),
    ],
)
def test_figure_2_signals(target, expected):
    assert [signals(FIGURE_2, source)[target] for source in "AFGH"] == pytest.approx(expected, abs=1e-4)


def test_figure_2_modules():
    def words(modules):
        return sorted("".join(module) for module in modules)

    assert words(preliminary_modules(FIGURE_2)) == ["ABCDEF", "FGLN", "GHIJK", "KM"]
    assert words(stm(FIGURE_2)) == ["ABCDEFGLN", "GHIJKM"]
    assert words(stm(FIGURE_2, 2.0)) == ["ABCDEF", "FGLN", "GHIJK", "KM"]
    assert influence(FIGURE_2).to_dict() == {"A": 30, "H": 20, "F": 12, "K": 2}


@pytest.mark.parametrize("seed", range(30))
def test_equals_brute_force(seed):
    network = random_network(seed, 20 + 2 * seed)
    graph = nx.from_pandas_edgelist(network.to_frame(), "a", "b")
    elected = brute_force_election(graph)
    assert elected_by(network) == elected

    leaders = sorted(set().union(*elected.values()))
    modules = dict.fromkeys(frozenset({leader, *(v for v in elected if leader in elected[v])}) for leader in leaders)
    for threshold in (0.5, 1, 2):
        assert set(stm(network, threshold)) == brute_force_merge(graph, [set(m) for m in modules], threshold)


@pytest.mark.parametrize(("shortcut", "winner"), [(False, "giant"), (True, "hub")])
def test_a_far_giant_wins_unless_its_shortest_path_runs_through_a_hub(shortcut, winner):
    edges = [("voter", "hub"), ("voter", "x"), ("x", "y"), ("y", "giant"), *[("hub", "giant")] * shortcut]
    edges += [("hub", f"h{i}") for i in range(20)] + [("giant", f"g{i}") for i in range(400)]
    assert elected_by(Network.from_edges(*zip(*edges, strict=True)))["voter"] == {winner}


def test_dip_core_has_the_shape_that_the_paper_reports():
    network = real_network("yeast_dip_core")
    large = [module for module in stm(network) if len(module) >= 5]
    assert (len(large), len(large[0])) == (76, 243)
    assert 1 - len(set().union(*large)) / len(network) == pytest.approx(0.083, abs=0.001)
