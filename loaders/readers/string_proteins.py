"""STRING's protein.info and protein.aliases files."""

import re

import pandas as pd

from kb.loaders.identity.keys import ACCESSION
from kb.loaders.parsing import NOT_AN_IDENTIFIER, Format, Header, Sample, Tally, convert_distinct, has_columns, only
from kb.loaders.parsing.claims import ENSEMBL, REFSEQ, Claims, entrez_ids
from kb.loaders.readers.string_links import string_release, string_taxa
from kb.loaders.source import Source

_INFO = {"subject": "stringproteinid proteinexternalid", "name": "preferredname"}
_ALIASES = {"subject": "stringproteinid", "alias": "alias", "source": "source"}
# What an alias is, by the end of its source's name. The first match counts; other sources name no protein.
_KINDS = {
    "entrez": r"geneid|entrez_id|(?:entrez|ncbi)_gene_id.*",
    "gene": r"ensembl_entrezgene",  # a number for some organisms, a symbol for others
    "reference": r"uniprot_ids|uniprot_id\(supplied_by_uniprot\)",
    "translation": r"ensembl_uniprot",  # the reference too, where the organism has no better source
    "accession": r"uniprot_ac",
    "database": r"dr_sgd|hgnc_id|ensembl_mgi|dr_mgi",
    "product": r"refseq.*|kegg_ncbi|ensembl_gene|ensembl_gene_id|ensembl_transcript|ensembl_translation",
    "previous": r"prev_symbol|previous_symbols",
    "synonym": r"_gn|_gn_\w+|uniprot_id|(?:kegg|sgd)_name|_name_synonym|sgd_synonym|sgd_primary|symbol"
    r"|external_synonym\w*|ensembl_hgnc|keggid_short|synonyms|flybase\w*|wormbase\w*|tair\w*|pombase\w*",
}


def read_info(sample: Sample, tally: Tally) -> Source:
    header = sample.need_header(*_INFO.values())
    for batch in tally.batches(header, header.columns(**_INFO, annotation="annotation")):
        batch = _of_organism(tally, batch)
        # The annotation is the protein's name, then paragraphs on its function.
        summary = batch["annotation"].str.replace(r"; .*|\.$|(?i:^annotation not available)", "", regex=True)
        named = batch["name"].where(batch["subject"].str.replace(r"^[0-9]+\.", "", regex=True) != batch["name"], "")
        claims = Claims(batch["subject"], batch["taxon"]).add("id", batch["subject"]).add("name", named)
        tally.add_records(batch, claims.add("description", summary).rows())
    return tally.source("identifiers", string_release(sample))


def read_aliases(sample: Sample, tally: Tally) -> Source:
    header = _old_aliases_header(sample) or sample.need_header(*_ALIASES.values())
    for batch in tally.batches(header, header.columns(**_ALIASES)):
        batch = _of_organism(tally, batch)
        kinds = convert_distinct(batch["source"], _kind)
        of = {kind: batch["alias"][kinds == kind] for kind in _KINDS}
        claims = Claims(batch["subject"], batch["taxon"])
        claims.add("id", entrez_ids(pd.concat([of["entrez"], of["gene"]])))
        claims.add("id", only(of["database"], "S[0-9]{9}|HGNC:[0-9]+|MGI:[0-9]+"))
        claims.add("id", only(of["reference"], ACCESSION)).add("secondary", only(of["accession"], ACCESSION))
        claims.add("secondary" if (batch["taxon"] == 9606).any() else "id", only(of["translation"], ACCESSION))
        stable = of["product"].str.fullmatch(f"{ENSEMBL}|{REFSEQ}")
        claims.add("id", of["product"][stable].str.replace(r"\.[0-9]+$", "", regex=True))
        names = pd.concat([of["synonym"], of["gene"], of["product"][~stable]])
        claims.add("previous", of["previous"]).add("synonym", names[~names.str.contains("^[0-9]+$|_mRNA$")])
        tally.add_records(batch, claims.rows(), NOT_AN_IDENTIFIER)
    tally.add("identifiers", _with_one_reference(tally.take("identifiers")))
    return tally.source("identifiers", string_release(sample))


def _of_organism(tally: Tally, batch: pd.DataFrame) -> pd.DataFrame:
    return tally.identified(tally.of_organism(batch.assign(taxon=string_taxa(batch["subject"]))), "subject")


def _old_aliases_header(sample: Sample) -> Header | None:
    """Up to version 11.0 the header was not split as the rows are."""
    if sample.lines[0].startswith("## string_protein_id ## alias ## source"):
        return Header(1, ("string_protein_id", "alias", "source"))
    return None


def _kind(sources: str) -> str:
    names = sources.lower().split()
    return next((kind for kind, end in _KINDS.items() if any(re.search(f"(?:{end})$", name) for name in names)), "")


def _with_one_reference(claims: pd.DataFrame) -> pd.DataFrame:
    """STRING lists accessions alphabetically, so of several none can be called the protein's own."""
    reference = ((claims["role"] == "id") & claims["value"].str.fullmatch(ACCESSION)).to_numpy()
    counts = claims[reference].groupby("subject")["value"].nunique()
    unclear = reference & claims["subject"].isin(counts.index[counts > 1]).to_numpy()
    return claims.assign(role=claims["role"].mask(unclear, "secondary"))


FORMATS = (
    Format("string-info", "STRING protein info", has_columns(*_INFO.values()), read_info),
    Format(
        "string-aliases",
        "STRING protein aliases",
        lambda sample: _old_aliases_header(sample) or sample.header_with(*_ALIASES.values()),
        read_aliases,
    ),
)
