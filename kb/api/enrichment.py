"""The enrichment of a user's sets or ranking, or of a run's complexes, for GO and all other loaded collections."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from kb.api.given_sets import identified, named_run
from kb.api.hit_list import Asked, HitList, background_of
from kb.core import Selection
from kb.core.sets import ProteinSets
from kb.enrichment.collection import Collection
from kb.enrichment.report import EnrichmentReport, Wanted, ranked_report, report
from kb.enrichment.sizes import Sizes
from kb.errors import KbError
from kb.graph.entries import Run
from kb.hits.design import NOT_A_RANKING, as_sets
from kb.loaders.checksum import checksum
from kb.loaders.hits import Given, Hits, given_hits
from kb.loaders.options import ReadOptions
from kb.loaders.protein_sets import one_list, unmatched_notes
from kb.output.files import File
from kb.store import search
from kb.store.snapshot import TESTED_KINDS, Snapshot
from kb.store.store import Store

__all__ = ["Sets", "Sizes", "Wanted", "enrich"]

Sets: TypeAlias = File | Run | ProteinSets | Mapping[str, Iterable[str]] | Given
_KINDS = (*TESTED_KINDS, "complex")


def enrich(
    store: Store, sets: Sets, selection: Selection, asked: Asked, wanted: Wanted, options: ReadOptions
) -> EnrichmentReport:
    catalog = store.catalog()
    if not (catalog.ontology and catalog.holding("annotations")) and not any(map(catalog.holding, _KINDS)):
        raise KbError(
            "enrichment needs GO or gene sets: load an OBO and a GAF file or a GMT, try `ppikb demo`, "
            "or give the files with --go or --sets"
        )

    def read() -> EnrichmentReport:
        known, digest = partial(search.known, store), ""
        if _has_values(sets):
            return _of_hits(store, "hits", given_hits(sets, options, known), "", selection, asked, wanted)
        given = _as_given(store, sets, selection)
        if isinstance(given, str | PathLike):
            digest = checksum(Path(given))
            if listed := one_list(given, options, known):
                return _of_hits(store, *listed, digest, selection, asked, wanted)
        if wanted.ranked:
            raise KbError(NOT_A_RANKING)
        if isinstance(given, Run):
            return _of_run(store, given, selection, asked, wanted)
        found = identified(store, given, selection.taxon, options=options)
        snapshot = Snapshot(store, selection if selection.taxon is not None else replace(selection, taxon=found.taxon))
        background, notes = background_of(
            snapshot, asked, lambda: snapshot.network if snapshot.network_datasets else None
        )
        collections = _collections(snapshot, digest)
        return report(found.sets, collections, background, snapshot.symbols, found.notes + notes, wanted)

    return store.consistent(read)


def _has_values(sets: Sets) -> bool:
    if isinstance(sets, pd.Series):
        return sets.dtype.kind == "f"
    return isinstance(sets, pd.DataFrame) or (
        isinstance(sets, Mapping) and isinstance(next(iter(sets.values()), ""), Real)
    )


def _as_given(store: Store, sets: Sets, selection: Selection) -> Run | File | ProteinSets:
    if isinstance(sets, str | PathLike | Run):
        return named_run(store.catalog(), sets, selection.taxon) or sets
    if isinstance(sets, Mapping):
        return ProteinSets.of(sets.values(), sets)  # type: ignore[arg-type]
    return sets if isinstance(sets, ProteinSets) else ProteinSets.of([map(str, sets)])


def _collections(snapshot: Snapshot, digest: str = "") -> list[Collection]:
    """`digest` is of the tested file, which may be loaded too."""
    if not (collections := snapshot.collections(_KINDS, digest)):
        raise KbError("no GO annotations are loaded for this organism, nor any gene sets")
    return collections


def _of_run(store: Store, run: Run, selection: Selection, asked: Asked, wanted: Wanted) -> EnrichmentReport:
    snapshot = Snapshot(store, replace(selection, taxon=store.catalog().selection_today(run).taxon))
    own_network = selection == Selection(taxon=selection.taxon)
    background, notes = background_of(
        snapshot, asked, lambda: snapshot.network_of(run) if own_network else snapshot.network
    )
    notes += [*run.caveats, *run.circularity]
    return report(snapshot.complexes_of(run), _collections(snapshot), background, snapshot.symbols, notes, wanted)


def _of_hits(
    store: Store, name: str, hits: Hits, digest: str, selection: Selection, asked: Asked, wanted: Wanted
) -> EnrichmentReport:
    found = HitList(store, hits, selection, digest, wanted.ranked)
    snapshot, rows = found.snapshot, found.identifiers
    lost = rows.loc[rows["status"].isin(["unmatched", "other organism"]), "identifier"].tolist()
    found.notes += unmatched_notes(lost, "name no protein of this organism")
    if found.design.ranked:
        rankings = {group or name: rows["score"] for group, rows in found.rankings(asked).items()}
        return ranked_report(rankings, _collections(snapshot, digest), snapshot.symbols, found.notes, wanted)
    sets, background = as_sets(found.design.proteins(found.matched), name), found.background(asked)
    return report(sets, _collections(snapshot, digest), background, snapshot.symbols, found.notes, wanted)
