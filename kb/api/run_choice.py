"""Which run a reading method is about."""

from kb.errors import KbError, NotFoundError
from kb.graph.catalog import Catalog, Run
from kb.progress import Progress

_COMMANDS = {"interactions": "score-interactions"}


def run_of_kind(catalog: Catalog, kind: str, run: Run | str | None, taxon: int | None = None) -> Run:
    """The named run, or else the newest of its kind."""
    if run is None:
        if newest := catalog.newest_run(kind, taxon):
            return newest
        raise NotFoundError(f"there is no run of {kind} yet: make one with `ppikb {_COMMANDS.get(kind, kind)}`")
    chosen = catalog.run(run if isinstance(run, str) else run.id)
    if chosen.kind != kind:
        raise KbError(f"{chosen.id} is a run of {chosen.kind}, not of {kind}")
    return chosen


def with_caveats(run: Run, progress: Progress, unasked: bool = False) -> Run:
    for caveat in run.caveats(unasked):
        progress(caveat, None)
    return run
