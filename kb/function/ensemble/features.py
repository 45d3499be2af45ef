"""The ensemble's parts: a ridge model and several votes, evaluated where a protein might have a term."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kb.function.cells import logit, rows_of, scale_rows, unit_rows, with_values
from kb.function.ensemble.context import context
from kb.function.ensemble.ridge import WIDTH, Product, Ridge, label_block
from kb.function.evidence import Evidence
from kb.function.labels import Labels
from kb.parallel import parallel_map

FLOOR = 0.05  # a term that the ridge model scores lower is no candidate
DIRECT_FLOOR = 0.25  # unless complexes or structures, which that model does not see, give it this share of their vote


@dataclass(frozen=True)
class Candidates:
    """What is costly to work out. The features are five times as large, so they are made only while they are used."""

    evidence: Evidence
    labels: Labels
    cells: sparse.csr_array  # all proteins by terms, with the ridge model's score
    shares: NDArray[np.float32]  # of each vote, by cell
    masses: list[NDArray]  # of each vote, by protein

    def features(self) -> list[NDArray]:
        """Columns with one value a cell."""
        score, proteins = self.cells.data, rows_of(self.cells)
        columns = [score, logit(score, 0.01), *context(self.evidence, self.labels, self.cells)]
        for share, mass in zip(self.shares, self.masses, strict=True):
            columns += [np.sqrt(share), np.log(mass + 0.01)[proteins]]
        return columns


class Features:
    """Everything that can be prepared without labels."""

    def __init__(self, evidence: Evidence) -> None:
        partners, nearest = evidence.partners, evidence.lookalikes.power(2)
        itself = sparse.eye_array(partners.shape[0], dtype=np.float32, format="csr")
        self._evidence = evidence
        self._coordinates = _coordinates(evidence.profiles, nearest, np.log(evidence.strengths))
        # Each vote weighs protein j for protein i by (left @ right.T)[i, j].
        self._votes = [
            (partners, itself),
            (nearest, itself),
            (scale_rows(nearest, 1 / nearest.max(axis=1).toarray().clip(1e-12)).power(2.5), itself),
            (partners.multiply(evidence.lookalikes).tocsr(), itself),
            (
                scale_rows(partners, 1 / evidence.strengths),
                with_values(partners, partners.data / evidence.strengths[partners.indices]),
            ),
        ]
        self._network_votes = len(self._votes)
        if evidence.complexes:
            members = evidence.memberships
            self._votes.append((members.T.tocsr(), scale_rows(members, 1 / members.sum(axis=1).clip(1)).T.tocsr()))
        if evidence.structures:
            self._votes.append((evidence.like_structures.power(6), itself))

    def candidates(self, labels: Labels, targets: NDArray[np.intp]) -> Candidates:
        """For proteins at sorted positions, none of which may be labelled."""
        training = labels.labelled
        known, prior = labels.matrix[training].tocsc(), labels.prior
        ridge = Ridge(self._coordinates[training], self._coordinates[targets])
        votes = [Product(left[targets], right[training]) for left, right in self._votes]
        masses = [vote.row_sums() for vote in votes]

        def solve(start: int) -> tuple[NDArray, NDArray, NDArray]:
            block = label_block(known, start)
            mean = block.mean(axis=0)
            parts = [ridge.predict(block - mean) + mean]
            parts += [(vote @ block) / (mass[:, None] + 1e-6) for vote, mass in zip(votes, masses, strict=True)]
            likely = parts[0] > FLOOR
            for direct in parts[1 + self._network_votes :]:
                likely |= direct > DIRECT_FLOOR
            cells = np.flatnonzero(likely)
            rows, columns = np.divmod(cells.astype(np.int32), WIDTH)
            return rows, columns + start, np.stack([part.ravel()[cells] for part in parts])

        solved = parallel_map(solve, range(0, len(prior), WIDTH))
        rows, terms, parts = (np.concatenate(pieces, axis=-1) for pieces in zip(*solved, strict=True))
        order = np.argsort(rows, kind="stable")
        cells = (targets.astype(np.int32)[rows[order]], terms[order])
        scores = sparse.csr_array((parts[0, order], cells), shape=labels.matrix.shape)
        by_protein = np.zeros((len(masses), scores.shape[0]), np.float32)
        by_protein[:, targets] = masses
        return Candidates(self._evidence, labels, scores, parts[1:, order], list(by_protein))


def _coordinates(profiles: sparse.csr_array, nearest: sparse.csr_array, log_degrees: NDArray) -> sparse.csr_array:
    """Proteins lie close when they share partners at a like degree, share look-alikes, or just have a like degree."""
    angles = 0.45 * log_degrees  # the two rotated copies multiply a cosine by cos(difference in angle)
    itself = sparse.diags_array(np.maximum(nearest.max(axis=1).toarray(), 0.01))
    degrees = np.exp(-((log_degrees[:, None] - np.arange(log_degrees.max() + 1)) ** 2))
    return sparse.hstack(
        [
            scale_rows(profiles, np.cos(angles)),
            scale_rows(profiles, np.sin(angles)),
            0.35**0.5 * unit_rows(nearest + itself),
            0.1**0.5 * unit_rows(sparse.csr_array(np.where(degrees > 0.05, degrees, 0))),
        ],
        format="csr",
        dtype=np.float32,
    )
