"""A list of sources with their tables, and the nodes that they make together."""

from collections.abc import Callable, Iterable
from functools import cached_property

import pandas as pd

from kb.core.ontology import Ontology
from kb.graph.catalog import Catalog
from kb.graph.entries import Dataset, Entry, Run
from kb.graph.layers import Edges
from kb.loaders.identity.mentions import Authority, Mentions, references_of
from kb.loaders.identity.resolve import Resolution, resolve

# Tables that are worked out from a source, so that a change need not fetch the source itself.
REFERENCES = "_references"  # the distinct identifiers of a dataset
RECALL = "_proteins"  # a run's proteins as they were
MAPPING = "_mapping"  # those, resolved
TERMS = "_terms"  # the GO ids that a dataset's annotations name
CHAINS = "_chains"  # the structure ids that it names
UNREADABLE = "_unreadable"  # the rows that its reader skipped
LEFT_OUT = "_left_out"  # the rows that could not be resolved
BY_ALIAS = "_by_alias"  # the identifiers that found their protein through an alias
NETWORK = "_network"  # the network that a run used

_CHAIN_COLUMNS = {"structures": ["id"], "structure_proteins": ["structure"], "similarities": ["a", "b"]}


def digest_tables(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The small tables that stand for a dataset in changes that do not concern it."""
    digests = {REFERENCES: references_of(tables)}
    if "annotations" in tables:
        digests[TERMS] = pd.DataFrame({"id": tables["annotations"]["term"].unique()})
    if chains := [tables[name][column] for name in _CHAIN_COLUMNS if name in tables for column in _CHAIN_COLUMNS[name]]:
        digests[CHAINS] = pd.DataFrame({"id": pd.concat(chains).unique()})
    return digests


def active_ontology(catalog: Catalog, fetch: Callable[[str, str], pd.DataFrame]) -> Ontology | None:
    if (dataset := catalog.ontology) is None:
        return None
    return Ontology.from_tables({name: fetch(dataset.name, name) for name in dataset.read_tables})


class Sources:
    """The graph that a catalog stands for. `fetch` gives a source's table by name."""

    def __init__(self, entries: Iterable[Dataset | Run], fetch: Callable[[str, str], pd.DataFrame]) -> None:
        self.catalog, self.fetch = Catalog(entries), fetch

    @cached_property
    def resolution(self) -> Resolution:
        datasets = [
            Mentions(
                dataset.name,
                self.fetch(dataset.name, "identifiers") if "identifiers" in dataset.tables else None,
                self.fetch(dataset.name, REFERENCES),
                dataset.options.get("taxon") or 0,
                dataset.spans_organisms,
                Authority.of(dataset.format),
                "homologues" in dataset.tables,
            )
            for dataset in self.catalog.datasets.values()
        ]
        return resolve(datasets, {run_id: self.fetch(run_id, RECALL) for run_id in self.catalog.runs})

    @cached_property
    def ontology(self) -> Ontology | None:
        return active_ontology(self.catalog, self.fetch)

    def ontology_of(self, entry: Dataset | Run) -> str:
        """What a source's part of the graph owes to the ontology: it is written again when this changes."""
        if isinstance(entry, Run):
            depends = any("GOTerm" in shape for shape in entry.layers)
        else:
            depends = "terms" in entry.tables or "annotations" in entry.tables
        active = self.catalog.ontology
        return f"{active.name} {active.sha256}" if depends and active else ""

    def ontology_edges(self) -> list[Edges]:
        assert self.ontology is not None
        links = self.ontology.links.drop_duplicates().rename(columns={"child": "start", "parent": "end"})
        return [
            Edges("GOTerm", str(relation).upper(), "GOTerm", rows[["start", "end"]])
            for relation, rows in links.groupby("relation")
        ]

    def term_nodes(self) -> pd.DataFrame:
        """The ontology's terms or, until one is loaded, the bare ids that annotations name."""
        if self.ontology is not None:
            return self.ontology.terms[["id", "name", "aspect"]]
        return self._named_ids(TERMS).assign(name=lambda terms: terms["id"], aspect=None)

    def structure_nodes(self) -> pd.DataFrame:
        """Every chain that any source names. Of two files with one chain, the first by name describes it."""
        chains = self._named_ids(CHAINS)
        files = [self.fetch(dataset.name, "structures") for dataset in self.catalog.holding("structures")]
        parts = chains["id"].str.extract(r"^(?P<entry>.+?)(?:_(?P<chain>[^_]+))?$")
        bare = chains.join(parts).assign(has_coordinates=False)
        # Nullable integers, or the bare chains' gaps would turn them into floats.
        described = [file.astype(dict.fromkeys(file.select_dtypes("integer"), "Int64")) for file in files]
        nodes = pd.concat([*(file.assign(has_coordinates=True) for file in described), bare]).drop_duplicates("id")
        return nodes.drop(columns=["line", "taxon"], errors="ignore")

    def _named_ids(self, table: str) -> pd.DataFrame:
        named = [self._ids_of(entry, table) for entry in self.catalog.entries.values() if table in entry.tables]
        return pd.concat([pd.DataFrame({"id": []}, dtype="str"), *named]).drop_duplicates(ignore_index=True)

    def _ids_of(self, entry: Dataset | Run, table: str) -> pd.DataFrame:
        if table == CHAINS and is_cut_to_organism(entry) and "structure_proteins" in entry.tables:
            rows, known = self.fetch(entry.name, "structure_proteins"), self.resolution.mappings[entry.name]
            return pd.DataFrame({"id": rows.loc[rows["protein"].isin(known["written"]), "structure"]})
        return self.fetch(entry.name, table)


def is_cut_to_organism(entry: Entry) -> bool:
    """Whether it is a table of many organisms, of which only the rows on known proteins are wanted."""
    return isinstance(entry, Dataset) and entry.spans_organisms and bool(entry.options.get("taxon"))
