"""Small neural networks that turn a row of features into a probability."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from kb.function.cells import rows_of, with_values

LAYERS = (48, 24)
BATCH = 512
BATCHES_A_ROUND = (10, 80)  # one pass over the rows, within these bounds
COMMITTEE = 3

Sample = tuple[NDArray[np.float32], NDArray[np.bool_], NDArray[np.int32]]  # by row: features, truth and protein
Layer = tuple[NDArray[np.float32], NDArray[np.float32]]  # weights and biases


@dataclass(frozen=True)
class Stacker:
    """A committee in which each network is kept from a share of the training proteins, and alone judges those.

    So the scores of training proteins are as honest as any, and can be calibrated on. Others get the mean of all.
    """

    centre: NDArray[np.float32]
    spread: NDArray[np.float32]
    networks: list[list[Layer]]
    judges: NDArray[np.intp]  # by protein: the network that has not seen it, or -1 for all

    @classmethod
    def fit(cls, samples: list[Sample], folds: NDArray[np.intp], rounds: int, random: np.random.Generator) -> "Stacker":
        """`folds` is by protein, -1 outside the training set. A fold shares quirks, so it is withheld as a whole."""
        judges = np.where(folds < 0, -1, folds % COMMITTEE)
        features, truth, proteins = (np.concatenate(pieces) for pieces in zip(*samples, strict=True))
        count = max(len(features), 1)
        centre = (features.sum(axis=0, dtype=np.float64) / count).astype(np.float32)
        scaled = np.ascontiguousarray(features - centre)
        spread = np.maximum(np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / count), 0.1)  # rare evidence stays small
        scaled /= spread
        # One protein's rows are far from independent, so the penalty on the weights follows the number of proteins.
        trained, judged = np.count_nonzero(judges >= 0), judges[proteins]
        penalty = float(120 / trained + (320 / trained) ** 2)
        networks = [
            _train(scaled, truth, np.flatnonzero(judged != i), penalty, rounds, random) for i in range(COMMITTEE)
        ]
        return cls(centre, spread, networks, judges)

    def probabilities(self, cells: sparse.csr_array, columns: list[NDArray]) -> sparse.csr_array:
        judged, log_odds = self.judges[rows_of(cells)], np.zeros(cells.nnz, np.float32)
        for start in range(0, cells.nnz, 4096):
            rows = slice(start, start + 4096)
            scaled = np.ascontiguousarray((as_rows(columns, rows) - self.centre) / self.spread)
            for member, network in enumerate(self.networks):
                asked = (judged[rows] == member) | (judged[rows] < 0)
                log_odds[rows][asked] += _log_odds(network, scaled[asked])
        return with_values(cells, expit(np.where(judged < 0, log_odds / COMMITTEE, log_odds)))


def as_rows(columns: list[NDArray], chosen: NDArray[np.intp] | slice = slice(None)) -> NDArray[np.float32]:
    return np.stack([column[chosen] for column in columns], axis=1, dtype=np.float32)


def _train(
    features: NDArray, truth: NDArray, rows: NDArray, penalty: float, rounds: int, random: np.random.Generator
) -> list[Layer]:
    """Minimise the log loss in a bounded number of steps, so that the time does not grow with large data."""
    if not truth[rows].any():  # nothing has ever come true, so nothing is likely
        return [(np.zeros((features.shape[1], 1), np.float32), np.full(1, -10, np.float32))]
    seed, batches = int(random.integers(2**31)), np.clip(len(rows) // BATCH, *BATCHES_A_ROUND)
    model = MLPClassifier(
        LAYERS, alpha=penalty, batch_size=BATCH, learning_rate_init=0.007, shuffle=False, random_state=seed
    )
    snapshots = []
    for _ in range(rounds):
        drawn = random.choice(rows, BATCH * batches)
        model.partial_fit(features[drawn], truth[drawn], classes=[False, True])
        snapshots.append([array.copy() for array in model.coefs_ + model.intercepts_])
    # The mean of the later weights has none of the jitter of the last step, which would bias every score.
    mean = [np.mean(arrays, axis=0) for arrays in zip(*snapshots[rounds // 2 :], strict=True)]
    return list(zip(mean[: len(mean) // 2], mean[len(mean) // 2 :], strict=True))


def _log_odds(network: list[Layer], values: NDArray[np.float32]) -> NDArray[np.float32]:
    for weights, biases in network[:-1]:
        values = np.maximum(values @ weights + biases, 0)
    weights, biases = network[-1]
    return (values @ weights + biases)[:, 0]
