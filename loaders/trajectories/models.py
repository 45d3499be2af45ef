"""Frames from the models of a PDB or mmCIF file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import gemmi
import numpy as np

from kb.errors import InputError
from kb.folding.periodic import box_vectors
from kb.loaders.parsing import Text
from kb.loaders.readers.structures.atoms import alpha_carbons, parse_mmcif
from kb.loaders.readers.structures.entry import whole_content
from kb.loaders.trajectories.topology import ATOM_RECORDS, Frames, Topology, TopologyChain, structure_topology

MODELS_AT_ONCE = 256
MAX_MODEL_LINES = 10_000_000  # a model is held whole
_TIME = re.compile(r"\bt=\s*(-?\d+(?:\.\d*)?)")  # as GROMACS puts it in each model's title
_NO_BOX = (0.0, 0.0, 0.0, 90.0, 90.0, 90.0)


@dataclass
class FileModel:
    first_line: int
    lines: list[str] = field(default_factory=list)
    atoms: list[int] = field(default_factory=list)  # places in `lines`
    box: tuple[float, ...] = _NO_BOX
    time: float = np.nan


def pdb_models(file: Path, lines: Iterable[str]) -> Iterator[FileModel]:
    """One model at a time: gemmi would hold them all, and would stop at the END that VMD writes after each."""
    model = FileModel(1)
    unclosed = False
    for line in lines:
        if line.startswith(ATOM_RECORDS):
            model.atoms.append(len(model.lines))
        elif line.startswith(("END", "MODEL")):
            if model.atoms:
                yield model
                model = FileModel(model.first_line + len(model.lines), box=model.box)
            unclosed = line.startswith("MODEL")
            line = ""
        elif line.startswith("CRYST1"):
            model.box = _box(line)
        elif line.startswith("TITLE") and (time := _TIME.search(line)):
            model.time = float(time[1])
        model.lines.append(line)
        if len(model.lines) > MAX_MODEL_LINES:
            raise InputError(
                file, f"this model is longer than the limit of {MAX_MODEL_LINES:,} lines", model.first_line
            )
    if model.atoms:
        yield model
    elif unclosed:
        raise InputError(file, "is cut off: its last model has no atoms", model.first_line + len(model.lines) - 1)


def _box(line: str) -> tuple[float, ...]:
    cell = gemmi.read_pdb_string(line).cell
    return cell.a, cell.b, cell.c, cell.alpha, cell.beta, cell.gamma


def pdb_frames(file: Path, models: Iterator[FileModel], chain: TopologyChain, stride: int) -> Iterator[Frames]:
    """`chain` comes from the first of the models."""
    frames = islice(_alpha_carbon_columns(file, models, chain), 0, None, stride)
    while batch := list(islice(frames, MODELS_AT_ONCE)):
        coordinates, boxes, times = map(np.array, zip(*batch, strict=True))
        yield Frames(coordinates, box_vectors(boxes[:, :3], boxes[:, 3:]), times)


def _alpha_carbon_columns(
    file: Path, models: Iterator[FileModel], chain: TopologyChain
) -> Iterator[tuple[np.ndarray, tuple[float, ...], float]]:
    places = chain.atoms.tolist()
    names: list[str] = []  # columns 13 to 27: the atom, its residue and its chain
    for number, model in enumerate(models, 1):
        found = [model.atoms[place] for place in places if place < len(model.atoms)]
        own = [model.lines[place][12:27] for place in found]
        names = names or own
        if own != names:  # the models of an NMR entry may differ in their waters or hydrogens
            by_name = {model.lines[place][12:27]: place for place in reversed(model.atoms)}
            found = [by_name[name] for name in names if name in by_name]
        if len(found) < len(names):
            cause = f"model {number} has only {len(found)} of the first model's {len(names)} C-alpha atoms"
            raise InputError(file, f"{cause}; is the file cut off?", model.first_line + model.atoms[-1])
        try:
            coordinates = _coordinates([model.lines[place] for place in found])
        except ValueError:
            bad = next(place for place in found if not _has_coordinates(model.lines[place]))
            raise InputError(file, "columns 31 to 54 are not three coordinates", model.first_line + bad) from None
        yield coordinates, model.box, model.time


def _coordinates(lines: list[str]) -> np.ndarray:
    columns = "".join([line[30:54] for line in lines]).encode("ascii")
    return np.frombuffer(columns, "S8").astype(np.float32).reshape(len(lines), 3)


def _has_coordinates(line: str) -> bool:
    try:
        _coordinates([line])
    except ValueError:
        return False
    return True


class Ensemble:
    """The models of an mmCIF file."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._structure = parse_mmcif(whole_content(Text.open(file)), file)[0]
        if not len(self._structure):
            raise InputError(file, "has no atoms")

    def __len__(self) -> int:
        return len(self._structure)

    def topology(self) -> Topology:
        atoms = sorted((site.atom for site in self._structure[0].all()), key=lambda atom: atom.serial)
        for place, atom in enumerate(atoms):
            atom.serial = place
        return structure_topology(self.file, self._structure, len(atoms), list(range(len(atoms))))

    def frames(self, chain: TopologyChain, stride: int) -> Iterator[Frames]:
        for model in list(self._structure)[::stride]:
            points = [atom.pos.tolist() for own in model if own.name == chain.name for _, atom in alpha_carbons(own)]
            if len(points) != len(chain.atoms):
                cause = f"model {model.num} has {len(points)} C-alpha atoms, and the first has {len(chain.atoms)}"
                raise InputError(self.file, cause)
            yield Frames(np.array([points], np.float32))
