"""Each frame as the tagged members of its frequent SOAPs, and the states into which similar frames fall."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from kb.folding.clustering import cluster
from kb.folding.contacts import Pairs
from kb.folding.maps import BLOCK_FRAMES
from kb.folding.motifs import CONTACT, MOTIFS

MAX_STATES = 12
STRETCHES = 12
TELLING_TAGS = 3
NO_STRUCTURE = "no structure"


@dataclass(frozen=True)
class Members:
    """The bit-patterns of all runs that are in a frequent SOAP. Frames are counted on from one run to the next."""

    frame: np.ndarray
    group: np.ndarray
    type: np.ndarray
    ones: np.ndarray
    places: np.ndarray  # (patterns, MOTIFS): a fragment or -1


@dataclass(frozen=True)
class Summary:
    soaps: pd.Series  # of each frame, such as "(T2:hairpin.N-half T5:helix.C-half)"
    state: np.ndarray  # of each frame, from 0 in order of mean time
    states: pd.DataFrame  # state, frames, contacts (in those patterns), usual motifs, contrast with the mean frame


def state_names(count: int) -> list[str]:
    return [f"S{number + 1}" for number in range(count)]


def coarse_maps(contacts: Pairs, frames: int, residues: int) -> np.ndarray:
    """Each frame's contacts counted between equal stretches of the chain, as a flat lower triangle."""
    row, column = contacts.row * STRETCHES // residues, contacts.column * STRETCHES // residues
    cells = STRETCHES * (STRETCHES + 1) // 2
    counts = np.bincount(contacts.frame * cells + row * (row + 1) // 2 + column, minlength=frames * cells)
    return counts.reshape(frames, cells).astype(np.float32)


def summarise(
    members: Members, coarse: np.ndarray, lengths: Sequence[int], fragments: tuple[str, ...], seed: int
) -> Summary:
    frames = sum(lengths)
    kind_of, kinds = _kinds(members)
    tags = [_tags(kind[1:], fragments) for kind in kinds]
    names = [f"T{kind[0] + 1}:{'+'.join(own)}" for kind, own in zip(kinds.tolist(), tags, strict=True)]

    vocabulary = sorted({tag for own in tags for tag in own})
    has_tag = np.array([[tag in own for tag in vocabulary] for own in tags], np.float32)
    has_tag = has_tag.reshape(len(tags), len(vocabulary))
    ones = sparse.csr_array((members.ones.astype(np.float32), (members.frame, kind_of)), (frames, len(kinds)))
    contacts = ones @ (has_tag / np.maximum(has_tag.sum(axis=1, keepdims=True), 1))
    # By where the contacts lie: tags flip when a single contact does. The root evens out the noise of the counts.
    state = cluster(np.sqrt(coarse), MAX_STATES, seed=seed).labels

    progress = np.concatenate([np.linspace(0, 1, length) for length in lengths])
    counts = np.bincount(state)
    state = np.argsort(np.argsort((np.bincount(state, progress) / counts).round(9), kind="stable"))[state]
    overall = contacts.mean(axis=0)
    rows = []
    for number, name in enumerate(state_names(len(counts))):
        own = contacts[state == number]
        usual = [place for place in np.argsort(-own.sum(axis=0), kind="stable") if (own[:, place] > 0).mean() >= 0.5]
        motifs = " ".join(vocabulary[place] for place in usual) or NO_STRUCTURE
        excess = own.mean(axis=0) - overall
        telling = [place for place in np.argsort(-abs(excess), kind="stable")[:TELLING_TAGS] if abs(excess[place]) >= 1]
        contrast = ", ".join(f"{vocabulary[place]} {excess[place]:+.0f}" for place in telling)
        rows.append((name, len(own), round(float(own.sum(axis=1).mean()), 1), motifs, contrast))
    states = pd.DataFrame(rows, columns=["state", "frames", "contacts", "motifs", "contrast"])
    return Summary(_describe(members, kind_of, names, frames), state, states)


def _kinds(members: Members) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of type and places, sorted, and which each member has."""
    rows = np.column_stack([members.type, members.places]).astype(np.int8)
    words = rows.view("<i8").ravel()  # a type and seven motifs fill one
    keys = np.unique(words)
    return np.searchsorted(keys, words).astype(np.int32), keys.view(np.int8).reshape(-1, 1 + len(MOTIFS))


def _tags(places: np.ndarray, fragments: tuple[str, ...]) -> list[str]:
    codes = range(len(MOTIFS) - 1, CONTACT - 1, -1)
    return [f"{MOTIFS[code]}.{fragments[places[code]]}" for code in codes if places[code] >= 0]


def _describe(members: Members, kind_of: np.ndarray, names: list[str], frames: int) -> pd.Series:
    """Interacting patterns share a pair of brackets."""
    vocabulary = np.array(names, object)
    parts = []
    for first in range(0, frames, BLOCK_FRAMES):
        own = slice(*np.searchsorted(members.frame, np.array([first, first + BLOCK_FRAMES], members.frame.dtype)))
        keys = np.array([kind_of[own], members.group[own], members.frame[own] - first])
        kind, group, frame = keys[:, np.lexsort(keys)]
        bounds = np.flatnonzero(np.diff(frame, prepend=-1, append=-1) | np.diff(group, prepend=-1, append=-1))
        texts = [""] * min(BLOCK_FRAMES, frames - first)
        for start, end in pairwise(bounds):
            texts[frame[start]] += f" ({' '.join(vocabulary[kind[start:end]])})"
        parts.append(pd.Series([text.lstrip() for text in texts], dtype="str"))
    return pd.concat(parts, ignore_index=True)
