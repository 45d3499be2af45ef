"""The store beside the usual Neo4j loader and reader, on one warm server; lookups; small loads into a large graph."""

import statistics
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import PPIKB, call_cost, header, parse_arguments, process_cost, report, scratch_kb
from kb import KnowledgeBase
from tests.data import DATA
from tests.graph_checks import wipe

SCNET = DATA / "networks/human_scnet.tsv.gz"
MERGE_NODES = "UNWIND $ids AS id MERGE (:Protein {id: id})"
MERGE_EDGES = """UNWIND $rows AS row MATCH (a:Protein {id: row.a}) MATCH (b:Protein {id: row.b})
MERGE (a)-[r:INTERACTS_WITH {dataset: 'peer'}]->(b) SET r.weight = row.weight, r.physical = true"""
ROW_BY_ROW = "MATCH (a:Protein)-[r:INTERACTS_WITH]->(b:Protein) RETURN a.id AS a, b.id AS b, r.weight AS weight"


def merge_loader(kb: KnowledgeBase, path: Path) -> None:
    """What tutorials teach: maps of 10,000 rows, MATCH both ends, MERGE. It resolves no identifier."""
    edges = pd.read_csv(path, sep="\t", names=["a", "b", "weight"], keep_default_na=False)
    kb.store.database.write(MERGE_NODES, ids=pd.concat([edges["a"], edges["b"]]).unique().tolist())
    for start in range(0, len(edges), 10_000):
        kb.store.database.write(MERGE_EDGES, rows=edges[start : start + 10_000].to_dict("records"))


def row_reader(kb: KnowledgeBase) -> pd.DataFrame:
    with kb.store.database.session(fetch_size=1000) as session:
        return session.run(ROW_BY_ROW).to_df()


def write_and_pull() -> None:
    with scratch_kb() as kb:
        seconds: dict[str, list[float]] = {"peer": [], "ours": []}
        for _ in range(4):  # the first round warms the server, and is not counted
            for name, load in (("peer", lambda: merge_loader(kb, SCNET)), ("ours", lambda: kb.load(SCNET))):
                wipe(kb)
                seconds[name].append(call_cost(load).wall)
        peer, ours = (statistics.median(times[1:]) for times in seconds.values())
        report(
            "load human_scnet, file to graph",
            f"{ours:.2f} s",
            f"MERGE loader {peer:.2f} s",
            f"{peer / ours:.1f}x",
            "2x",
        )
        peer, ours = call_cost(lambda: row_reader(kb), 3).wall, call_cost(kb.network, 7).wall
        report("pull human_scnet", f"{ours:.2f} s", f"row by row {peer:.2f} s", f"{peer / ours:.1f}x", "10x")


def lookups() -> None:
    with scratch_kb() as kb:
        kb.load(SCNET, *(DATA / name for name in ("starter/hgnc.tsv.gz", "go/go-basic.obo.gz", "go/human_goa.gaf.gz")))
        kb.complexes.predict()
        network = kb.network()
        sample = kb.proteins(np.random.default_rng(0).choice(network.proteins, 600, replace=False))["name"].tolist()
        for name in sample[:300]:
            kb.lookup(name)
        times = [1000 * call_cost(_lookup(kb, name)).wall for name in sample[300:]]
        spread = f"median {np.median(times):.1f} ms, 95% under {np.quantile(times, 0.95):.1f} ms"
        report("lookup in Python, 300 random proteins", spread, "", "", "20 ms")
        report("lookup in Python, TP53", f"{1000 * call_cost(_lookup(kb, 'TP53'), 21).wall:.1f} ms", "", "", "20 ms")
        command = min(process_cost(PPIKB, "--home", kb.home, "lookup", "TP53").wall for _ in range(5))
        report("`ppikb lookup TP53`", f"{command:.2f} s", "", "", "1 s")
        report("identify 500 names", f"{call_cost(lambda: kb.identify(sample[:500]), 5).wall:.2f} s", "", "", "")


def _lookup(kb: KnowledgeBase, name: str) -> Callable[[], object]:
    return lambda: kb.lookup(name)


def small_load() -> None:
    with scratch_kb() as kb:
        networks = [
            DATA / f"networks/human_{name}" for name in ("biogrid.tsv.gz", "humap1.tsv.gz", "huri.tsv", "hprd.tsv")
        ]
        kb.load(SCNET, *networks, DATA / "networks/human_string_physical900.tsv", DATA / "starter/hgnc.tsv.gz")
        edges = sum(dataset.stored for dataset in kb.datasets() if dataset.format == "edges")
        small = kb.home / "small.tsv"
        pd.read_csv(SCNET, sep="\t", header=None).sample(100, random_state=0).to_csv(
            small, sep="\t", header=False, index=False
        )
        cost = process_cost(PPIKB, "--home", kb.home, "load", small)
        report(f"`ppikb load` of 100 rows into {edges:,} edges", f"{cost.wall:.1f} s", "", "", "seconds")


def demo() -> None:
    with scratch_kb(started=False) as kb:
        for when, target in (("a new knowledge base", "about 60 s"), ("the second time", "a few seconds")):
            cost = process_cost(PPIKB, "--home", kb.home, "demo", "--no-dashboard")
            report(f"`ppikb demo --no-dashboard`, {when}", f"{cost.wall:.1f} s", "", "", target)


PARTS = {"write": write_and_pull, "lookup": lookups, "small": small_load, "demo": demo}

if __name__ == "__main__":
    header("work", "ppikb", "peer", "ratio", "target")
    for part in parse_arguments(__doc__, list(PARTS)).parts:
        PARTS[part]()
