"""What a released version stored opens whole, and can be changed."""

import base64
import gzip
import json
from pathlib import Path

import pytest

from tests import samples
from tests.graph_checks import snapshot


def put_back(kb, file):
    def as_bytes(value):
        return base64.b64decode(value["base64"]) if "base64" in value else value

    graph, ids = json.loads(gzip.decompress(file.read_bytes()), object_hook=as_bytes), {}
    with kb.store.database.session() as session:
        session.run("MATCH (n) DETACH DELETE n").consume()
        for node in graph["nodes"]:
            query = f"CREATE (n:{node['label']} $properties) RETURN id(n)"
            ids[node["number"]] = session.run(query, node).single()[0]
        for edge in graph["edges"]:
            query = f"MATCH (a), (b) WHERE id(a) = $a AND id(b) = $b CREATE (a)-[:{edge['type']} $properties]->(b)"
            session.run(query, edge | {"a": ids[edge["a"]], "b": ids[edge["b"]]}).consume()


@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("*.json.gz")), ids=lambda file: file.name)
def test_a_released_knowledge_base_opens_whole(kb, write, file):
    put_back(kb, file)
    stored = snapshot(kb)
    assert [(run.method, run.stale) for run in kb.runs()] == [
        (name, False) for name in ("mcl", "neighbours", "centrality")
    ]
    assert kb.lookup("p53").complexes[0]["source"] == "mcl-1"
    assert len(kb.functions.table()) and len(kb.centrality.table())
    assert kb.load(write("symbols.tsv", samples.BY_SYMBOL))[0].outcome == "unchanged"

    kb.load(write("more.tsv", "TP53\tNEW1\n"), taxon="human")
    kb.drop("more")
    assert snapshot(kb) == stored
    kb.drop(*kb.store.catalog().entries)
    assert not snapshot(kb)
