"""The chains of one PDB or mmCIF file, with the proteins that the file says they are."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import gemmi
import numpy as np

from kb.errors import InputError
from kb.loaders.identity.keys import ACCESSION
from kb.loaders.parsing import Text
from kb.loaders.readers.structures.atoms import alpha_carbons, one_letter, parse_mmcif, parse_pdb
from kb.loaders.readers.structures.names import FILE_ENDING, alphafold_accession, is_public, joined, split_name
from kb.structure.chain import Chain

MAX_BYTES = 1 << 30  # the largest entry of the PDB has a third of this
_FURTHEST = 1e5  # angstroms from the origin


@dataclass
class EntryChain:
    properties: dict[str, object]  # of its Structure node
    proteins: dict[str, int] = field(default_factory=dict)  # accession, taxon or 0


@dataclass
class StructureEntry:
    chains: list[EntryChain] = field(default_factory=list)
    other_chains: list[str] = field(default_factory=list)  # nucleic acids, sugars, ligands
    models: int = 1


def read_entry(text: Text, is_mmcif: bool) -> StructureEntry:
    content = whole_content(text)
    if is_mmcif:
        structure, block = parse_mmcif(content, text.path)
        taxa = _mmcif_taxa(block)
    else:
        _refuse_if_cut(text, content)
        structure = parse_pdb(content, text.path)
        structure.merge_chain_parts()
        block, taxa = structure.make_mmcif_headers(), _pdb_taxa(content)
    if not len(structure) or not structure[0].count_atom_sites():
        raise InputError(text.path, "has no atoms: it is cut short, or is not a coordinate file")

    atoms = {chain.name: list(alpha_carbons(chain)) for chain in structure[0]}
    entry = StructureEntry(other_chains=[name for name in atoms if not atoms[name]], models=len(structure))
    atoms = {name: residues for name, residues in atoms.items() if residues}
    info, accessions = dict(structure.info), chain_accessions(block)
    stem = re.sub(rf"(?:{FILE_ENDING}|\.gz|\.txt)+$", "", PurePosixPath(text.name).name)
    for name, residues in atoms.items():
        chain_id, entry_id, chain_name = _identify(stem, info.get("_entry.id", ""), name, alone=len(atoms) == 1)
        coordinates = np.array([atom.pos.tolist() for _, atom in residues])
        if not (np.abs(coordinates) < _FURTHEST).all():
            raise InputError(text.path, f"chain {chain_name} has coordinates that are not numbers, or out of range")
        chain = Chain(chain_id, "".join(one_letter(residue.name) for residue, _ in residues), coordinates)
        modelled = alphafold_accession(entry_id)
        properties = {
            **{"id": chain_id, "entry": entry_id, "chain": chain_name, "file": stem},
            **{"length": len(chain), "sequence": chain.sequence, "coordinates": chain.pack()},
            "title": " ".join(info.get("_struct.title", "").split()) or None,
            "method": "predicted" if modelled else info.get("_exptl.method", "").lower() or None,
            "resolution": round(structure.resolution, 2) or np.nan,
            "plddt": round(float(np.mean([atom.b_iso for _, atom in residues])), 1) if modelled else np.nan,
        }
        proteins = [modelled] if modelled else accessions.get(name, [])
        # A fusion of two proteins names two organisms without saying which is which.
        organisms = taxa.get(name, set())
        taxon = min(organisms) if len(organisms) == 1 else 0
        entry.chains.append(EntryChain(properties, dict.fromkeys(proteins, taxon)))
    return entry


def _identify(stem: str, stated: str, chain: str, alone: bool) -> tuple[str, str, str]:
    """Id, entry and chain. The entry is the header's if that is a public one, else the file's name."""
    entry, chain_in_name = split_name(stem)
    if alone and len(chain_in_name) == 1:  # programs that cut out a chain may rename it
        chain = chain_in_name
    chain = chain or "A"  # as the PDB itself renamed blank chains
    stated = split_name(stated)[0]
    entry = stated if is_public(stated) else split_name(f"{stem}.pdb:{chain}")[0]
    return entry if alone and not is_public(entry) else joined(entry, chain), entry, chain


def whole_content(text: Text) -> bytes:
    """gemmi parses a structure in one piece."""
    content = bytearray()
    for _, block in text.blocks():
        content += block
        if len(content) > MAX_BYTES:
            raise InputError(text.path, f"is larger than the limit of {MAX_BYTES >> 30} GB for one structure")
    return bytes(content)


def _refuse_if_cut(text: Text, content: bytes) -> None:
    """Programs often leave out END, but the PDB's own files, which list their sequence, never do."""
    *_, before, last = (b"\n" + content[-400:].rstrip(b"\n")).split(b"\n")
    if last.startswith((b"END", b"TER", b"CONECT", b"MASTER")):
        return
    from_archive = content.startswith(b"HEADER") and b"\nSEQRES" in content
    mid_line = not content.endswith(b"\n") and len(last) < min(len(before.rstrip()), 66)
    if (from_archive and b"\nEND" not in content) or mid_line:
        raise InputError(text.path, "ends among its records: the file is cut short", content.rstrip().count(b"\n") + 1)


def chain_accessions(block: gemmi.cif.Block) -> dict[str, list[str]]:
    """The UniProt accessions of each chain."""
    references = block.find("_struct_ref.", ["id", "db_name", "pdbx_db_accession"])
    known = {row.str(0): row.str(2) for row in references if row.str(1).upper() in ("UNP", "SWS", "TREMBL")}
    by_chain: dict[str, list[str]] = {}
    for row in block.find("_struct_ref_seq.", ["ref_id", "pdbx_strand_id"]):
        if accession := re.match(ACCESSION, known.get(row.str(0), "")):
            by_chain.setdefault(row.str(1), []).append(accession[0])
    return by_chain


def _mmcif_taxa(block: gemmi.cif.Block) -> dict[str, set[int]]:
    by_entity: dict[str, set[int]] = {}
    for category, entity, taxon in (
        ("_entity_src_gen.", "entity_id", "pdbx_gene_src_ncbi_taxonomy_id"),
        ("_entity_src_nat.", "entity_id", "pdbx_ncbi_taxonomy_id"),
        ("_pdbx_entity_src_syn.", "entity_id", "ncbi_taxonomy_id"),
        ("_ma_target_ref_db_details.", "target_entity_id", "ncbi_taxonomy_id"),
    ):
        for row in block.find(category, [entity, taxon]):
            by_entity.setdefault(row.str(0), set()).update(_numbers(row.str(1)))
    polymers = block.find("_entity_poly.", ["entity_id", "pdbx_strand_id"])
    return {chain.strip(): by_entity.get(row.str(0), set()) for row in polymers for chain in row.str(1).split(",")}


def _pdb_taxa(content: bytes) -> dict[str, set[int]]:
    """COMPND gives each molecule's chains and SOURCE its organism; gemmi reads neither."""

    def by_molecule(record: str, key: str) -> dict[str, str]:
        text = " ".join(re.findall(rf"(?m)^{record}.{{4}}(.{{0,70}})", head))
        molecules = (molecule.partition(";") for molecule in text.split("MOL_ID:")[1:])
        return {number.strip(): ",".join(re.findall(rf"\b{key}:([^;]*)", rest)) for number, _, rest in molecules}

    head = content[: max(content.find(b"\nATOM  "), 0)].decode()
    taxa = by_molecule("SOURCE", "ORGANISM_TAXID")
    molecules = by_molecule("COMPND", "CHAIN").items()
    return {
        chain.strip(): _numbers(taxa.get(number, "")) for number, chains in molecules for chain in chains.split(",")
    }


def _numbers(text: str) -> set[int]:
    synthetic_construct = 32630
    return {int(number) for number in re.findall(r"\b\d{1,9}\b", text)} - {synthetic_construct}
