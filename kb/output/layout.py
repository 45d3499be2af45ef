"""The one layout of networks. Each complex is a disc of its own, and the unit is the distance between neighbours."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MAX_DRAWN = 150  # more than this is a hairball at any size
LABEL_ROOM = 0.75
STEPS = 300
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def layout(nodes: pd.DataFrame, edges: pd.DataFrame, seed: int = 0, most: int = MAX_DRAWN) -> pd.DataFrame:
    """x and y by protein id, for baits, then members of groups, then the strongest hits, up to `most`.

    `nodes` has id and name, and may have bait, group and value; `edges` has a and b.
    """
    nodes = nodes.reindex(columns=["id", "name", "bait", "group", "value"]).astype({"group": "str"})
    degree = pd.concat([edges["a"], edges["b"]]).value_counts().reindex(nodes["id"], fill_value=0).to_numpy()
    nodes = nodes.assign(degree=degree, change=nodes["value"].abs(), loose=nodes["group"].isna())
    nodes = nodes.sort_values(["bait", "loose", "change", "degree"], ascending=[False, True, False, False])
    nodes = nodes.head(most).sort_values(["degree", "id"], ascending=[False, True])
    edges = edges[edges["a"].isin(nodes["id"]) & edges["b"].isin(nodes["id"])]
    apart = nodes["loose"] & ~nodes["id"].isin(pd.concat([edges["a"], edges["b"]]))
    joined, alone = nodes[~apart].set_index("id"), nodes[apart].sort_values("name")

    body = pd.Series(pd.factorize(joined["group"].fillna("\0" + joined.index.to_series()))[0], joined.index)
    offsets = np.zeros((len(joined), 2))
    radii = np.full(body.nunique(), 0.55)
    for number, positions in body.groupby(body).indices.items():
        if not joined["loose"].iloc[positions[0]]:
            offsets[positions] = _disc(len(positions))
            radii[number] = np.hypot(*offsets[positions].T).max() + 0.6 + LABEL_ROOM
    links = np.zeros((len(radii), len(radii)))
    np.add.at(links, (body[edges["a"]].to_numpy(), body[edges["b"]].to_numpy()), 1)
    places = _pack(radii, np.sqrt(links + links.T), seed)[body.to_numpy()] + offsets
    rows = _rows_below(places, len(alone))
    return pd.DataFrame(np.vstack([places, rows]), [*joined.index, *alone["id"]], ["x", "y"])


def _disc(count: int) -> NDArray[np.float64]:
    """A ring for a few, a sunflower for more; the first are innermost."""
    if count <= 6:
        angles = 2 * np.pi * np.arange(count) / count
        radii = np.full(count, 0.52 / np.sin(np.pi / count) if count > 1 else 0.0)
    else:
        angles, radii = _GOLDEN_ANGLE * np.arange(count), 0.62 * np.sqrt(np.arange(count) + 0.5)
    places = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return places - places.mean(axis=0)


def _pack(radii: NDArray[np.float64], links: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    """Centres of circles that do not overlap, linked ones near each other."""
    places = np.random.default_rng(seed).normal(size=(len(radii), 2)) * np.sqrt((radii**2).sum())
    touching = radii[:, None] + radii
    np.fill_diagonal(links, 0)
    pull = links / np.maximum(links.sum(axis=1, keepdims=True), 1)
    yields = radii**2 / (radii[:, None] ** 2 + radii**2)  # a small circle gives way to a large one
    for step in range(2 * STEPS):
        heat = max(1 - step / STEPS, 0)  # the second half only removes overlaps
        squares = (places**2).sum(axis=1)
        distance = np.sqrt(np.maximum(squares[:, None] + squares - 2 * places @ places.T, 1e-12))
        gap = distance - touching
        attraction, repulsion = 0.3 * heat * pull, 0.6 * (1 - 0.9 * heat) * yields
        shares = np.where(gap > 0, attraction, repulsion) * gap / distance  # of the way to each other circle
        np.fill_diagonal(shares, 0)
        move = shares @ places - shares.sum(axis=1, keepdims=True) * places - heat * places * [0.02, 0.035]
        places += move
        if not heat and np.abs(move).max(initial=0) < 1e-3:
            break
    return places


def _rows_below(places: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    low, high = (places.min(axis=0), places.max(axis=0)) if len(places) else (np.zeros(2), np.zeros(2))
    width = max(min(int(max(high[0] - low[0], 10) / 1.05) + 1, count), 1)
    row, column = np.divmod(np.arange(count), width)
    return np.column_stack([(low[0] + high[0]) / 2 + 1.05 * (column - (width - 1) / 2), low[1] - 1.7 - 0.6 * row])
