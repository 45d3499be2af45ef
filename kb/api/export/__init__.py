"""Networks, complexes and predictions for other tools."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from kb.api.centrality import Centrality
from kb.api.complexes import Complexes
from kb.api.export.formats import Exportable
from kb.api.interactions import Interactions
from kb.core import Selection, parse_taxon
from kb.core.columns import mapped
from kb.core.network import Network
from kb.errors import KbError
from kb.graph.entries import Run
from kb.output.exchange import bare_sets
from kb.output.rows_text import Cells, rows_text
from kb.store import pull
from kb.store.snapshot import Snapshot
from kb.store.spellings import spellings
from kb.store.store import Store
from kb.store.values import own_columns, values_of
from kb.version import __version__

RESULTS = ("complexes", "functions", "interactions", "predicted-interactions", "centrality")
_NAMINGS = {"symbol": "name", "id": "id", "accession": "accession", "written": "written_as"}
_NODE_COLUMNS = ["name", "accession", "description", "taxon"]

Graph = tuple[pd.DataFrame, pd.DataFrame]


class Export:
    """Each method gives an Exportable, with `table`, `to_bytes(format)` and `write(path)`.

    `names` says how proteins are called: by symbol, id, accession, or as `written` in the exported networks' files.
    """

    def __init__(self, store: Store) -> None:
        self.store = store

    def network(
        self,
        selection: Selection | None = None,
        names: str = "symbol",
        proteins: Iterable[str] | None = None,
        values: pd.DataFrame | None = None,
    ) -> Exportable:
        """A selected network, or its part among some protein ids. `values`, indexed by id, adds node attributes."""
        snapshot = Snapshot(self.store, selection)
        selection, network = snapshot.selection, snapshot.network
        ids = network.index if proteins is None else pd.Index(list(proteins), dtype="str").unique()
        edges = _edges(network if proteins is None else network.subnetwork(ids))
        datasets = [dataset.name for dataset in snapshot.catalog.used_datasets(selection, ["interactions"])]
        described = self._described(ids.to_series(), datasets)

        central, scored = snapshot.current("centrality"), snapshot.current("interactions")

        def graph() -> Graph:
            nodes, links = self._nodes(described, names), edges
            if central:
                measures = Centrality(self.store).table(central).set_index("protein").drop(columns="name")
                nodes = nodes.join(measures.astype({"degree": "Int64", "core": "Int64"}), on="id")
            if scored:
                confidences = _edges(snapshot.confidences(scored)).rename(columns={"weight": "confidence"})
                links = links.merge(confidences, how="left")
            if values is not None:
                own = values.drop(columns="id", errors="ignore")
                nodes = nodes.assign(**{str(name): nodes["id"].map(column) for name, column in own.items()})
            return nodes, links

        about = {"selection": str(selection), "datasets": datasets, "version": __version__}
        notes = [*snapshot.notes, *(caveat for run in (central, scored) if run for caveat in run.caveats)]
        return _of_network("network", edges, _labels(described, names), about, notes, graph)

    def proteins(self, selection: Selection | None = None, names: str = "symbol") -> Exportable:
        """The nodes of a selected network as a table, with the user's own columns."""
        network = self.network(selection, names)
        return replace(network, title="proteins", table=network.graph()[0], lines=None)

    def run_network(self, run: Run | str, names: str = "symbol") -> Exportable:
        """Exactly the network that a run used, with the names of that time, whatever has changed since."""
        chosen = self.store.catalog().run(None, run)
        used = pull.run_network(self.store, chosen)
        edges = _edges(Network.from_edges(used["a"], used["b"], used["weight"]))
        described = pull.run_proteins(self.store, chosen)
        described = described[described.index.isin(edges["a"]) | described.index.isin(edges["b"])]
        described = self._with_spellings(described, described["today"], chosen.datasets)
        labels, title = _labels(described, names), f"network of {chosen.id}"
        return _of_network(title, edges, labels, _about(chosen), [], lambda: (self._nodes(described, names), edges))

    def result(
        self,
        what: str,
        run: Run | str | None = None,
        names: str = "symbol",
        taxon: str | int | None = None,
        variants: bool = False,
    ) -> Exportable:
        """One of RESULTS, by default of the current run, of `taxon` if that is given; or a run's, by its id."""
        catalog = self.store.catalog()
        if what in RESULTS and run is None and taxon is not None:
            run = catalog.run(what.removeprefix("predicted-"), None, parse_taxon(taxon))
        if what not in RESULTS:
            if what not in catalog.runs or run is not None:
                raise KbError(
                    f"{what!r} cannot be exported: choose from network, proteins, {', '.join(RESULTS)}, or a run's id"
                )
            what, run = catalog.runs[what].kind, what
            if what not in RESULTS:
                raise KbError(f"{run} is a run of {what}, whose own command writes its results with -o")
        if what == "complexes":
            return self.complexes(run, names, variants)
        return getattr(self, what.replace("-", "_"))(run, names)

    def complexes(self, run: Run | str | None = None, names: str = "symbol", variants: bool = False) -> Exportable:
        """As a graph: the members, with their complexes, and the run's edges inside those."""
        chosen = self.store.catalog().run("complexes", run)
        stored = Complexes(self.store).table(chosen, variants)
        described = self._described(stored["member_ids"].explode().dropna(), chosen.datasets)
        labels = _labels(described, names)
        members = [sorted(labels[protein] for protein in ids) for ids in stored["member_ids"]]
        table = stored.drop(columns=["member_ids", "written_as"]).assign(members=pd.Series(members, dtype=object))

        def graph() -> Graph:
            memberships = stored[["id", "name", "status", "member_ids"]].explode("member_ids")
            by_protein = memberships.groupby("member_ids").agg(
                complex=("name", "first"),
                complex_id=("id", "first"),
                status=("status", "first"),
                complexes=("id", list),
            )
            own = by_protein["complexes"].map(set).to_dict()
            edges = _edges(Snapshot.of(self.store).network_of(chosen))
            inside = [bool(own.get(a, set()) & own.get(b, set())) for a, b in edges[["a", "b"]].to_numpy()]
            return self._nodes(described, names).join(by_protein, on="id"), edges.loc[inside]

        def sets() -> Iterable[tuple[str, str, list[str]]]:
            return zip(table["id"], table["name"].fillna(""), members, strict=True)

        return Exportable(chosen.id, table, _about(chosen), chosen.caveats, graph, sets, lambda: [bare_sets(members)])

    def functions(self, run: Run | str | None = None, names: str = "symbol") -> Exportable:
        """As sets: each term with the proteins that it was predicted for. As a graph: proteins joined to terms."""
        chosen = self.store.catalog().run("functions", run)
        table = self.store.frame("functions.of_run", run=chosen.id)
        described = self._described(table["id"], chosen.datasets)
        table = table.assign(protein=table["id"].map(_labels(described, names)))

        def graph() -> Graph:
            proteins = self._nodes(described, names).astype({"taxon": "Int64"}).assign(kind="protein")
            terms = table[["term", "name", "aspect"]].drop_duplicates().rename(columns={"term": "id"})
            edges = table[["id", "term", "score", "reasons"]].rename(columns={"id": "a", "term": "b"})
            return pd.concat([proteins, terms.assign(kind="term")], ignore_index=True), edges

        def sets() -> Iterable[tuple[str, str, list[str]]]:
            return [(term, name, sorted(group)) for (term, name), group in table.groupby(["term", "name"])["protein"]]

        return Exportable(chosen.id, table, _about(chosen), chosen.caveats, graph, sets)

    def interactions(self, run: Run | str | None = None, names: str = "symbol") -> Exportable:
        """The known pairs with their confidence, then the predicted ones."""
        chosen = self.store.catalog().run("interactions", run)
        return self._of_pairs(chosen, Interactions(self.store).table(chosen), names)

    def predicted_interactions(self, run: Run | str | None = None, names: str = "symbol") -> Exportable:
        chosen = self.store.catalog().run("interactions", run)
        return self._of_pairs(chosen, Interactions(self.store).predicted(chosen).assign(predicted=True), names)

    def centrality(self, run: Run | str | None = None, names: str = "symbol") -> Exportable:
        """As a graph: the run's network, with the measures on its nodes."""
        chosen = self.store.catalog().run("centrality", run)
        measures = Centrality(self.store).table(chosen).drop(columns="name").set_index("protein").rename_axis("id")
        table = measures.reset_index()
        described = self._described(table["id"], chosen.datasets)
        table.insert(0, "protein", table["id"].map(_labels(described, names)))

        def graph() -> Graph:
            edges = _edges(Snapshot.of(self.store).network_of(chosen))
            return self._nodes(described, names).join(measures, on="id"), edges

        return Exportable(chosen.id, table, _about(chosen), chosen.caveats, graph)

    def _of_pairs(self, run: Run, pairs: pd.DataFrame, names: str) -> Exportable:
        edges = pairs.drop(columns=["name_a", "name_b"])
        described = self._described(pd.concat([edges["a"], edges["b"]]), run.datasets)
        table = _labelled(edges, _labels(described, names))
        return Exportable(run.id, table, _about(run), run.caveats, lambda: (self._nodes(described, names), edges))

    def _nodes(self, proteins: pd.DataFrame, names: str) -> pd.DataFrame:
        """With the user's own columns."""
        nodes = proteins[proteins.columns.intersection(_NODE_COLUMNS)].rename_axis("id").reset_index()
        nodes = nodes.assign(name=nodes["id"].map(_labels(proteins, names)))
        return nodes.join(values_of(self.store, nodes["id"], own_columns(self.store.catalog())), on="id")

    def _described(self, ids: pd.Series, datasets: Iterable[str]) -> pd.DataFrame:
        proteins = pull.proteins(self.store, ids.unique()).sort_index()
        return self._with_spellings(proteins, proteins.index.to_series(), datasets)

    def _with_spellings(self, proteins: pd.DataFrame, ids: pd.Series, datasets: Iterable[str]) -> pd.DataFrame:
        """`written_as` as these datasets have it, else the name. `ids` are the proteins' ids of today."""
        written = ids.map(spellings(self.store, datasets)).astype("str")
        return proteins.assign(written_as=written.fillna(proteins["name"]))


def _of_network(
    title: str, edges: pd.DataFrame, labels: dict[str, str], about: dict, notes: list[str], graph: Callable[[], Graph]
) -> Exportable:
    table = _labelled(edges, labels)

    def lines() -> Iterable[bytes]:
        a, b, weight = (Cells(table[name], str) for name in ("protein_a", "protein_b", "weight"))
        return rows_text([a, "\t", b, "\t", weight, "\n"])

    return Exportable(title, table, about, notes, graph, lines=lines)


def _edges(network: Network) -> pd.DataFrame:
    """With the shortest decimals that give the same single-precision weights again: 0.9, not 0.8999999762."""
    edges = network.to_frame()
    distinct, positions = np.unique(edges["weight"].to_numpy(), return_inverse=True)
    return edges.assign(weight=distinct.astype(str).astype(np.float64)[positions])


def _labels(proteins: pd.DataFrame, names: str) -> dict[str, str]:
    """By id. A protein keeps its id where it lacks such a name or shares it, so that no two are merged."""
    if names not in _NAMINGS:
        raise KbError(f"proteins cannot be named by {names!r}: choose from {', '.join(_NAMINGS)}")
    table = proteins.rename_axis("id").reset_index()
    wanted = table[_NAMINGS[names]]
    usable = wanted.notna() & ~wanted.duplicated(keep=False)
    return dict(zip(table["id"], wanted.where(usable, table["id"]), strict=True))


def _labelled(edges: pd.DataFrame, labels: dict[str, str]) -> pd.DataFrame:
    ends = pd.DataFrame({f"protein_{end}": mapped(edges[end], pd.Series(labels, dtype="str")) for end in "ab"})
    return ends.join(edges.drop(columns=["a", "b"])).assign(id_a=edges["a"], id_b=edges["b"])


def _about(run: Run) -> dict[str, object]:
    return {
        "run": run.id,
        "method": run.method,
        "parameters": run.parameters,
        "seed": run.seed,
        "selection": str(run.selection),
        "datasets": run.datasets,
        "time": run.time,
        "version": run.version,
    }
