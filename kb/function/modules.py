"""Function by module: the members of a set get what the set is about."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kb.complexes.stm import stm as stm_modules
from kb.enrichment.hypergeometric import overrepresentation
from kb.function import reasons
from kb.function.cells import keep_rows, rows_of
from kb.function.evidence import Evidence
from kb.function.labels import Labels
from kb.function.prediction import Prediction


def stm(evidence: Evidence, labels: Labels, targets: NDArray[np.intp], threshold: float = 1.0) -> Prediction:
    """Each STM module's main function: the term with the lowest hypergeometric p."""
    modules = stm_modules(evidence.network, threshold)
    members = modules.incidence(evidence.proteins).astype(np.float32)
    tests = _tests(members, labels).sort_values(["log_p", "label"]).drop_duplicates("set")
    return _spread(tests, members, [f"an STM module of {size:,}" for size in modules.sizes], evidence, labels, targets)


def module(evidence: Evidence, labels: Labels, targets: NDArray[np.intp], max_fdr: float = 0.05) -> Prediction:
    """Every term that is enriched in one of the evidence's complexes."""
    tests = _tests(evidence.memberships, labels)
    enriched = tests[(tests["fdr"] <= max_fdr) & (tests["count"] >= 2)]
    return _spread(enriched, evidence.memberships, reasons.complex_titles(evidence), evidence, labels, targets)


def _tests(members: sparse.csr_array, labels: Labels) -> pd.DataFrame:
    """Against the labelled proteins: an unlabelled member is no evidence against a term."""
    return overrepresentation(members[:, labels.labelled], labels.matrix[labels.labelled])


def _spread(
    tests: pd.DataFrame,
    members: sparse.csr_array,
    titles: Sequence[str],
    evidence: Evidence,
    labels: Labels,
    targets: NDArray[np.intp],
) -> Prediction:
    """Scores a term by the share of labelled members that have it, in the best of the protein's sets."""
    reached = members[tests["set"].to_numpy()]
    rows = tests.iloc[rows_of(reached)]
    cells = pd.DataFrame({"protein": reached.indices, "term": rows["label"], "share": rows["count"] / rows["set_size"]})
    best = cells.groupby(["protein", "term"], as_index=False)["share"].max()
    scores = sparse.csr_array((best["share"], (best["protein"], best["term"])), labels.matrix.shape, np.float32)
    scores = keep_rows(scores, targets)
    return Prediction(
        scores,
        lambda known: scores,
        lambda cells: reasons.together(reasons.by_sets(members, titles, evidence, labels, cells)),
    )
