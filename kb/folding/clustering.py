"""k-means with the number of clusters read from the entropy curve."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans2, vq
from scipy.special import entr

SAMPLE = 4_000
BINS = 10
RESTARTS = 3


@dataclass(frozen=True)
class Clusters:
    labels: np.ndarray  # from 0, with no number unused
    entropy: dict[int, float]  # by k, for each k tried


def cluster(points: np.ndarray, most: int, k: int | None = None, seed: int = 0) -> Clusters:
    """Group the rows of `points` into `k` clusters, or as many up to `most` as the curve suggests.

    The result does not depend on the order of the rows.
    """
    if len(points) == 0:
        return Clusters(np.zeros(0, np.int32), {})
    sample = _even_sample(points)
    distinct = np.unique(sample, axis=0)
    if len(distinct) <= (k or most):
        centres, curve = distinct, {}
    else:
        fits = {size: _fit(sample, size, seed) for size in ([k] if k else range(1, most + 1))}
        curve = {size: _entropy(sample, vq(sample, centres)[0]) for size, centres in fits.items()}
        centres = fits[k or _knee(curve)]
    labels = np.concatenate([vq(points[first : first + SAMPLE], centres)[0] for first in range(0, len(points), SAMPLE)])
    without_gaps = np.cumsum(np.bincount(labels) > 0, dtype=np.int32) - 1
    return Clusters(without_gaps[labels], curve)


def _even_sample(points: np.ndarray) -> np.ndarray:
    """Evenly spaced rows in an order set by their values."""
    key = np.zeros(len(points))
    for place, column in enumerate(points.T):
        key += np.log(place + np.pi) * column  # irrational weights, so that different rows do not tie
    return points[np.argsort(key)[np.linspace(0, len(points) - 1, min(SAMPLE, len(points))).astype(int)]]


def _fit(sample: np.ndarray, k: int, seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")  # its number is then left out
        fits = [kmeans2(sample, k, iter=15, minit="++", seed=random)[0] for _ in range(RESTARTS)]
    return min(fits, key=lambda centres: np.square(vq(sample, centres)[1]).sum())


def _entropy(sample: np.ndarray, labels: np.ndarray) -> float:
    """The entropy in bits of a binned feature within a cluster: the mean over features, weighted by cluster size."""
    features = sample.shape[1]
    bins = ((sample - sample.min(axis=0)) / np.maximum(np.ptp(sample, axis=0), 1e-9) * BINS).astype(int)
    cells = (labels[:, None] * features + np.arange(features)) * BINS + np.minimum(bins, BINS - 1)
    joint = entr(np.bincount(cells.ravel()) / len(sample)).sum() / features
    return float((joint - entr(np.bincount(labels) / len(sample)).sum()) / np.log(2))


def _knee(curve: dict[int, float]) -> int:
    """Where the curve lies furthest below its chord; beyond that it is close to linear."""
    values = np.array(list(curve.values()))
    chord = np.linspace(values[0], values[-1], len(values))
    return max(2, list(curve)[(chord - values).argmax()])
