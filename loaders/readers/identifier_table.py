"""Tables with one protein a row and its identifiers in named columns: HGNC, UniProt, BioMart or a user's own."""

import re

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import Format, Sample, Tally, has_columns, layout_of, to_taxa
from kb.loaders.parsing.annotations import listed_terms
from kb.loaders.parsing.identifier_columns import IdentifierColumns, column_kinds
from kb.loaders.parsing.own_columns import keep_values
from kb.loaders.parsing.protein_columns import are_synonyms, partner_columns
from kb.loaders.parsing.sequences import add_sequences, with_sequences
from kb.loaders.parsing.tally import NOT_CODING
from kb.loaders.parsing.vocabulary import ALIAS_KINDS, TAXON_COLUMN
from kb.loaders.source import Source

_FACTS = {
    "taxon": TAXON_COLUMN,
    "status": "status",
    "locus": "locusgroup locustype genetype genebiotype typeofgene",
    "terms": "geneontology(?:ids|go)",
}
_ORTHOLOGUE = (
    ".*(?:ortholog|homolog).* (?:human|mouse|rat|zebrafish|fly|worm|yeast)(?:gene)?(?:symbol|name|entrez|stableid)"
)
_MEASUREMENT = re.compile(r"-?[0-9]*\.[0-9]+(?:[eE].*)?|-?[0-9],[0-9]+|-[0-9]+")


def recognise(sample: Sample) -> bool:
    layout = layout_of(sample)
    if layout.header.keys == ["from", "to"]:  # UniProt's mapping service, or a network
        return "uniprot" in (namespaces := {layout.namespace(0), layout.namespace(1)}) and len(namespaces) == 2
    if layout.header.names and partner_columns(layout):
        return False
    columns = column_kinds(layout)
    kinds = set(columns.values())
    if not layout.header.names:
        # Two kinds of identifier that pair off one to one are no network.
        return len(kinds) == len(layout.filled) > 1 and are_synonyms(layout, *layout.filled[:2])
    measured = any(layout.share(i, _MEASUREMENT.fullmatch) > 0.3 for i in layout.filled[:100] if i not in columns)
    return len(columns) > 1 and bool(kinds - {*ALIAS_KINDS}) and not measured


def read(sample: Sample, tally: Tally) -> Source:
    layout = layout_of(sample)
    column = layout.header.find(_ORTHOLOGUE)
    if column is not None and tally.format == "identifiers" and not tally.options.format:
        cause = (
            f"pairs the genes of different organisms ({layout.label(column)}), and orthologues cannot be loaded: "
            "keep only one organism's columns, or say --format identifiers if these are all of one"
        )
        raise InputError(sample.path, cause, layout.header.line)
    names = IdentifierColumns(tally, layout)
    if tally.format == "identifiers":
        kinds = ", ".join(f"{layout.label(i)} as {kind}" for i, kind in names.kinds.items())
        tally.say(f"a table that defines proteins: {kinds}")
    accessions = [str(i) for i, kind in names.kinds.items() if kind == "uniprot"]
    # In a table of the user's own, a sequence may be a peptide's.
    facts = layout.header.columns(**_FACTS, **({"sequence": "sequence"} if tally.format == "uniprot-tsv" else {}))
    for batch in tally.batches(layout.header, names.columns | facts):
        batch = tally.of_organism(batch.assign(taxon=9606 if tally.format == "hgnc" else to_taxa(batch["taxon"])))
        batch, claims = names.identify(_protein_genes(tally, batch, accessions))
        tally.add_records(batch, said := claims.rows())
        if facts.get("sequence") is not None:
            add_sequences(tally, said, batch["sequence"])
        tally.add("annotations", listed_terms(batch, batch["terms"]))
    source = with_sequences(tally)
    if tally.format != "identifiers":
        return source
    rows = source.tables["identifiers"].rename(columns={"subject": "protein"})
    return keep_values(source, layout, rows, [*names.columns.values(), *facts.values()])


def _protein_genes(tally: Tally, batch: pd.DataFrame, accessions: list[str]) -> pd.DataFrame:
    batch = tally.filter(batch, batch["status"].str.lower().str.contains("withdrawn"), "withdrawn entry")
    other = batch["locus"].str.contains("(?i)rna|pseudo|phenotype|other|region|unknown")
    return tally.filter(batch, other & (batch[accessions] == "").all(axis=1), NOT_CODING)


def _is_uniprot(sample: Sample) -> object:
    header = sample.header_with("entry")
    return header and len(header.names) > 1 and layout_of(sample).namespace(header.keys.index("entry")) == "uniprot"


FORMATS = (
    Format("hgnc", "HGNC genes", has_columns("hgncid", "symbol approvedsymbol"), read),
    Format("uniprot-tsv", "UniProt table", _is_uniprot, read),
    Format("identifiers", "table of identifiers", recognise, read),
)
