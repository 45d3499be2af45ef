"""From PDB or mmCIF text to the C-alpha atoms of its protein residues."""

import re
from collections.abc import Iterator
from os import PathLike

import gemmi

from kb.errors import InputError

# Entries from before 1996 keep a line number where the charge now goes, in columns 79 and 80.
_PDB_COLUMNS = 78
_LINE_IN_MESSAGE = re.compile(r"(?:Problem in line |\w+:)(\d+)\S*:? (.*)", re.DOTALL)
_PROTONATION_STATES = {
    **dict.fromkeys(("HSD", "HSE", "HSP", "HID", "HIE", "HIP"), "H"),
    **{"CYX": "C", "CYM": "C", "ASH": "D", "GLH": "E", "LYN": "K"},
}


def parse_pdb(text: str | bytes, file: str | PathLike[str]) -> gemmi.Structure:
    try:
        structure = gemmi.read_pdb_string(text, max_line_length=_PDB_COLUMNS)
    except (RuntimeError, ValueError) as error:
        raise _refusal(file, "PDB", error) from None
    structure.setup_entities()
    return structure


def parse_mmcif(text: str | bytes, file: str | PathLike[str]) -> tuple[gemmi.Structure, gemmi.cif.Block]:
    """The structure, and the block for the categories that it leaves out."""
    try:
        block = gemmi.cif.read_string(text)[0]
        structure = gemmi.make_structure_from_block(block)
    except (RuntimeError, ValueError, IndexError) as error:
        raise _refusal(file, "mmCIF", error) from None
    structure.merge_chain_parts()
    structure.setup_entities()
    return structure, block


def alpha_carbons(chain: gemmi.Chain) -> Iterator[tuple[gemmi.Residue, gemmi.Atom]]:
    """The chain's amino acids with their C-alpha, in the first alternative location.

    Modified residues such as MSE and simulation names such as HSD count; calcium and free amino acids do not.
    """
    for residue in chain.first_conformer():
        in_polymer = residue.het_flag != "H" or residue.entity_type == gemmi.EntityType.Polymer
        if in_polymer and residue.name not in ("CA", "CAL") and (atom := residue.find_atom("CA", "*")):
            yield residue, atom


def one_letter(residue_name: str) -> str:
    """
    >>> one_letter("ALA"), one_letter("MSE"), one_letter("HSD"), one_letter("XYZ")
    ('A', 'M', 'H', 'X')
    """
    known = gemmi.find_tabulated_residue(residue_name)
    letter = known.one_letter_code.upper().strip() if known and known.is_amino_acid() else ""
    return _PROTONATION_STATES.get(residue_name) or letter or "X"


def _refusal(file: str | PathLike[str], kind: str, error: Exception) -> InputError:
    placed = _LINE_IN_MESSAGE.match(str(error))
    cause = " ".join((placed[2] if placed else str(error)).split())
    return InputError(file, f"damaged or cut-off {kind} file: {cause}", int(placed[1]) if placed else None)
