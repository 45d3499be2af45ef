"""Which protein each chain belongs to: SIFTS tables, and a user's own."""

import re

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import Claims, Format, Header, Sample, Tally, named_column
from kb.loaders.parsing.cells import convert_distinct, explode, first_filled, only, to_numbers
from kb.loaders.readers.structures.names import PDB_ID, chain_id, names_structure, split_name
from kb.loaders.source import Source

_SIFTS_STAMP = r"\"?# (\d{4}/\d\d/\d\d) - \d\d:\d\d"
_ACCESSION = "spprimary accession uniprot(?:kb)?(?:id|ac|acc|accession)?"
_GENE = "gene(?:name|symbol)? symbol orf"
_PROTEIN = f"{_ACCESSION} protein(?:id|name)? {_GENE} entrez(?:id)?"
_ENTRY = "pdb(?:id|code|entry)?"
_CHAIN = "chain(?:id)?"
_WHOLE_NAME = "structure(?:id)? pdbchain (?:pdb|structure|model)?file(?:name)? model path"


def _is_sifts(sample: Sample) -> object:
    return sample.header_with("pdb", "spprimary") or (sample.stated(_SIFTS_STAMP) and sample.header_with("pdb"))


def _read_sifts(sample: Sample, tally: Tally) -> Source:
    if not (header := sample.header_with("pdb", "spprimary accession")):
        raise InputError(sample.path, "is a SIFTS table without UniProt accessions: load pdb_chain_uniprot instead", 2)
    columns = header.columns(
        entry="pdb", chain="chain", protein="spprimary accession", pfam="pfamid", first="spbeg", last="spend"
    )
    has_pfam, has_chains = columns["pfam"] is not None, columns["chain"] is not None
    for batch in tally.batches(header, columns):
        batch = tally.identified(batch, "protein")
        listed = batch["entry"].str.fullmatch(rf"(?:pdb_0000)?{PDB_ID}(?:;(?:pdb_0000)?{PDB_ID})*;?")
        batch = tally.skip(batch, ~listed, "not a PDB id")
        entries = explode(batch["entry"], ";").str.lower().str.removeprefix("pdb_0000")
        rows = batch.loc[entries.index].assign(structure=entries.array)
        if has_chains:
            rows["structure"] += ("_" + rows["chain"]).where(rows["chain"] != "", "")
        spans = {f"{end}_residue": to_numbers(rows[end]) for end in ("first", "last") if columns[end] is not None}
        tally.add("structure_proteins", rows[["structure", "protein"]].assign(**spans))
        if has_pfam:
            tally.add("sets", _domains(batch["protein"], batch["pfam"]))
    tally.add("structure_proteins", _whole_spans(tally.take("structure_proteins")))
    tally.add("sets", tally.take("sets").drop_duplicates())
    if not has_chains:
        tally.notes.append("This table names entries, not chains. Load pdb_chain_uniprot to link chains to proteins.")
    source = tally.source("structure_proteins", sample.stated(_SIFTS_STAMP).replace("/", "-"))
    source.spans_organisms = True
    return source


def _whole_spans(rows: pd.DataFrame) -> pd.DataFrame:
    """SIFTS gives a row for each unbroken stretch; a link keeps the first and last residue of them all."""
    for column, extreme in (("first_residue", "min"), ("last_residue", "max")):
        if column in rows:
            ends = rows.groupby(["structure", "protein"], sort=False)[column].transform(extreme)
            rows[column] = ends.where(ends.abs() < 1e9).round().astype("Int64")
    return rows


def _domains(proteins: pd.Series, families: pd.Series) -> pd.DataFrame:
    families = explode(families, "[;,| ]")
    families = families[families.str.fullmatch(r"PF\d{5}")]
    members = proteins[families.index]
    return pd.DataFrame({"set": families.array, "name": families.array, "kind": "domain", "protein": members})


def _table_layout(sample: Sample, chosen: str | None = None) -> tuple[Header, dict[str, int | None]] | None:
    for structure in (f"{_ENTRY} {_WHOLE_NAME}", _CHAIN):
        if header := sample.header_with(structure, *(() if chosen else (_PROTEIN,))):
            columns = header.columns(name=structure, chain=_CHAIN, protein=_PROTEIN, gene=_GENE, entrez="entrez(?:id)?")
            columns |= header.columns(pfam="pfam(?:id)?s?", taxon="(?:ncbi)?tax(?:on|onomy)?(?:id)? organism species")
            if columns["chain"] == columns["name"]:
                columns["chain"] = None
            if chosen:
                columns |= {"protein": named_column(sample, header, chosen), "gene": None, "entrez": None}
            return header, columns
    rows = sample.rows
    if rows and sample.mostly(lambda cells: len(cells) == 2 and _is_chain(cells[0]) and not names_structure(cells[1])):
        header = Header() if _is_chain(rows[0].cells[0]) else Header(rows[0].line, tuple(rows[0].cells))
        return header, {"name": 0, "protein": 1, **dict.fromkeys(("chain", "gene", "entrez", "pfam", "taxon"))}
    return None


def _is_chain(cell: str) -> bool:
    """Stricter than `names_structure`, since a gene such as 4EBP1 must not turn an edge list into this table."""
    return names_structure(cell) and bool(re.search(r"[_:.]|^AF-", cell))


def _is_chain_table(sample: Sample) -> bool:
    if not (layout := _table_layout(sample)):
        return False
    header, columns = layout
    cells = sample.column(header, columns["name"])
    if columns["name"] is not None and header.names and header.keys[columns["name"]] in ("structure", "structureid"):
        return True
    # A table of proteins that lists each one's PDB entries leaves cells empty, or joins several.
    return sum(map(names_structure, cells)) > 0.8 * len(sample.body(header)) and not any(";" in cell for cell in cells)


def _read_chain_table(sample: Sample, tally: Tally) -> Source:
    if not (layout := _table_layout(sample, tally.options.id_column)):
        raise InputError(sample.path, "needs a header with `structure` (or `pdb` and `chain`) and `protein`", 1)
    header, columns = layout
    for batch in tally.batches(header, columns):
        batch = tally.of_written_organism(batch)
        damaged = batch["name"].str.fullmatch(r"|\d[.,]\d+E\+\d+")  # 1e10 after a spreadsheet
        batch = tally.skip(batch, damaged, "no structure id")
        batch = tally.identified(batch.assign(protein=first_filled(batch["protein"], batch["gene"])), "protein")
        proteins = explode(batch["protein"], "[;,]")
        rows = batch.loc[proteins.index].assign(protein=proteins.array).reset_index(names="line")
        chains = explode(rows["chain"].where(rows["chain"] != "", "_"), "[;,/ ]")
        rows = rows.loc[chains.index].assign(chain=chains.array).set_index("line")
        rows["structure"] = convert_distinct(rows["name"] + "\t" + rows["chain"], _structure_id)
        tally.add("structure_proteins", rows[["structure", "protein", "taxon"]])

        single = batch[~batch["protein"].str.contains("[;,]")]
        claims = Claims(single["protein"], single["taxon"])
        genes = single["gene"].where(~single["gene"].isin(tally.faults(single["gene"]).index), "")
        claims.add("name", only(genes, r"[^;, ]+").where(genes != single["protein"], ""))
        claims.entrez(only(single["entrez"], "[^;,]+"))
        tally.add("identifiers", claims.distinct())
        tally.add("sets", _domains(single["protein"], single["pfam"]).drop_duplicates())
    return tally.source("structure_proteins")


def _structure_id(name_and_chain: str) -> str:
    name, _, chain = name_and_chain.rpartition("\t")
    return chain_id(name) if chain == "_" else f"{split_name(name)[0]}_{chain}"


FORMATS = (
    Format("sifts", "chains and their proteins (SIFTS)", _is_sifts, _read_sifts),
    Format("chain-table", "table of chains and proteins", _is_chain_table, _read_chain_table),
)
