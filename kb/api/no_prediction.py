"""Why a protein has no predicted function. Lookups ask this, so it imports no method."""

from kb.function.methods import METHODS
from kb.graph.entries import Run
from kb.store.search import Protein
from kb.store.store import Store

UNPREDICTED = "unpredicted"  # a run's table of proteins and reasons


def why_none(store: Store, protein: Protein, interacts: bool) -> str:
    catalog, taxon = store.catalog(), protein.taxon or 0
    if (run := catalog.current("functions", taxon)) is None:
        if catalog.holding("annotations", taxon) or catalog.holding("label", taxon):
            return "No functions have been predicted for its organism yet: run `ppikb functions`."
        return "No functions can be predicted until GO annotations of its organism are loaded."
    reasons = store.remember(
        (UNPREDICTED, run.id), lambda: store.table(run.id, UNPREDICTED).set_index("protein")["why"]
    )
    why = reasons.get(protein.id)
    if not why and interacts:  # its id may have changed since, which takes slower imports to follow
        from kb.store.pull import run_proteins

        former = store.remember(("run proteins", run.id), lambda: run_proteins(store, run)).query(
            "today == @protein.id"
        )
        why = next(iter(reasons.reindex(former.index).dropna()), None)
    return f"The run {run.id} predicts no function for this protein: {why or _left_out(run, interacts)}."


def _left_out(run: Run, interacts: bool) -> str:
    """Why a run did not consider a protein at all."""
    needed = METHODS[run.method].reads[0]
    if needed == "structures":
        return "no structure of it is similar to another protein's"
    if needed == "complexes":
        return "it is in none of the complexes"
    return (
        f"it has no partner in the network that was used ({run.selection})" if interacts else "it has no interactions"
    )
