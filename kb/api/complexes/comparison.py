"""Runs and files of clusters, side by side."""

from collections.abc import Sequence
from pathlib import Path

from kb.api.complexes import stored
from kb.api.complexes.reference import curated_or_go, spelled_ids
from kb.api.given_sets import identified, named_run
from kb.complexes.assessment.comparison import Comparison, Contender
from kb.complexes.matching import Reference, all_known
from kb.core import Selection
from kb.core.sets import ProteinSets
from kb.errors import KbError, NotFoundError
from kb.graph.entries import Run
from kb.loaders.protein_sets import labels
from kb.loaders.source import SET_KINDS
from kb.output.files import File
from kb.store.snapshot import Snapshot
from kb.store.store import Store

GO = "GO"  # as a reference


def comparison(
    store: Store,
    wanted: Sequence[Run | File],
    reference: File | None,
    selection: Selection,
    categories: File | None,
    essential: File | None,
    variants: bool,
) -> Comparison:
    catalog = store.catalog()
    if not wanted:
        wanted = list(catalog.best_of_each_method(stored.KIND, Snapshot(store, selection).taxon).values())
    if not wanted:
        raise KbError("there is nothing to evaluate: name runs or files, or predict with `ppikb complexes`")
    found = [named_run(catalog, one, selection.taxon) for one in wanted]
    made = [run for run in found if run]
    on_first_run = made and selection == Selection()
    snapshot = Snapshot(store, Selection(taxon=catalog.selection_today(made[0]).taxon) if on_first_run else selection)
    if strangers := [run.id for run in made if catalog.selection_today(run).taxon != snapshot.taxon]:
        raise KbError(f"the run {strangers[0]} is of another organism; compare one organism at a time")
    one_of_each = {run.network_digest: run for run in made}
    networks = {digest: snapshot.network_of(run) for digest, run in one_of_each.items()}
    network = networks[made[0].network_digest] if on_first_run else snapshot.network
    notes = [note for run in made for note in (*run.caveats, *(f"{run.id}: {why}" for why in run.circularity))]
    if len(networks) > 1:
        used = "; ".join(
            f"{run.id} has {networks[run.network_digest].edge_count:,} edges ({run.selection})" for run in made
        )
        notes.append(f"These runs used different networks, so their scores do not compare the methods alone: {used}.")

    def from_file(path: File) -> ProteinSets:
        # The network's own spelling comes first, as another tool's clusters were made from that file.
        given = identified(store, path, snapshot.taxon, spelled_ids(snapshot, network))
        notes.extend(given.notes)
        return given.sets

    def file_or_dataset(source: File) -> ProteinSets:
        if str(source) not in catalog.datasets:
            if not Path(source).exists():
                raise NotFoundError(f"{str(source)!r} is neither a file nor a loaded dataset")
            return from_file(source)
        loaded = (snapshot.sets(kind, [str(source)]) for kind in SET_KINDS)
        if (sets := next(filter(len, loaded), None)) is None:
            raise KbError(f"the dataset {str(source)!r} holds no sets of proteins of this organism")
        return sets

    def chosen_reference() -> Reference | None:
        if reference is None:
            return curated_or_go(snapshot)
        if str(reference).upper() != GO or str(reference) in [dataset.name for dataset in catalog.holding("complex")]:
            return Reference(file_or_dataset(reference), Path(reference).name)
        if (terms := all_known(None, snapshot.annotations)) is None:
            raise KbError("no protein of this organism is annotated to a GO term for a complex")
        return terms

    predictions = []
    names = labels([run.id if run else str(one) for one, run in zip(wanted, found, strict=True)])
    for label, one, run in zip(names, wanted, found, strict=True):
        if run:
            sets, curve = snapshot.complexes_of(run, variants), stored.curve(store, run)
            predictions.append(Contender(label, sets, networks[run.network_digest], bool(run.circularity), curve))
        else:
            predictions.append(Contender(label, from_file(str(one)), network))
    return Comparison(
        predictions,
        chosen_reference(),
        snapshot.annotations,
        None if categories is None else file_or_dataset(categories),
        None if essential is None else file_or_dataset(essential).proteins(),
        snapshot.symbols,
        notes,
    )
