"""Fitting the model on edges that are hidden while their features are computed."""

from math import ceil

import numpy as np
import pandas as pd

from kb.errors import KbError
from kb.interactions.features import RECORDED, PairFeatures
from kb.interactions.holdout import matched_non_edges
from kb.interactions.model import Model, add_recorded, fit_model

FEWEST_EDGES = 50
_FOLDS = 10
_ENOUGH_EDGES = 10_000  # a few dozen numbers are fitted: more edges change them no further


def train(features: PairFeatures, seed: int = 0) -> Model:
    """Hide a tenth of the edges at a time, and learn to tell them from degree-matched non-edges."""
    a, b = features.edges()
    if len(a) < FEWEST_EDGES:
        raise KbError(f"a confidence model needs at least {FEWEST_EDGES} interactions to learn from, not {len(a)}")
    random = np.random.default_rng(seed)
    sample = random.permutation(len(a))[:_ENOUGH_EDGES]
    tables, labels = [], []
    for fold in np.array_split(sample, ceil(len(sample) * _FOLDS / len(a))):
        x, y = matched_non_edges(features.adjacency, a[fold], b[fold], random)
        tables.append(features.without(a[fold], b[fold]).of(np.r_[a[fold], x], np.r_[b[fold], y]))
        labels.append(np.repeat([True, False], [len(fold), len(x)]))
    table, is_edge = pd.concat(tables, ignore_index=True), np.concatenate(labels)
    if (~is_edge).sum() < FEWEST_EDGES / 2:
        raise KbError("nearly all pairs of these proteins interact, which leaves no non-edges to learn from")

    recorded = [name for name in RECORDED if name in table]
    model = fit_model(table.drop(columns=recorded), is_edge)
    if not recorded:
        return model
    return add_recorded(model, features.of(a[sample], b[sample])[recorded], model.log_odds(table[is_edge]))
