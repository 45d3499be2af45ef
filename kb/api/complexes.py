"""Predicting, storing, reading and judging complexes, and the enrichment of any sets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from kb.api import complexes_inputs as inputs
from kb.api import complexes_stored as stored
from kb.api.complexes_enrichment import EnrichmentReport, Sets, enrichment_report
from kb.api.complexes_files import File, respelled
from kb.api.complexes_stored import KIND, ComplexReport
from kb.api.run_choice import run_of_kind
from kb.complexes.comparison import Comparison
from kb.complexes.description import describe
from kb.complexes.methods import DEFAULT_METHOD, METHODS, method_named
from kb.errors import InputError
from kb.graph.catalog import Run
from kb.graph.runs import Result
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.method import checked_seed
from kb.network import Network
from kb.selection import Selection
from kb.sets import ProteinSets
from kb.store import pull, runs
from kb.store.spellings import spellings

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase

USES = ("interactions", "annotations", "terms", "complex")
IMPORTED = "imported-"


class Complexes:
    """`kb.complexes`. A run is given by itself or by its id; None means the newest."""

    methods = METHODS

    def __init__(self, kb: "KnowledgeBase") -> None:
        self.kb = kb

    def predict(
        self, method: str = DEFAULT_METHOD, selection: Selection | None = None, seed: int = 0, **parameters: Any
    ) -> Run:
        """Predict, name, match and store complexes. The same request on the same inputs gives the stored run."""
        chosen, seed = method_named(method), checked_seed(seed)
        settings = chosen.settings(parameters)
        selection = pull.settle(self.kb.store, selection)
        network = pull.network(self.kb.store, selection)

        def find() -> ProteinSets:
            self.kb.progress(f"Predicting complexes among {len(network):,} proteins with {chosen.name}", None)
            if chosen.needs_database:
                from kb.store import gds

                return getattr(gds, chosen.name)(self.kb.store, network, seed=seed, **settings)
            spelled, ids = inputs.as_written(self.kb, network)
            return respelled(chosen(spelled, settings, seed, self.kb.progress), ids)

        used_seed = seed if chosen.seeded else None
        return self._perform(find, selection, network, method=chosen.name, parameters=settings, seed=used_seed)

    def import_run(self, path: File, name: str, selection: Selection | None = None) -> Run:
        """Store another tool's clusters of two or more as a run, in the file's order, on the selected network."""
        runs.check_name(name)
        selection = pull.settle(self.kb.store, selection)
        network = pull.network(self.kb.store, selection)
        sets, unmatched = inputs.identified(self.kb, path, selection.taxon, network)
        lost = set(unmatched)
        known = ([protein for protein in members if protein not in lost] for members in sets)
        if not len(kept := ProteinSets.of(members for members in known if len(members) > 1)):
            raise InputError(path, "has no cluster with two proteins that the knowledge base knows")
        about = {"method": IMPORTED + name, "name": name, "parameters": {"file": Path(path).name}}
        counts = {"unmatched_identifiers": len(unmatched), "clusters_left_out": len(sets) - len(kept)}
        return self._perform(lambda: kept, selection, network, counts, **about)

    def repeat(self, run: Run) -> Run:
        if not run.method.startswith(IMPORTED):
            return self.predict(run.method, run.selection, run.seed or 0, **run.parameters)
        network = pull.network(self.kb.store, run.selection)
        return self._perform(
            lambda: self.sets(run), run.selection, network, method=run.method, parameters=run.parameters
        )

    def _perform(
        self,
        find: Callable[[], ProteinSets],
        selection: Selection,
        network: Network,
        counts: Mapping[str, int] | None = None,
        **about: Any,
    ) -> Run:
        store, taxon = self.kb.store, selection.taxon or 0

        def compute() -> Result:
            sets, symbols = find(), inputs.symbols(self.kb)
            self.kb.progress(f"Naming and matching {len(sets):,} complexes", None)
            reference = inputs.curated(self.kb, taxon)
            if reference and (remark := reference.mismatch(network.proteins)):
                self.kb.progress(f"All will be marked novel, as {remark}", None)
            described = describe(sets, network, pull.annotations(store, taxon), reference, symbols)
            return stored.result_of(replace(described, summary=described.summary | dict(counts or {})), symbols)

        return runs.perform(store, compute, kind=KIND, selection=selection, uses=USES, network=network, **about)

    def runs(self) -> list[Run]:
        """Newest first."""
        return self.kb.runs(KIND)[::-1]

    def run(self, run: Run | str | None = None) -> Run:
        return run_of_kind(self.kb.store.catalog(), KIND, run)

    def table(self, run: Run | str | None = None) -> pd.DataFrame:
        """A run's complexes by rank: id, name, size, score, density, status, match, match_id, overlap, go_name, and the
        members by symbol (`members`, `new_members`), by id (`member_ids`) and as the network's file had them
        (`written_as`)."""
        chosen = self.run(run)
        table = self.kb.store.frame("complexes.of_run", run=chosen.id)
        spelled = spellings(self.kb.store, chosen.datasets).to_dict()
        members = zip(table["member_ids"], table["members"], strict=True)
        return table.assign(written_as=pd.Series([list(map(spelled.get, *one)) for one in members], dtype=object))

    def sets(self, run: Run | str | None = None) -> ProteinSets:
        """The same by protein id."""
        table = self.table(run)
        return ProteinSets.of(table["member_ids"], table["name"], table["score"])

    def get(self, complex_id: str) -> ComplexReport:
        """A predicted or curated complex, with its members, their edges, its GO terms and its match."""
        return stored.report(self.kb.store, complex_id)

    def convergence(self, run: Run | str | None = None) -> pd.DataFrame | None:
        """For a run that fitted its parameters, each generation's best and mean fitness and mutation rate."""
        return stored.curve(self.kb.store, self.run(run))

    def caution(self, run: Run | str | None = None) -> str:
        """Why judging the run by GO is circular, or nothing."""
        run = self.run(run)
        return self.kb.interactions.circularity(run) if run.selection.weights == "confidence" else ""

    def evaluate(
        self,
        predictions: Sequence[Run | File] = (),
        reference: File | None = None,
        selection: Selection | None = None,
        categories: File | None = None,
        essential: File | None = None,
    ) -> Comparison:
        """Compare runs and files of clusters, by default the newest run of each method.

        The reference, the function categories and the essential proteins are each a file or a dataset's name. Without
        a reference, the loaded curated complexes serve, else GO's complex terms. Each run is judged on its own
        network, and a file on the selected one, or else on the first run's.
        """
        return inputs.comparison(self.kb, predictions, reference, selection, categories, essential)

    def enrich(
        self,
        sets: Sets,
        selection: Selection | None = None,
        background: File | Sequence[str] | None = None,
        max_fdr: float = 0.05,
        every: bool = False,
        options: ReadOptions = DEFAULTS,
    ) -> EnrichmentReport:
        """The GO terms of each set in a file, a run, a list, a mapping of names to lists, or ProteinSets.

        The background is the proteins of the selected network, or of a run's own; "annotated", a file or a list of
        identifiers gives another. With `every`, terms are not reduced to one for each group of driving proteins.
        """
        return enrichment_report(self.kb, sets, selection, background, max_fdr, every, options)
