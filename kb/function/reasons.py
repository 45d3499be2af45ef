"""Sentences that say which proteins support a prediction. Each function gives one a cell, or "" if none does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from kb.function.cells import layout, rows_of, with_values
from kb.function.evidence import Evidence
from kb.function.labels import Labels
from kb.function.prediction import Reasons

NAMED = 3  # proteins in a sentence
MAX_SET_NAME = 80


def together(*kinds: Sequence[str]) -> Reasons:
    return [[sentence for sentence in sentences if sentence] for sentences in zip(*kinds, strict=True)]


def by_partners(evidence: Evidence, labels: Labels, cells: sparse.csr_array) -> list[str]:
    # Among equally strong partners, those that share more of the others are named first.
    links = evidence.partners + 1e-3 * evidence.lookalikes.multiply(evidence.partners)
    return _by_links(links, evidence, labels, cells, "annotated partner{}")


def by_lookalikes(evidence: Evidence, labels: Labels, cells: sparse.csr_array) -> list[str]:
    return _by_links(evidence.lookalikes, evidence, labels, cells, "annotated protein{} with similar partners")


def by_structures(
    evidence: Evidence, labels: Labels, cells: sparse.csr_array, links: sparse.csr_array | None = None
) -> list[str]:
    links = evidence.like_structures if links is None else links
    return _by_links(links, evidence, labels, cells, "annotated protein{} with a similar structure")


def by_sets(
    members: sparse.csr_array, titles: Sequence[str], evidence: Evidence, labels: Labels, cells: sparse.csr_array
) -> list[str]:
    """Of the protein's sets, the one in which the term is most common. The protein must not have the term."""
    sentences = [""] * cells.nnz
    proteins = rows_of(cells)
    joined = members.T.tocsr()[proteins]
    if not joined.nnz:
        return sentences
    cell, owner = rows_of(joined), joined.indices
    wanted = sparse.csr_array((np.ones(len(cell), bool), (owner, cells.indices[cell])), (len(titles), cells.shape[1]))
    counts, first = holders(members, labels, wanted)
    slot = with_values(wanted, np.arange(wanted.nnz))
    place = slot[owner, cells.indices[cell]]
    voters = (members @ labels.is_labelled).astype(int)[owner] - labels.is_labelled[proteins[cell]]
    options = pd.DataFrame({"cell": cell, "owner": owner, "place": place, "count": counts[place], "voters": voters})
    options = options.assign(share=options["count"] / (voters + 1)).query("count > 0")
    best = options.sort_values("share", ascending=False, kind="stable").drop_duplicates("cell")
    for position, its_set, at, count, total, _ in best.itertuples(index=False):
        group = f"annotated fellow member{'s' if total > 1 else ''} of {titles[its_set]}"
        sentences[position] = _sentence(count, total, group, [evidence.names[i] for i in first[at][:count]])
    return sentences


def complex_titles(evidence: Evidence) -> list[str]:
    if not evidence.complexes:
        return []
    names = evidence.complexes.names or [""] * len(evidence.complexes)
    return [f"“{name[:MAX_SET_NAME]}”" if name else "a complex" for name in names]


def holders(links: sparse.csr_array, labels: Labels, cells: sparse.csr_array) -> tuple[NDArray, NDArray]:
    """For each cell, how many proteins linked to its row have its term, and the most strongly linked few."""
    weights = links.data.astype(np.float32)
    return _holders(*layout(links), weights, *layout(labels.matrix), *layout(cells), cells.shape[1])


def _by_links(
    links: sparse.csr_array, evidence: Evidence, labels: Labels, cells: sparse.csr_array, group: str
) -> list[str]:
    counts, first = holders(links, labels, cells)
    totals = (links.astype(bool).astype(np.int32) @ labels.is_labelled)[rows_of(cells)]
    names = evidence.names
    return [
        _sentence(count, total, group.format("s" if total > 1 else ""), [names[i] for i in best[:count]])
        if count
        else ""
        for count, total, best in zip(counts.tolist(), totals.tolist(), first.tolist(), strict=True)
    ]


def _sentence(count: int, total: int, group: str, names: list[str]) -> str:
    """
    >>> _sentence(5, 6, "annotated partners", ["A", "B", "C"])
    '5 of 6 annotated partners have it: A, B, C and 2 more'
    """
    more = f" and {count - len(names):,} more" if count > len(names) else ""
    return f"{count:,} of {total:,} {group} {'have' if count > 1 else 'has'} it: {', '.join(names)}{more}"


@njit(cache=True, nogil=True)
def _holders(
    link_starts: NDArray,
    linked: NDArray,
    weights: NDArray,
    label_starts: NDArray,
    label_terms: NDArray,
    cell_starts: NDArray,
    cell_terms: NDArray,
    term_count: int,
) -> tuple[NDArray, NDArray]:
    counts, first = np.zeros(len(cell_terms), np.int32), np.full((len(cell_terms), NAMED), -1, np.int32)
    strengths, cell_of = np.full(first.shape, -1, np.float32), np.full(term_count, -1, np.int64)
    for row in range(len(cell_starts) - 1):
        if cell_starts[row] == cell_starts[row + 1]:
            continue
        for cell in range(cell_starts[row], cell_starts[row + 1]):
            cell_of[cell_terms[cell]] = cell
        for link in range(link_starts[row], link_starts[row + 1]):
            other = linked[link]
            for term in label_terms[label_starts[other] : label_starts[other + 1]]:
                cell = int(cell_of[term])
                if cell >= cell_starts[row]:  # a lower position is left over from an earlier row
                    counts[cell] += 1
                    protein, weight = other, weights[link]
                    for place in range(NAMED):
                        if weight > strengths[cell, place] or protein != other:
                            first[cell, place], protein = protein, first[cell, place]
                            strengths[cell, place], weight = weight, strengths[cell, place]
    return counts, first
