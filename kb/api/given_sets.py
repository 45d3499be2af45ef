"""Sets of proteins that a user gives, under the knowledge base's ids."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kb.api.identify import identify, remarks_on_matches
from kb.core.sets import ProteinSets
from kb.errors import NotFoundError
from kb.graph.catalog import Catalog
from kb.graph.entries import Run
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.protein_sets import read_set_source, reading_notes, sets_of, unmatched_notes
from kb.loaders.read import without_options
from kb.output.files import File
from kb.store import search
from kb.store.store import Store


class IdentifiedSets(NamedTuple):
    sets: ProteinSets  # identifiers that name no single protein stay as they were
    unmatched: list[str]
    taxon: int | None  # of most of the proteins
    notes: list[str]


def identified(
    store: Store,
    sets: File | ProteinSets,
    taxon: int | None,
    spellings: Mapping[str, str] | None = None,
    options: ReadOptions | None = None,
) -> IdentifiedSets:
    """`spellings` has ids that go before the search. `options` is None for a file that the command has none for."""
    origin, others, notes = "the sets", {}, []
    if not isinstance(sets, ProteinSets):
        with without_options() if options is None else nullcontext():
            origin, source = str(sets), read_set_source(sets, options or DEFAULTS, partial(search.known, store))
        sets, notes = sets_of(source), reading_notes(source)
        if (claims := source.tables.get("identifiers")) is not None:  # CORUM gives several for each subunit
            others = claims[claims["role"].isin(["id", "name"])].groupby("subject")["value"].agg(list).to_dict()
    ids = dict(spellings or {})
    wanted = [text for text in sets.proteins() if text not in ids]
    found = identify(store, wanted, taxon, [[text, *others.get(text, ())] for text in wanted])
    matched = found.dropna(subset="id")
    ids |= matched.set_index("identifier")["id"].to_dict()
    unmatched = [text for text in sets.proteins() if text not in ids]
    notes += remarks_on_matches(found, advice=options is not None)
    notes += unmatched_notes(unmatched, "name no single protein of the knowledge base")
    organism = int(matched["taxon"].fillna(0).mode().iat[0]) if len(matched) else taxon
    return IdentifiedSets(sets.respelled(ids), unmatched, organism, [f"{origin}: {note}" for note in notes])


def named_run(catalog: Catalog, wanted: Run | File, taxon: int | None = None) -> Run | None:
    """The run of complexes with that id, or the best of that method; None for a file."""
    if isinstance(wanted, Run) or wanted in catalog.runs:
        return catalog.run("complexes", wanted if isinstance(wanted, Run) else str(wanted))
    if Path(wanted).exists():
        return None
    if best := catalog.best_of_each_method("complexes", taxon).get(str(wanted)):
        return best
    made = ", ".join(run.id for run in catalog.runs.values() if run.kind == "complexes") or "none"
    raise NotFoundError(f"{str(wanted)!r} is neither a file nor a run of complexes; runs: {made}")
