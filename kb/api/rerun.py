"""Repeating the runs whose inputs have changed."""

from typing import TYPE_CHECKING

from kb.errors import KbError
from kb.graph.catalog import Run

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase

# Each kind can be an input of the later ones, and of all other kinds.
_FIRST = ("structures", "interactions")


def rerun_stale(kb: "KnowledgeBase") -> list[tuple[Run, Run | KbError]]:
    outcomes: list[tuple[Run, Run | KbError]] = []
    for run in sorted(kb.runs(), key=lambda run: [*_FIRST, run.kind].index(run.kind)):
        catalog = kb.store.catalog()  # anew each time: new confidences make stale the runs that weigh by them
        if run.id in catalog.runs and catalog.runs[run.id].stale and not catalog.is_repeated(run):
            kb.progress(f"Repeating {run.id}", None)
            try:
                outcomes.append((run, getattr(kb, run.kind).repeat(run)))
            except KbError as error:
                outcomes.append((run, error))
    return outcomes
