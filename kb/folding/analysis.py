"""The whole analysis, after Yang, Parthasarathy and Ucar, Algorithms for Molecular Biology 2:3 (2007)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate

import numpy as np
import pandas as pd

from kb.core import Progress, silent
from kb.errors import KbError
from kb.folding.contacts import close_pairs
from kb.folding.events import find_events
from kb.folding.fragments import Fragments
from kb.folding.maps import BLOCK_FRAMES, ContactMaps, MapBlock
from kb.folding.motifs import MOTIFS, contact_motifs
from kb.folding.native import nativeness, shared_residues
from kb.folding.pathway import agreement, consensus
from kb.folding.pattern_types import MAX_TYPES, assign_types, type_names
from kb.folding.patterns import FEATURES, Patterns, find_patterns
from kb.folding.results import FoldingResult, Pathway, RunResult, Timeline
from kb.folding.soaps import Soaps, TypeSets, frequent_soaps
from kb.folding.summary import Members, Summary, coarse_maps, state_names, summarise
from kb.folding.trajectory import Trajectory, matched_residues
from kb.parallel import parallel_map, thread_count

MOST_THREADS = 4  # much of a scan holds the interpreter lock, so more would add only memory


@dataclass(frozen=True)
class Settings:
    types: int | None = None  # of bit-pattern; by default read from the entropy curve
    min_support: float = 0.05  # the share of a run's frames that makes a SOAP frequent
    hold: int | None = None  # the frames that a motif must last to be an event
    fragments: Mapping[str, str] = field(default_factory=dict)  # such as {"hairpin": "1-10", "helix": "11-23"}
    seed: int = 0

    def __post_init__(self) -> None:
        if self.types is not None and not 1 <= self.types <= MAX_TYPES:
            raise KbError(f"the number of pattern types must be from 1 to {MAX_TYPES}, not {self.types}")
        if not 0 < self.min_support <= 1:
            raise KbError(f"the minimum support is a share of frames, above 0 and at most 1, not {self.min_support}")
        if self.hold is not None and self.hold < 1:
            raise KbError(f"a motif must be held for at least one frame, not {self.hold}")
        if self.seed < 0:
            raise KbError(f"the seed must be 0 or more, not {self.seed}")


@dataclass
class _Block:
    maps: MapBlock
    patterns: Patterns
    coarse: np.ndarray
    radius: np.ndarray  # of gyration


def analyse(
    runs: Sequence[Trajectory],
    settings: Settings | None = None,
    native: Trajectory | None = None,
    progress: Progress = silent,
) -> FoldingResult:
    """Analyse runs of one protein together. They are taken in order of name, so the order given does not matter."""
    settings = settings or Settings()
    runs = sorted(runs, key=lambda run: run.name)
    notes = _check(runs, native)
    numbers = runs[0].numbers
    fragments = Fragments.parse(settings.fragments, numbers) if settings.fragments else Fragments.default(len(numbers))

    blocks = {run.name: _scan(run, fragments, progress) for run in runs}
    progress("Typing bit-patterns", None)
    types, entropy = assign_types(
        [block.patterns.table for own in blocks.values() for block in own], settings.types, settings.seed
    )

    progress("Mining SOAPs", None)
    soaps = {run.name: _mine(run, blocks[run.name], types, settings.min_support) for run in runs}
    lengths = [len(run) for run in runs]
    coarse = np.concatenate([block.coarse for own in blocks.values() for block in own])
    summary = summarise(_members(blocks, soaps, types), coarse, lengths, fragments.names, settings.seed)
    parts = {run.name: slice(end - len(run), end) for run, end in zip(runs, accumulate(lengths), strict=True)}

    progress("Finding events", None)
    results = {}
    for run in runs:
        own = blocks.pop(run.name)
        maps = ContactMaps(len(numbers), [block.maps for block in own])
        closeness = nativeness(run, maps, native) if native else {}
        frames = _frame_table(run, own, summary, parts[run.name]).assign(**closeness)
        events = find_events(run, maps, fragments, settings.hold, closeness.get("native_like"))
        results[run.name] = RunResult(
            Timeline(run.name, run.numbers, maps.residue_motifs(), frames, events),
            maps,
            _pattern_table(run, own, fragments, len(types)),
            soaps[run.name],
            frames.assign(soaps=summary.soaps.array[parts[run.name]]),
        )
    progress("Comparing runs", None)
    pathway = _pathway(runs, {name: summary.state[part] for name, part in parts.items()}, summary, settings.seed)
    return FoldingResult(results, types, entropy, pathway, notes)


def _check(runs: list[Trajectory], native: Trajectory | None) -> list[str]:
    if not runs:
        raise KbError("no trajectory was given")
    if len({run.name for run in runs}) < len(runs):
        raise KbError("two of the trajectories have the same name")
    first = runs[0]
    notes = [f"{run.name}: {note}" for run in runs for note in run.notes]
    for run in runs[1:]:
        if len(run.sequence) != len(first.sequence) or not len(matched_residues(run.sequence, first.sequence)):
            raise KbError(
                f"{first.name} ({len(first.sequence)} residues) and {run.name} ({len(run.sequence)} residues) are "
                "not the same chain, so they have no common pathway; analyse them one at a time"
            )
        if changes := sum(a != b for a, b in zip(run.sequence, first.sequence, strict=True)):
            notes.append(f"{run.name}: differs from {first.name} at {changes} of its residues.")
    if native and (shared := len(shared_residues(first, native))) < len(first.sequence):
        notes.append(f"{native.name}: the native structure covers {shared} of the {len(first.sequence)} residues.")
    return notes


def _scan(run: Trajectory, fragments: Fragments, progress: Progress) -> list[_Block]:
    parts = [run.coordinates[first : first + BLOCK_FRAMES] for first in range(0, len(run), BLOCK_FRAMES)]
    blocks = []
    for block in parallel_map(partial(_scan_block, fragments=fragments), parts, min(thread_count(), MOST_THREADS)):
        blocks.append(block)
        progress(f"Contact maps of {run.name}", len(blocks) / len(parts))
    return blocks


def _scan_block(coordinates: np.ndarray, fragments: Fragments) -> _Block:
    frames, residues = coordinates.shape[:2]
    contacts = close_pairs(coordinates)
    codes = contact_motifs(contacts, residues)
    return _Block(
        MapBlock.pack(contacts, codes, frames),
        find_patterns(coordinates, contacts, codes, fragments),
        coarse_maps(contacts, frames, residues),
        np.sqrt(coordinates.var(axis=1, dtype=float).sum(axis=1)),
    )


def _mine(run: Trajectory, blocks: list[_Block], types: pd.DataFrame, min_support: float) -> Soaps:
    candidates = TypeSets(len(types))

    def presence(block: _Block) -> np.ndarray:
        frames, labels = (block.patterns.table[column].to_numpy() for column in ("frame", "type"))
        return candidates.presence(frames, labels, block.patterns.interactions, block.maps.frames)

    present = np.hstack(list(parallel_map(presence, blocks)))
    return frequent_soaps(candidates, present, len(run), min_support, list(types["motif"]), run.stride)


def _members(blocks: dict[str, list[_Block]], soaps: dict[str, Soaps], types: pd.DataFrame) -> Members:
    """A frequent SOAP's types are frequent alone, so its members are the patterns of types frequent in some run."""
    frequent = types["type"].isin({soap for own in soaps.values() for soap in own.table["soap"]}).to_numpy()
    parts, first = [], 0
    for block in (block for own in blocks.values() for block in own):
        frame, group, label, ones = (
            block.patterns.table[name].to_numpy() for name in ("frame", "group", "type", "ones")
        )
        parts.append([values[frequent[label]] for values in (frame + first, group, label, ones, block.patterns.places)])
        first += block.maps.frames
    return Members(*map(np.concatenate, zip(*parts, strict=True)))


def _frame_table(run: Trajectory, blocks: list[_Block], summary: Summary, part: slice) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "frame": np.arange(len(run)) * run.stride,
            **({} if run.times is None else {"time_ps": run.times}),
            "state": pd.Categorical.from_codes(summary.state[part], state_names(len(summary.states))),
            "contacts": np.concatenate([block.coarse.sum(axis=1, dtype=int) for block in blocks]),
            "radius": np.concatenate([block.radius for block in blocks]).round(2),
        }
    )


def _pattern_table(run: Trajectory, blocks: list[_Block], fragments: Fragments, types: int) -> pd.DataFrame:
    table = pd.concat([block.patterns.table for block in blocks], ignore_index=True)
    places = np.concatenate([block.patterns.places for block in blocks])[np.arange(len(table)), table["motif"]]
    firsts = np.repeat(np.arange(0, len(run), BLOCK_FRAMES), [len(block.patterns.table) for block in blocks])
    numbers = run.numbers.astype(np.int32)
    return pd.DataFrame(
        {
            "frame": ((table["frame"] + firsts) * run.stride).astype(np.int32),
            "type": pd.Categorical.from_codes(table["type"], type_names(types)),
            "motif": pd.Categorical.from_codes(table["motif"], MOTIFS),
            "fragment": pd.Categorical.from_codes(places, fragments.names),
            "group": table["group"],
            "first_a": numbers[table["column"]],
            "last_a": numbers[table["column"] + table["width"] - 1],
            "first_b": numbers[table["row"]],
            "last_b": numbers[table["row"] + table["height"] - 1],
            **{name: table[name].round(2) for name in FEATURES},
        },
        copy=False,
    )


def _pathway(runs: list[Trajectory], states: dict[str, np.ndarray], summary: Summary, seed: int) -> Pathway:
    matched = consensus(list(states.values())) if len(runs) > 1 else np.zeros((0, 1), int)
    names = np.array(state_names(len(summary.states)))[states[runs[0].name][matched[:, 0]]]
    steps = pd.DataFrame(
        {
            "step": np.repeat(np.arange(len(matched)) + 1, len(runs)),
            "state": np.repeat(names, len(runs)),
            "trajectory": np.tile(list(states), len(matched)),
            "frame": (matched * [run.stride for run in runs]).ravel(),
        }
    )
    return Pathway(summary.states, steps, agreement(states, seed))
