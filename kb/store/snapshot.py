"""The one way that methods and reports get their inputs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from kb.core import ALL_ORGANISMS, Selection
from kb.core.annotations import Annotations
from kb.core.columns import mapped
from kb.core.network import Network
from kb.core.ontology import Ontology
from kb.core.sets import ProteinSets
from kb.core.support import Reports
from kb.enrichment.collection import Collection
from kb.errors import KbError
from kb.graph.entries import Dataset, Run
from kb.store import pull, search
from kb.store.store import Store
from kb.store.within import Within, within

TESTED_KINDS = ("gene_set", "label", "domain")


class Snapshot:
    """One organism, with a selection of its network. Proteins are named by their ids.

    Each part is pulled when it is first needed, and then kept, in memory and on disk, until any client writes to the
    graph. Callers must not modify a part. Inside `store.consistent` all parts are of one revision; a run that reads
    them outside is stale from the start if its inputs changed meanwhile.
    """

    def __init__(self, store: Store, selection: Selection | None = None) -> None:
        self.store, self.catalog = store, store.catalog()
        self.selection = self._with_organism(selection or Selection())
        self.taxon = self.selection.taxon or 0

    @classmethod
    def of(cls, store: Store, taxon: int = ALL_ORGANISMS) -> "Snapshot":
        return cls(store, Selection(taxon=taxon))

    def _with_organism(self, selection: Selection) -> Selection:
        if not isinstance(selection, Selection):
            raise KbError(f"the network is chosen by a Selection, such as Selection(taxon='yeast'), not {selection!r}")
        for name in selection.datasets:
            self.catalog.organism_of([name])
        if selection.taxon is not None:
            return selection
        if selection.around and not selection.datasets:
            taxa = {search.one_protein(self.store, protein).taxon or 0 for protein in selection.around}
            if len(taxa) == 1:
                return replace(selection, taxon=taxa.pop())
        return replace(selection, taxon=self.catalog.organism_of(selection.datasets))

    def current(self, kind: str) -> Run | None:
        return self.catalog.current(kind, self.taxon)

    @cached_property
    def proteins(self) -> pd.DataFrame:
        """Of all organisms, by id: name, accession, description, taxon (0 if unknown) and written_as."""
        return self.store.keep("proteins", lambda: pull.proteins(self.store).sort_index().reset_index()).set_index("id")

    @cached_property
    def symbols(self) -> dict[str, str]:
        return self.store.remember(
            "symbols", lambda: dict(zip(self.proteins.index.tolist(), self.proteins["name"].tolist(), strict=True))
        )

    @cached_property
    def ontology(self) -> Ontology | None:
        return self.store.keep("ontology", lambda: pull.ontology(self.store))

    @cached_property
    def annotations(self) -> Annotations | None:
        """Without negations and ND; None if the organism has none, or no ontology is loaded."""
        return self.store.keep(
            ("annotations", self.taxon), lambda: pull.annotations(self.store, self.taxon, self.ontology)
        )

    def set_table(self, kind: str, datasets: Sequence[str] = ()) -> pd.DataFrame:
        """Loaded sets of a kind ("complex", "gene_set", "label" or "domain"): id, accession, name, dataset, members."""
        key = ("sets", kind, self.taxon, *datasets)
        return self.store.keep(key, lambda: pull.sets(self.store, kind, self.taxon, datasets))

    def sets(self, kind: str, datasets: Sequence[str] = ()) -> ProteinSets:
        table = self.set_table(kind, datasets)
        return ProteinSets.of(table["members"], table["name"])

    def collections(self, kinds: Sequence[str] = TESTED_KINDS, but: str = "") -> list[Collection]:
        """GO, then the sets of each dataset, but for one with this checksum and those that only hold a table's rows."""

        def read(kind: str, name: str) -> Collection:
            rows = pull.sets(self.store, kind, self.taxon, [name])
            return Collection.of_sets(
                name, rows["accession"].tolist(), ProteinSets.of(rows["members"], rows["name"]), kind
            )

        go = [] if self.annotations is None else [Collection.of_go(self.annotations)]
        return go + [
            self.store.keep(("collection", kind, self.taxon, dataset.name), partial(read, kind, dataset.name))
            for kind in kinds
            for dataset in self.catalog.holding(kind, self.taxon)
            if dataset.sha256 != but and dataset.name not in self.catalog.bare_tables
        ]

    @property
    def within(self) -> pd.Index | None:
        """The proteins that the selection is limited to, if it is."""
        return self._within.proteins if self.selection.within else None

    @property
    def limiting(self) -> list[str]:
        """The datasets that say which those are."""
        return self._within.datasets if self.selection.within else []

    @cached_property
    def _within(self) -> Within:
        key = ("within", self.taxon, self.selection.within)
        return self.store.remember(key, lambda: within(self.store, self.selection, lambda: self.annotations))

    @property
    def network_datasets(self) -> list[Dataset]:
        """Those of the selected datasets that have interactions of the organism, before any filter."""
        return self.catalog.used_datasets(Selection(self.selection.datasets, self.taxon), ["interactions"])

    @property
    def network(self) -> Network:
        """The selected interactions without self-pairs; a pair in several datasets takes its highest weight."""
        return self._required(self.network_or_empty)

    @cached_property
    def network_or_empty(self) -> Network:
        network = self._scored if self.selection.weights == "confidence" else self._loaded
        return self._near(network.at_least(self.selection.min_weight) if self.selection.min_weight else network)

    @cached_property
    def weighed(self) -> Network:
        """The same pairs as the methods see them: weighted by their independent support, or by confidence if asked."""
        if self.selection.weights == "confidence" or self.reports is None:
            return self.network
        return self._required(self._near(Network.by_support(self.reports)))

    @cached_property
    def reports(self) -> Reports | None:
        """Those that pass the filters. None for one dataset that cites nothing, where nothing can add up."""
        selection, datasets = self.selection, self.network_datasets
        cited = any("publications" in dataset.tables["interactions"] for dataset in datasets)
        if len(datasets) < 2 and not cited:
            return None
        chosen = (self.taxon, selection.datasets, selection.physical, cited)
        reports = self.store.keep(("reports", *chosen), lambda: pull.reports(self.store, *chosen))
        least = selection.min_weight if selection.weights == "loaded" else 0
        return reports.where(reports.weights >= np.float32(least)) if least else reports

    def _near(self, network: Network) -> Network:
        if self.within is not None:
            network = network.subnetwork(self.within)
        centres = [protein.id for protein in self._centres]
        return network.around(centres, self.selection.hops) if centres else network

    def _required(self, network: Network) -> Network:
        if not network.edge_count:
            raise KbError(f"no interactions match the selection: {self.selection}")
        return network

    @property
    def notes(self) -> list[str]:
        """What the user should know about the selected network."""
        notes = search.remarks(*self._centres)
        if self.selection.weights == "confidence" and (unscored := self._loaded.edge_count - self._scored.edge_count):
            notes.append(f"Left out {unscored:,} interactions that have no confidence.")
        return notes

    @cached_property
    def _centres(self) -> list[search.Protein]:
        return [search.one_protein(self.store, protein, self.taxon) for protein in self.selection.around]

    @property
    def _loaded(self) -> Network:
        chosen = (self.taxon, self.selection.datasets, self.selection.physical)
        return self.store.keep(("network", *chosen), lambda: pull.network(self.store, *chosen))

    @cached_property
    def _scored(self) -> Network:
        if not (run := self.current("interactions")):
            raise KbError("there are no confidences to use as weights: run `ppikb score-interactions` first")
        scored = self.confidences(run).to_frame()
        pairs = self._loaded.to_frame()[["a", "b"]].merge(scored[scored["weight"] > 0])
        return Network.from_edges(pairs["a"], pairs["b"], pairs["weight"])

    def confidences(self, run: Run) -> Network:
        return self.store.keep(
            ("confidences", self.taxon, run.id), lambda: pull.confidences(self.store, self.taxon, run)
        )

    def complexes_of(self, run: Run, variants: bool = False) -> ProteinSets:
        table = self.store.frame("complexes.of_run", run=run.id, variants=variants)
        return ProteinSets.of(table["member_ids"], table["name"], table["score"])

    def network_of(self, run: Run) -> Network:
        """The network that a run used, under today's ids. A protein that is gone keeps the id that it had."""

        def read() -> Network:
            edges, today = pull.run_network(self.store, run), pull.run_proteins(self.store, run)["today"]
            a, b = (mapped(edges[end], today).fillna(edges[end]) for end in "ab")
            return Network.from_edges(a, b, edges["weight"])

        return self.store.keep(("network of", run.id), read)
