"""UniProt's two identifier mappings: idmapping.dat, a value a row, and idmapping_selected.tab, an entry a row."""

import re

import pandas as pd

from kb.loaders.identity.keys import ORF
from kb.loaders.parsing import ENSEMBL, ENTRY_NAME, NOT_AN_IDENTIFIER, REFSEQ, UNIPROT, Claims, Format, Sample, Tally
from kb.loaders.parsing.cells import only, to_taxa
from kb.loaders.source import Source

_SELECTED = {
    "subject": 0,
    "entry": 1,
    "entrez": 2,
    "refseq": 3,
    "taxon": 12,
    "gene": 18,
    "transcript": 19,
    "product": 20,
}
_STABLE_TYPES = ["HGNC", "MGI", "SGD", "STRING", "RefSeq", "RefSeq_NT", "Ensembl", "Ensembl_TRS", "Ensembl_PRO"]
_STABLE = rf"HGNC:[0-9]+|MGI:[0-9]+|S[0-9]{{9}}|[0-9]+\.\S+|{ENSEMBL}|{REFSEQ}"
_SYNONYM_TYPES = ["UniProtKB-ID", "Gene_Synonym", "Gene_ORFName", "Gene_OrderedLocusName", "FlyBase", "WormBase"]
_TYPES = {*_STABLE_TYPES, *_SYNONYM_TYPES, "Gene_Name", "GeneID", "NCBI_TaxID"}


def recognise_rows(sample: Sample) -> bool:
    typed = any(row.cells[1] in _TYPES for row in sample.rows if len(row.cells) == 3)
    return typed and sample.mostly(lambda cells: len(cells) == 3 and re.fullmatch(UNIPROT, cells[0]))


def recognise_selected(sample: Sample) -> bool:
    return sample.mostly(
        lambda cells: len(cells) > 12 and re.fullmatch(ENTRY_NAME, cells[1]) and cells[12].isdecimal()
    ) and sample.mostly(lambda cells: re.fullmatch(UNIPROT, cells[0]))


def read_rows(sample: Sample, tally: Tally) -> Source:
    waiting: pd.DataFrame | None = None
    for batch in tally.batches(sample.start(), {"subject": 0, "type": 1, "value": 2}):
        batch = tally.filter(batch, ~batch["type"].isin(_TYPES), NOT_AN_IDENTIFIER)
        batch = pd.concat([waiting, batch.assign(subject=batch["subject"].str.replace("-[0-9]+$", "", regex=True))])
        # One row gives the organism of an entry, whose rows may go on in the next batch.
        unfinished = batch["subject"].isin(batch["subject"].iloc[-1:])
        waiting = batch[unfinished]
        _add_entries(tally, batch[~unfinished])
    if waiting is not None:
        _add_entries(tally, waiting)
    return tally.source("identifiers")


def _add_entries(tally: Tally, batch: pd.DataFrame) -> None:
    stated = batch[batch["type"] == "NCBI_TaxID"].drop_duplicates("subject")
    taxa = batch["subject"].map(to_taxa(stated["value"]).set_axis(stated["subject"])).fillna(0).astype("int64")
    batch = tally.identified(tally.of_organism(batch.assign(taxon=taxa)), "subject")

    def of(*types: str) -> pd.Series:
        return batch["value"][batch["type"].isin(types)]

    claims = Claims(batch["subject"], batch["taxon"]).add("id", batch["subject"].drop_duplicates())
    claims.add("name", of("Gene_Name")).entrez(of("GeneID")).add("id", only(of(*_STABLE_TYPES), _STABLE))
    claims.add("id", only(of("Gene_OrderedLocusName"), ORF)).add("synonym", of(*_SYNONYM_TYPES))
    tally.add_records(batch, claims.rows(), NOT_AN_IDENTIFIER)


def read_selected(sample: Sample, tally: Tally) -> Source:
    for batch in tally.batches(sample.start(), _SELECTED):
        batch = tally.identified(tally.of_written_organism(batch), "subject")
        claims = Claims(batch["subject"], batch["taxon"]).add("id", batch["subject"]).add("synonym", batch["entry"])
        for name in ("gene", "transcript", "product", "refseq"):
            claims.matching("id", batch[name], f"{ENSEMBL}|{REFSEQ}|{ORF}")
        tally.add_records(batch, claims.entrez(batch["entrez"]).rows())
    return tally.source("identifiers")


FORMATS = (
    Format("idmapping", "UniProt idmapping.dat", recognise_rows, read_rows),
    Format("idmapping-selected", "UniProt idmapping_selected.tab", recognise_selected, read_selected),
)
