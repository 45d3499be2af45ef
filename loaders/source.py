"""What a reader makes of a file: tables with identifiers as written, and an account of every row."""

from dataclasses import dataclass, field

import pandas as pd

# The required columns of each table. Text is the `str` dtype, `line` is the line in the file, and a `taxon` column
# (int, 0 where the row gives none) is optional everywhere. Further columns become properties in the graph.
TABLES = {
    # One row a reported pair; repeats and self-pairs stay. weight is in (0, 1]. Optional: score (as written),
    # taxon_a and taxon_b in place of taxon, physical (bool; true if absent), methods, publications and databases
    # (text joined by "|"), and numeric channels such as coexpression.
    "interactions": ("line", "a", "b", "weight"),
    # What a record says about its subject. role is one of ROLES. Needs no repeats of the same claim.
    "identifiers": ("line", "subject", "value", "role"),
    # GO annotations. evidence and qualifier may be empty; negated is true for NOT.
    "annotations": ("line", "protein", "term", "evidence", "qualifier", "negated"),
    # Memberships of named sets. `set` is unique in the file; kind is one of SET_KINDS.
    "sets": ("line", "set", "name", "kind", "protein"),
    # A user's own columns, each a number or text, under their names; a protein may have several rows.
    "values": ("line", "protein"),
    # Amino acids in capitals; a protein may have several. And pairs from a search, with identity in percent.
    "sequences": ("line", "protein", "sequence"),
    "homologues": ("line", "a", "b", "bits", "evalue", "identity"),
    # An ontology, as kb.Ontology takes it: live terms (optional: subsets), links, and old ids with their live term.
    "terms": ("line", "id", "name", "aspect"),
    "links": ("child", "parent", "relation"),
    "redirects": ("old", "new"),
    # One row a protein chain; id is unique to entry and chain. Binary columns become byte arrays in the graph.
    "structures": ("line", "id", "entry", "chain"),
    # Which protein a chain belongs to, and scores between chains. `structure`, `a` and `b` are chain ids.
    "structure_proteins": ("line", "structure", "protein"),
    "similarities": ("line", "a", "b", "score", "measure"),
}

ROLES = (
    "id",  # a stable identifier of the subject, such as P04637, entrez:7157, HGNC:11998 or YDR172W
    "secondary",  # a stable identifier that finds the subject but is not its current one
    "name",  # its primary symbol
    "previous",  # a former symbol
    "synonym",  # any other name; ORF names are recognised among these
    "description",  # what it is, in words
)

COMPLEX_KINDS = (
    "complex",  # a curated complex
    "predicted_complex",  # one from a map such as hu.MAP: it names no other, and none is judged by it
)
SET_KINDS = (
    *COMPLEX_KINDS,
    "gene_set",  # a pathway, signature or plain list, such as essential genes
    "label",  # a function category, such as a FunCat code
    "domain",  # a protein domain, such as a Pfam family
)


def no_skipped_rows() -> pd.DataFrame:
    return pd.DataFrame({"line": [], "reason": [], "text": []}).astype({"line": int, "reason": "str", "text": "str"})


@dataclass
class Source:
    """A parsed file.

    `rows` counts the data rows read. Each is either a `line` of the first table, or listed in `skipped`, or counted
    in `filtered`. Any further tables hold what those same rows say besides.
    """

    format: str
    tables: dict[str, pd.DataFrame]
    rows: int
    skipped: pd.DataFrame = field(default_factory=no_skipped_rows)  # line, reason (a short fixed phrase), text
    filtered: dict[str, int] = field(default_factory=dict)  # by reason: rows too many or too plain to list
    notes: list[str] = field(default_factory=list)  # sentences for the load report, such as how scores were scaled
    release: str = ""  # the version or date that the file states
    # True where rows come from many organisms and do not say which, as in SIFTS: an identifier then goes to the
    # protein that has it, and choosing an organism leaves out those that no other dataset knows.
    spans_organisms: bool = False
