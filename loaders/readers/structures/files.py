"""PDB and mmCIF files, alone or by the folder. A row is a chain."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from kb.core import species
from kb.errors import InputError
from kb.loaders.options import ReadOptions
from kb.loaders.parsing import NOT_A_PROTEIN, Format, Sample, Tally, Text
from kb.loaders.parsing.tally import OTHER_ORGANISM
from kb.loaders.readers.structures.names import FILE_ENDING
from kb.loaders.source import Source

if TYPE_CHECKING:
    from kb.loaders.readers.structures.entry import StructureEntry

_ATOM = re.compile(r"(?:ATOM  |HETATM)[ \w*]{5}.{19}(?: *-?\d+\.\d+){3}")
_PDB_RECORD = re.compile(r"HEADER {4}|(?:REMARK|SEQRES|CRYST1) [ \d]{2}\d")
_TYPES = {"line": "int64", "length": "int64", "resolution": "float64", "plddt": "float64", "coordinates": "object"}


def is_pdb(sample: Sample) -> bool:
    records = [line[:80] for line in sample.lines]
    return any(map(_ATOM.match, records)) or sum(bool(_PDB_RECORD.match(record)) for record in records) > 1


def is_mmcif(sample: Sample) -> bool:
    lines = [line.strip() for line in sample.lines[:100] if line.strip() and not line.startswith("#")]
    return len(lines) > 1 and lines[0].startswith("data_") and lines[1].startswith(("_", "loop_"))


def read_folder(folder: Path, options: ReadOptions) -> Source:
    """Every structure file at any depth. One that cannot be read is listed with its cause, and the rest load."""
    from kb.loaders.readers.structures.entry import read_entry

    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    others = [name.as_posix() for name in names if not re.search(rf"{FILE_ENDING}$", name.name)]
    if len(others) == len(names):
        raise InputError(folder, "is a folder without .pdb, .ent or .cif files: name any other files one by one")
    chains, unread, first_error = _Chains(folder, options), 0, None
    for name in (name for name in names if re.search(rf"{FILE_ENDING}$", name.name)):
        try:
            sample = Sample(Text.open(folder / name))
            chains.add(read_entry(sample.text, is_mmcif(sample)), name.as_posix())
        except InputError as error:
            unread, first_error = unread + 1, first_error or error  # each traceback holds a whole file
            chains.skip("file cannot be read", str(InputError(name.as_posix(), error.cause, error.line)))
    if first_error and not chains.kept:
        raise first_error
    source = chains.source("structures")
    if unread:
        source.notes.append(f"{unread:,} of the files could not be read. The first: {first_error}")
    if others:
        listed = ", ".join(others[:5]) + (", ..." if len(others) > 5 else "")
        source.notes.append(f"Not read, since they are not structure files: {listed}. Load any of them by name.")
    return source


def _read_one(sample: Sample, tally: Tally) -> Source:
    from kb.loaders.readers.structures.entry import read_entry

    chains = _Chains(sample.path, tally.options)
    chains.add(read_entry(sample.text, tally.format == "mmcif"), sample.text.name)
    return chains.source(tally.format)


class _Chains:
    """The chains of several files. `line` numbers them in the order of reading."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        if options.where:
            raise InputError(path, "holds structures, which have no columns for --where to test")
        self.path, self.taxon = path, options.taxon
        self.kept: dict[object, dict[str, object]] = {}
        self.proteins: list[tuple[int, object, str, int]] = []
        self.skipped: list[tuple[int, str, str]] = []
        self.rows = self.ensembles = 0

    def add(self, entry: "StructureEntry", file: str) -> None:
        self.ensembles += entry.models > 1
        for name in entry.other_chains:
            self.skip(NOT_A_PROTEIN, f"{file} chain {name}")
        for chain in entry.chains:
            chain_id = chain.properties["id"]
            if chain_id in self.kept:
                self.skip("same chain id as in an earlier file", f"{file}: {chain_id}")
            elif self.taxon and chain.proteins and not {0, self.taxon} & set(map(species, chain.proteins.values())):
                self.skip(OTHER_ORGANISM, f"{file}: {chain_id}")
            else:
                self.rows += 1
                self.kept[chain_id] = {"line": self.rows, **chain.properties}
                self.proteins += [(self.rows, chain_id, *protein) for protein in chain.proteins.items()]

    def skip(self, reason: str, text: str) -> None:
        self.rows += 1
        self.skipped.append((self.rows, reason, text))

    def source(self, format_name: str) -> Source:
        if not self.kept:
            foreign = any(reason == OTHER_ORGANISM for _, reason, _ in self.skipped)
            cause = f" of taxon {self.taxon}" if foreign else ", only nucleic acids or other molecules"
            raise InputError(self.path, f"has no protein chain{cause}")
        structures = pd.DataFrame(self.kept.values())
        tables = {"structures": structures.astype({name: _TYPES.get(name, "str") for name in structures})}
        if self.proteins:
            tables["structure_proteins"] = pd.DataFrame(
                self.proteins, columns=["line", "structure", "protein", "taxon"]
            )
        source = Source(format_name, tables, self.rows, spans_organisms=True)
        if self.skipped:
            source.skipped = pd.DataFrame(self.skipped, columns=["line", "reason", "text"])
        if self.ensembles:
            source.notes.append("Of several models in a file, the first is kept.")
        if unnamed := len(self.kept) - len({line for line, *_ in self.proteins}):
            source.notes.append(
                f"Chains without a UniProt reference in their file: {unnamed:,}. "
                "A SIFTS table, or your own table of chains and proteins, links them."
            )
        return source


FORMATS = (
    Format("mmcif", "structure (mmCIF)", is_mmcif, _read_one),
    Format("pdb", "structure (PDB)", is_pdb, _read_one),
)
