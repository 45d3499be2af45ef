"""GO enrichment of a user's sets, or of a run's complexes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from kb.api.given_sets import identified, named_run
from kb.api.hit_list import Asked, HitList, background_of
from kb.core import Selection
from kb.core.sets import ProteinSets
from kb.enrichment.background import Background
from kb.enrichment.report import EnrichmentReport, report
from kb.errors import KbError
from kb.graph.entries import Run
from kb.loaders.checksum import checksum
from kb.loaders.options import ReadOptions
from kb.loaders.protein_sets import one_list, unmatched_notes
from kb.output.files import File
from kb.store import search
from kb.store.snapshot import Snapshot
from kb.store.store import Store

Sets = File | Run | ProteinSets | Mapping[str, Iterable[str]] | Iterable[str]
_Inputs = tuple[Snapshot, ProteinSets, Background, list[str]]  # the last has the notes


def enrich(
    store: Store, sets: Sets, selection: Selection, asked: Asked, max_fdr: float, every: bool, options: ReadOptions
) -> EnrichmentReport:
    catalog = store.catalog()
    if catalog.ontology is None or not catalog.holding("annotations"):
        raise KbError("enrichment needs GO: load an OBO and a GAF file, try `ppikb demo`, or give the files with --go")
    if isinstance(sets, Mapping):
        sets = ProteinSets.of(sets.values(), sets)
    elif not isinstance(sets, str | PathLike | ProteinSets | Run):
        sets = ProteinSets.of([sets])
    given = sets if isinstance(sets, ProteinSets) else named_run(catalog, sets, selection.taxon) or sets

    def read() -> EnrichmentReport:
        if isinstance(given, Run):
            snapshot, tested, background, notes = _of_run(store, given, selection, asked)
        else:
            snapshot, tested, background, notes = _of_sets(store, given, selection, asked, options)
        if snapshot.annotations is None:
            raise KbError("no GO annotations are loaded for this organism")
        return report(tested, snapshot.annotations, background, snapshot.symbols, notes, max_fdr, every)

    return store.consistent(read)


def _of_run(store: Store, run: Run, selection: Selection, asked: Asked) -> _Inputs:
    snapshot = Snapshot(store, replace(selection, taxon=store.catalog().selection_today(run).taxon))
    own_network = selection == Selection(taxon=selection.taxon)
    background, notes = background_of(
        snapshot, asked, lambda: snapshot.network_of(run) if own_network else snapshot.network
    )
    return snapshot, snapshot.complexes_of(run), background, [*notes, *run.caveats, *run.circularity]


def _of_sets(
    store: Store, sets: File | ProteinSets, selection: Selection, asked: Asked, options: ReadOptions
) -> _Inputs:
    if not isinstance(sets, ProteinSets) and (listed := one_list(sets, options, partial(search.known, store))):
        name, hits = listed
        found = HitList(store, hits, selection, checksum(Path(sets)))
        background, rows = found.background(asked), found.identifiers
        lost = rows.loc[rows["status"].isin(["unmatched", "other organism"]), "identifier"].tolist()
        notes = found.notes + unmatched_notes(lost, "name no protein of this organism")
        return found.snapshot, ProteinSets.of([found.values.index], [name]), background, notes
    given = identified(store, sets, selection.taxon, options=options)
    snapshot = Snapshot(store, selection if selection.taxon is not None else replace(selection, taxon=given.taxon))
    background, notes = background_of(snapshot, asked, lambda: snapshot.network if snapshot.network_datasets else None)
    return snapshot, given.sets, background, given.notes + notes
