"""From sequences to their homologous pairs."""

import numpy as np
import pandas as pd

from kb.core.progress import Progress, silent
from kb.errors import KbError
from kb.parallel import distribute
from kb.sequence import seeds
from kb.sequence.aligner import THREADS
from kb.sequence.alignment import align
from kb.sequence.chains import ESTIMATE, FIRST_SEGMENT, QUERY, TARGET, Integers, candidates
from kb.sequence.limits import MAX_RESIDUES, MOST_HOMOLOGUES
from kb.sequence.residues import CELL, SCORES, Residues, pack

# Karlin and Altschul's constants for BLOSUM62 with gaps of 11 + 1 a residue, as BLAST has them.
_LAMBDA, _K = 0.267, 0.041
_CELLS_A_TASK, _PAIRS_A_TASK = 4096, 2000


def search(
    queries: list[str],
    targets: list[str] | None = None,
    *,
    both_ways: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Pairs of positions `a` and `b`, with `bits` and `identity`; `evalues` says which are significant.

    Without targets, the queries are searched against each other, and each pair comes once. A query keeps its closest
    targets only, unless, with `both_ways`, it is among the closest of a target.
    """
    sequences = [*queries, *(targets or ())]
    if not queries or targets == []:
        return pd.DataFrame({"a": 0, "b": 0, "bits": 0.0, "identity": 0.0}, pd.RangeIndex(0))
    if (size := sum(len(sequence) + 2 * CELL for sequence in sequences)) > MAX_RESIDUES:
        raise KbError(
            f"a search takes at most {MAX_RESIDUES:,} residues, counting {2 * CELL} more for each sequence, "
            f"and these are {size:,}: run DIAMOND, and load its table"
        )
    progress("Looking for shared seeds", None)
    residues = pack(sequences)
    border = int(residues.starts[len(queries)]) if targets else 0
    pairs, segments = _candidates(residues, _hits(residues, border), progress)
    pairs = pairs[_among_closest(pairs[:, QUERY], pairs[:, TARGET], pairs[:, ESTIMATE], both_ways or not targets)]
    score, identity = _align(residues, pairs, segments, progress)
    a, b = pairs[:, QUERY], pairs[:, TARGET] - (len(queries) if targets else 0)
    bits = (_LAMBDA * score - np.log(_K)) / np.log(2)
    return pd.DataFrame({"a": a, "b": b, "bits": bits.round(1), "identity": identity.round(1)})


def evalues(bits: pd.Series, space: np.ndarray) -> np.ndarray:
    """How many such hits chance would give, to three digits. `space` is the query's length times all targets'."""
    exponents = (np.log10(space) - np.log10(2) * bits.to_numpy()).clip(min=-400)
    with np.errstate(under="ignore"):
        return np.array([float(f"{value:.2e}") for value in (10.0**exponents).tolist()])


def _hits(residues: Residues, border: int) -> Integers:
    by_shape = distribute(seeds.hits, residues.letters, seeds.bit_planes(residues.letters), border)
    return seeds.union(by_shape(seeds.SHAPES))


def _chains(residues: Residues, hits: Integers) -> tuple[Integers, np.ndarray]:
    return candidates(residues, SCORES, hits)


def _candidates(residues: Residues, hits: Integers, progress: Progress) -> tuple[Integers, np.ndarray]:
    first_cells = np.unique(residues.starts[residues.owners[::_CELLS_A_TASK]]) // CELL
    tasks = np.split(hits, np.searchsorted(hits, first_cells[1:] << seeds.PLACE_BITS))
    all_pairs, all_segments, offset = [], [], 0
    for done, (pairs, segments) in enumerate(distribute(_chains, residues)(tasks), 1):
        all_pairs.append(pairs + offset * (np.arange(pairs.shape[1]) == FIRST_SEGMENT))
        all_segments.append(segments)
        offset += len(segments)
        progress("Extending the seeds", done / len(tasks))
    return np.concatenate(all_pairs), np.concatenate(all_segments)


def _among_closest(a: np.ndarray, b: np.ndarray, scores: np.ndarray, both_ways: bool) -> np.ndarray:
    ends = np.stack([a, b] if both_ways else [a])
    ranks = pd.Series(np.tile(scores, len(ends))).groupby(ends.ravel()).rank(method="first", ascending=False)
    return (ranks.to_numpy().reshape(ends.shape) <= MOST_HOMOLOGUES).any(axis=0)


def _aligned(residues: Residues, segments: np.ndarray, pairs: Integers) -> np.ndarray:
    return np.stack(align(residues, pairs, segments))


def _align(residues: Residues, pairs: Integers, segments: np.ndarray, progress: Progress) -> np.ndarray:
    tasks, found = np.array_split(pairs, len(pairs) // _PAIRS_A_TASK + 1), []
    for part in distribute(_aligned, residues, segments, threads=THREADS)(tasks):
        found.append(part)
        progress(f"Aligning {len(pairs):,} pairs", len(found) / len(tasks))
    return np.hstack(found)
