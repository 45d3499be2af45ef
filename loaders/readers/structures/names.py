"""One id for a chain, however a file or a program spells it."""

import re

from kb.loaders.identity.keys import ACCESSION

PDB_ID = r"[1-9][A-Za-z0-9]{3}"
FILE_ENDING = r"(?i:\.(?:pdb\d*|ent|cif|mmcif)(?:\.gz)?)"
_ENDING_AND_CHAIN = re.compile(rf"(.+?){FILE_ENDING}(?:[:_](?:MODEL_\d+_|\d+,)?(\w*)(?:-\d+)?)?")
_ENTRY = re.compile(
    rf"(?i:pdb_0000|pdb)?({PDB_ID})(?:-assembly\d+|_updated|_final)?(?:_MODEL_\d+)?"
    r"(?:[-_:.]([A-Za-z0-9]{1,4})(?:-\d+|_\2)?|([A-Za-z]))?"
)
_ALPHAFOLD = re.compile(rf"(AF-({ACCESSION})(?:-\d+)?-F\d+)(?:-model_v\d+)?(?:_A)?", re.IGNORECASE)


def chain_id(written: str) -> str:
    """
    >>> [chain_id(name) for name in ("1BTH:H", "ca/1bth_H.pdb.gz:H", "1bth-assembly1.cif.gz_H THROMBIN", "1bthH")]
    ['1bth_H', '1bth_H', '1bth_H', '1bth_H']
    >>> chain_id("AF-P04637-F1-model_v4.cif"), chain_id("runs/my model.pdb"), chain_id("dimer.pdb:B")
    ('AF-P04637-F1_A', 'my model', 'dimer_B')
    """
    return joined(*split_name(written))


def split_name(written: str) -> tuple[str, str]:
    """The entry and the chain, which is empty where the name gives none."""
    first_word = written.strip().partition(" ")[0]
    titled = _ENDING_AND_CHAIN.fullmatch(first_word) or _ALPHAFOLD.fullmatch(first_word)
    name, chain = re.split(r"[/\\]", first_word if titled else written.strip())[-1], ""
    if in_file := _ENDING_AND_CHAIN.fullmatch(name):
        name, chain = in_file[1], (in_file[2] or "").strip("_")
    if model := _ALPHAFOLD.fullmatch(name):
        return model[1].upper(), "A"
    if entry := _ENTRY.fullmatch(name):
        suffix = entry[2] or entry[3] or ""
        # 1abc_HL.pdb holds chains H and L of the entry, but 1abc_mut.pdb is the user's own.
        if not suffix or chain in suffix:
            return entry[1].lower(), chain or suffix
    return name, chain


def joined(entry: str, chain: str) -> str:
    return f"{entry}_{chain}" if chain else entry


def is_public(entry: str) -> bool:
    """Whether the entry is one of the PDB or of the AlphaFold database."""
    return bool(re.fullmatch(PDB_ID, entry) or _ALPHAFOLD.fullmatch(entry))


def names_structure(written: str) -> bool:
    """Whether a cell is plainly a structure file or a public chain, and so no gene's name or number."""
    entry, chain = split_name(written)
    is_chain = is_public(entry) and (chain or not entry.isdecimal()) and not re.fullmatch(r"[\d.eE+-]+", written)
    return bool(is_chain or re.search(FILE_ENDING, written) or re.fullmatch(rf"d{PDB_ID}[\w.]{{2}}", entry))


def alphafold_accession(name: str) -> str:
    model = _ALPHAFOLD.match(name)
    return model[2] if model else ""
