"""Write a method's result back as a run."""

import json
from collections.abc import Callable, Collection
from typing import Any

import pandas as pd

from kb.core.network import Network
from kb.cypher import statement
from kb.errors import KbError
from kb.graph.catalog import Catalog
from kb.graph.entries import Run
from kb.graph.runs import Result
from kb.graph.sources import CHAINS, MAPPING, NETWORK, RECALL
from kb.loaders.identity.resolve import UNIQUE
from kb.store import pull
from kb.store.planner import NewSource
from kb.store.snapshot import Snapshot
from kb.store.store import Store
from kb.version import __version__

_CHANGED = "the knowledge base changed while the method ran, and nothing was stored; run it again"


def perform(
    snapshot: Snapshot,
    compute: Callable[[], Result],
    *,
    kind: str,
    method: str,
    uses: Collection[str],
    parameters: dict[str, Any] | None = None,
    seed: int | None = None,
    network: Network | None = None,
    name: str | None = None,
    reuse: bool = True,
    replaces: Collection[str] = (),
) -> Run:
    """Call `compute` and store its result, unless the method's last run on this selection did the same.

    `uses` names the `Dataset.contents` that the result depends on: the run goes stale when those datasets change.
    A `network` is kept with the run. `name` stands in for a numbered id. The runs that it `replaces` are dropped in
    the same change.
    """
    store, catalog, selection = snapshot.store, snapshot.catalog, snapshot.selection
    if name is not None:
        check_name(name)
        _require_free(name, catalog)
    datasets = sorted({dataset.name for dataset in catalog.used_datasets(selection, uses)}.union(snapshot.limiting))
    run = Run(
        name=name or "",
        kind=kind,
        method=method,
        parameters=json.loads(json.dumps(parameters or {})),
        seed=seed,
        selection=selection,
        uses=sorted(uses),
        version=__version__,
        datasets=datasets,
        inputs=catalog.inputs_digest(selection, uses, datasets),
        network_digest=network.digest() if network else "",
    )
    alike = [old for old in catalog.runs.values() if (old.kind, old.method, old.selection) == (kind, method, selection)]
    if reuse and not name and alike and _recipe(alike[-1]) == _recipe(run) and not alike[-1].outdated:
        store.progress(f"The run {alike[-1].id} did the same on the same inputs, and is used again", None)
        return alike[-1]
    result = compute()
    if notes := [*snapshot.notes, *result.summary.get("notes", ())]:
        result.summary["notes"] = notes
    return _save(store, run, result, network, replaces)


def check_name(name: str) -> None:
    if not name.strip() or not name.isprintable() or len(name) > 200:
        raise KbError(f"{name[:40]!r} cannot be a name: use 1 to 200 printable characters")


def _require_free(name: str, catalog: Catalog) -> None:
    if name in catalog.entries:
        raise KbError(f"the name {name!r} is taken; choose another, or `ppikb drop` that first")


def _recipe(run: Run) -> tuple[object, ...]:
    return run.parameters, run.seed, run.uses, run.network_digest, run.version


def _save(store: Store, run: Run, result: Result, network: Network | None, replaces: Collection[str]) -> Run:
    run.summary = json.loads(json.dumps(result.summary, default=lambda value: value.tolist()))
    run.layers, tables = result.layers()
    tables |= result.tables
    linked = result.ids("Protein")
    ids = linked if network is None else linked.union(network.index)
    if network is not None:
        tables[NETWORK] = network.to_frame()
    if len(chains := result.ids("Structure")):
        tables[CHAINS] = pd.DataFrame({"id": chains})

    with store.writing() as lease:
        proteins = pull.proteins(store, ids).drop(columns="description").sort_index().reset_index()
        if len(proteins) < len(ids):
            raise KbError(_CHANGED)
        tables[RECALL] = proteins.assign(kept=proteins["id"].isin(linked))
        tables[MAPPING] = pd.DataFrame({"written": proteins["id"], "stated": 0, "protein": proteins["id"]})
        tables[MAPPING]["match"] = UNIQUE
        catalog, numbered = store.catalog(), not run.name
        while not run.number or (numbered and run.name in catalog.entries):
            run.number = store.database.write(statement("meta.next_run_number"))[0]["number"]
            run.name = f"{run.method}-{run.number}" if numbered else run.name
        _require_free(run.name, catalog)
        return store.change(lease, [NewSource(run, tables)], replaces).runs[run.id]
