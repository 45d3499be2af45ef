"""How well the confidence, and each feature alone, finds edges that were taken out of the network."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from kb.core import Progress, silent
from kb.errors import KbError
from kb.interactions.features import LABELS, RECORDED, PairFeatures
from kb.interactions.holdout import matched_non_edges, values_at
from kb.interactions.scoring import best_candidates
from kb.interactions.training import FEWEST_EDGES, train

CONFIDENCE = "Confidence"
DEGREE_CONTROL = "Degree product (control)"
_BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1)


@dataclass(frozen=True)
class InteractionEvaluation:
    held_out: int
    non_edges: int
    scores: pd.DataFrame  # predictor, auroc, aupr, coverage: the confidence, each feature alone, and a control
    calibration: pd.DataFrame  # band of confidence, pairs, mean confidence, share that are held-out edges
    candidates: pd.DataFrame  # top, share that are held-out edges, share that their probabilities promise, by chance
    notes: list[str] = field(default_factory=list)


def evaluate(
    features: PairFeatures, share: float = 0.1, seed: int = 0, progress: Progress = silent
) -> InteractionEvaluation:
    """Remove a share of the edges with their records; then fit and score on what is left."""
    from sklearn.metrics import average_precision_score, roc_auc_score

    if not 0 < share <= 0.5:
        raise KbError(f"the share of edges to hold out must be above 0 and at most 0.5, not {share}")
    a, b = features.edges()
    if len(a) < 2 * FEWEST_EDGES:
        raise KbError(f"an evaluation needs at least {2 * FEWEST_EDGES} interactions, not {len(a)}")
    random = np.random.default_rng(seed)
    held = random.permutation(len(a))[: max(round(share * len(a)), 10)]
    rest = features.without(a[held], b[held])
    progress("Fitting the confidence model without the held-out edges", None)
    model = train(rest, seed)

    progress("Scoring the held-out edges", None)
    x, y = matched_non_edges(features.adjacency, a[held], b[held], random)
    if not len(x):
        raise KbError("the held-out edges have no degree-matched non-edges: hold out a larger share")
    x, y, is_edge = np.r_[a[held], x], np.r_[b[held], y], np.arange(len(held) + len(x)) < len(held)
    table = rest.of(x, y).drop(columns=list(RECORDED), errors="ignore")
    confidence = pd.Series(model.confidence(table))
    predictors = table.rename(columns=LABELS).assign(**{DEGREE_CONTROL: rest.chance(x, y)})
    predictors.insert(0, CONFIDENCE, confidence)
    filled = predictors.fillna(predictors.median().fillna(0))
    scores = pd.DataFrame(
        {
            "predictor": predictors.columns,
            "auroc": [roc_auc_score(is_edge, filled[name]) for name in filled],
            "aupr": [average_precision_score(is_edge, filled[name]) for name in filled],
            "coverage": predictors.notna().mean().to_numpy(),
        }
    )
    band = pd.cut(confidence, _BANDS, labels=[f"{low:.1f} to {low + 0.2:.1f}" for low in _BANDS[:-1]])
    outcomes = pd.DataFrame({"band": band.astype("str"), "confidence": confidence, "edge": is_edge})
    calibration = outcomes.groupby("band", as_index=False).agg(
        pairs=("edge", "size"), confidence=("confidence", "mean"), edges=("edge", "mean")
    )

    progress("Looking for the held-out edges among all pairs", None)
    candidates = _recovery(features, best_candidates(rest, model, len(held), seed=seed), len(held))
    return InteractionEvaluation(len(held), int((~is_edge).sum()), scores, calibration, candidates)


def _recovery(whole: PairFeatures, candidates: pd.DataFrame, held: int) -> pd.DataFrame:
    found = values_at(whole.adjacency, whole.positions(candidates["a"]), whole.positions(candidates["b"])) > 0
    proteins, left = np.count_nonzero(whole.walks.degrees), whole.adjacency.nnz // 2 - held
    # A probability is for one missing edge to nine known ones.
    weight = candidates["probability"].to_numpy() * 9 * held / left
    promised = weight / (weight + 1 - candidates["probability"].to_numpy())
    by_chance = held / (proteins * (proteins - 1) / 2 - left)
    tops = sorted({min(top, len(found)) for top in (100, 1000, 10_000, len(found))} - {0})
    rows = [(top, found[:top].mean(), promised[:top].mean(), by_chance) for top in tops]
    return pd.DataFrame(rows, columns=["top", "held_out", "promised", "by_chance"])
