"""Rows of the annotations table."""

import re

import pandas as pd

from kb.loaders.parsing.cells import convert_distinct, explode, undashed
from kb.loaders.parsing.sample import Sample
from kb.loaders.parsing.tally import NOT_A_PROTEIN, Tally

GO_TERM = r"GO:[0-9]{7}"
BETWEEN_TERMS = r"[^A-Z0-9:]+(?:[PFC]:)?|^[PFC]:"  # Blast2GO puts the aspect in front
NO_TERM = "no GO term"
# Databases of things other than proteins, and those whose identifiers say by their form where they are from.
_NON_PROTEIN_DATABASES = ["complexportal", "rnacentral", "intact", "chebi"]
_SELF_EVIDENT = ["", "uniprotkb", "uniprot", "sgd", "ensembl", "refseq"]


def add_annotations(tally: Tally, batch: pd.DataFrame, no_protein: pd.Series | bool = False) -> pd.DataFrame:
    """Keep the rows of a GAF or GPAD file that have a protein, by `database` and `id`, and a GO term; return them."""
    batch = tally.skip(batch, batch["database"].str.lower().isin(_NON_PROTEIN_DATABASES) | no_protein, NOT_A_PROTEIN)
    batch = batch.assign(protein=_qualified_ids(batch["database"], batch["id"]), term=batch["term"].str.upper())
    batch = tally.identified(batch, "protein")
    batch = tally.skip(batch, ~batch["term"].str.fullmatch(GO_TERM), NO_TERM)
    tally.add("annotations", annotation_rows(batch))
    return batch


def annotation_rows(batch: pd.DataFrame) -> pd.DataFrame:
    """From protein, term, evidence, a qualifier that may include NOT, and perhaps taxon."""
    words = batch["qualifier"]
    return batch[[name for name in ("protein", "term", "taxon") if name in batch]].assign(
        evidence=undashed(batch["evidence"]).str.upper(),
        qualifier=convert_distinct(
            words, lambda cell: "|".join(word for word in _words(cell) if word.upper() != "NOT")
        ),
        negated=convert_distinct(words, lambda cell: "NOT" in _words(cell.upper()), "bool"),
    )


def listed_terms(batch: pd.DataFrame, lists: pd.Series, evidence: str = "") -> pd.DataFrame:
    """One annotation for each GO id in a cell, whatever stands between them."""
    words = explode(lists[lists != ""].str.upper(), BETWEEN_TERMS)
    terms = words[words.str.fullmatch(GO_TERM)]
    rows = batch.filter(["protein", "taxon", "evidence", "qualifier"]).loc[terms.index]
    unsaid = {name: text for name, text in (("evidence", evidence), ("qualifier", "")) if name not in rows}
    return annotation_rows(rows.assign(term=terms.array, **unsaid))


def _qualified_ids(databases: pd.Series, identifiers: pd.Series) -> pd.Series:
    """An identifier with its database in front, unless it shows that itself."""
    databases = databases.str.lower().replace({"ncbigene": "entrez", "geneid": "entrez"})
    plain = databases.isin(_SELF_EVIDENT) | identifiers.str.match("MGI:|HGNC:") | (identifiers == "")
    return identifiers.where(plain, databases + ":" + identifiers)


def stated_date(sample: Sample) -> str:
    return sample.stated(r"(?i)!\s*(?:date[- ]generated|generated|date): *([-/0-9]{8,10})")


def _words(qualifier: str) -> list[str]:
    return re.findall(r"\w[\w:]*", qualifier)
