"""Record a small knowledge base as a release stores it: python -m tests.released.record HOME, with that release."""

import base64
import gzip
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kb import KnowledgeBase
from kb.graph.schema import VERSION
from tests import samples

NODES = "MATCH (n) RETURN id(n) AS number, labels(n)[0] AS label, properties(n) AS properties"
EDGES = "MATCH (a)-[r]->(b) RETURN id(a) AS a, type(r) AS type, id(b) AS b, properties(r) AS properties"

if __name__ == "__main__":
    with TemporaryDirectory() as folder, KnowledgeBase(sys.argv[1]) as kb:
        assert not kb.datasets(), "the knowledge base must be empty"
        for name, content in samples.FILES.items():
            Path(folder, name).write_text(content)
        kb.load(*sorted(Path(folder).iterdir()))
        kb.complexes.predict("mcl")
        kb.functions.predict("neighbours", labels="go")
        kb.centrality.compute()
        graph = {"nodes": kb.store.database.read(NODES), "edges": kb.store.database.read(EDGES)}
    text = json.dumps(graph, default=lambda data: {"base64": base64.b64encode(data).decode()}).replace(folder, "/data")
    Path(__file__).with_name(f"schema{VERSION}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
