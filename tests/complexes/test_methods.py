"""What every predictor promises."""

import numpy as np
import pytest

from kb.complexes.methods import METHODS, method_named
from kb.core.network import Network
from kb.errors import KbError
from tests.complexes.graphs import from_pairs, planted, random_network

every_method = pytest.mark.parametrize(
    "method", [m for m in METHODS.values() if not m.needs_database], ids=lambda m: m.name
)


def run(method, network):
    quick = {"generations": 8} if any(parameter.name == "generations" for parameter in method.parameters) else {}
    return method(network, quick, seed=1)


@every_method
def test_gives_distinct_sorted_sets_of_the_networks_proteins_best_first(method):
    network = random_network(3, 120, weighted=True)
    sets = run(method, network)
    assert len(set(sets)) == len(sets) > 0
    assert all(len(members) > 1 and list(members) == sorted(set(members)) for members in sets)
    assert set(sets.proteins()) <= set(network.proteins)
    assert (np.diff(sets.sizes if sets.scores is None else sets.scores) <= 0).all()


@every_method
def test_finds_planted_cliques(method):
    rows, cliques = planted()
    rows = [row for row in rows if row[2] > 0.5 or method.name != "stm"]  # which ignores weights
    assert set(map(tuple, cliques)) <= set(run(method, Network.from_edges(*zip(*rows, strict=True))))


@every_method
def test_row_order_and_threads_change_nothing(method, monkeypatch):
    network = random_network(5, 700)
    monkeypatch.setenv("PPIKB_THREADS", "1")
    expected = run(method, network).members
    rows = network.to_frame().sample(frac=1, random_state=0)
    monkeypatch.setenv("PPIKB_THREADS", "3")
    assert run(method, Network.from_edges(rows["b"], rows["a"], rows["weight"])).members == expected


@every_method
def test_copes_with_no_edges_and_with_one(method):
    assert len(run(method, Network.from_edges([], []))) == 0
    assert run(method, from_pairs("AB")).members in ([], [("A", "B")])


def test_parameters_are_read_from_text_and_checked():
    settings = method_named("EE-MC").settings({"best-neighbour": "0.5", "generations": "30"})
    assert (settings["best_neighbour"], settings["generations"], settings["haircut"]) == (0.5, 30, None)
    for method, given, message in [
        ("mcl", {"inflation": 1}, "from 1.1 to 30"),
        ("mcl", {"inflation": "nan"}, "must be a number"),
        ("mcl", {"inflaton": 2}, "choose from inflation"),
        ("eemc", {"generations": 2.5}, "whole number"),
        ("cohesion", {"inflation": 2}, "takes none"),
        ("clusterone", {}, "choose from cohesion"),
    ]:
        with pytest.raises(KbError, match=message):
            method_named(method).settings(given)
