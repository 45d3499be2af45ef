"""Read folding runs: multi-model PDB or mmCIF, or XTC or DCD with a topology."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain as joined
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from kb.errors import InputError, KbError
from kb.folding.periodic import make_whole, still_split
from kb.folding.trajectory import MAX_FRAMES, MAX_POSITIONS, MAX_RESIDUES, Trajectory
from kb.loaders.checksum import checksum
from kb.loaders.parsing import Text, split_lines
from kb.loaders.trajectories.binary import atom_count, binary_format, binary_frames
from kb.loaders.trajectories.models import Ensemble, pdb_frames, pdb_models
from kb.loaders.trajectories.topology import Frames, Topology, TopologyChain, gro_topology, pdb_topology, psf_topology

File = str | PathLike[str]

BINARY = ("XTC", "DCD")
TOPOLOGY_ONLY = ("GRO", "PSF")
TOPOLOGY_SUFFIXES = (".pdb", ".pdb.gz", ".gro", ".psf", ".cif")
BOND_RANGE = (2.5, 5.5)  # for the median distance between successive C-alphas, which is 3.8 angstroms
_PDB_RECORDS = ("ATOM  ", "HETATM", "HEADER", "REMARK", "CRYST1", "MODEL ")


@dataclass(frozen=True)
class TrajectoryOptions:
    topology: File | None = None  # names the atoms of XTC and DCD files
    chain: str | None = None  # by default the longest
    stride: int = 1
    join: bool = False  # the files are successive parts of one run

    def __post_init__(self) -> None:
        if self.stride < 1:
            raise KbError(f"the stride must be 1 or more, not {self.stride}")


def read_trajectories(files: Sequence[File], options: TrajectoryOptions | None = None) -> list[Trajectory]:
    """One run a file. A single structure listed among XTC or DCD files is their topology."""
    options = options or TrajectoryOptions()
    kinds = {path: _kind(path) for path in map(Path, files)}
    if len({path.resolve() for path in kinds}) < len(files):
        raise KbError("the same trajectory is given twice")
    if options.topology is None and any(kind in BINARY for kind in kinds.values()):
        single = [path for path, kind in kinds.items() if kind not in BINARY and not _has_models(path, kind)]
        if len(single) == 1:
            options = replace(options, topology=single[0])
    if options.topology is not None and len(kinds) > 1 and (path := Path(options.topology)) in kinds:
        kinds = {other: kind for other, kind in kinds.items() if other != path or _has_models(path, kind)}
    runs = [_read(path, kind, options) for path, kind in kinds.items()]
    if options.join and runs:
        runs = [_join(runs, list(kinds))]
    for run, path, name in zip(runs, kinds, _names(list(kinds)[: len(runs)]), strict=False):
        run.name = name
        if len(run) < 2:
            cause = f"a stride of {run.stride} leaves one frame" if run.stride > 1 else "holds one structure"
            raise InputError(path, f"{cause}, and a trajectory needs two or more; a single one can be --native")
    return runs


def read_native(file: File, chain: str | None = None) -> Trajectory:
    """The first model of a structure. `chain` is used if the file has one of that name."""
    path = Path(file)
    kind = _kind(path)
    if kind not in ("PDB", "mmCIF"):
        raise InputError(path, f"is {kind}; the native structure must be PDB or mmCIF")
    named = chain if chain in [own.name for own in _topology(path, kind).chains()] else None
    native = _read(path, kind, TrajectoryOptions(chain=named, stride=MAX_FRAMES))
    return replace(native, coordinates=native.coordinates[:1], stride=1, times=None)


def _lines(path: Path) -> Iterator[str]:
    return joined.from_iterable(split_lines(block) for _, block in Text.open(path).blocks(1 << 20))


def _kind(path: Path) -> str:
    Text.open(path)  # refuses what is missing or unreadable
    with path.open("rb") as stream:
        if kind := binary_format(stream.read(12)):
            return kind
    try:
        head = list(islice(_lines(path), 200))
    except InputError as error:
        if "binary" in error.cause:
            raise InputError(path, "is binary, but not an uncompressed XTC or DCD file") from None
        raise
    if not any(line.strip() for line in head):
        raise InputError(path, "is empty")
    if head[0].startswith("PSF"):
        return "PSF"
    if len(head) > 2 and head[1].strip().isdecimal() and head[2][:5].strip().isdecimal():
        return "GRO"
    if any(line.startswith("data_") for line in head):
        return "mmCIF"
    if any(line.startswith(_PDB_RECORDS) for line in head):
        return "PDB"
    raise InputError(path, f"{head[0][:40]!r} starts no trajectory (PDB, mmCIF, XTC, DCD) or topology (GRO, PSF)", 1)


def _has_models(path: Path, kind: str) -> bool:
    if kind == "mmCIF":
        return len(Ensemble(path)) > 1
    return kind == "PDB" and len(list(islice(pdb_models(path, _lines(path)), 2))) > 1


def _topology(path: Path, kind: str) -> Topology:
    if kind in BINARY:
        raise InputError(path, f"is {kind}, which names no atoms; a topology is PDB, mmCIF, GRO or PSF")
    if kind == "mmCIF":
        return Ensemble(path).topology()
    if kind == "PDB":
        first = next(pdb_models(path, _lines(path)), None)
        return pdb_topology(path, first.lines if first else [])
    return (gro_topology if kind == "GRO" else psf_topology)(path, _lines(path))


def _read(path: Path, kind: str, options: TrajectoryOptions) -> Trajectory:
    if kind in TOPOLOGY_ONLY:
        raise InputError(path, f"is a {kind} topology; give it with the XTC or DCD file that it describes")
    atoms = atom_count(path, kind) if kind in BINARY else 0
    source = Path(options.topology or _topology_beside(path, kind, atoms)) if atoms else path
    topology = _topology(source, _kind(source))
    chain = topology.chain(options.chain)
    if len(chain.atoms) > MAX_RESIDUES:
        raise InputError(source, f"chain {chain.name} has {len(chain.atoms):,} residues; the limit is {MAX_RESIDUES:,}")
    if kind in BINARY:
        frames = binary_frames(path, kind, _atoms_in(path, atoms, topology, chain), options.stride)
    elif kind == "PDB":
        frames = pdb_frames(path, pdb_models(path, _lines(path)), chain, options.stride)
    else:
        frames = Ensemble(path).frames(chain, options.stride)

    coordinates, times, notes = _collect(path, frames, chain, options.stride, source)
    if source != path and options.topology is None:
        notes.append(f"atoms were named from {source.name}.")
    if options.chain is None and (others := [own.name for own in topology.chains() if own.name != chain.name]):
        notes.append(f"chain {chain.name} was analysed and {', '.join(others)} left out; choose with --chain.")
    files = {str(own): checksum(own) for own in (path, source)}
    identity = (_stem(path), coordinates, chain.sequence, chain.numbers, chain.name)
    return Trajectory(*identity, options.stride, times, chain.accessions, files, notes)


def _topology_beside(path: Path, kind: str, atoms: int) -> Path:
    for suffix in TOPOLOGY_SUFFIXES:
        if path.with_suffix(suffix).is_file():
            return path.with_suffix(suffix)
    raise InputError(
        path, f"{kind} files name no atoms: give --topology, a PDB, GRO or PSF file of its {atoms:,} atoms"
    )


def _atoms_in(path: Path, atoms: int, topology: Topology, chain: TopologyChain) -> np.ndarray:
    """The chain's C-alphas among the trajectory's atoms, which are often saved without solvent, or C-alpha only."""
    alphas = np.array([residue.atom for residue in topology.residues])
    last_residue = 30  # atoms after its C-alpha, a cap included
    if atoms == topology.atoms or alphas.max() < atoms <= min(topology.atoms, alphas.max() + last_residue):
        return chain.atoms
    if atoms == len(alphas):
        return np.searchsorted(np.sort(alphas), chain.atoms)
    raise InputError(path, f"has {atoms:,} atoms, but the topology {topology.file} has {topology.atoms:,}")


def _collect(
    path: Path, parts: Iterator[Frames], chain: TopologyChain, stride: int, topology: Path
) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
    bonded = np.diff(chain.numbers) == 1
    blocks, times = [], []
    count = mended = 0
    for coordinates, boxes, own_times in parts:
        if len(bad := np.flatnonzero(~(np.abs(coordinates) < 1e6).all(axis=(1, 2)))):
            raise InputError(
                path, f"frame {(count + bad[0]) * stride:,} has coordinates that are NaN or absurdly large"
            )
        mended += 0 if boxes is None else make_whole(coordinates, boxes)
        if not count:
            _check_bonds(path, coordinates, topology)
        if len(split := still_split(coordinates, bonded)):
            frame, bond = split[0]
            raise InputError(
                path,
                f"in frame {(count + frame) * stride:,} the chain jumps after residue {chain.numbers[bond]}, as if "
                "wrapped, and no periodic box in the file explains it; save the molecule whole",
            )
        count += len(coordinates)
        _check_size(path, count, len(chain.atoms))
        blocks.append(coordinates)
        times.append(np.full(len(coordinates), np.nan) if own_times is None else own_times.astype(float).round(4))
    clock = np.concatenate(times)
    notes = [f"the chain crossed the periodic box in {mended:,} frames, and was made whole."] if mended else []
    if gaps := np.count_nonzero(np.diff(chain.numbers) > 1):
        notes.append(f"the residue numbers have {gaps} gap(s); residues on either side are treated as neighbours.")
    return np.concatenate(blocks), clock if np.isfinite(clock).all() and clock.any() else None, notes


def _check_bonds(path: Path, coordinates: np.ndarray, topology: Path) -> None:
    bonds = np.linalg.norm(np.diff(coordinates, axis=1), axis=2)
    median = float(np.median(bonds))
    if BOND_RANGE[0] <= median <= BOND_RANGE[1]:
        return
    if abs(median * 10 - 3.8) < 0.2 or abs(median / 10 - 3.8) < 0.2:
        guess = "nanometres and angstroms were mixed up when it was written"
    else:
        guess = "it is not a protein chain" if topology == path else f"the topology {topology} does not fit it"
    raise InputError(path, f"successive C-alphas are {median:.2f} angstroms apart, not 3.8: {guess}")


def _check_size(path: Path, frames: int, residues: int) -> None:
    if frames > (limit := min(MAX_FRAMES, MAX_POSITIONS // residues)):
        raise InputError(path, f"has over {limit:,} frames, the limit for {residues:,} residues; thin it with --stride")


def _join(parts: list[Trajectory], paths: list[Path]) -> Trajectory:
    for part, path in zip(parts, paths, strict=True):
        if part.sequence != parts[0].sequence:
            raise InputError(path, f"is not the same chain as {paths[0]}, so it cannot continue that run")
    _check_size(paths[0], sum(map(len, parts)), len(parts[0].sequence))
    clocks = [part.times for part in parts if part.times is not None]
    continues = len(clocks) == len(parts) and (np.diff(np.concatenate(clocks)) >= 0).all()
    return replace(
        parts[0],
        coordinates=np.concatenate([part.coordinates for part in parts]),
        times=np.concatenate(clocks) if continues else None,
        files={file: digest for part in parts for file, digest in part.files.items()},
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _names(paths: list[Path]) -> list[str]:
    """The shortest form that tells the files apart: runs are often run1/md.xtc and run2/md.xtc."""
    for form in (_stem, lambda path: f"{path.absolute().parent.name}/{_stem(path)}", lambda path: path.name):
        if len(set(names := [form(path) for path in paths])) == len(paths):
            return names
    return [str(path) for path in paths]
