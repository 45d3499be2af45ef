"""One knowledge base in one database: consistent reads, and changes to its sources."""

import json
import warnings
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import local
from typing import TYPE_CHECKING, Any

import pandas as pd

from kb.core import Progress, silent
from kb.cypher import statement
from kb.errors import KbError
from kb.graph import schema
from kb.graph.catalog import Catalog
from kb.graph.entries import entry_from_json
from kb.store import parts
from kb.store.database import Database, Row, Value
from kb.store.lease import Lease, State, create_schema, hold_lease, read_state

if TYPE_CHECKING:
    from kb.graph.losses import Loss
    from kb.store.planner import NewSource
    from kb.store.writer import Owner


class Store:
    """Safe to share between threads."""

    def __init__(self, connect: Callable[[], Database], parts_folder: Path, progress: Progress = silent) -> None:
        """`connect` is called whenever the database is needed, and starts a private server that is not up."""
        self._connect, self._parts_folder, self.progress = connect, parts_folder, progress
        self._thread = local()
        self._memo: tuple[str, dict[Hashable, Any]] = ("", {})

    @property
    def database(self) -> Database:
        """The same one throughout a read or a change."""
        return getattr(self._thread, "database", None) or self._connect()

    def consistent(self, read: Callable[[], Value]) -> Value:
        """The result of `read`, which may send several queries, with no change of ours halfway through."""
        if getattr(self._thread, "revision", None):
            return read()
        database = self.database
        state = read_state(database)
        while True:
            if not state.is_ready:
                with self.writing():  # waits for the writer, cleans up after it, or upgrades
                    state = read_state(database)
            seen = state
            try:
                with self._at(database, seen):
                    value = read()
            except (KbError, LookupError, ValueError):  # what a graph that changed underfoot can cause
                if (state := read_state(database)) == seen:
                    raise
            else:
                if (state := read_state(database)) == seen:
                    return value

    def revision(self) -> str:
        """Changes whenever any client writes to the database: a key for caches."""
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

    def keep(self, key: Hashable, read: Callable[[], Value]) -> Value:
        """Like `remember`, but for later processes too. The key must have the same repr in each."""

        def from_disk() -> Value:
            started = self.remember("start times", self.database.start_times)
            return parts.kept(self._parts_folder, f"{self.revision()} {started}", key, read)

        return self.remember(key, from_disk)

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
        database = self.database
        if read_state(database).version < schema.VERSION:
            create_schema(database)  # before the lock, for which a new index would wait
        with hold_lease(database, self.progress) as lease:
            self._recover(lease)
            with self._at(database, read_state(database)):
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
            if damaged is None and not lease.database.lost:
                with suppress(KbError):
                    self._recover(lease)
            raise
        self._thread.revision = _revision(read_state(lease.database))
        return self.catalog()

    def _recover(self, lease: Lease) -> None:
        """Restore the graph from the committed sources if a change in batches died, and upgrade an older one."""
        if (state := read_state(lease.database)).is_ready:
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
        with self._at(lease.database, read_state(lease.database)):
            self.change(lease, damaged=owners)

    def _upgrade(self, lease: Lease, version: int, damaged: list["Owner"]) -> None:
        from kb.store.upgrade import upgrade

        report = upgrade(lease, version, damaged, self.progress)
        if self.progress is silent:  # as in a notebook, whose user must be told too
            warnings.warn(report, stacklevel=1)
        self.progress(report, None)

    @contextmanager
    def _at(self, database: Database, state: State) -> Iterator[None]:
        self._thread.database, self._thread.revision = database, _revision(state)
        try:
            yield
        finally:
            self._thread.database = self._thread.revision = None


def _revision(state: State) -> str:
    return f"{state.revision} {state.bookmark}"
