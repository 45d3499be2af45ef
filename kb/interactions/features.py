"""What is known about a pair of proteins apart from the fact that they interact."""

from copy import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.interactions.domain_pairs import DomainPairs
from kb.interactions.holdout import values_at
from kb.interactions.profiles import Profiles, go_profiles
from kb.interactions.topology import Paths, Positions, Values, Walks

LABELS = {
    "shared_neighbours": "Shared neighbours",
    "paths_of_three": "Paths of length three",
    "biological_process": "GO process similarity",
    "molecular_function": "GO function similarity",
    "cellular_component": "GO co-localisation",
    "shared_domains": "Shared domains",
    "domain_pairs": "Interacting domains",
    "structural_similarity": "Structural similarity",
    "further_sources": "Further independent sources",
    "coexpression": "Co-expression",
}
# These come in an interaction's own records, so that merely having a value gives the edge away.
RECORDED = ("further_sources", "coexpression")


@dataclass(frozen=True)
class PairEvidence:
    """All that pairs are judged by. Only the network is needed.

    `records` has a, b, sources (how many report the pair) and coexpression (NaN where none is given).
    `structures` has a, b and score. Both have one row a pair.
    """

    network: Network
    annotations: Annotations | None = None
    domains: ProteinSets | None = None
    structures: pd.DataFrame | None = None
    records: pd.DataFrame | None = None


class PairFeatures:
    """Computes the features of any pairs. A pair's values are the same whether or not it is an edge.

    >>> features = PairFeatures(PairEvidence(Network.from_edges(["A", "A", "B"], ["B", "C", "C"])))
    >>> features.of(features.positions(["A"]), features.positions(["B"])).round(3).to_dict("records")
    [{'shared_neighbours': 0.625, 'paths_of_three': 0.0}]
    """

    def __init__(self, evidence: PairEvidence) -> None:
        network = evidence.network
        others = pd.Index([] if evidence.domains is None else evidence.domains.proteins(), dtype="str")
        if evidence.annotations is not None:
            others = others.union(evidence.annotations.table["protein"].unique())
        if evidence.structures is not None:
            others = others.union(pd.concat([evidence.structures["a"], evidence.structures["b"]]).unique())
        # The network's proteins keep their positions. The last is blank, for a protein of which nothing is known.
        self.proteins = network.index.append([others.difference(network.index), pd.Index([""], dtype="str")])
        names = self.proteins.to_numpy(object)

        self.profiles = {} if evidence.annotations is None else go_profiles(evidence.annotations, names)
        if evidence.domains:
            labels = evidence.domains.names or [f"domain {i + 1}" for i in range(len(evidence.domains))]
            has_domain = evidence.domains.incidence(names).T.tocsr()
            self.profiles["shared_domains"] = Profiles(has_domain, np.array(labels, object))

        self._tables: dict[str, sparse.csr_array] = {}
        if evidence.structures is not None:
            self._add_table("structural_similarity", evidence.structures, evidence.structures["score"])
        if evidence.records is not None:
            self._add_table("further_sources", evidence.records, evidence.records["sources"] - 1)
            self._add_table("coexpression", evidence.records, evidence.records["coexpression"])

        adjacency = network.adjacency.copy()
        adjacency.resize((len(names), len(names)))
        self._use(adjacency)

    def positions(self, proteins: ArrayLike) -> Positions:
        """An unknown protein gets the last, blank one."""
        return self.proteins.get_indexer(pd.Index(proteins, dtype="str")) % len(self.proteins)

    def edges(self) -> tuple[Positions, Positions]:
        upper = sparse.triu(self.adjacency, format="coo")
        return upper.row, upper.col

    def without(self, a: Positions, b: Positions) -> "PairFeatures":
        """The same evidence with some edges and their records gone."""
        hidden = self._symmetric(a, b, np.ones(len(a), np.float32))

        def rest(matrix: sparse.csr_array) -> sparse.csr_array:
            return (matrix - matrix.multiply(hidden)).sorted_indices()

        reduced = copy(self)
        reduced._tables = {name: rest(table) if name in RECORDED else table for name, table in self._tables.items()}
        reduced._use(rest(self.adjacency))
        return reduced

    def of(self, a: Positions, b: Positions, paths: Paths | None = None) -> pd.DataFrame:
        """A column for each feature whose data is loaded; NaN where a protein lacks that data."""
        paths = paths or self.walks.between(a, b)
        columns = {"shared_neighbours": paths.two_lift, "paths_of_three": paths.three_lift}
        columns |= {name: profiles.cosines(a, b) for name, profiles in self.profiles.items()}
        if self._domain_pairs is not None:
            columns["domain_pairs"] = self._domain_pairs.best(a, b)[0]
        columns |= {name: values_at(table, a, b) for name, table in self._tables.items()}
        return pd.DataFrame({name: columns[name] for name in LABELS if name in columns})

    def chance(self, a: Positions, b: Positions) -> Values:
        """The odds that two proteins with so many other partners interact, if nothing else is known of them."""
        own, degrees = values_at(self.adjacency, a, b) > 0, self.walks.degrees
        return (degrees[a] - own + 1.0) * (degrees[b] - own + 1.0) / (self.adjacency.nnz - 2 * own + 1)

    def details(self, a: int, b: int, paths: Paths) -> dict[str, str]:
        """In words, what lies behind one pair's values."""
        details = {
            name: f"{count:,.0f}, weighing {lift:,.1f} times chance" if count else "none"
            for name, count, lift in (
                ("shared_neighbours", paths.two_count[0], paths.two_lift[0]),
                ("paths_of_three", paths.three_count[0], paths.three_lift[0]),
            )
        }
        shared_partners = np.intersect1d(self.adjacency[[a]].indices, self.adjacency[[b]].indices)
        if hubs := len(shared_partners) - int(paths.two_count[0]):
            details["shared_neighbours"] += f"; {hubs:,} more not counted, being hubs"
        for name, profiles in self.profiles.items():
            if not profiles.labelled[[a, b]].all():
                details[name] = "not known for both"
            elif (label := profiles.rarest_shared(a, b)) is not None:
                details[name] = f"both: {profiles.labels[label]} ({profiles.holders[label]:,} proteins)"
            else:
                details[name] = "nothing in common"
        if self._domain_pairs is not None:
            (lift,), (domains,) = self._domain_pairs.best(np.array([a]), np.array([b]))
            facing = " with ".join(self.profiles["shared_domains"].labels[domains])
            details["domain_pairs"] = "not known for both" if np.isnan(lift) else f"{facing}, {lift:,.1f} times chance"
        return details

    def _use(self, adjacency: sparse.csr_array) -> None:
        self.adjacency, self.walks = adjacency, Walks(adjacency)
        domains = self.profiles.get("shared_domains")
        self._domain_pairs = None if domains is None else DomainPairs(domains.has_label, adjacency)

    def _add_table(self, name: str, pairs: pd.DataFrame, column: pd.Series) -> None:
        values = column.to_numpy(np.float64)
        given = values > 0
        a, b = (self.proteins.get_indexer(pairs[end][given]) for end in "ab")
        usable = (a >= 0) & (b >= 0) & (a != b)
        if usable.any():
            self._tables[name] = self._symmetric(a[usable], b[usable], values[given][usable])

    def _symmetric(self, a: Positions, b: Positions, values: ArrayLike) -> sparse.csr_array:
        cells = (a.astype(np.int32), b.astype(np.int32))
        one_way = sparse.csr_array((values, cells), shape=(len(self.proteins), len(self.proteins)))
        return one_way.maximum(one_way.T)
