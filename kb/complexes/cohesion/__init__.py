"""Cohesion: complexes that are grown from every protein, and then chosen by quality, each once."""

import numpy as np

from kb.complexes.cohesion.affinity import Affinities, affinities
from kb.complexes.cohesion.choice import choose
from kb.complexes.cohesion.growth import GrowthPaths, grow
from kb.complexes.families import Families
from kb.core.network import Network
from kb.core.sets import ProteinSets

SURE_PAIR = 0.9  # of the network's high weights


def cohesion(network: Network) -> Families:
    """Predict complexes of 2 to 100 proteins from the network alone, best first, with their variants beside them.

    >>> list(cohesion(Network.from_edges(list("AAABBCDXXYP"), list("BCDCDDXYZZQ"))))
    [('A', 'B', 'C', 'D'), ('X', 'Y', 'Z'), ('P', 'Q')]
    """
    if not network.edge_count:
        return Families([], scores=np.zeros(0))
    graph = affinities(network)
    paths = grow(graph)
    seeds, lasts, families = np.array(choose(paths), np.int64).reshape(-1, 3).T
    ranking = np.argsort(-paths.qualities[lasts], kind="stable")
    # A doubtful pair was chosen only so that no third protein is added to it.
    alone = np.bincount(families, minlength=len(families)) == 1
    ranking = ranking[~(alone & _doubtful_pairs(graph, paths, seeds, lasts))[ranking]]
    is_main = families[ranking] == ranking
    main, variants = ranking[is_main], ranking[~is_main]

    def sets(chosen: np.ndarray) -> ProteinSets:
        spans = zip(paths.starts[seeds[chosen]], lasts[chosen] + 1, strict=True)
        members = (network.proteins[paths.members[first:stop]] for first, stop in spans)
        return ProteinSets.of(members, scores=paths.qualities[lasts[chosen]])

    found = sets(main)
    position = np.zeros(len(families), np.int64)
    position[main] = np.arange(len(main))
    return Families(found.members, None, found.scores, sets(variants), position[families[variants]])


def _doubtful_pairs(graph: Affinities, paths: GrowthPaths, seeds: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """A heterodimer rests on one edge, so that edge must be among the surest."""
    doubtful = lasts == paths.starts[seeds] + 1
    for pair in np.flatnonzero(doubtful):
        row = slice(graph.starts[seeds[pair]], graph.starts[seeds[pair] + 1])
        doubtful[pair] = graph.weights[row][graph.partners[row] == paths.members[lasts[pair]]][0] < SURE_PAIR
    return doubtful
