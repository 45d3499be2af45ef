"""Sequences, and the proteins that are related by them."""

from hashlib import blake2b
from typing import Any

import pandas as pd

from kb.api.area import PredictingArea, Taxon, noted
from kb.core import ALL_ORGANISMS, Selection, first_few
from kb.errors import KbError
from kb.graph.entries import Run
from kb.graph.layers import Edges
from kb.graph.runs import Result
from kb.store import runs, search
from kb.store.snapshot import Snapshot

_MEASURES = ["bits", "evalue", "identity"]
_WITH_SEQUENCES = ("fasta", "uniprot-flat", "uniprot-tsv")


class Homologues(PredictingArea):
    """One run holds the pairs of all organisms. Each new run takes over the last."""

    kind = "homologues"

    def predict(self, method: str = kind, selection: Selection | None = None, seed: int = 0, **parameters: Any) -> Run:
        self._check(method, self.kind)
        if parameters or selection not in (None, Selection(), Selection(taxon=ALL_ORGANISMS)):
            raise KbError("all loaded sequences are searched, with no selection or setting")
        return self.find()

    def find(self) -> Run:
        """Search the sequences that have not been searched yet, and store all pairs."""
        store, snapshot, earlier = self.store, Snapshot.of(self.store), self.runs()
        if not snapshot.catalog.holding("sequences"):
            raise KbError(f"no sequences are loaded. {self._how_to_get_sequences()}")

        def compute() -> Result:
            from kb.sequence.organisms import homologues

            proteins = self.sequences()
            digests = [blake2b(f"{row.taxon} {row.sequence}".encode(), digest_size=8) for row in proteins.itertuples()]
            searched = pd.DataFrame({"id": proteins.index, "digest": [digest.hexdigest() for digest in digests]})
            known, old = self._known(earlier[0] if earlier else None, searched)
            pairs = homologues(proteins.assign(new=~proteins.index.isin(old)), known, store.progress)
            summary = {"sequences": len(proteins), "searched": len(proteins) - len(old), "pairs": len(pairs)}
            return Result(
                edges=[Edges("Protein", "HOMOLOGOUS_TO", "Protein", pairs.rename(columns={"a": "start", "b": "end"}))],
                tables={"searched": searched, "pairs": pairs.drop(columns="evalue")},
                summary=summary | {"notes": self._on_missing_sequences()},
            )

        replaced = [run.id for run in earlier]
        return runs.perform(snapshot, compute, kind=self.kind, method=self.kind, uses=["sequences"], replaces=replaced)

    def sequences(self) -> pd.DataFrame:
        """Taxon and sequence, by protein id."""
        return self.store.frame("homologues.sequences").astype({"taxon": int, "sequence": "str"}).set_index("id")

    def table(self, run: Run | str | None = None) -> pd.DataFrame:
        """Each pair once, best first: query and target (names), bits, evalue, identity, query_id and target_id.

        With no run, those that were found and those that were loaded.
        """

        def read() -> pd.DataFrame:
            chosen = None if run is None else self.run(run).id
            rows = self.store.frame("homologues.all", run=chosen).explode(["b", *_MEASURES], ignore_index=True)
            a, b = (rows[end].astype("str") for end in "ab")
            ids = pd.DataFrame({"query_id": a.where(a < b, b), "target_id": b.where(a < b, a)})
            names = Snapshot.of(self.store).proteins["name"]
            named = pd.DataFrame({end: ids[f"{end}_id"].map(names) for end in ("query", "target")})
            table = pd.concat([named, rows[_MEASURES].astype(float), ids], axis="columns")
            table = table.sort_values(["bits", *ids], ascending=[False, True, True])
            return noted(table.drop_duplicates(list(ids), ignore_index=True), *(one.notes for one in self.runs()))

        return self.store.consistent(read)

    def of(self, identifier: str | int, taxon: Taxon = None) -> pd.DataFrame:
        """A protein's, best first: id, name, description, taxon, bits, evalue, identity and source."""
        protein = search.one_protein(self.store, identifier, taxon)
        table = self.store.frame("homologues.of_protein", id=protein.id).astype({"taxon": "Int64"})
        return noted(table, search.remarks(protein), *(run.caveats for run in self.runs()))

    def _known(self, run: Run | None, searched: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """The pairs that a run found among the sequences that are still as they were, and the ids of those."""
        if run is None:
            nothing = pd.Series(dtype="str")
            return pd.DataFrame({"a": nothing, "b": nothing, "bits": 0.0, "identity": 0.0}), nothing
        old, pairs = searched.merge(self.store.table(run.id, "searched"))["id"], self.store.table(run.id, "pairs")
        return pairs[pairs["a"].isin(old) & pairs["b"].isin(old)], old

    def _on_missing_sequences(self) -> list[str]:
        catalog = self.store.catalog()
        covered = {taxon for dataset in catalog.holding("sequences") for taxon in dataset.taxa}
        bare = [dataset.name for dataset in catalog.holding("interactions") if dataset.taxon not in covered]
        return (
            [f"The organism of {first_few(bare, 5)} has no sequences. {self._how_to_get_sequences()}"] if bare else []
        )

    def _how_to_get_sequences(self) -> str:
        datasets = self.store.catalog().datasets.values()
        older = [one.name for one in datasets if one.format in _WITH_SEQUENCES and "sequences" not in one.contents]
        advice = "Load a FASTA file of proteins, or run `ppikb build ORGANISM` or `ppikb demo` again."
        if older:
            advice += f" None were kept of {first_few(older, 5)}: if the file has them, load it again with --replace."
        return advice
