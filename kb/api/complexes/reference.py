"""The known complexes, and the spellings that other tools' clusters use."""

from kb.complexes.matching import Reference, go_complexes
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.store.snapshot import Snapshot


def curated(snapshot: Snapshot) -> Reference | None:
    """The organism's curated complexes; with none loaded, GO's complex terms, if it has annotations."""
    if len(table := snapshot.set_table("complex")):
        source = ", ".join(sorted(table["dataset"].unique()))
        return Reference(ProteinSets.of(table["members"], table["name"]), source, table["id"].tolist())
    from_go = None if snapshot.annotations is None else go_complexes(snapshot.annotations)
    return from_go if from_go and len(from_go.sets) else None


def spelled_ids(snapshot: Snapshot, network: Network) -> dict[str, str]:
    """The id of each of the network's proteins, by the spelling that it was loaded with."""
    written = snapshot.proteins["written_as"].reindex(network.index).dropna()
    return {text: protein for protein, text in written.drop_duplicates(keep=False).items()}
