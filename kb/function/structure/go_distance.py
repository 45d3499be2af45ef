"""Shortest paths in the Gene Ontology, along is_a and part_of in either direction."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from kb.core.ontology import Ontology

NO_PATH = 255
_SOURCES_AT_ONCE = 1024


def gene_distances(terms: sparse.csr_array, ontology: Ontology) -> NDArray[np.uint8]:
    """For each pair of genes, the shortest path between a term of one and a term of the other; 0 if they share one.

    `terms` is genes by terms, with no empty row. Each gene is one bit, so that many searches advance in one pass.
    """
    count = terms.shape[0]
    steps = sparse.csr_array(ontology.parents + ontology.parents.T + sparse.eye_array(len(ontology), dtype=bool))
    distances = np.full((count, count), NO_PATH, np.uint8)
    for first in range(0, count, _SOURCES_AT_ONCE):
        block = distances[:, first : first + _SOURCES_AT_ONCE]
        genes, own_terms = terms[first : first + _SOURCES_AT_ONCE].nonzero()
        reached = np.zeros((len(ontology), (block.shape[1] + 63) // 64), "<u8")
        np.bitwise_or.at(reached, (own_terms, genes // 64), np.uint64(1) << (genes % 64).astype(np.uint64))
        for distance in range(NO_PATH):
            bits = np.bitwise_or.reduceat(reached[terms.indices], terms.indptr[:-1]).view(np.uint8)
            met = np.unpackbits(bits, axis=1, count=block.shape[1], bitorder="little").view(bool)
            block[met & (block == NO_PATH)] = distance
            reached, before = np.bitwise_or.reduceat(reached[steps.indices], steps.indptr[:-1]), reached
            if met.all() or np.array_equal(reached, before):
                break
    return distances


def term_similarity(sigma: float) -> NDArray[np.float64]:
    """exp(-d^2 / (2 sigma^2)), as a table to be indexed by the distance d."""
    return np.r_[np.exp(-0.5 * (np.arange(NO_PATH) / sigma) ** 2), 0]


def distance_components(terms: NDArray[np.integer], ontology: Ontology, limits: Sequence[int]) -> pd.DataFrame:
    """The groups of these terms (by position) when any two within each distance are joined: the paper's Table I.

    Each term of the ontology goes to its nearest given term, and only neighbouring regions need comparing.
    """
    far, _, nearest = csgraph.dijkstra(
        ontology.parents, directed=False, indices=terms, unweighted=True, min_only=True, return_predecessors=True
    )
    child, parent = ontology.parents.nonzero()
    rows = []
    for limit in limits:
        near = far[child] + far[parent] + 1 <= limit
        cells = (nearest[child[near]], nearest[parent[near]])
        joins = sparse.csr_array((np.ones(near.sum(), bool), cells), shape=ontology.parents.shape)
        groups = csgraph.connected_components(joins, directed=False)[1][terms]
        sizes = np.sort(np.unique(groups, return_counts=True)[1])[::-1]
        rows.append(
            {
                "distance": limit,
                "components": len(sizes),
                "largest": sizes[:10].tolist(),
                "share_in_10": sizes[:10].sum() / len(terms),
                "share_in_100": sizes[:100].sum() / len(terms),
            }
        )
    return pd.DataFrame(rows)
