"""Kernel ridge regression for thousands of terms, with a kernel that is only ever held as its sparse factors."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import linalg, sparse

from kb.function.cells import layout

WIDTH = 64  # terms solved together: a constant, so that the inner loops become vector instructions
PENALTY = 1.8
STEPS = 5  # of conjugate gradients; more hardly change the accuracy

Block = NDArray[np.float32]  # proteins by WIDTH


class Product:
    """The matrix `left @ right.T`, which may be nearly dense, as something to multiply blocks by."""

    def __init__(self, left: sparse.sparray, right: sparse.sparray) -> None:
        self.left, self.right = _by_column(left), _by_column(right)

    def __matmul__(self, block: Block) -> Block:
        left, right = self.left, self.right
        result = np.zeros((left.shape[0], WIDTH), np.float32)
        block = np.ascontiguousarray(block, np.float32).ravel()
        _multiply(left.indptr, left.indices, left.data, right.indptr, right.indices, right.data, block, result.ravel())
        return result

    def row_sums(self) -> NDArray[np.float32]:
        return self.left @ self.right.sum(axis=0)


class Ridge:
    """Predicts the rows of `targets` from those of `training`, both proteins by features."""

    def __init__(self, training: sparse.csr_array, targets: sparse.csr_array) -> None:
        columns = _by_column(training)
        self._kernel, self._across = Product(columns, columns), Product(targets, columns)
        # Hubs give the kernel a few huge eigenvalues. Flattening them lets a handful of steps converge.
        basis = np.random.default_rng(0).standard_normal((training.shape[0], WIDTH), np.float32)
        for _ in range(3):
            basis = _padded(linalg.qr(self._kernel @ basis, mode="economic", check_finite=False)[0])
        values, vectors = np.linalg.eigh(basis.T @ (self._kernel @ basis))
        self._basis = basis @ vectors
        self._damping = ((values[0] + PENALTY) / (values + PENALTY) - 1)[:, None]

    def predict(self, centred: Block) -> Block:
        """Solve `(K + PENALTY) x = centred` column by column, and apply the solution to the targets."""
        solution, direction, residual = np.zeros_like(centred), np.zeros_like(centred), centred.copy()
        previous = np.ones(WIDTH, np.float32)
        for step in range(STEPS):
            eased = self._basis @ (self._damping * (self._basis.T @ residual))
            eased += residual
            size = _dots(residual, eased)
            direction *= size / previous
            direction += eased
            image = self._kernel @ direction
            image += np.float32(PENALTY) * direction
            length, previous = size / _dots(direction, image), size
            solution += length * direction
            if step < STEPS - 1:
                residual -= length * image
        return self._across @ solution


def label_block(labels: sparse.csc_array, start: int) -> Block:
    """WIDTH columns from `start`, dense."""
    return _padded(labels[:, start : start + WIDTH].toarray())


def _padded(columns: NDArray) -> Block:
    block = np.zeros((len(columns), WIDTH), np.float32)
    block[:, : columns.shape[1]] = columns
    return block


def _dots(a: Block, b: Block) -> NDArray[np.float32]:
    return np.maximum(np.einsum("ij,ij->j", a, b), np.float32(1e-20))  # a column may be all zero


def _by_column(matrix: sparse.sparray) -> sparse.csc_array:
    """A matrix that already has this form is not copied."""
    columns = sparse.csc_array(matrix, dtype=np.float32)
    columns.indptr, columns.indices = layout(columns)
    return columns


@njit(cache=True, nogil=True, fastmath=True)
def _multiply(
    left_starts: NDArray,
    left_rows: NDArray,
    left_values: NDArray,
    right_starts: NDArray,
    right_rows: NDArray,
    right_values: NDArray,
    block: NDArray,
    result: NDArray,
) -> None:
    """One factor at a time: gather it from the block's rows, then spread it over the result's."""
    factor = np.empty(WIDTH, np.float32)
    for column in range(len(left_starts) - 1):
        if left_starts[column] == left_starts[column + 1]:
            continue
        factor[:] = 0
        for cell in range(right_starts[column], right_starts[column + 1]):
            start, value = np.uint64(right_rows[cell] * WIDTH), right_values[cell]
            for k in range(WIDTH):
                factor[k] += value * block[start + np.uint64(k)]
        for cell in range(left_starts[column], left_starts[column + 1]):
            start, value = np.uint64(left_rows[cell] * WIDTH), left_values[cell]
            for k in range(WIDTH):
                result[start + np.uint64(k)] += value * factor[k]
