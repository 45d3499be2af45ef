"""Bring an older knowledge base up to this schema, as one change."""

import json
from collections.abc import Collection, Iterator
from functools import partial

from kb.core import Progress, counted, first_few
from kb.cypher import statement
from kb.graph import schema
from kb.graph.catalog import Catalog
from kb.graph.entries import entry_from_json
from kb.graph.migrations import MIGRATIONS, Stored
from kb.store.lease import Lease
from kb.store.planner import Planner
from kb.store.tables import fetch_table
from kb.store.writer import Change, Owner, Upgrade, apply_change

# Properties of our relationships that are no column of their source.
_ADDED_PROPERTIES = ("dataset", "run", "physical", "shared")


def upgrade(lease: Lease, version: int, damaged: Collection[Owner], progress: Progress) -> str:
    """Say what changed. The version is raised in the last transaction, so an upgrade that dies is begun again."""
    database = lease.database
    progress(f"Upgrading the knowledge base from schema {version} to {schema.VERSION}", None)
    entries = [json.loads(row["entry"]) for row in database.read(statement("meta.sources"))]
    stored = Stored(entries, partial(fetch_table, database))
    migrations = [MIGRATIONS[start] for start in range(version, schema.VERSION)]
    for migration in migrations:
        migration.apply(stored)
    before = Catalog(entry_from_json(json.dumps(entry)) for entry in stored.entries)

    change = Planner(database, before, damaged=damaged, migrated=stored.edited).plan()
    report = [f"The knowledge base was upgraded to schema {schema.VERSION}, which older versions of ppikb cannot open."]
    report += [*(migration.summary for migration in migrations), *_effects(before, change)]
    columns = {column for entry in before.entries.values() for table in entry.tables.values() for column in table}
    change.upgrade = Upgrade("\n".join(report), sorted(columns.union(_ADDED_PROPERTIES)))
    apply_change(lease, change, progress)
    return change.upgrade.report


def _effects(before: Catalog, change: Change) -> Iterator[str]:
    after = Catalog(entry_from_json(entry.to_json()) for entry in change.entries)
    changed = [
        name for name, new in after.datasets.items() if new.grouping_digest != before.dataset(name).grouping_digest
    ]
    for name in changed:
        regained = sum(before.dataset(name).skipped.values()) - sum(after.dataset(name).skipped.values())
        if regained > 0:
            yield f"{name}: {counted(regained, 'more row')} can now be used."
        else:
            yield f"{name}: some of its identifiers now name other proteins."
    yield from (f"Left out now: {loss}." for loss in change.losses)
    if change.renames:
        yield f"Proteins with a new id: {first_few((f'{old} is {new}' for old, new in change.renames), 5)}."
    if stale := [run.id for run in after.runs.values() if run.stale and not before.runs[run.id].stale]:
        yield f"All runs are kept. The inputs of {', '.join(stale)} changed; `ppikb runs --rerun` repeats them."
    elif not changed:
        yield "Every row names the same protein as before."
