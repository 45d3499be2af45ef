"""Record a small knowledge base as a release stores it: python -m tests.released.record HOME, with that release."""

import base64
import gzip
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kb import KnowledgeBase, __version__
from tests import samples

NODES = "MATCH (n) RETURN id(n) AS number, labels(n)[0] AS label, properties(n) AS properties"
EDGES = "MATCH (a)-[r]->(b) RETURN id(a) AS a, type(r) AS type, id(b) AS b, properties(r) AS properties"
# Up to 0.2.0 the monkey split TP53, and the former symbol FANCD1 beat the synonym of another gene.
LATER_FILES = {
    "corum.txt": samples.CORUM_WITH_A_MONKEY,
    "more_genes.tsv": "hgnc_id\tsymbol\talias_symbol\nHGNC:3585\tFANCD2\tFANCD1\n",
    "old_names.tsv": "FANCD1\tMDM2\t0.5\nBRCA2\tFANCD2\t0.5\n",
}
ATTACHMENTS = (
    "MATCH (p:Protein {id: 'HGNC:11998'}) SET p.antibody = 'DO-1' CREATE (:Note {id: 'mine'})-[:ABOUT]->(p)",
    "MATCH (:Protein {name: 'BRCA2'})-[r:INTERACTS_WITH {dataset: 'old_names'}]-(q) SET r.checked = q.name",
    "MATCH (c:Complex {id: 'mcl-1:1'}) SET c.favourite = true",
)

if __name__ == "__main__":
    with TemporaryDirectory() as folder, KnowledgeBase(sys.argv[1]) as kb:
        assert not kb.datasets(), "the knowledge base must be empty"
        for name, content in (samples.FILES | LATER_FILES).items():
            Path(folder, name).write_text(content)
        kb.load(*(Path(folder, name) for name in samples.FILES))
        kb.complexes.predict("mcl")
        kb.functions.predict("neighbours", labels="go")
        kb.load(*(Path(folder, name) for name in LATER_FILES), taxon="human")
        kb.centrality.compute()
        for query in ATTACHMENTS:
            kb.cypher(query, write=True)
        graph = {"nodes": kb.store.database.read(NODES), "edges": kb.store.database.read(EDGES)}
        kb.server.stop()
    text = json.dumps(graph, default=lambda data: {"base64": base64.b64encode(data).decode()}).replace(folder, "/data")
    Path(__file__).with_name(f"{__version__}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
