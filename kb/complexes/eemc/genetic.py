"""The adaptive genetic algorithm of EE-MC, for any fitness over a few numbers from 0 to 1."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kb.core import Progress, silent

BITS = 10
CROSSOVER, FIRST_MUTATION = 0.9, 0.2
ALIKE = 0.9  # once the population shares this much of the best one's bits, mutation rises again
CONVERGED = 0.01

Fitnesses = Callable[[NDArray[np.float64]], Sequence[float]]  # of individuals by genes


def evolve(
    fitnesses: Fitnesses,
    genes: int,
    seed: int = 0,
    generations: int = 100,
    population: int = 20,
    progress: Progress = silent,
) -> tuple[NDArray[np.float64], pd.DataFrame]:
    """The fittest genes, and for each generation the best and mean fitness and the mutation rate."""
    random = np.random.default_rng(seed)
    bits = random.random((population, genes * BITS)) < 0.5
    mutation, change = FIRST_MUTATION, (FIRST_MUTATION - 1 / population) / generations
    elite, best = bits[0], -np.inf
    curve = []
    for generation in range(1, generations + 1):
        fitness = np.array(fitnesses(_decode(bits)))
        if generation > 1:
            worst = fitness.argmin()
            bits[worst], fitness[worst] = elite, best
        if fitness.max() > best:
            elite, best = bits[fitness.argmax()].copy(), fitness.max()
        curve.append((generation, best, fitness.mean(), mutation))
        progress("Evolving the parameters", generation / generations)
        # Fitness values lie so close together that a random population can pass for a converged one.
        if generation > generations / 2 and best - fitness.mean() <= CONVERGED * abs(best):
            break
        mutation += change if (bits == elite).mean() >= ALIKE else -change
        bits = _crossed(bits[_roulette(fitness, random)], random)
        bits ^= random.random(bits.shape) < mutation
    return _decode(elite[None])[0], pd.DataFrame(curve, columns=["generation", "best", "mean", "mutation"])


def _decode(bits: NDArray[np.bool_]) -> NDArray[np.float64]:
    place_values = 2.0 ** np.arange(BITS)[::-1]
    return bits.reshape(len(bits), -1, BITS) @ place_values / (2**BITS - 1)


def _roulette(fitness: NDArray[np.float64], random: np.random.Generator) -> NDArray[np.int64]:
    """Draw parents by their lead over the median, as raw values would give all nearly the same chance."""
    lead = np.maximum(fitness - np.median(fitness), 0)
    return random.choice(len(fitness), len(fitness), p=lead / lead.sum() if lead.any() else None)


def _crossed(parents: NDArray[np.bool_], random: np.random.Generator) -> NDArray[np.bool_]:
    children = parents.copy()
    for first in range(0, len(parents) - 1, 2):
        if random.random() < CROSSOVER:
            start, end = np.sort(random.choice(parents.shape[1] + 1, 2, replace=False))
            children[[first, first + 1], start:end] = parents[[first + 1, first], start:end]
    return children
