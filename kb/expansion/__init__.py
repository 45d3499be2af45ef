"""From a few proteins to the candidates around them, and whether those few hang together at all."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kb.core import counted, first_few, sentence
from kb.core.network import Network
from kb.errors import KbError
from kb.expansion.chance import lists_like

TOP, MAX_SEEDS = 100, 2_000
SECOND_STEP = 6  # shared partners say more than a single edge does
SHRINKAGE = 1  # added to each protein's summed weights, so that a lone edge is not conclusive
# Random lists: for the first candidates; for later ones, long lists, and the interactions among the seeds.
DRAWS, FEWER_DRAWS, LONG_LIST = 20_000, 2_000, 200
AT_ONCE = 200  # candidates, or random lists
THROUGH_SHARE, MOST_INDIRECT = 0.8, 10
CONNECTED_BELOW = 0.05
_SAME_SCORE = 1e-5  # relative, as the sums are in single precision


@dataclass(frozen=True)
class Connectivity:
    seeds: int
    interactions: int  # among them
    expected: float  # among random proteins of the same degrees
    p: float

    def __str__(self) -> str:
        if self.seeds < 2:
            return "One protein alone cannot be tested for being connected."
        verdict = "more" if self.p <= CONNECTED_BELOW else "no more"
        p = f"p < {1 / FEWER_DRAWS:g}" if self.p < 1 / FEWER_DRAWS else f"p = {self.p:.2g}"
        return (
            f"The {self.seeds:,} seeds are {verdict} connected than chance: "
            f"{counted(self.interactions, 'interaction')} among them, against {self.expected:,.1f} for random proteins "
            f"of the same degrees ({p})."
        )


@dataclass(frozen=True, eq=False, repr=False)
class Expansion:
    """`candidates` has name, score, p, through, seed_partners, degree and id, best first.

    `through` has the seeds that a candidate touches and those that give most of its score, the closest first.
    """

    candidates: pd.DataFrame
    seeds: list[str]  # the ids of those in the network
    connectivity: Connectivity
    methods: str
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Expansion: {counted(len(self.candidates), 'candidate')} from {counted(len(self.seeds), 'seed')}>"


def expand(
    network: Network, seeds: Iterable[str], top: int = TOP, seed: int = 0, symbols: Mapping[str, str] | None = None
) -> Expansion:
    """The best candidates within two steps of the seeds.

    >>> found = expand(Network.from_edges(list("AABBCX"), list("BCCDXY")), "AB", top=2)
    >>> found.candidates[["name", "seed_partners"]].to_numpy().tolist(), found.connectivity.interactions
    ([['C', 2], ['D', 1]], 1)
    """
    given, symbols = pd.Index(list(seeds), dtype="str").unique(), symbols or {}
    positions = np.sort(network.index.get_indexer(given.intersection(network.index)))
    outside = sorted(symbols.get(protein, protein) for protein in given.difference(network.index))
    if top < 1:
        raise KbError(f"the number of candidates must be 1 or more, not {top}")
    if not len(positions):
        raise KbError(f"no seed has an interaction in the network: {first_few(outside, 8)}")
    if len(positions) > MAX_SEEDS:
        raise KbError(f"{len(positions):,} seeds are over the limit of {MAX_SEEDS:,}: choose the hits with --where")

    steps, is_seed = _steps(network), np.isin(np.arange(len(network)), positions)
    near = steps @ is_seed.astype(np.float64)
    scores = np.where(is_seed, 0, near + SECOND_STEP * (steps @ near))
    best = np.argsort(-scores, kind="stable")[: min(top, np.count_nonzero(scores))]
    draws = DRAWS if len(positions) <= LONG_LIST else FEWER_DRAWS
    lists = lists_like(positions, network.degrees, draws, seed)
    names = np.array([symbols.get(protein, protein) for protein in network.proteins[positions]], object)
    touched, p, through = network.adjacency[best][:, positions] > 0, np.ones(len(best)), []
    for first in range(0, len(best), AT_ONCE):
        rows = slice(first, first + AT_ONCE)
        closeness = (steps[best[rows]] + SECOND_STEP * (steps[best[rows]] @ steps)).toarray()
        p[rows] = _chances(closeness, best[rows], scores, lists[: FEWER_DRAWS if first else draws])
        by_seed = zip(closeness[:, positions], touched[rows].toarray(), strict=True)
        through += [names[_through(*one)].tolist() for one in by_seed]

    ids = network.index[best]
    columns = {"name": [symbols.get(protein, protein) for protein in ids], "score": scores[best], "p": p}
    candidates = pd.DataFrame(columns | {"through": pd.Series(through, dtype=object)}).astype({"name": "str"})
    candidates = candidates.assign(seed_partners=touched.sum(axis=1), degree=network.degrees[best], id=ids)
    notes = [sentence(f"Not in the network, and so no seeds ({len(outside):,}): {first_few(outside, 8)}")]
    return Expansion(
        candidates,
        network.proteins[positions].tolist(),
        _connectivity(network, is_seed, lists[:FEWER_DRAWS]),
        f"Candidates were scored by their paths of one and two steps to {counted(len(positions), 'seed')}, in a "
        f"network of {len(network):,} proteins with symmetrically normalised weights. Their p-values, which are not "
        "corrected for the number of proteins, and the number of interactions expected among the seeds, came from "
        f"up to {draws:,} random lists of the same degrees (seed {seed}).",
        notes if outside else [],
    )


def _steps(network: Network) -> sparse.csr_array:
    adjacency = network.adjacency
    scale = (adjacency.sum(axis=1) + SHRINKAGE) ** np.float32(-0.5)
    weights = adjacency.data * np.repeat(scale, network.degrees) * scale[adjacency.indices]
    return sparse.csr_array((weights, adjacency.indices, adjacency.indptr), adjacency.shape)


def _chances(closeness: NDArray, candidates: NDArray, scores: NDArray, lists: sparse.csr_array) -> NDArray:
    """How often each candidate scores as high from the random lists that it is not itself in."""
    outside = lists[:, candidates].toarray() == 0
    as_high = lists @ np.ascontiguousarray(closeness.T) >= scores[candidates] * (1 - _SAME_SCORE)
    return (1 + (as_high & outside).sum(axis=0)) / (1 + outside.sum(axis=0))


def _through(shares: NDArray, touched: NDArray[np.bool_]) -> NDArray[np.intp]:
    order = np.argsort(-shares, kind="stable")
    needed = np.searchsorted(np.cumsum(shares[order]), THROUGH_SHARE * shares.sum()) + 1
    return order[touched[order] | (np.arange(len(order)) < min(needed, MOST_INDIRECT))]


def _connectivity(network: Network, is_seed: NDArray[np.bool_], lists: sparse.csr_array) -> Connectivity:
    links = sparse.triu(network.adjacency, format="csr").astype(bool).astype(np.float32)
    parts = (lists[first : first + AT_ONCE] for first in range(0, lists.shape[0], AT_ONCE))
    by_chance = np.concatenate([(part @ links).multiply(part).sum(axis=1) for part in parts])
    among = int((links @ is_seed)[is_seed].sum())
    p = (1 + np.count_nonzero(by_chance >= among)) / (1 + len(by_chance))
    return Connectivity(int(is_seed.sum()), among, float(by_chance.mean()), float(p))
