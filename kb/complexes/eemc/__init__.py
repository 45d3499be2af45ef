"""Evolutionary enhanced Markov clustering: EE-MC (Theofilatos and others, Artif Intell Med, 2015).

Four filters refine MCL's clusters, and a genetic algorithm fits them and the inflation to the network alone.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from kb.complexes.eemc.filters import Clustering, Filters
from kb.complexes.eemc.genetic import evolve
from kb.complexes.fitted import FittedSets
from kb.complexes.mcl import mcl_labels
from kb.core import Progress, silent
from kb.core.network import Network
from kb.errors import KbError
from kb.parallel import distribute, parallel_map

RANGES = {"inflation": (1.6, 4.0)} | dict.fromkeys(Filters._fields, (0.0, 1.0))


def eemc(
    network: Network,
    *,
    seed: int = 0,
    generations: int = 100,
    population: int = 20,
    inflation_step: float = 0.1,
    progress: Progress = silent,
    **fixed: float | None,
) -> FittedSets:
    """Overlapping complexes, largest first, with the parameters that were fitted and the fitness curve.

    Any of inflation, best_neighbour, haircut, density and cutting_edge may be fixed; with all five nothing is searched.

    >>> fixed = {"inflation": 2.8, "best_neighbour": 0.8, "haircut": 0.65, "density": 0.17, "cutting_edge": 0.1}
    >>> list(eemc(Network.from_edges(list("AABCDDE"), list("BCCDEFF")), **fixed))
    [('A', 'B', 'C'), ('D', 'E', 'F')]
    """
    if unknown := fixed.keys() - RANGES.keys():
        raise KbError(f"EE-MC has no parameter {min(unknown)!r}")
    given = {name: value for name, value in fixed.items() if value is not None}
    free = [name for name in RANGES if name not in given]
    clusterings: dict[float, Clustering] = {}
    labels_at = distribute(mcl_labels, network, threads=1)

    def decode(genes: NDArray[np.float64]) -> dict[str, float]:
        values = dict(given)
        for name, gene in zip(free, genes.tolist(), strict=True):
            low, high = RANGES[name]
            offset = gene * (high - low)
            if name == "inflation":  # only a new inflation needs MCL again
                offset = min(round(offset / inflation_step) * inflation_step, high - low)
            values[name] = round(low + offset, 4)
        return {name: values[name] for name in RANGES}

    def cluster_at(inflations: set[float], report: Progress = silent) -> None:
        untried = sorted(inflations - clusterings.keys(), reverse=True)
        labels = labels_at(untried)
        for done, inflation in enumerate(untried):
            report("Clustering at each inflation", done / len(untried))
            clusterings[inflation] = Clustering(network, next(labels))

    def fitnesses(individuals: NDArray[np.float64]) -> list[float]:
        settings = [decode(genes) for genes in individuals]
        first_generation = not clusterings  # which meets most of the inflations
        cluster_at({setting["inflation"] for setting in settings}, progress if first_generation else silent)
        return list(parallel_map(lambda s: clusterings[s["inflation"]].fitness(_filters(s)), settings))

    genes, curve = np.zeros(0), None
    if free:
        genes, curve = evolve(fitnesses, len(free), seed, generations, population, progress)
    best = decode(genes)
    cluster_at({best["inflation"]})
    clusters, filters = clusterings[best["inflation"]], _filters(best)
    return FittedSets(clusters.complexes(filters), fitted=best, fitness=clusters.fitness(filters), curve=curve)


def _filters(setting: Mapping[str, float]) -> Filters:
    return Filters(*(float(setting[name]) for name in Filters._fields))
