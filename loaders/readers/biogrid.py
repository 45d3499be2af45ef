"""BioGRID's TAB 2.0 and TAB 3.0 files."""

import pandas as pd

from kb.loaders.identity.keys import ORF
from kb.loaders.parsing import REFSEQ, UNIPROT, Claims, Format, Sample, Tally, Weights, entrez_ids, has_columns
from kb.loaders.parsing.cells import first_filled, only, undashed
from kb.loaders.parsing.links import note_not_physical, protein_links, protein_methods
from kb.loaders.source import Source

_REQUIRED = ("officialsymbolinteractora", "officialsymbolinteractorb", "experimentalsystem")
_PARTNER = {
    "symbol": "officialsymbol",
    "entrez": "entrezgene",
    "biogrid": "biogridid",
    "locus": "systematicname",
    "synonyms": "synonyms",
    "taxon": "organism(?:id)?",
    "swissprot": "swissprotaccessions",
    "trembl": "tremblaccessions",
    "refseq": "refseqaccessions",
}
_COLUMNS = {
    **{f"symbol_{side}": f"officialsymbolinteractor{side}" for side in "ab"},
    "methods": "experimentalsystem",
    "publications": "publicationsource pubmedid",
    "type": "experimentalsystemtype",
    "databases": "sourcedatabase",
    **{f"{name}_{side}": f"{key}interactor{side}" for name, key in _PARTNER.items() for side in "ab"},
}


def read(sample: Sample, tally: Tally) -> Source:
    header = sample.need_header(*_REQUIRED)
    for batch in tally.batches(header, header.columns(**_COLUMNS)):
        batch = tally.of_written_organism(batch, "taxon_a", "taxon_b")
        batch = protein_methods(tally, protein_links(tally, batch, "type"))
        batch = tally.identified(batch.assign(a=_partner(batch, "a"), b=_partner(batch, "b")), "a", "b")
        for side in "ab":
            tally.add("identifiers", _claims(batch.drop_duplicates(side), side))
        papers = undashed(batch["publications"]).str.lower().str.replace("^([0-9])", r"pubmed:\1", regex=True)
        rows = batch[["a", "b", "taxon_a", "taxon_b", "methods", "physical"]]
        tally.add("interactions", rows.assign(publications=papers, databases=undashed(batch["databases"])))
    Weights(tally).finish()  # the Score column is each study's own, on its own scale
    note_not_physical(tally)
    return tally.source("interactions", sample.named_release(r"-([0-9]+\.[0-9]+\.[0-9]+)\."))


def _partner(batch: pd.DataFrame, side: str) -> pd.Series:
    return first_filled(
        entrez_ids(batch[f"entrez_{side}"]),
        only(batch[f"locus_{side}"], ORF),
        only(batch[f"swissprot_{side}"], UNIPROT),
        only(batch[f"biogrid_{side}"], "[0-9]+", "biogrid:"),
        batch[f"symbol_{side}"],
    )


def _claims(batch: pd.DataFrame, side: str) -> pd.DataFrame:
    of = {name: batch[f"{name}_{side}"] for name in _PARTNER}
    claims = Claims(batch[side], of["taxon"]).add("name", of["symbol"]).matching("id", of["locus"], ORF)
    claims.matching("id", of["swissprot"], UNIPROT).matching("id", of["refseq"], REFSEQ)
    claims.matching("secondary", of["trembl"], UNIPROT).add("synonym", of["synonyms"], "|")
    return claims.add("synonym", of["locus"].mask(of["locus"].str.fullmatch(ORF), "")).distinct()


FORMATS = (Format("biogrid", "BioGRID TAB2 and TAB3", has_columns(*_REQUIRED), read),)
