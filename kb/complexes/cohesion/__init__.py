"""Cohesion: complexes that are grown from every protein, and then chosen by quality, each once."""

import numpy as np

from kb.complexes.cohesion.affinity import affinities
from kb.complexes.cohesion.choice import choose
from kb.complexes.cohesion.growth import grow
from kb.complexes.families import Families
from kb.core.network import Network
from kb.core.sets import ProteinSets


def cohesion(network: Network) -> Families:
    """Predict complexes of 2 to 100 proteins from the network alone, best first, with their variants beside them.

    >>> list(cohesion(Network.from_edges(list("AAABBCDXXYP"), list("BCDCDDXYZZQ"))))
    [('A', 'B', 'C', 'D'), ('X', 'Y', 'Z'), ('P', 'Q')]
    """
    if not network.edge_count:
        return Families([], scores=np.zeros(0))
    paths = grow(affinities(network))
    seeds, lasts, families = np.array(choose(paths), np.int64).reshape(-1, 3).T
    ranking = np.argsort(-paths.qualities[lasts], kind="stable")
    is_main = families[ranking] == ranking
    main, variants = ranking[is_main], ranking[~is_main]

    def sets(chosen: np.ndarray) -> ProteinSets:
        spans = zip(paths.starts[seeds[chosen]], lasts[chosen] + 1, strict=True)
        members = (network.proteins[paths.members[first:stop]] for first, stop in spans)
        return ProteinSets.of(members, scores=paths.qualities[lasts[chosen]])

    found = sets(main)
    return Families(found.members, None, found.scores, sets(variants), np.argsort(main)[families[variants]])
