"""Work out the least that must be written for the graph to follow a new list of sources."""

from collections import Counter
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from kb.core import UNKNOWN
from kb.core.columns import mapped, table_digest, to_arrow
from kb.cypher import quoted, statement
from kb.errors import InputError
from kb.graph import schema
from kb.graph.catalog import Catalog
from kb.graph.datasets import project_dataset
from kb.graph.entries import Dataset, Entry, Run
from kb.graph.layers import Layers, Nodes
from kb.graph.losses import lost_organism, newly_left_out
from kb.graph.runs import project_run, run_node
from kb.graph.sources import BY_ALIAS, CHAINS, LEFT_OUT, MAPPING, TERMS, UNREADABLE, Sources, is_cut_to_organism
from kb.loaders.identity.resolve import alias_note
from kb.store.database import Database
from kb.store.tables import fetch_table
from kb.store.writer import Change, Owner, owner_slots

_EVERY_EDGE = {label: list(schema.RELATIONSHIP_TYPES) for label in (*schema.SHARED_LABELS, *schema.OWNED_LABELS)}


@dataclass(frozen=True)
class NewSource:
    entry: Dataset | Run
    tables: dict[str, pd.DataFrame]


class Planner:
    """One change: sources `added` (or replaced) and `dropped`, and the `damaged` owners of a change that died.

    In an upgrade, `migrated` has the stored tables that were edited, by source and name.
    """

    def __init__(
        self,
        database: Database,
        before: Catalog,
        added: Collection[NewSource] = (),
        dropped: Collection[str] = (),
        damaged: Collection[Owner] | None = None,
        migrated: Mapping[tuple[str, str], pd.DataFrame] | None = None,
    ) -> None:
        self.database, self.before = database, before
        self.added = {source.entry.name: source for source in added}
        self.recovering, self.damaged = damaged is not None, set(damaged or ())
        self.gone = [entry for name, entry in before.entries.items() if name in dropped or name in self.added]
        for source in added:
            source.entry.tables = {name: list(table.columns) for name, table in source.tables.items()}
        kept = [deepcopy(entry) for entry in before.entries.values() if entry not in self.gone]
        self.upgrading, self.migrated = migrated is not None, migrated or {}
        self._fetch = cache(lambda source, name: fetch_table(database, source, name))
        self.sources = Sources([*kept, *(source.entry for source in added)], self._table)
        self.change = Change(dropped=[entry.name for entry in self.gone])
        self.change.tables += [(source, name, table) for (source, name), table in self.migrated.items()]

    def plan(self) -> Change:
        entries = self.sources.catalog.entries
        changed = [*self.gone, *(source.entry for source in self.added.values())]
        # A new run names proteins by today's ids, so nothing needs resolving.
        if self.recovering or self.gone or any(isinstance(entry, Dataset) for entry in changed):
            self._follow_identities()
        else:
            for name, source in self.added.items():
                self._rewrite(source.entry, self._table(name, MAPPING))

        if self.recovering or any(TERMS in entry.tables or "terms" in entry.tables for entry in changed):
            self._update_shared("GOTerm", self.sources.term_nodes())
        recut = [entry for entry in self.change.entries if is_cut_to_organism(entry)]
        if self.recovering or any(CHAINS in entry.tables for entry in (*changed, *recut)):
            ever_used = {name for entry in changed for name in entry.tables.get("structures", [])} - {"line", "taxon"}
            chains = self.sources.structure_nodes()
            self._update_shared("Structure", chains.assign(**dict.fromkeys(ever_used - set(chains.columns))))

        living = {_owner(entry) for entry in entries.values()}
        for owner in ({_owner(entry) for entry in self.gone} | self.damaged) - living:
            self._remove_edges(owner)
            self._remove_nodes(owner, [])
        for name, source in self.added.items():
            self.change.tables += [(name, kind, table) for kind, table in source.tables.items() if kind != MAPPING]
        return self.change

    def stored_table(self, source: str, name: str) -> pd.DataFrame:
        return self.migrated[source, name] if (source, name) in self.migrated else self._fetch(source, name)

    def _table(self, source: str, name: str) -> pd.DataFrame:
        return self.added[source].tables[name] if source in self.added else self.stored_table(source, name)

    @cached_property
    def _taxa(self) -> pd.Series:
        return self.sources.resolution.proteins.set_index("id")["taxon"].fillna(UNKNOWN)

    def _follow_identities(self) -> None:
        resolution, entries = self.sources.resolution, self.sources.catalog.entries
        for name, source in self.added.items():
            if isinstance(source.entry, Dataset) and resolution.verdicts[name].close_call:
                raise InputError(source.entry.file, resolution.verdicts[name].note)
        remapped = {
            name: self.stored_table(name, MAPPING)
            for name, entry in entries.items()
            if name not in self.added and entry.mapping_digest != table_digest(resolution.mappings[name])
        }
        replaced = {old.name: self.stored_table(old.name, MAPPING) for old in self.gone if old.name in self.added}
        in_graph = self._digests("Protein")
        renames = _renames(remapped | replaced, resolution.mappings, set(in_graph), set(resolution.proteins["id"]))
        self.change.renames = list(renames.items())
        self._update_shared("Protein", resolution.proteins, {renames.get(k, k): v for k, v in in_graph.items()})

        former_ids = {new: old for old, new in renames.items()}
        names = resolution.proteins.set_index("id")["name"]
        for name, entry in entries.items():
            mapping = resolution.mappings[name]
            if isinstance(entry, Dataset):
                _judge(entry, mapping, self._taxa, resolution.verdicts[name].note)
                entry.alias_note = alias_note(resolution.by_alias[name], names)
                if name not in self.added:
                    self.change.losses += lost_organism(self.before.dataset(name), entry)
            outdated = entry.ontology != self.sources.ontology_of(entry)
            outdated |= any((name, table) in self.migrated for table in entry.tables)
            if name in self.added or _owner(entry) in self.damaged or outdated:
                self._rewrite(entry, mapping)
                continue
            moved = _moved_proteins(remapped[name], mapping, renames) if name in remapped else []
            if moved or (
                isinstance(entry, Dataset) and entry.grouping_digest != self.before.dataset(name).grouping_digest
            ):
                self._remove_edges(_owner(entry), [former_ids.get(protein, protein) for protein in moved])
                self._project(entry, mapping, moved)
            elif self.upgrading or name in remapped or entry != self.before.entries[name]:
                self._record(entry, mapping)

    def _rewrite(self, entry: Dataset | Run, mapping: pd.DataFrame) -> None:
        self._remove_edges(_owner(entry))
        self._project(entry, mapping)

    def _project(self, entry: Dataset | Run, mapping: pd.DataFrame, only_at: Collection[str] | None = None) -> None:
        """Write a source's nodes and its edges, or only those at some proteins."""
        if isinstance(entry, Run):
            layers = project_run(
                entry, lambda name: self._table(entry.name, name), mapping, lambda: self.sources.ontology
            )
        else:
            layers = self._project_dataset(entry, mapping)
        owner = _owner(entry)
        self._remove_nodes(owner, [*layers.nodes, _own_node(entry)])
        self.change.nodes += [(nodes.label, _properties(nodes, owner)) for nodes in layers.nodes]
        for edges in layers.edges:
            if only_at is not None:
                edges = edges.where(edges.table[edges.ends("Protein")].isin(list(only_at)).any(axis=1))
            if len(edges.table):
                self.change.edges.append((owner, edges))

        entry.ontology = self.sources.ontology_of(entry)
        entry.labels = sorted({nodes.label for nodes in [*layers.nodes, _own_node(entry)]})
        entry.edge_types = {"Run": ["USED"]} if isinstance(entry, Run) else {}
        for edges in layers.edges:
            entry.edge_types[edges.start] = sorted({*entry.edge_types.get(edges.start, ()), edges.type})
        self._record(entry, mapping)

    def _project_dataset(self, dataset: Dataset, mapping: pd.DataFrame) -> Layers:
        tables = {name: self._table(dataset.name, name) for name in dataset.read_tables}
        ontology = self.sources.ontology if "annotations" in tables else None
        projection = project_dataset(dataset.name, tables, mapping, ontology)
        active = self.sources.catalog.ontology
        if dataset is active:
            projection.layers.edges += self.sources.ontology_edges()
        elif active and "terms" in tables:
            projection.notes.append(f"Not in use: the active ontology is {active.name}.")
        elif "annotations" in tables and not active:
            projection.notes.append("No ontology is loaded, so its GO terms have no names or parents yet.")

        unreadable = Counter(self._table(dataset.name, UNREADABLE)["reason"])
        dataset.skipped = dict(Counter(dataset.filtered) + unreadable + Counter(projection.skipped))
        dataset.stored, dataset.merged, dataset.graph_notes = projection.stored, projection.merged, projection.notes
        dataset.strongest = _strongest(projection.layers, self._taxa)
        if dataset.name not in self.added and len(projection.left_out):
            was, left_out = self.before.dataset(dataset.name), self.stored_table(dataset.name, LEFT_OUT)
            self.change.losses += newly_left_out(was, left_out, projection.left_out)
        self.change.tables.append((dataset.name, LEFT_OUT, projection.left_out))
        return projection.layers

    def _record(self, entry: Dataset | Run, mapping: pd.DataFrame) -> None:
        entry.mapping_digest = table_digest(mapping)
        node = _own_node(entry)
        self.change.owners.add(_owner(entry))
        self.change.nodes.append((node.label, _properties(node, _owner(entry))))
        self.change.entries.append(entry)
        self.change.tables.append((entry.name, MAPPING, mapping))
        if isinstance(entry, Dataset):
            self.change.tables.append((entry.name, BY_ALIAS, self.sources.resolution.by_alias[entry.name]))

    def _remove_edges(self, owner: Owner, at_proteins: list[str] | None = None) -> None:
        self.change.owners.add(owner)
        committed = self.before.entries.get(owner[1])
        edge_types = _EVERY_EDGE if owner in self.damaged else committed.edge_types if committed else {}
        if at_proteins is not None:
            edge_types = {"Protein": sorted({name for names in edge_types.values() for name in names})}
        for label, types in edge_types.items():
            ids = at_proteins
            if ids is None and label == "Protein" and owner not in self.damaged:  # spares the rest of the graph
                ids = self.stored_table(owner[1], MAPPING)["protein"].unique().tolist()
            if types:
                slots = owner_slots(owner, types) | {
                    "label": quoted(label),
                    "arrow": ">" if at_proteins is None else "",
                }
                query = statement("write.owned_edges" if ids is None else "write.owned_edges_at_proteins", **slots)
                rows = self.database.read(query, owner=owner[1], ids=ids)
                numbers = np.fromiter(chain.from_iterable(row["edges"] for row in rows), np.int64)
                self.change.edge_removals.append((owner, np.unique(numbers)))

    def _remove_nodes(self, owner: Owner, staying: list[Nodes]) -> None:
        committed = self.before.entries.get(owner[1])
        for label in schema.OWNED_LABELS if owner in self.damaged else committed.labels if committed else ():
            query = statement("write.owned_nodes", label=quoted(label), **owner_slots(owner))
            ids = set(self.database.read(query, owner=owner[1])[0]["ids"])
            if ids := ids.difference(*(nodes.table["id"] for nodes in staying if nodes.label == label)):
                self.change.node_removals.append((label, sorted(ids), None))

    def _digests(self, label: str) -> dict[str, str]:
        """Of each of our nodes by id; empty for a retired one."""
        (row,) = self.database.read(statement("write.node_digests", label=quoted(label)))
        return dict(zip(row["ids"], row["digests"], strict=True))

    def _update_shared(self, label: str, table: pd.DataFrame, in_graph: dict[str, str] | None = None) -> None:
        in_graph = self._digests(label) if in_graph is None else in_graph
        differing = []
        for row in to_arrow(table).to_pylist():
            content = repr(sorted(item for item in row.items() if item[1] is not None))
            row["digest"] = blake2b(content.encode(), digest_size=8).hexdigest()
            if in_graph.pop(row["id"], None) != row["digest"]:
                differing.append(row)
        if differing:
            self.change.nodes.append((label, differing))
        if in_graph:
            self.change.node_removals.append((label, sorted(in_graph), [*table.columns, "digest", "retired"]))


def _owner(entry: Entry) -> Owner:
    return entry.owner_property, entry.name


def _properties(nodes: Nodes, owner: Owner) -> list[dict[str, Any]]:
    return to_arrow(nodes.table.assign(**{owner[0]: owner[1]})).to_pylist()


def _own_node(entry: Dataset | Run) -> Nodes:
    if isinstance(entry, Run):
        return run_node(entry)
    shown = ("name", "file", "sha256", "format", "release", "url", "time", "rows", "stored", "merged")
    properties = {name: getattr(entry, name) for name in shown}
    properties |= {"id": entry.name, "skipped": sum(entry.skipped.values()), "taxon": entry.taxon or None}
    return Nodes("Dataset", pd.DataFrame([properties]))


def _judge(dataset: Dataset, mapping: pd.DataFrame, taxa: pd.Series, organism_note: str) -> None:
    counts = taxa[mapping["protein"].unique()].value_counts().sort_index()
    dataset.taxon = int(counts.idxmax()) if len(counts) else UNKNOWN
    dataset.taxa, dataset.proteins = counts.index.tolist(), int(counts.sum())
    dataset.organism_note = organism_note
    groups = mapping.assign(protein=pd.factorize(mapping["protein"])[0], taxon=taxa[mapping["protein"]].to_numpy())
    dataset.grouping_digest = table_digest(groups)


def _strongest(layers: Layers, taxa: pd.Series) -> dict[str, float]:
    strongest: dict[str, float] = {}
    for pairs in (edges.table for edges in layers.edges if edges.type == "INTERACTS_WITH"):
        first, second = mapped(pairs["start"], taxa), mapped(pairs["end"], taxa)
        within = pairs[["weight", "physical"]].assign(taxon=first)[first == second]
        for suffix, rows in (("", within), (" physical", within[within["physical"]])):
            strongest |= {
                f"{taxon:.0f}{suffix}": weight for taxon, weight in rows.groupby("taxon")["weight"].max().items()
            }
    return strongest


def _renames(
    before: Mapping[str, pd.DataFrame], after: Mapping[str, pd.DataFrame], old_ids: set[str], new_ids: set[str]
) -> dict[str, str]:
    """Proteins that only change their id keep their node, with whatever is attached to it.

    No rename frees an id that stays in use, so after a crash each can be reversed on its own.
    """
    if not before:
        return {}
    moves = pd.concat(old.merge(after[name], on=["written", "stated"]) for name, old in before.items())
    moves = moves[moves["protein_x"].isin(old_ids - new_ids) & moves["protein_y"].isin(new_ids - old_ids)]
    moves = moves.groupby(["protein_x", "protein_y"]).size().sort_values(ascending=False, kind="stable").reset_index()
    moves = moves.drop_duplicates("protein_x").drop_duplicates("protein_y")
    return dict(zip(moves["protein_x"], moves["protein_y"], strict=True))


def _moved_proteins(before: pd.DataFrame, after: pd.DataFrame, renames: dict[str, str]) -> list[str]:
    """The proteins, by their new ids, that gained or lost one of a source's identifiers."""
    renamed = before.assign(protein=before["protein"].map(renames).astype("str").fillna(before["protein"]))
    return pd.concat([renamed, after]).drop_duplicates(keep=False)["protein"].unique().tolist()
