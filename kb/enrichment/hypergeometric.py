"""The hypergeometric test of many sets for many labels, with the Benjamini-Hochberg correction."""

from itertools import pairwise
from math import exp, lgamma, log, log1p

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kb.core.kernels import kernel


def overrepresentation(
    members: sparse.csr_array, labels: sparse.csr_array, label_sizes: NDArray | None = None
) -> pd.DataFrame:
    """Test sets (by proteins) for labels (proteins by labels) of any kind; the proteins are the background.

    Given the `label_sizes`, `labels` needs to be filled in only for the sets' members.

    One row for each set and label that share a protein, by set and then by p. `log_p` is the logarithm to base 10,
    which still ranks where p underflows. Every label in use counts as a test, also one that the set lacks.
    """
    total = labels.shape[0]
    counts = members.astype(np.int32, copy=False) @ labels.astype(np.int32, copy=False)
    label_sizes = np.bincount(labels.indices, minlength=labels.shape[1]) if label_sizes is None else label_sizes
    set_sizes = np.diff(members.indptr)
    owner = np.repeat(np.arange(len(set_sizes)), np.diff(counts.indptr))
    factorials = np.fromiter(map(lgamma, range(1, total + 2)), float)
    log_p = kernel(_log_tails, 15 * counts.nnz)(counts.data, set_sizes[owner], label_sizes[counts.indices], factorials)
    bounds = counts.indptr.tolist()
    ranked = [start + np.argsort(log_p[start:end]) for start, end in pairwise(bounds)]
    order = np.concatenate([np.zeros(0, np.intp), *ranked])
    label, count, log_p = counts.indices[order], counts.data[order], log_p[order]
    p = np.maximum(np.exp(log_p), np.finfo(float).tiny)
    columns = {
        "set": owner,
        "label": label,
        "count": count,
        "set_size": set_sizes[owner],
        "label_size": label_sizes[label],
        "fold": count / set_sizes[owner] * total / label_sizes[label],
        "p": p,
        "fdr": benjamini_hochberg(p, counts.indptr, int(np.count_nonzero(label_sizes))),
        "log_p": log_p / log(10),
    }
    return pd.DataFrame(columns, copy=False)


def _log_tails(counts: NDArray, set_sizes: NDArray, label_sizes: NDArray, factorials: NDArray) -> NDArray:
    """The natural logarithm of the hypergeometric chance of each count or more. `factorials` are logarithms."""
    tails, total = np.zeros(len(counts)), len(factorials) - 1
    for i in range(len(counts)):
        hits, drawn, marked = np.int64(counts[i]), np.int64(set_sizes[i]), np.int64(label_sizes[i])
        # Sum away from the mean, where the terms shrink: a count below it is a surplus of unmarked proteins.
        above = hits * total > drawn * marked
        if not above:
            hits, marked = drawn - hits + 1, total - marked
        if hits > marked:
            continue
        rest = total - marked - drawn
        first = factorials[marked] + factorials[total - marked] + factorials[drawn] + factorials[total - drawn]
        first -= factorials[total] + factorials[hits] + factorials[marked - hits]
        first -= factorials[drawn - hits] + factorials[rest + hits]
        term = series = 1.0
        while term > 1e-16 * series:
            term *= (marked - hits) * (drawn - hits) / ((hits + 1) * (rest + hits + 1))
            series += term
            hits += 1
        tails[i] = min(first + log(series), 0.0) if above else log1p(-exp(first) * series)
    return tails


def benjamini_hochberg(p: NDArray, starts: NDArray, tests: int) -> NDArray:
    """Adjust each ascending run of p-values; the tests that it leaves out have p = 1."""
    return kernel(_adjusted, len(p))(p, starts, tests)


def _adjusted(p: NDArray, starts: NDArray, tests: int) -> NDArray:
    adjusted = np.empty(len(p))
    for run in range(len(starts) - 1):
        least = 1.0
        for i in range(starts[run + 1] - 1, starts[run] - 1, -1):
            least = adjusted[i] = min(least, p[i] * tests / (i - starts[run] + 1))
    return adjusted
