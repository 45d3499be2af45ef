"""Tables with a protein and GO ids in each row: NCBI's gene2go, a BioMart export or a user's own."""

import re
from functools import reduce

from kb.errors import InputError
from kb.loaders.parsing import NO_IDENTIFIER, Format, Layout, Sample, Tally, has_columns, layout_of
from kb.loaders.parsing.annotations import BETWEEN_TERMS, GO_TERM, NO_TERM, annotation_rows, listed_terms
from kb.loaders.parsing.cells import split_names
from kb.loaders.parsing.identifier_columns import IdentifierColumns
from kb.loaders.parsing.protein_columns import partner_columns, possible_columns
from kb.loaders.parsing.rows import REST
from kb.loaders.parsing.sets import usable_members
from kb.loaders.parsing.values import lists_proteins
from kb.loaders.parsing.vocabulary import TAXON_COLUMN
from kb.loaders.source import Source

_FACTS = {"evidence": "(?:go|goterm)?evidence(?:code)?", "qualifier": "qualifiers?", "taxon": TAXON_COLUMN}
_EVIDENCE_CODE = re.compile(r"EXP|I[A-Z]{1,2}|H[A-Z]{2}|[TN]AS|ND|RCA")


def recognise(sample: Sample) -> bool:
    layout = layout_of(sample)
    is_network = layout.header.names and partner_columns(layout)
    if is_network or layout.header.find("entry members subunits complex.* cluster.* fdr padj(?:ust)?") is not None:
        return False
    return bool(_term_columns(layout)) and len(layout.filled) > 1


def read(sample: Sample, tally: Tally) -> Source:
    layout = layout_of(sample)
    terms, facts = _term_columns(layout), layout.header.columns(**_FACTS)
    if not terms:
        raise InputError(sample.path, "has no column of GO ids" if layout.body else "has no data rows")
    if (members := _member_list(layout, terms)) is not None:
        return _read_by_term(tally, layout, terms[0], members)
    if not layout.header.names:
        later = [i for i in layout.filled[:20] if i > terms[0]]
        facts["evidence"] = next((i for i in later if layout.share(i, _EVIDENCE_CODE.fullmatch) > 0.8), None)
        facts["qualifier"] = next((i for i in later if "NOT" in "|".join(layout.column(i)).split("|")), None)
    unnamed = [] if layout.header.names else [i for i in layout.filled if i not in terms][1:]
    names = IdentifierColumns(
        tally, layout, [*terms, *facts.values(), *unnamed, layout.header.find("aspect namespace ontology")]
    )
    if tally.format == "go-table":
        tally.say(
            f"GO annotations: the proteins of {names.label}, with the terms of {', '.join(map(layout.label, terms))}"
        )
    lists = {f"terms {i}": i for i in terms}
    for batch in tally.batches(layout.header, {**names.columns, **lists, **facts}):
        batch = tally.of_written_organism(batch)
        listed = reduce(lambda left, right: left + " " + right, (batch[name] for name in lists)).str.upper()
        batch, claims = names.identify(
            tally.skip(batch, ~listed.str.contains(f"(?:^|{BETWEEN_TERMS}){GO_TERM}(?:{BETWEEN_TERMS}|$)"), NO_TERM)
        )
        tally.add("annotations", listed_terms(batch, listed.loc[batch.index]))
        names.add_claims(claims)
    return tally.source("annotations")


def _member_list(layout: Layout, terms: list[int]) -> int | None:
    """Where each row is a term: the column that lists its proteins, or the first of those that have one each."""
    if len(terms) > 1 or layout.variety(terms[0]) < 1 or layout.share(terms[0], re.compile(GO_TERM).fullmatch) < 1:
        return None
    others = [i for i in layout.filled[:200] if i != terms[0]]
    if not layout.header.names and terms == [0] and len({len(row.cells) for row in layout.body}) > 1:
        return REST + 1 if all(map(layout.holds_names, others)) else None
    listing = [i for i in others if layout.share(i, lists_proteins) > 0.1]
    return listing[0] if len(listing) == 1 and set(possible_columns(layout, terms)) <= set(listing) else None


def _read_by_term(tally: Tally, layout: Layout, term: int, members: int) -> Source:
    listed = "that follow it" if members >= REST else f"listed in {layout.label(members)}"
    tally.say(f"GO annotations: the term of {layout.label(term)}, for the proteins {listed}")
    for batch in tally.batches(layout.header, {"term": term, "members": members}):
        batch = tally.skip(batch, ~batch["term"].str.fullmatch(GO_TERM), NO_TERM)
        proteins = usable_members(tally, split_names(batch["members"], r"[\s,;/]+", ","))
        batch = tally.skip(batch, ~batch.index.to_series().isin(proteins.index), NO_IDENTIFIER)
        rows = batch.loc[proteins.index].assign(protein=proteins.array, evidence="", qualifier="")
        tally.add("annotations", annotation_rows(rows))
    tally.format = "go-table"  # gene2go has no such layout
    return tally.source("annotations")


def _term_columns(layout: Layout) -> list[int]:
    return [i for i in layout.filled[:200] if layout.share(i, re.compile(GO_TERM, re.IGNORECASE).search) > 0.5]


FORMATS = (
    Format("gene2go", "NCBI gene2go", has_columns("taxid", "geneid", "goid"), read),
    Format("go-table", "table of proteins and GO ids", recognise, read),
)
