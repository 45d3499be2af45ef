"""A confidence for every known interaction, and the best pairs that are not known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.core import Progress, silent
from kb.core.network import Network
from kb.errors import KbError
from kb.interactions.candidates import shortlist
from kb.interactions.features import PairFeatures
from kb.interactions.holdout import values_at
from kb.interactions.model import Model, fit_model
from kb.interactions.topology import Positions
from kb.interactions.training import train

_MOST_CANDIDATES = 10_000
_LARGEST_POOL = 50_000


@dataclass(frozen=True)
class Scores:
    model: Model
    known: pd.DataFrame  # a, b, confidence
    candidates: pd.DataFrame  # a, b, confidence, probability, reason; the most probable first


def score_network(
    features: PairFeatures,
    candidates: int | None = None,
    reported: Network | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Scores:
    """By default there are a tenth as many candidates as edges, at most 10,000. None is an edge of `reported`."""
    if candidates is not None and candidates < 0:
        raise KbError(f"the number of candidates cannot be negative: {candidates}")
    progress("Fitting the confidence model", None)
    model = train(features, seed)
    progress("Scoring the known interactions", None)
    a, b = features.edges()
    known = _named(features, a, b).assign(confidence=model.confidence(features.of(a, b)))
    progress("Looking for new pairs", None)
    limit = min(len(a) // 10, _MOST_CANDIDATES) if candidates is None else candidates
    return Scores(model, known, best_candidates(features, model, limit, reported, seed))


def best_candidates(
    features: PairFeatures, model: Model, limit: int, reported: Network | None = None, seed: int = 0
) -> pd.DataFrame:
    """The unreported pairs that are likeliest to interact.

    Confidence starts from even odds, which suits a reported pair and flatters the best of millions of others. So the
    search is rehearsed with a tenth of the edges hidden, and a pair's probability is how often its like proved to be
    one of those.
    """
    if not limit:
        none = np.zeros(0, np.intp)
        return _named(features, none, none).assign(confidence=0.0, probability=0.0, reason="")
    a, b = features.edges()
    hidden = np.random.default_rng(seed).permutation(len(a))[: len(a) // 10]
    size = min(len(a), _LARGEST_POOL)
    x, y, rehearsed = _pool(features.without(a[hidden], b[hidden]), model, size)
    ranker = fit_model(rehearsed, values_at(features.adjacency, x, y) > 0)

    a, b, table = _pool(features, model, max(size, limit), reported)
    probability = ranker.confidence(table)
    best = np.argsort(-probability, kind="stable")[:limit]
    table = table.iloc[best]
    return _named(features, a[best], b[best]).assign(
        confidence=model.confidence(table),
        probability=probability[best],
        reason=model.contributions(table).idxmax(axis=1).to_numpy() if model.curves else "",
    )


def _pool(
    features: PairFeatures, model: Model, size: int, reported: Network | None = None
) -> tuple[Positions, Positions, pd.DataFrame]:
    """The best of the shortlist once the proteins' numbers of partners are allowed for, with their features."""
    a, b = shortlist(features.walks)
    if reported is not None:
        position, (x, y, _) = features.positions(reported.proteins), reported.pairs()
        low, high = np.minimum(position[x], position[y]), np.maximum(position[x], position[y])
        new = ~np.isin(a * len(features.proteins) + b, low * len(features.proteins) + high)
        a, b = a[new], b[new]
    table = features.of(a, b)
    log_odds, chance = model.log_odds(table), features.chance(a, b)
    overall = log_odds + np.log(chance)
    best = np.argsort(-overall, kind="stable")
    best = best[log_odds[best] > 0][:size]
    table = table.assign(chance=chance, overall=overall)
    return a[best], b[best], table.iloc[best].reset_index(drop=True)


def _named(features: PairFeatures, a: Positions, b: Positions) -> pd.DataFrame:
    return pd.DataFrame({"a": features.proteins[a], "b": features.proteins[b]})
