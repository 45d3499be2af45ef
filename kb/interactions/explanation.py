"""Why one pair has its confidence, and how the network links it."""

import numpy as np
import pandas as pd

from kb.core.network import Network
from kb.interactions.features import LABELS, PairFeatures
from kb.interactions.model import Model


def explain(features: PairFeatures, model: Model | None, a: str, b: str) -> tuple[float | None, pd.DataFrame]:
    """The confidence, and each feature's value, its contribution to the log-odds and what lies behind it."""
    first, second = features.positions([a]), features.positions([b])
    paths = features.walks.between(first, second)
    values = features.of(first, second, paths)
    table = values.iloc[0].rename_axis("feature").reset_index(name="value")
    table.insert(1, "label", table["feature"].map(LABELS))
    table["contribution"] = np.nan
    if model:
        table["contribution"] = table["feature"].map(model.contributions(values).iloc[0]).fillna(0.0)
    table["detail"] = table["feature"].map(features.details(first[0], second[0], paths)).fillna("")
    return float(model.confidence(values)[0]) if model else None, table


def shortest_path(network: Network, a: str, b: str) -> pd.DataFrame:
    """The proteins from a to b, each with the weight of the edge that leads to it; no rows if nothing links them.

    Of equally short paths, it is the one with the largest product of weights.

    >>> shortest_path(Network.from_edges(list("AABC"), list("BCDD"), [0.5, 1, 1, 1]), "A", "D")["protein"].tolist()
    ['A', 'C', 'D']
    """
    start, end = network.index.get_indexer([a, b])
    path = _strongest_path(network, start, end) if start >= 0 and end >= 0 and start != end else []
    weights = [network.adjacency[path[i - 1], path[i]] if i else np.nan for i in range(len(path))]
    return pd.DataFrame({"protein": network.index[path], "weight": np.round(np.array(weights, np.float64), 6)})


def _strongest_path(network: Network, start: int, end: int) -> list[int]:
    """Search outward from the end, a step at a time, only until a partner of the start is reached."""
    strength, towards_end = np.zeros(len(network)), np.zeros(len(network), np.intp)
    strength[end], frontier = 1, np.array([end])
    first_steps = network.adjacency[[start]]
    while not (through := strength[first_steps.indices] * first_steps.data).any():
        edges = network.adjacency[frontier].tocoo()
        if not (new := strength[edges.col] == 0).any():
            return []
        sources, targets = frontier[edges.row[new]], edges.col[new]
        arriving = strength[sources] * edges.data[new] / strength[frontier].max()  # scaled, or it would underflow
        np.maximum.at(strength, targets, arriving)
        best = arriving == strength[targets]
        towards_end[targets[best]], frontier = sources[best], np.unique(targets)
    path = [start, first_steps.indices[through.argmax()]]
    while path[-1] != end:
        path.append(towards_end[path[-1]])
    return path


def shared_partners(network: Network, a: str, b: str) -> pd.DataFrame:
    """Partners of both, with the two weights and their number of partners; the most telling first."""
    ends = network.index.get_indexer([a, b])
    to_a, to_b = network.adjacency[ends].toarray().astype(np.float64) if ends.min() >= 0 else np.zeros((2, 0))
    shared = np.flatnonzero(to_a * to_b)
    shared = shared[np.argsort(-to_a[shared] * to_b[shared] / network.degrees[shared], kind="stable")]
    columns = {
        "weight_a": to_a[shared].round(6),
        "weight_b": to_b[shared].round(6),
        "partners": network.degrees[shared],
    }
    return pd.DataFrame({"protein": network.index[shared]} | columns)
