"""Types of bit-pattern, shared by all the runs compared."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kb.folding.clustering import cluster
from kb.folding.motifs import MOTIFS
from kb.folding.patterns import FEATURES

MAX_TYPES = 20


def type_names(count: int) -> list[str]:
    return [f"T{number + 1}" for number in range(count)]


def assign_types(tables: Sequence[pd.DataFrame], k: int | None, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Adds the column `type` to each table, from 0 in order of mean size.

    Gives the types (patterns, the commonest motif and its share, mean FEATURES) and the entropy by k.
    """

    def column(name: str) -> np.ndarray:
        return np.concatenate([table[name].to_numpy() for table in tables])

    points = np.empty((sum(map(len, tables)), len(FEATURES)), np.float32)
    for place, name in enumerate(FEATURES if len(points) else []):
        values = column(name).astype(float)
        # On a plain scale the few large patterns of a folded protein would take every type.
        values = values if name == "angle" else np.log1p(values)
        points[:, place] = (values - values.mean().round(6)) / (values.std().round(6) or 1)
    clusters = cluster(points, MAX_TYPES, k, seed)
    sizes = np.bincount(clusters.labels, column("ones")) / np.bincount(clusters.labels)
    labels = np.argsort(np.argsort(sizes, kind="stable")).astype(np.int8)[clusters.labels]
    ends = np.cumsum([len(table) for table in tables])
    for table, own in zip(tables, np.split(labels, ends[:-1]), strict=True):
        table["type"] = own

    votes = np.zeros((len(sizes), len(MOTIFS)), int)
    np.add.at(votes, (labels, column("motif")), 1)
    counts = votes.sum(axis=1)
    types = pd.DataFrame(
        {
            "type": pd.array(type_names(len(sizes)), "str"),
            "patterns": counts,
            "motif": np.array(MOTIFS)[votes.argmax(axis=1)],
            "motif_share": (votes.max(axis=1) / counts).round(3),
            **{name: (np.bincount(labels, column(name)) / counts).round(2) for name in FEATURES},
        }
    )
    entropy = pd.DataFrame({"k": list(clusters.entropy), "entropy": np.round(list(clusters.entropy.values()), 4)})
    return types, entropy
