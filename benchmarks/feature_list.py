"""Every feature as a command and as a call, in an order in which each finds what it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.worlds import World
from kb import KnowledgeBase
from kb.api import backups
from kb.api.complexes_files import Files
from kb.complexes.cohesion import cohesion
from kb.loaders.trajectories import TrajectoryOptions

FIRST_TO_UNDO = "db backup"  # from here on the server restarts, and the graph shrinks


@dataclass(frozen=True)
class Feature:
    command: list[str | Path]
    call: Callable[[], object]


def features(world: World, kb: KnowledgeBase) -> dict[str, Feature]:
    hub, second = world.hubs
    out, hits = kb.home / "out", world.hit_names
    query = "MATCH (p:Protein) RETURN p.name, COUNT { (p)-[:INTERACTS_WITH]-() } AS n ORDER BY n DESC LIMIT 10"

    def loading(*files: Path) -> Feature:
        return Feature(["load", *files], lambda: kb.load(*files))

    def dropping(name: str) -> Feature:
        return Feature(["drop", name], lambda: kb.drop(name))

    def predicting(area: str, method: str) -> Feature:
        def call() -> pd.DataFrame:
            return getattr(kb, area).table(getattr(kb, area).predict(method))

        return Feature([area, "--method", method], call)

    def exporting(what: str, extension: str) -> Feature:
        file = out.with_suffix(extension)
        content = kb.export.network if what == "network" else lambda: kb.export.result(what)
        return Feature(["export", what, "-o", file], lambda: content().write(file))

    return {
        "load a network": loading(world.network),
        "load GO, complexes and identifiers": loading(*world.knowledge),
        "load 100 more rows": loading(world.more_rows),
        "lookup, the top hub": Feature(["lookup", hub], lambda: kb.lookup(hub)),
        "lookup, a hit list": Feature(["lookup", world.hits], lambda: kb.identify(hits)),
        "cypher, the top hubs": Feature(["cypher", query], lambda: kb.cypher(query)),
        **{
            f"complexes, {name}": predicting("complexes", name) for name in ("mcl", "stm", "eemc", "leiden", "cohesion")
        },
        "complexes, file to file": Feature(
            ["complexes", world.network, "-o", out], lambda: cohesion(Files(world.network).network)
        ),
        "evaluate complexes": Feature(["evaluate", "complexes"], lambda: kb.complexes.evaluate().scores()),
        "enrich, cohesion's complexes": Feature(["enrich", "cohesion"], lambda: kb.complexes.enrich("cohesion")),
        **{
            f"functions, {name}": predicting("functions", name)
            for name in ("neighbours", "links", "gap", "stm", "module", "ensemble")
        },
        "evaluate functions, one aspect, two folds": Feature(
            ["evaluate", "functions", "--aspect", "component", "--folds", "2"],
            lambda: kb.functions.evaluate(aspects=["component"], folds=2),
        ),
        "score-interactions": Feature(["score-interactions"], lambda: kb.interactions.score()),
        "pair, the top hubs": Feature(["pair", hub, second], lambda: kb.interactions.pair(hub, second)),
        "evaluate interactions": Feature(["evaluate", "interactions"], lambda: kb.interactions.evaluate()),
        "centrality": Feature(["centrality"], lambda: kb.centrality.table(kb.centrality.compute())),
        "analyze": Feature(
            ["analyze", world.hits, "-o", out.with_suffix(".html")],
            lambda: kb.analyze(world.hits).save(out.with_suffix(".html")),
        ),
        "expand": Feature(["expand", world.hits], lambda: kb.expand(world.hits)),
        "export network, TSV": exporting("network", ".tsv"),
        "export network, GraphML": exporting("network", ".graphml"),
        "export network, JSON": exporting("network", ".json"),
        "export functions": exporting("functions", ".tsv"),
        "load structures": loading(*world.structures),
        "similarity": Feature(["similarity"], lambda: kb.structures.compare()),
        "structure-classes": Feature(["structure-classes"], lambda: kb.structures.classes(kb.structures.classify())),
        "evaluate structures": Feature(["evaluate", "structures"], lambda: kb.structures.evaluate()),
        "folding": Feature(
            ["folding", *world.trajectories, "--topology", world.topology],
            lambda: kb.folding.analyze(*world.trajectories, reading=TrajectoryOptions(world.topology)),
        ),
        "query, partners of the top hub": Feature(
            ["query", "partners", f"protein={hub}"], lambda: kb.queries.run("partners", protein=hub)
        ),
        "db backup": Feature(["db", "backup", kb.home / "kb.dump"], lambda: backups.backup(kb, kb.home / "kb.dump")),
        "db restore": Feature(
            ["db", "restore", kb.home / "kb.dump", "--replace"], lambda: backups.restore(kb, kb.home / "kb.dump", True)
        ),
        "drop the 100 rows": dropping(world.more_rows.stem),
        "drop the network": dropping(world.name),
    }
