"""Predicting, storing, reading and judging complexes, and the enrichment of any sets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from kb.api.area import PredictingArea, noted
from kb.api.complexes import stored
from kb.api.complexes.reference import curated, spelled_ids
from kb.api.enrichment import Sets, Sizes, Wanted, enrich
from kb.api.given_sets import identified
from kb.api.hit_list import Asked
from kb.complexes.description import describe
from kb.complexes.families import shown_forms
from kb.complexes.matching import all_known
from kb.complexes.methods import DEFAULT_METHOD, METHODS, method_named
from kb.core import Selection
from kb.core.method import checked_seed
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.enrichment.report import EnrichmentReport
from kb.errors import InputError
from kb.graph.entries import Run
from kb.graph.runs import Result
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.output.files import File
from kb.store import gds, runs
from kb.store.snapshot import Snapshot
from kb.store.spellings import spellings

if TYPE_CHECKING:
    from kb.complexes.assessment.comparison import Comparison

USES = ("interactions", "annotations", "terms", "complex")
IMPORTED = "imported-"


class Complexes(PredictingArea):
    kind, methods = stored.KIND, METHODS

    def predict(
        self, method: str = DEFAULT_METHOD, selection: Selection | None = None, seed: int = 0, **parameters: Any
    ) -> Run:
        """Predict, name, match and store complexes."""
        chosen, seed = method_named(method), checked_seed(seed)
        settings, snapshot = chosen.settings(parameters), Snapshot(self.store, selection)
        network, progress = snapshot.weighed, self.store.progress

        def find() -> ProteinSets:
            progress(f"Predicting complexes among {len(network):,} proteins with {chosen.name}", None)
            if chosen.needs_database:
                return getattr(gds, chosen.name)(self.store, network, seed=seed, **settings)
            # Methods break ties by name. On the files' spellings they give what they give on the file.
            if len(ids := spelled_ids(snapshot, network)) < len(network):
                return chosen(network, settings, seed, progress)
            return chosen(Network.from_positions(list(ids), *network.pairs()), settings, seed, progress).respelled(ids)

        used_seed = seed if chosen.seeded else None
        return self._perform(snapshot, find, method=chosen.name, parameters=settings, seed=used_seed)

    def import_run(self, path: File, name: str, selection: Selection | None = None) -> Run:
        """Store another tool's clusters of two or more as a run, in the file's order, on the selected network."""
        runs.check_name(name)
        snapshot = Snapshot(self.store, selection)
        given = identified(self.store, path, snapshot.taxon, spelled_ids(snapshot, snapshot.weighed))
        lost = set(given.unmatched)
        known = ([protein for protein in members if protein not in lost] for members in given.sets)
        if not len(kept := ProteinSets.of(members for members in known if len(members) > 1)):
            raise InputError(path, "has no cluster with two proteins that the knowledge base knows")
        about = {"method": IMPORTED + name, "name": name, "parameters": {"file": Path(path).name}}
        counts = {"unmatched_identifiers": len(lost), "clusters_left_out": len(given.sets) - len(kept)}
        return self._perform(snapshot, lambda: kept, counts | {"notes": given.notes}, **about)

    def repeat(self, run: Run) -> Run:
        if not run.method.startswith(IMPORTED):
            return super().repeat(run)
        snapshot = Snapshot(self.store, self.store.catalog().selection_today(run))
        clusters = ProteinSets(self.sets(run).members)  # without scores, so that they keep the file's order
        return self._perform(snapshot, lambda: clusters, method=run.method, parameters=run.parameters)

    def _perform(
        self, snapshot: Snapshot, find: Callable[[], ProteinSets], more: Mapping[str, Any] | None = None, **about: Any
    ) -> Run:
        network = snapshot.weighed

        def compute() -> Result:
            sets, reference, symbols = find(), all_known(curated(snapshot), snapshot.annotations), snapshot.symbols
            self.store.progress(f"Naming and matching {len(sets):,} complexes", None)
            described = describe(sets, network, snapshot.annotations, reference, symbols, snapshot.reports)
            summary = described.summary | dict(more or {})
            if reference and (remark := reference.mismatch(network.proteins)):
                summary["notes"] = [*summary.get("notes", ()), f"All are marked novel, as {remark}."]
            return stored.result_of(replace(described, summary=summary), symbols)

        return runs.perform(snapshot, compute, kind=self.kind, uses=USES, network=network, **about)

    def table(self, run: Run | str | None = None, variants: bool = False) -> pd.DataFrame:
        """A run's complexes by rank, one for each family; with `variants`, each is followed by its other forms.

        The members are there by symbol (`members`, `optional_members`, `new_members`), by id (`member_ids`) and as the
        network's file had them (`written_as`).
        """
        chosen = self.run(run)
        table = shown_forms(self.store.frame("complexes.of_run", run=chosen.id, variants=variants), variants, "id")
        spelled = spellings(self.store, chosen.datasets).to_dict()
        members = zip(table["member_ids"], table["members"], strict=True)
        written = pd.Series([list(map(spelled.get, *one)) for one in members], dtype=object)
        return noted(table.assign(written_as=written), chosen.notes)

    def sets(self, run: Run | str | None = None, variants: bool = False) -> ProteinSets:
        """The same by protein id, with any variants last."""
        return Snapshot.of(self.store).complexes_of(self.run(run), variants)

    def get(self, complex_id: str) -> stored.ComplexReport:
        """A predicted or curated complex, with its members, their edges, its GO terms and its match."""
        return self.store.consistent(lambda: stored.report(self.store, complex_id))

    def convergence(self, run: Run | str | None = None) -> pd.DataFrame | None:
        """For a run that fitted its parameters, each generation's best and mean fitness and mutation rate."""
        return stored.curve(self.store, self.run(run))

    def evaluate(
        self,
        predictions: Sequence[Run | File] = (),
        reference: File | None = None,
        selection: Selection | None = None,
        categories: File | None = None,
        essential: File | None = None,
        variants: bool = False,
    ) -> "Comparison":
        """Compare runs and files of clusters, by default the best run of each method.

        The reference, the function categories and the essential proteins are each a file or a dataset's name. The
        reference "GO" is GO's complex terms; without one, the loaded curated complexes serve, else those terms. Each
        run is judged on its own network, and a file on the selected one, or else on the first run's.
        """
        from kb.api.complexes.comparison import comparison

        return comparison(self.store, predictions, reference, selection or Selection(), categories, essential, variants)

    def enrich(
        self,
        sets: Sets,
        selection: Selection | None = None,
        background: Asked = None,
        max_fdr: float | None = None,
        every: bool = False,
        options: ReadOptions = DEFAULTS,
        ranked: bool | None = None,
        min_size: int | None = None,
        max_size: int | None = None,
        seed: int = 0,
        **reading: Any,
    ) -> EnrichmentReport:
        """The GO terms and loaded sets of each set in a file, run, list, mapping of names to lists, or ProteinSets.

        Or those along a ranking: a table, or a mapping of identifiers to values. `ranked`, the sizes, `background` and
        `reading` are as for `kb.analyze`; a run's background is its own network. With `every`, terms are not reduced to
        one for each group of driving proteins. `max_fdr` is 0.05, but a ranking by default gives all that was tested.
        """
        wanted = Wanted(max_fdr, every, ranked, Sizes.of(min_size, max_size), checked_seed(seed))
        return enrich(self.store, sets, selection or Selection(), background, wanted, replace(options, **reading))
