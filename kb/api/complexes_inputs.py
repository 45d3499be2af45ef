"""What judging complexes needs from the knowledge base: references, runs, and files under its protein ids."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api import complexes_stored as stored
from kb.api.complexes_files import File, labels, note_reading, note_unmatched, respelled
from kb.api.identify import remarks_on_matches
from kb.api.run_choice import with_caveats
from kb.complexes.comparison import Comparison, Prediction
from kb.complexes.matching import Reference, go_complexes
from kb.errors import KbError, NotFoundError
from kb.graph.catalog import Run
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.protein_sets import read_set_source, sets_of
from kb.loaders.read import without_options
from kb.loaders.source import SET_KINDS
from kb.network import Network
from kb.progress import Progress
from kb.selection import Selection
from kb.sets import ProteinSets
from kb.store import pull, runs

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase


def symbols(kb: "KnowledgeBase") -> dict[str, str]:
    return kb.store.remember("symbols", lambda: pull.proteins(kb.store)["name"].to_dict())


def curated(kb: "KnowledgeBase", taxon: int, datasets: Sequence[str] = ()) -> Reference | None:
    """The organism's curated complexes; with none loaded or asked for, GO's complex terms, if it has annotations."""
    table = pull.set_table(kb.store, "complex", taxon, datasets)
    if len(table):
        source = ", ".join(sorted(table["dataset"].unique()))
        return Reference(ProteinSets.of(table["members"], table["name"]), source, table["id"].tolist())
    annotations = None if datasets else pull.annotations(kb.store, taxon)
    from_go = None if annotations is None else go_complexes(annotations)
    return from_go if from_go and len(from_go.sets) else None


def as_written(kb: "KnowledgeBase", network: Network) -> tuple[Network, dict[str, str]]:
    """The network as its files spell it, and each spelling's id.

    Methods break ties by name. On these names they give what they give on the file, whatever else is loaded.
    """
    ids = _spelled_ids(kb, network)
    if len(ids) < len(network):
        return network, {}
    return Network.from_positions(list(ids), *network.pairs()), ids


def _spelled_ids(kb: "KnowledgeBase", network: Network) -> dict[str, str]:
    written = pull.proteins(kb.store)["written_as"].reindex(network.index).dropna()
    return {text: protein for protein, text in written.drop_duplicates(keep=False).items()}


def identified(
    kb: "KnowledgeBase",
    sets: File | ProteinSets,
    taxon: int | None,
    network: Network | None = None,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> tuple[ProteinSets, list[str]]:
    """Sets by protein id, and the identifiers that name no single protein. Those stay in the sets as they were.

    `options` is None for a file that the command has none for. Remarks go to `progress`, or the knowledge base's.
    """
    origin, others, progress = "the sets", {}, progress or kb.progress
    if not isinstance(sets, ProteinSets):
        with without_options() if options is None else nullcontext():
            origin, source = str(sets), read_set_source(sets, options or DEFAULTS, kb.known_names)
        note_reading(origin, source, progress)
        sets = sets_of(source)
        if (claims := source.tables.get("identifiers")) is not None:  # CORUM gives several for each subunit
            others = claims[claims["role"].isin(["id", "name"])].groupby("subject")["value"].agg(list).to_dict()
    # The network's own spelling comes first, as another tool's clusters were made from that file.
    ids = {} if network is None else _spelled_ids(kb, network)
    wanted = [text for text in sets.proteins() if text not in ids]
    found = kb.identify(wanted, taxon, [[text, *others.get(text, ())] for text in wanted])
    ids |= found.dropna(subset="id").set_index("identifier")["id"].to_dict()
    unmatched = [text for text in sets.proteins() if text not in ids]
    for remark in remarks_on_matches(found, advice=options is not None):
        progress(f"{origin}: {remark}", None)
    note_unmatched(origin, unmatched, "name no single protein of the knowledge base", progress)
    return respelled(sets, ids), unmatched


def network_of(kb: "KnowledgeBase", run: Run) -> Network:
    """The network that a run used, under today's protein ids."""
    used = runs.network(kb.store, run)
    today = runs.proteins(kb.store, run)["today"].reindex(used.index)
    names = today.where(today.notna(), used.proteins).to_numpy(object)
    if (names == used.proteins).all():
        return used
    a, b, weights = used.pairs()
    return Network.from_edges(names[a], names[b], weights)


def named_run(kb: "KnowledgeBase", wanted: Run | File) -> Run | None:
    """The run with that id, or the newest of that method; None for a file."""
    catalog = kb.store.catalog()
    if isinstance(wanted, Run) or wanted in catalog.runs:
        return kb.complexes.run(wanted if isinstance(wanted, Run) else str(wanted))
    if Path(wanted).exists():
        return None
    if newest := [run for run in catalog.newest_runs(stored.KIND) if run.method == wanted]:
        return newest[0]
    made = ", ".join(run.id for run in kb.complexes.runs()) or "none"
    raise NotFoundError(f"{str(wanted)!r} is neither a file nor a run of complexes; runs: {made}")


def comparison(
    kb: "KnowledgeBase",
    wanted: Sequence[Run | File],
    reference: File | None,
    selection: Selection | None,
    categories: File | None,
    essential: File | None,
) -> Comparison:
    store = kb.store
    selection = None if selection == Selection() else selection
    if not wanted:
        taxon = pull.settle(store, selection).taxon
        if not (wanted := store.catalog().newest_runs(stored.KIND, taxon)[::-1]):
            raise KbError("there is nothing to evaluate: name runs or files, or predict with `ppikb complexes`")
    found = [named_run(kb, one) for one in wanted]
    made = [with_caveats(run, kb.progress) for run in found if run]
    taxon = made[0].taxon if made and not selection else pull.settle(store, selection).taxon or 0
    if strangers := [run.id for run in made if run.taxon != taxon]:
        raise KbError(f"the run {strangers[0]} is of another organism; compare one organism at a time")
    networks = {run.network_digest: network_of(kb, run) for run in {r.network_digest: r for r in made}.values()}
    network = networks[made[0].network_digest] if made and not selection else pull.network(store, selection)

    predictions = []
    names = labels([run.id if run else str(one) for one, run in zip(wanted, found, strict=True)])
    for label, one, run in zip(names, wanted, found, strict=True):
        if run:
            sets, caution, curve = kb.complexes.sets(run), kb.complexes.caution(run), stored.curve(store, run)
            predictions.append(Prediction(label, sets, networks[run.network_digest], caution, curve))
        else:
            predictions.append(Prediction(label, identified(kb, str(one), taxon, network)[0], network))

    def given(source: File) -> ProteinSets:
        if str(source) not in store.catalog().datasets:
            if not Path(source).exists():
                raise NotFoundError(f"{str(source)!r} is neither a file nor a loaded dataset")
            return identified(kb, source, taxon, network)[0]
        loaded = (pull.sets(store, kind, taxon, [str(source)]) for kind in SET_KINDS)
        if (sets := next(filter(len, loaded), None)) is None:
            raise KbError(f"the dataset {str(source)!r} holds no sets of proteins of this organism")
        return sets

    return Comparison(
        predictions,
        curated(kb, taxon) if reference is None else Reference(given(reference), Path(reference).name),
        pull.annotations(store, taxon),
        None if categories is None else given(categories),
        None if essential is None else given(essential).proteins(),
        symbols(kb),
    )
