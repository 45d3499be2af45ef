"""The known complexes, and the spellings that other tools' clusters use."""

from kb.complexes.matching import Reference, all_known
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.store.snapshot import Snapshot


def curated(snapshot: Snapshot) -> Reference | None:
    if not len(table := snapshot.set_table("complex")):
        return None
    source = ", ".join(sorted(table["dataset"].unique()))
    return Reference(ProteinSets.of(table["members"], table["name"]), source, table["id"].tolist())


def curated_or_go(snapshot: Snapshot) -> Reference | None:
    """For tests and scores, in which a complex that both have would count twice."""
    return curated(snapshot) or all_known(None, snapshot.annotations)


def spelled_ids(snapshot: Snapshot, network: Network) -> dict[str, str]:
    """The id of each of the network's proteins, by the spelling that it was loaded with."""
    written = snapshot.proteins["written_as"].reindex(network.index).dropna()
    return {text: protein for protein, text in written.drop_duplicates(keep=False).items()}
