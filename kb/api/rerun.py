"""Repeating the runs whose inputs have changed."""

from collections.abc import Callable

from kb.api.area import PredictingArea
from kb.errors import KbError
from kb.graph.entries import Run
from kb.store.store import Store

# Each kind can be an input of the later ones.
ORDER = ("homologues", "structures", "interactions", "complexes", "functions", "centrality")


def rerun_stale(store: Store, area_of: Callable[[str], PredictingArea]) -> list[tuple[Run, Run | KbError]]:
    outcomes: list[tuple[Run, Run | KbError]] = []
    for kind in ORDER:
        for run_id in [run.id for run in store.catalog().runs.values() if run.kind == kind]:
            run = store.catalog().runs.get(run_id)  # anew each time, as each repeat can change how the others stand
            if run and run.stale:
                store.progress(f"Repeating {run.id}", None)
                try:
                    outcomes.append((run, area_of(kind).repeat(run)))
                except KbError as error:
                    outcomes.append((run, error))
    return outcomes
