"""How central each protein is in a network."""

from typing import TYPE_CHECKING

import pandas as pd

from kb.api.run_choice import run_of_kind
from kb.errors import KbError
from kb.graph.catalog import Run
from kb.graph.layers import Edges
from kb.graph.runs import Result
from kb.selection import Selection, parse_taxon
from kb.store import gds, pull, runs

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase

KIND = "centrality"
MEASURES = ("degree", "pagerank", "betweenness", "core")
# Exact betweenness searches the whole network from every protein. Past this many edge visits, it samples them.
_EDGE_VISITS = 400_000_000
_FEWEST_SAMPLES = 200


class Centrality:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self.kb = kb

    def compute(self, selection: Selection | None = None, samples: int | None = None, seed: int = 0) -> Run:
        """Store degree, PageRank, betweenness and k-core. `samples` is how many proteins betweenness starts from."""
        if samples is not None and samples < 1:
            raise KbError(f"the number of samples must be 1 or more, not {samples}")
        store = self.kb.store
        gds.require(store, KIND)
        selection = pull.settle(store, selection)
        network = pull.network(store, selection)
        starts = min(samples or max(_EDGE_VISITS // network.edge_count, _FEWEST_SAMPLES), len(network))

        def compute() -> Result:
            table = gds.centralities(store, network, starts, seed).reset_index(names="end").assign(start="")
            summary = {"proteins": len(network), "edges": network.edge_count, "betweenness_samples": starts}
            return Result(edges=[Edges("Run", "SCORED", "Protein", table)], summary=summary)

        return runs.perform(
            store,
            compute,
            kind=KIND,
            method=KIND,
            selection=selection,
            uses=["interactions"],
            parameters={"samples": samples},
            seed=seed,
            network=network,
        )

    def repeat(self, run: Run) -> Run:
        return self.compute(run.selection, run.parameters["samples"], run.seed or 0)

    def newest(self, taxon: str | int | None = None) -> Run | None:
        return self.kb.store.catalog().newest_run(KIND, parse_taxon(taxon))

    def table(self, run: Run | str | None = None, by: str = "pagerank") -> pd.DataFrame:
        """Protein, name and the four measures, the most central first; of the newest run by default."""
        check_measure(by)
        store = self.kb.store
        chosen = run_of_kind(store.catalog(), KIND, run)

        def read() -> pd.DataFrame:
            rows = store.rows("gds.centralities", run=chosen.id)[0]["rows"]
            return pd.DataFrame(rows, columns=["protein", "name", *MEASURES])

        table = store.remember((KIND, chosen.id), read)
        return table.sort_values([by, "degree", "protein"], ascending=[False, False, True], ignore_index=True)

    def of(self, identifier: str | int, taxon: str | int | None = None) -> pd.DataFrame:
        """A protein's measure, value, rank and out_of in its organism's newest run; no rows if it is in none."""
        protein = self.kb.protein(identifier, taxon)
        rows = []
        if run := self.kb.store.catalog().newest_run(KIND, protein.taxon or 0, or_mixed=True):
            table = self.table(run)
            for _, own in table[table["protein"] == protein.id].iterrows():
                rows = [(name, own[name], int((table[name] > own[name]).sum()) + 1, len(table)) for name in MEASURES]
        return pd.DataFrame(rows, columns=["measure", "value", "rank", "out_of"])


def check_measure(name: str) -> None:
    if name not in MEASURES:
        raise KbError(f"{name!r} is not a measure of centrality: choose from {', '.join(MEASURES)}")
