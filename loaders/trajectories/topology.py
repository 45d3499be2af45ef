"""Which atoms of a simulated system are the C-alphas of which protein chain: from PDB, mmCIF, GRO or PSF."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import gemmi
import numpy as np

from kb.errors import InputError
from kb.loaders.readers.structures.atoms import alpha_carbons, one_letter, parse_pdb
from kb.loaders.readers.structures.entry import chain_accessions

ATOM_RECORDS = ("ATOM  ", "HETATM")
SHORTEST_CHAIN = 4  # a shorter one can have no contact


class Residue(NamedTuple):
    atom: int  # the place of its C-alpha among all the atoms
    chain: str
    molecule: int  # simulation programs often leave the chain blank, or reuse its letter
    number: int
    name: str


class Frames(NamedTuple):
    """Successive frames of one chain, in angstroms and picoseconds."""

    coordinates: np.ndarray
    boxes: np.ndarray | None = None
    times: np.ndarray | None = None


@dataclass
class TopologyChain:
    name: str
    atoms: np.ndarray
    numbers: np.ndarray
    sequence: str
    accessions: tuple[str, ...]


@dataclass
class Topology:
    file: Path
    atoms: int
    residues: list[Residue]
    accessions: dict[str, list[str]] = field(default_factory=dict)  # by chain letter

    def chains(self) -> list[TopologyChain]:
        """Named by their letters or, where those do not tell them apart, 1, 2, 3."""
        parts = [list(own) for _, own in groupby(self.residues, lambda residue: (residue.chain, residue.molecule))]
        parts = [part for part in parts if len(part) >= SHORTEST_CHAIN]
        letters = [part[0].chain for part in parts]
        names = letters if len(set(letters) - {""}) == len(parts) else [str(n + 1) for n in range(len(parts))]
        return [
            TopologyChain(
                name,
                np.array([residue.atom for residue in part]),
                np.array([residue.number for residue in part]),
                "".join(one_letter(residue.name) for residue in part),
                tuple(dict.fromkeys(self.accessions.get(part[0].chain, ()))),
            )
            for name, part in zip(names, parts, strict=True)
        ]

    def chain(self, name: str | None) -> TopologyChain:
        """The named chain, else the first of the longest."""
        chains = self.chains()
        if not chains:
            raise InputError(self.file, f"has no protein chain of {SHORTEST_CHAIN} or more C-alpha atoms (named CA)")
        if name is None:
            return max(chains, key=lambda chain: len(chain.atoms))
        for chain in chains:
            if chain.name == name:
                return chain
        raise InputError(self.file, f"has no protein chain {name!r}, only {', '.join(chain.name for chain in chains)}")


def structure_topology(file: Path, structure: gemmi.Structure, atoms: int, places: list[int]) -> Topology:
    """Of the first model. Each C-alpha's serial is an index into `places`, and each residue's segment its molecule."""
    residues = [
        Residue(
            places[atom.serial], chain.name.strip(), int(residue.segment or 0), residue.seqid.num or 0, residue.name
        )
        for chain in structure[0]
        for residue, atom in alpha_carbons(chain)
    ]
    return Topology(file, atoms, residues, chain_accessions(structure.make_mmcif_headers()))


def pdb_topology(file: Path, lines: Iterable[str]) -> Topology:
    """From a PDB file's lines up to the end of its first model.

    gemmi regroups atoms and merges residues that share a number. So the serial and segment columns are rewritten
    first, to carry each C-alpha's place in the file and its molecule through.
    """
    text: list[str] = []
    places: list[int] = []
    atoms = molecule = 0
    previous = ""
    for line in lines:
        if line.startswith("TER"):
            molecule += 1
        elif line.startswith(ATOM_RECORDS):
            line = line.ljust(78)
            if line[12:16].strip() == "CA":
                molecule += bool(previous) and _starts_molecule(previous, line)
                previous = line
                places.append(atoms)
            atoms += 1
            line = f"{line[:6]}{max(len(places) - 1, 0):5}{line[11:72]}{molecule % 10_000:<4}{line[76:78]}"
        text.append(line)
    if not atoms:
        raise InputError(file, "has no atoms")
    return structure_topology(file, parse_pdb("\n".join(text), file), atoms, places)


def _starts_molecule(previous: str, line: str) -> bool:
    # Right-aligned numbers compare as text. A chain with a letter may count down, as fusion proteins do.
    restarts = line[21] == " " and line[22:26] < previous[22:26] and "-" not in previous[22:26]
    return restarts or line[72:76] != previous[72:76]


def gro_topology(file: Path, lines: Iterator[str]) -> Topology:
    count = int(next(islice(lines, 1, None)))
    return _listed_topology(file, count, (("", line[:5], line[5:10], line[10:15]) for line in lines), first_line=3)


def psf_topology(file: Path, lines: Iterator[str]) -> Topology:
    for number, line in enumerate(lines, 1):
        count, marker, _ = line.partition("!NATOM")
        if marker and count.strip().isdecimal():
            return _listed_topology(file, int(count), (tuple(atom.split()[1:5]) for atom in lines), number + 1)
    raise InputError(file, "damaged or cut-off PSF file: it has no !NATOM section")


def _listed_topology(file: Path, count: int, atoms: Iterable[tuple[str, ...]], first_line: int) -> Topology:
    """From each atom's segment, residue number, residue name and name."""
    residues: list[Residue] = []
    place = molecule = 0
    for fields in islice(atoms, count):
        try:
            segment, written, residue, name = (text.strip() for text in fields)
            if name == "CA" and residue not in ("CA", "CAL", "CA2+"):
                number = int(written.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
                molecule += bool(residues) and number < residues[-1].number
                residues.append(Residue(place, segment, molecule, number, residue))
        except ValueError:
            raise InputError(file, "is not a line for an atom", first_line + place) from None
        place += 1
    if place < count:
        raise InputError(file, f"is cut off after {place:,} of its {count:,} atoms")
    return Topology(file, count, residues)
