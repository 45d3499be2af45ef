"""Folding events: when each motif first forms, and lasts, at a new place in the chain."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from kb.folding.fragments import Fragments
from kb.folding.maps import ContactMaps
from kb.folding.motifs import (
    ANTIPARALLEL,
    HAIRPIN,
    HAIRPIN_SPAN,
    HELIX,
    LADDER_RUNGS,
    MOTIFS,
    PARALLEL,
    TURN,
    TURN_RUNGS,
)
from kb.folding.soaps import episodes_of
from kb.folding.trajectory import Trajectory

EVENT_COLUMNS = ["order", "frame", "time_ps", "event", "residues", "fragment", "persistence", "last_frame"]
NATIVE_LIKE = "native-like"
SAME_PLACE = 2  # cells of the map this close are one element, growing or shifting
# What an element is a mere part of, if it appears beside one that is already there.
PART_OF = {
    HELIX: (HELIX,),
    HAIRPIN: (HAIRPIN,),
    ANTIPARALLEL: (ANTIPARALLEL, HAIRPIN),
    PARALLEL: (PARALLEL,),
    TURN: (TURN, HAIRPIN, HELIX),
}


@dataclass
class _Element:
    motif: int
    frame: int
    parts: list[np.ndarray]  # the contacts that it began with, and those that joined

    @property
    def cells(self) -> np.ndarray:
        return np.concatenate(self.parts)


def find_events(
    run: Trajectory, maps: ContactMaps, fragments: Fragments, hold: int | None, native_like: np.ndarray | None
) -> pd.DataFrame:
    """Events in order. A motif must stay for `hold` successive frames, and is dated to the first of them."""
    if hold is None:  # a longer run gives chance more tries
        hold = 5 if len(run) >= 150 else 3 if len(run) >= 20 else 1
    elements = _elements(_first_lasting(maps, hold))
    rows = []
    for element, present in zip(elements, _presence(elements, maps), strict=True):
        # A turn wanders along the chain, so it is placed where it began; other motifs by all that they grew to.
        spans = _spans(element.parts[0] if element.motif == TURN else element.cells)
        residues = ", ".join(f"{run.numbers[first]}-{run.numbers[last]}" for first, last in spans)
        fragment = fragments.holding_most(np.concatenate([np.arange(first, last + 1) for first, last in spans]))
        rows.append((element.frame, MOTIFS[element.motif], residues, fragment, present))
    if native_like is not None:
        first, last = episodes_of(native_like)
        lasting = first[last - first + 1 >= hold]
        if len(lasting):
            rows.append((int(lasting[0]), NATIVE_LIKE, f"{run.numbers[0]}-{run.numbers[-1]}", "", native_like))
    rows.sort(key=lambda row: row[0])
    records = [
        (
            order,
            frame * run.stride,
            np.nan if run.times is None else float(run.times[frame]),
            *what,
            present[frame:].mean().round(3),
            np.flatnonzero(present)[-1] * run.stride,
        )
        for order, (frame, *what, present) in enumerate(rows, 1)
    ]
    return pd.DataFrame(records, columns=EVENT_COLUMNS)


def formed_later(events: pd.DataFrame) -> pd.DataFrame:
    return events[(events["frame"] > 0) | (events["event"] == NATIVE_LIKE)]


def _first_lasting(maps: ContactMaps, hold: int) -> pd.DataFrame:
    """The frame from which each contact first keeps each motif for `hold` frames."""
    since = np.zeros((maps.residues, maps.residues), np.int32)  # when each cell's current stretch began
    open_codes = np.zeros((maps.residues, maps.residues), np.uint8)  # its code as the previous block ended
    seen = np.zeros((maps.residues, maps.residues), np.uint8)  # the motifs found there, as bits
    found = []
    for offset, rows, columns, codes in maps.unpacked():
        frames = codes.shape[1]
        changes = np.ones(codes.shape, bool)
        changes[:, 1:] = codes[:, 1:] != codes[:, :-1]
        starts = np.flatnonzero(changes)
        pair, frame = np.divmod(starts, frames)
        row, column, code = rows[pair], columns[pair], codes.ravel()[starts]
        end = offset + frame + np.diff(starts, append=codes.size)
        begin = np.where((frame == 0) & (open_codes[row, column] == code), since[row, column], offset + frame)
        new = (code >= TURN) & (end - begin >= hold) & (seen[row, column] >> code & 1 == 0)
        found.append(np.column_stack([begin[new], code[new], row[new], column[new]]))
        np.bitwise_or.at(seen, (row[new], column[new]), 1 << code[new])
        last = end == offset + frames
        open_codes[:] = 0
        open_codes[rows, columns], since[rows, columns] = code[last], begin[last]
    cells = pd.DataFrame(np.concatenate(found), columns=["frame", "motif", "row", "column"])
    cells = cells.sort_values(["frame", "motif", "column", "row"], ascending=[True, False, True, True])
    return cells.drop_duplicates(["motif", "row", "column"])


def _elements(cells: pd.DataFrame) -> list[_Element]:
    elements: list[_Element] = []
    owners: dict[tuple[int, int, int], _Element] = {}
    for (frame, motif), new in cells.groupby(["frame", "motif"], sort=False):
        for group in _groups(new[["row", "column"]].to_numpy()):
            nearby = range(-SAME_PLACE, SAME_PLACE + 1)
            around = sorted({(row + y, column + x) for row, column in group.tolist() for y in nearby for x in nearby})
            keys = ((kind, *cell) for kind in PART_OF[motif] for cell in around)
            owner = next((owners[key] for key in keys if key in owners), None)
            if owner is None:
                owner = _Element(int(motif), int(frame), parts=[])
                elements.append(owner)
            if owner.motif == motif:
                owner.parts.append(group)
            owners.update({(motif, row, column): owner for row, column in group.tolist()})
    # A cell or two where short-lived ladders happen to cross is not a motif that lasted.
    whole = [
        element for element in elements if len(element.cells) >= (TURN_RUNGS if element.motif == TURN else LADDER_RUNGS)
    ]
    return sorted(whole, key=lambda element: (element.frame, element.cells.min()))


def _groups(cells: np.ndarray) -> list[np.ndarray]:
    pairs = KDTree(cells).query_pairs(SAME_PLACE, p=np.inf, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(cells), len(cells)))
    count, labels = connected_components(links, directed=False)
    return [cells[labels == label] for label in range(count)]


def _presence(elements: list[_Element], maps: ContactMaps) -> np.ndarray:
    """The frames in which each element has its motif at any of its cells."""
    present = np.zeros((len(elements), len(maps)), bool)
    wanted = [element.cells @ [maps.residues, 1] for element in elements]
    for offset, rows, columns, codes in maps.unpacked():
        keys = rows * maps.residues + columns
        for number, element in enumerate(elements):
            held = codes[np.isin(keys, wanted[number])] == element.motif
            present[number, offset : offset + codes.shape[1]] = held.any(axis=0)
    return present


def _spans(cells: np.ndarray) -> list[tuple[int, int]]:
    """One stretch of residues, or two for strands that are apart in the sequence."""
    (row, column), (last_row, last_column) = cells.min(axis=0), cells.max(axis=0)
    if row - last_column <= HAIRPIN_SPAN:
        return [(column, last_row)]
    return [(column, last_column), (row, last_row)]
