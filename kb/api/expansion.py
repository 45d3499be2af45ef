"""Candidates around some proteins of the knowledge base."""

from dataclasses import replace

from kb.api.hit_list import HitList, hits_from
from kb.api.identify import unmatched_note
from kb.core import Selection
from kb.core.method import checked_seed
from kb.errors import KbError
from kb.expansion import Expansion, expand
from kb.hits.methods import limits_of, network_sources
from kb.loaders.hits import Given, Hits
from kb.loaders.options import ReadOptions
from kb.loaders.parsing.hit_columns import POOLED
from kb.output.files import File
from kb.store import values
from kb.store.store import Store
from kb.version import __version__


def expansion(
    store: Store, seeds: File | Hits | Given, options: ReadOptions, selection: Selection, top: int, seed: int
) -> Expansion:
    hits, _, digest = hits_from(store, seeds, replace(options, by=POOLED))

    def work() -> Expansion:
        found = HitList(store, replace(hits, grouped_by=POOLED), selection, digest, ranked=False)
        if not found.has_network:
            raise KbError("no interactions are loaded for this organism")
        snapshot = found.snapshot
        result = expand(snapshot.weighed, found.proteins, top, checked_seed(seed), snapshot.symbols)
        ids = result.candidates["id"]
        own = values.values_of(store, ids, values.own_columns(snapshot.catalog, snapshot.taxon))
        sources = " ".join([network_sources(snapshot.catalog, snapshot.selection), *limits_of(selection)])
        return replace(
            result,
            candidates=result.candidates.join(snapshot.proteins["description"], on="id").join(own, on="id"),
            methods=f"The list was expanded with ppikb {__version__}. {sources} {result.methods}",
            notes=[*found.notes, *unmatched_note(found.identifiers), *snapshot.notes, *result.notes],
        )

    return store.consistent(work)
