"""Smith-Waterman alignment by parasail or, on machines for which that has no wheel, by the slower Opal."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec

from kb.sequence.residues import BLANK, GAP_EXTEND, GAP_OPEN, LETTERS, SCORES

# Gives where the alignment ends in each sequence, and the two aligned parts with "-" for gaps.
Aligner = Callable[[str, str], tuple[int, int, str, str]]

# No residue is left as J, and Opal takes only letters.
ALPHABET = LETTERS[:BLANK] + "J"
# Put at the same end of both sequences, this scores so much that the alignment reaches that end.
ANCHOR = ALPHABET[BLANK] * 6

_MATRIX = SCORES[: len(LETTERS), : len(LETTERS)].copy()
_MATRIX[BLANK, BLANK] = 100
_HAS_PARASAIL = find_spec("parasail") is not None
# parasail's calls are so short that further threads would mostly fight over the GIL.
THREADS = 1 if _HAS_PARASAIL else None


@cache
def aligner() -> Aligner:
    return by_parasail() if _HAS_PARASAIL else by_opal()


def by_parasail() -> Aligner:
    import parasail

    matrix = parasail.matrix_create(ALPHABET, 0, 0)
    for row, scores in enumerate(_MATRIX.tolist()):
        for column, score in enumerate(scores):
            matrix[row, column] = score

    def align(a: str, b: str) -> tuple[int, int, str, str]:
        result = parasail.sw_trace_scan_16(a, b, GAP_OPEN + GAP_EXTEND, GAP_EXTEND, matrix)
        path = result.traceback
        return result.end_query + 1, result.end_ref + 1, path.query, path.ref

    return align


def by_opal() -> Aligner:
    import pyopal
    from scoring_matrices import ScoringMatrix

    matrix = ScoringMatrix(_MATRIX.tolist(), ALPHABET)
    opal = pyopal.Aligner(matrix, gap_open=GAP_OPEN + GAP_EXTEND, gap_extend=GAP_EXTEND)

    def align(a: str, b: str) -> tuple[int, int, str, str]:
        (result,) = opal.align(a, pyopal.Database([b], alphabet=opal.alphabet), mode="full")
        ours, theirs = iter(a[result.query_start :]), iter(b[result.target_start :])
        gapped_a = "".join("-" if step == "I" else next(ours) for step in result.alignment)
        gapped_b = "".join("-" if step == "D" else next(theirs) for step in result.alignment)
        return result.query_end + 1, result.target_end + 1, gapped_a, gapped_b

    return align
