"""One knowledge base in one database: consistent reads, and changes to its sources."""

import json
import warnings
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager, suppress
from threading import local
from typing import TYPE_CHECKING, Any

import pandas as pd

from kb.cypher import statement
from kb.errors import KbError
from kb.graph import schema
from kb.graph.catalog import Catalog, entry_from_json
from kb.progress import Progress, silent
from kb.store.database import Database, Row, Value
from kb.store.lease import Lease, create_schema, hold_lease, read_state

if TYPE_CHECKING:
    from kb.graph.losses import Loss
    from kb.store.planner import NewSource
    from kb.store.writer import Owner


class Store:
    """Safe to share between threads."""

    def __init__(self, database: Database, progress: Progress = silent) -> None:
        self.database, self.progress = database, progress
        self._thread = local()
        self._memo: tuple[str, dict[Hashable, Any]] = ("", {})

    def close(self) -> None:
        self.database.close()

    def consistent(self, read: Callable[[], Value]) -> Value:
        """The result of `read`, which may send several queries, with no change of ours halfway through."""
        if getattr(self._thread, "revision", None):
            return read()
        state = read_state(self.database)
        while True:
            if not state.is_ready:
                with self.writing():  # waits for the writer, cleans up after it, or upgrades
                    state = read_state(self.database)
            seen = state
            try:
                with self._at(seen.revision):
                    value = read()
            except (KbError, LookupError, ValueError):  # what a graph that changed underfoot can cause
                if (state := read_state(self.database)) == seen:
                    raise
            else:
                if (state := read_state(self.database)) == seen:
                    return value

    def revision(self) -> str:
        """Changes whenever ppikb changes the graph: a key for caches."""
        return self.consistent(lambda: self._thread.revision)

    def remember(self, key: Hashable, read: Callable[[], Value]) -> Value:
        """Like `consistent`, but read once a revision. Callers must not modify the value."""

        def recall() -> Value:
            revision, values = self._memo
            if revision != self._thread.revision:
                values = {}
                self._memo = (self._thread.revision, values)
            if key not in values:
                values[key] = read()
            return values[key]

        return self.consistent(recall)

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run the reading statement "FILE.NAME" of the cypher folder."""
        return self.consistent(lambda: self.database.read(statement(name), **parameters))

    def frame(self, name: str, /, **parameters: Any) -> pd.DataFrame:
        """The same as a table, which has its columns even when it has no rows."""
        columns, rows = self.consistent(lambda: self.database.read_columns(statement(name), parameters))
        return pd.DataFrame(rows, columns=columns)

    def catalog(self) -> Catalog:
        return self.remember("catalog", lambda: Catalog(entry_from_json(r["entry"]) for r in self.rows("meta.sources")))

    def table(self, source: str, name: str) -> pd.DataFrame:
        """A stored table of a dataset or a run, as it was written."""
        from kb.store.tables import fetch_table

        def read() -> pd.DataFrame:
            if source not in self.catalog().entries:
                raise KbError(f"there is no dataset or run named {source!r}")
            return fetch_table(self.database, source, name)

        return self.consistent(read)

    @contextmanager
    def writing(self) -> Iterator[Lease]:
        """Be the only writer. On entry the graph is whole, and of this schema version."""
        if read_state(self.database).version < schema.VERSION:
            create_schema(self.database)  # before the lock, for which a new index would wait
        with hold_lease(self.database, self.progress) as lease:
            self._recover(lease)
            with self._at(read_state(self.database).revision):
                yield lease

    def change(
        self,
        lease: Lease,
        added: Collection["NewSource"] = (),
        dropped: Collection[str] = (),
        damaged: Collection["Owner"] | None = None,
        review: Callable[[list["Loss"]], None] | None = None,
    ) -> Catalog:
        """Add, replace and drop sources, inside `writing`; gives the new catalog.

        `review` is shown what the change would cost the other datasets, and may refuse it by raising.
        """
        from kb.store.planner import Planner
        from kb.store.writer import apply_change

        planner = Planner(self.database, self.catalog(), added, dropped, damaged)
        change = planner.plan()
        if review:
            review(change.losses)
        try:
            apply_change(lease, change, self.progress)
        except KbError:
            # Other clients should not see half a change for long. If the server is gone, the next command does this.
            if damaged is None and not self.database.lost:
                with suppress(KbError):
                    self._recover(lease)
            raise
        self._thread.revision = read_state(self.database).revision
        return self.catalog()

    def _recover(self, lease: Lease) -> None:
        """Restore the graph from the committed sources if a change in batches died, and upgrade an older one."""
        if (state := read_state(self.database)).is_ready:
            return
        from kb.store.writer import journal_step, rename_step, run_steps

        owners: list[Owner] = []
        if state.pending:
            self.progress("Undoing a change that did not finish", None)
            journal = json.loads(state.pending)
            owners = [(kind, name) for kind, name in journal["owners"]]
            run_steps(lease, [rename_step([(new, old) for old, new in journal["renames"]]), journal_step(owners, [])])
        if state.version < schema.VERSION:
            self._upgrade(lease, state.version, owners)
            return
        with self._at(read_state(self.database).revision):
            self.change(lease, damaged=owners)

    def _upgrade(self, lease: Lease, version: int, damaged: list["Owner"]) -> None:
        from kb.store.upgrade import upgrade

        report = upgrade(lease, version, damaged, self.progress)
        if self.progress is silent:  # as in a notebook, whose user must be told too
            warnings.warn(report, stacklevel=1)
        self.progress(report, None)

    @contextmanager
    def _at(self, revision: str) -> Iterator[None]:
        self._thread.revision = revision
        try:
            yield
        finally:
            self._thread.revision = None
