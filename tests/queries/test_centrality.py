import json

import networkx as nx
import pandas as pd
import pytest

from kb import KbError, KnowledgeBase, Selection
from kb.centrality import betweenness
from kb.server import runtime
from kb.server.private import PrivateServer
from kb.store import gds
from tests.pair_world import World

W = World()
HUMAN = W.network.subgraph(W.genes)


@pytest.fixture(scope="module")
def loaded(module_kb, tmp_path_factory):
    files = W.write(tmp_path_factory.mktemp("world"))
    module_kb.load(*(file for file in files if file.stem in ("hgnc", "screen", "papers")))
    return module_kb


def test_the_measures_equal_networkx(loaded, ppikb):
    assert loaded.centrality.of("GENE00").empty
    rows = json.loads(ppikb("centrality", "--by", "degree", "--json").out)
    edges, names = loaded.network().to_frame(), loaded.proteins()["name"]
    by_support = nx.Graph((names[a], names[b], {"weight": weight}) for a, b, weight in edges.to_numpy())
    expected = {
        "degree": dict(HUMAN.degree),
        "pagerank": nx.pagerank(by_support, tol=1e-10, max_iter=500),
        "betweenness": nx.betweenness_centrality(HUMAN, normalized=False),
        "core": nx.core_number(HUMAN),
    }
    for measure, values in expected.items():
        assert {row["name"]: row[measure] for row in rows} == pytest.approx(values, rel=1e-4), measure
    assert [row["degree"] for row in rows] == sorted(expected["degree"].values(), reverse=True)
    assert loaded.centrality.of(rows[0]["name"]).iloc[0].tolist() == ["degree", rows[0]["degree"], 1, len(HUMAN)]


def test_sampled_betweenness_is_repeatable_and_on_the_same_scale(loaded):
    network = loaded.network()
    first, second = (pd.Series(betweenness(network, 36, seed=1)) for _ in range(2))
    assert first.equals(second)
    assert first.sum() == pytest.approx(sum(nx.betweenness_centrality(HUMAN, normalized=False).values()), rel=0.15)


def test_leiden_finds_the_modules_and_leaves_no_projection(loaded):
    run = loaded.complexes.predict("leiden", resolution=2)
    found = loaded.complexes.table(run)["members"].tolist()
    assert sum(module in found for module in W.modules) >= 9
    assert gds.leiden(loaded.store, loaded.network(), 2).members == loaded.complexes.sets(run).members
    assert not loaded.cypher("CALL gds.graph.list() YIELD graphName RETURN graphName").rows


def test_only_centrality_and_leiden_need_the_plugin(tmp_path, write, monkeypatch):
    bare = tmp_path / "installation"
    (bare / "plugins").mkdir(parents=True)
    (bare / "lib").symlink_to(runtime.install(lambda *_: None) / "lib")
    monkeypatch.setattr(runtime, "install", lambda progress: bare)
    server = PrivateServer(tmp_path / "home")
    try:
        with KnowledgeBase(connection=server.start()) as kb:
            kb.load(write("net.tsv", "ONE\tTWO\nTWO\tTHREE\n"))
            for needs_it in (kb.centrality.compute, lambda: kb.complexes.predict("leiden", Selection())):
                with pytest.raises(KbError, match="needs the Graph Data Science plugin"):
                    needs_it()
            assert kb.queries.run("hubs")["protein"][0] == "TWO"
    finally:
        server.stop()
