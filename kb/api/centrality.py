"""How central each protein is in a network."""

from typing import Any

import pandas as pd

from kb.api.area import PredictingArea, Taxon, noted
from kb.centrality import betweenness, sample_size
from kb.core import Selection
from kb.errors import KbError
from kb.graph.entries import Run
from kb.graph.layers import Edges
from kb.graph.runs import Result
from kb.store import gds, runs, search
from kb.store.snapshot import Snapshot

MEASURES = ("degree", "pagerank", "betweenness", "core")


class Centrality(PredictingArea):
    kind = "centrality"

    def predict(self, method: str = kind, selection: Selection | None = None, seed: int = 0, **parameters: Any) -> Run:
        self._check(method, self.kind)
        return self.compute(selection, seed=seed, **parameters)

    def compute(self, selection: Selection | None = None, samples: int | None = None, seed: int = 0) -> Run:
        """Store degree, PageRank, betweenness and k-core. `samples` is how many proteins betweenness starts from."""
        if samples is not None and samples < 1:
            raise KbError(f"the number of samples must be 1 or more, not {samples}")
        gds.require(self.store, self.kind)
        snapshot = Snapshot(self.store, selection)
        network = snapshot.weighed

        def compute() -> Result:
            table, starts = gds.centralities(self.store, network), sample_size(network, samples)
            self.store.progress(f"Computing betweenness from {starts:,} of {len(network):,} proteins", None)
            table = table.assign(betweenness=betweenness(network, starts, seed), start="").reset_index(names="end")
            summary: dict[str, Any] = {
                "proteins": len(network),
                "edges": network.edge_count,
                "betweenness_samples": starts,
            }
            if starts < len(network):
                summary["notes"] = [f"Betweenness is estimated from {starts:,} of the proteins."]
            return Result(edges=[Edges("Run", "SCORED", "Protein", table)], summary=summary)

        about: dict[str, Any] = {
            "kind": self.kind,
            "method": self.kind,
            "parameters": {"samples": samples},
            "seed": seed,
        }
        return runs.perform(snapshot, compute, **about, uses=["interactions"], network=network)

    def table(self, run: Run | str | None = None, by: str = "pagerank") -> pd.DataFrame:
        """Protein, name and the four measures, the most central first."""
        check_measure(by)
        chosen = self.run(run)

        def read() -> pd.DataFrame:
            rows = self.store.rows("gds.centralities", run=chosen.id)[0]["rows"]
            return pd.DataFrame(rows, columns=["protein", "name", *MEASURES])

        table = self.store.remember((self.kind, chosen.id), read)
        table = table.sort_values([by, "degree", "protein"], ascending=[False, False, True], ignore_index=True)
        return noted(table, chosen.notes)

    def of(self, identifier: str | int, taxon: Taxon = None) -> pd.DataFrame:
        """A protein's measure, value, rank and out_of in its organism's current run; no rows if it is in none."""
        protein, rows = search.one_protein(self.store, identifier, taxon), []
        if run := self.store.catalog().current(self.kind, protein.taxon or 0):
            table = self.table(run)
            for _, own in table[table["protein"] == protein.id].iterrows():
                rows = [(name, own[name], int((table[name] > own[name]).sum()) + 1, len(table)) for name in MEASURES]
        ranks = pd.DataFrame(rows, columns=["measure", "value", "rank", "out_of"])
        return noted(ranks, search.remarks(protein), run.caveats if run else ())


def check_measure(name: str) -> None:
    if name not in MEASURES:
        raise KbError(f"{name!r} is not a measure of centrality: choose from {', '.join(MEASURES)}")
