"""Algorithms of Neo4j's Graph Data Science library, run on a selected network through its Python client."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
import pandas as pd

from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.cypher import statement
from kb.errors import KbError
from kb.store.store import Store

if TYPE_CHECKING:
    from graphdatascience import Graph, GraphDataScience

# With more than one thread, a seed no longer fixes the result.
_REPEATABLE = 1


def require(store: Store, purpose: str) -> None:
    if not store.rows("gds.installed"):
        raise KbError(
            f"{purpose} needs the Graph Data Science plugin, which the server at {store.database.connection.uri} "
            "does not have; install it there, or use ppikb's private server"
        )


def centralities(store: Store, network: Network) -> pd.DataFrame:
    """Degree, weighted PageRank and core number, by protein."""

    def by_position(streamed: pd.DataFrame, column: str = "score") -> np.ndarray:
        return streamed.sort_values("nodeId")[column].to_numpy()

    with _projected(store, network, "centrality") as (gds, graph):
        store.progress("Computing degree, PageRank and k-core", None)
        degree = by_position(gds.degree_centrality.stream(graph)).astype(np.int64)
        pagerank = by_position(gds.page_rank.stream(graph, max_iterations=100, relationship_weight_property="weight"))
        core = by_position(gds.k_core_decomposition.stream(graph), "coreValue")
    return pd.DataFrame({"degree": degree, "pagerank": pagerank / pagerank.sum(), "core": core}, network.index)


def leiden(store: Store, network: Network, resolution: float = 1.0, seed: int = 0) -> ProteinSets:
    """Communities of two or more by weighted modularity, largest first."""
    with _projected(store, network, "the leiden method") as (gds, graph):
        store.progress("Finding Leiden communities", None)
        found = gds.leiden.stream(
            graph, gamma=resolution, random_seed=seed, relationship_weight_property="weight", concurrency=_REPEATABLE
        )
    communities = ProteinSets.of(network.proteins[nodes] for _, nodes in found.groupby("communityId")["nodeId"])
    return ProteinSets.of(sorted((c for c in communities if len(c) > 1), key=lambda c: (-len(c), c)))


@contextmanager
def _projected(store: Store, network: Network, purpose: str) -> Iterator[tuple["GraphDataScience", "Graph"]]:
    require(store, purpose)
    from graphdatascience import GraphDataScience

    database, name = store.database, f"ppikb-{uuid4().hex}"
    a, b, weights = (column.tolist() for column in network.pairs())
    with database.translated_errors():
        gds = GraphDataScience(database.driver, database=database.connection.database, arrow=False, show_progress=False)
        store.progress("Projecting the network", None)
        try:
            yield gds, gds.graph.project.cypher(statement("gds.project"), graph=name, a=a, b=b, weights=weights).graph
        finally:
            gds.graph.drop(name, fail_if_missing=False)
