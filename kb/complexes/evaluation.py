"""Score predicted complexes against curated ones (Brohee and van Helden, 2006; Nepusz, Yu and Paccanaro, 2012)."""

from collections.abc import Iterable
from math import sqrt

import numpy as np
import pandas as pd
from scipy import sparse

from kb.core.sets import ProteinSets
from kb.errors import KbError

MIN_SIZE = 3
MATCH = 0.25  # the overlap |A & B|^2 / (|A| |B|) from which two sets count as the same complex
MEASURES = (
    *("unique_f", "repeats", "composite", "separation"),
    *("f", "fraction_matched", "precision", "accuracy", "sensitivity", "ppv", "mmr"),
)


def comparable(
    sets: ProteinSets, universe: Iterable[str] | None = None, min_size: int = MIN_SIZE
) -> tuple[ProteinSets, list[int]]:
    """The sets cut down to some proteins, less those then too small or repeated, and their former positions."""
    inside = None if universe is None else set(universe)
    first: dict[tuple[str, ...], int] = {}
    for position, members in enumerate(sets):
        kept = members if inside is None else tuple(protein for protein in members if protein in inside)
        if len(kept) >= min_size:
            first.setdefault(kept, position)
    return ProteinSets(list(first)), list(first.values())


def overlaps(first: ProteinSets, second: ProteinSets) -> pd.DataFrame:
    """Each pair that shares a protein: positions `first` and `second`, the number `shared` and their `overlap`."""
    proteins = first.proteins()
    shared = (first.incidence(proteins) @ second.incidence(proteins).T).tocoo()
    overlap = shared.data.astype(float) ** 2 / (first.sizes[shared.row] * second.sizes[shared.col])
    return pd.DataFrame({"first": shared.row, "second": shared.col, "shared": shared.data, "overlap": overlap})


def score(predicted: ProteinSets, reference: ProteinSets, universe: Iterable[str] | None = None) -> dict[str, float]:
    """MEASURES, and the numbers of `references` and `predictions` that were compared.

    References are cut down to the universe, which is the network's proteins. Sets need three members.

    >>> scores = score(ProteinSets.of(["ABC", "XYZ"]), ProteinSets.of(["ABCD"]))
    >>> scores["sensitivity"], scores["precision"], scores["mmr"]
    (0.75, 0.5, 0.75)
    """
    reference, predicted = comparable(reference, universe)[0], comparable(predicted)[0]
    if not len(reference):
        raise KbError(
            f"no reference complex has {MIN_SIZE} proteins in the network: "
            "check that both are of one organism and use the same kind of identifier"
        )
    counts = {"references": len(reference), "predictions": len(predicted)}
    pairs = overlaps(reference, predicted)
    if pairs.empty:
        return dict.fromkeys(MEASURES, 0.0) | {"repeats": _repeats(predicted)} | counts

    by_reference, by_prediction = pairs.groupby("first")["shared"], pairs.groupby("second")["shared"]
    sensitivity = by_reference.max().sum() / reference.sizes.sum()
    ppv = by_prediction.max().sum() / pairs["shared"].sum()
    separations = pairs["shared"] / by_reference.transform("sum") * pairs["shared"] / by_prediction.transform("sum")
    separation = separations.sum() / sqrt(len(reference) * len(predicted))
    matches = pairs[pairs["overlap"] >= MATCH]
    matched, precision = matches["first"].nunique() / len(reference), matches["second"].nunique() / len(predicted)
    accuracy, mmr = sqrt(sensitivity * ppv), _best_matching(pairs, len(reference), len(predicted)) / len(reference)
    f = 2 * matched * precision / (matched + precision) if matched else 0.0
    matched_once = round(_best_matching(matches.assign(overlap=1.0), len(reference), len(predicted)))
    leading = (2 * matched_once / (len(reference) + len(predicted)), _repeats(predicted), matched + accuracy + mmr)
    values = (*leading, separation, f, matched, precision, accuracy, sensitivity, ppv, mmr)
    return dict(zip(MEASURES, map(float, values), strict=True)) | counts


def _repeats(sets: ProteinSets) -> float:
    """The share of the sets that have over half of the smaller set in common with an earlier one."""
    pairs = overlaps(sets, sets).query("first < second")
    smaller = np.minimum(sets.sizes[pairs["first"]], sets.sizes[pairs["second"]])
    return pairs.loc[2 * pairs["shared"] > smaller, "second"].nunique() / max(len(sets), 1)


def _best_matching(pairs: pd.DataFrame, references: int, predictions: int) -> float:
    """The largest total overlap of a one-to-one matching."""
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # The solver must match every row, so each reference also gets a column of its own that stands for no match.
    costs = sparse.csr_array((2 - pairs["overlap"], (pairs["first"], pairs["second"])), (references, predictions))
    costs = sparse.hstack([costs, 2 * sparse.eye_array(references)], format="csr")
    return float((2 - costs[min_weight_full_bipartite_matching(costs)]).sum())
