"""Which columns of a table name sets or list their members, and what kind of sets they are."""

import re
from functools import lru_cache

from kb.loaders.parsing.layout import CELLS_JUDGED, Layout
from kb.loaders.parsing.protein_columns import possible_columns, share_names
from kb.loaders.parsing.sets import PREDICTED_MAP
from kb.loaders.parsing.values import NAMES, Holds, lists_proteins, looks_like_protein
from kb.loaders.parsing.vocabulary import CLUSTER_COLUMN, PROTEIN_COLUMN, VAGUE_COLUMN, identifier_kind

# By kind of set, the column that identifies it.
_SET_COLUMNS = {
    "complex": "complex(?:id|ac|number)? complexname",
    "label": "(?:mips)?funcat(?:ids?|codes?)? labels? (?:functional)?(?:category|categories|class) function",
    "gene_set": f"{CLUSTER_COLUMN} (?:pathway|geneset|set|signature|term)(?:id)? (?:pathway|geneset|set|gs)name",
    "domain": "(?:pfam|interpro|domain)(?:s|ids?)?",
}
_SET_NAME = "(?:complex|cluster|module|pathway|geneset|set|term|funcat|category|label)(?:name|description)"
_SUBUNITS = "members|subunits|components"
_PROTEIN_GROUP = "(?:majority|pg|master)?protein(?:groups?|ids?|accessions?)|accessions?"
_FUNCAT = re.compile(r"0[0-9](?:\.[0-9]{2})*|[0-9]{2}(?:\.[0-9]{2}){2,}")


@lru_cache(maxsize=1)
def member_column(layout: Layout) -> int | None:
    """The column that lists the proteins of a set. One of protein groups or of synonyms has no set beside it."""
    if not layout.header.names or len(layout.filled) < 2:
        return None
    shares = {i: _share_of_lists(layout, i) for i in layout.filled[:CELLS_JUDGED]}
    of_sets = _headed_set_column(layout) is not None or layout.header.find("size") is not None
    for pattern in (*_SUBUNITS.split("|"), "genelist", *(["proteins", "genes"] if of_sets else [])):
        column = layout.header.find(pattern)
        if column is not None and layout.share(column, re.compile(r"[\s,;|/]").search) > 0.5:
            return column
    lists = [i for i, share in shares.items() if share >= (0.5 if of_sets else 0.85) and _may_list(layout, i, of_sets)]
    others = [i for i in shares if i not in lists]
    if not lists or any(_names_one_protein(layout, i) for i in others):
        return None
    if not of_sets and not any(layout.holds(i) in (Holds.WORDS, Holds.PHRASES, Holds.TERMS) for i in others):
        return None
    return min(lists, key=lambda i: (not _lists_accessions(layout, i), -shares[i], layout.key(i)))


def _share_of_lists(layout: Layout, position: int) -> float:
    return 0 if layout.holds(position) in (Holds.MEASUREMENTS, Holds.FLAGS) else layout.share(position, lists_proteins)


def _may_list(layout: Layout, position: int, of_sets: bool) -> bool:
    key = layout.key(position)
    if not of_sets and re.fullmatch(_PROTEIN_GROUP, key):
        return False
    has_letters = layout.share(position, re.compile("[A-Za-z]").search) > 0.5
    return (has_letters or re.search("gene|entrez", key) is not None) and layout.holds(position) is not Holds.TERMS


def _names_one_protein(layout: Layout, position: int) -> bool:
    key = layout.key(position)
    headed = any(re.fullmatch(pattern, key) for pattern in PROTEIN_COLUMN.split())
    if layout.holds(position) is Holds.WHOLE_NUMBERS:
        return identifier_kind(key) == "entrez"
    worded = layout.holds(position) is Holds.WORDS and headed and not re.fullmatch(VAGUE_COLUMN, key)
    return worded or layout.holds(position) is Holds.IDENTIFIERS


def _lists_accessions(layout: Layout, position: int) -> bool:
    return re.search("uniprot|acc", layout.key(position)) is not None or layout.holds(position) is Holds.IDENTIFIERS


def set_column(layout: Layout, members: int | None = None) -> int | None:
    """The column that says which set a row is, or which its protein is in."""
    if len(layout.filled) < 2:
        return None
    if found := _headed_set_column(layout):
        return found[1]
    others = [i for i in layout.filled[:CELLS_JUDGED] if i != members]
    if members is not None:
        others = [i for i in others if layout.share(i, lists_proteins) < 0.5] or others
        return min(others, key=lambda i: _unfit_as_id(layout, i))
    terms = [i for i in others if layout.holds(i) is Holds.TERMS]
    if len(terms) == 1 and len(possible_columns(layout)) == 1 and len(others) <= 3:
        return terms[0]
    return None if layout.header.names or len(others) != 2 else _unheaded_label(layout, *others)


def _unfit_as_id(layout: Layout, position: int) -> tuple[bool, bool, bool, str]:
    named = layout.key(position).endswith("id") or layout.holds(position) is Holds.TERMS
    measured = layout.holds(position) in (Holds.MEASUREMENTS, Holds.FLAGS, Holds.WHOLE_NUMBERS)
    one_each = len(set(layout.column(position))) == len(layout.body)
    return not one_each, not named, measured, layout.key(position)


def _unheaded_label(layout: Layout, first: int, second: int) -> int | None:
    if layout.holds_names(first) and layout.share(second, _FUNCAT.fullmatch) > 0.2:
        return second
    for label, proteins in ((second, first), (first, second)):
        lower_case = layout.share(proteins, str.islower) > 0.5 and layout.share(proteins, looks_like_protein) < 0.5
        named = layout.holds(proteins) in NAMES or layout.holds(label) is Holds.PHRASES
        if named and not lower_case and layout.is_category(label) and not share_names(layout, first, second):
            return label
    return None


def _headed_set_column(layout: Layout) -> tuple[str, int] | None:
    found = ((kind, layout.header.find(pattern)) for kind, pattern in _SET_COLUMNS.items())
    never = (Holds.SEQUENCES, Holds.IDENTIFIERS)
    return next(((kind, i) for kind, i in found if i is not None and layout.holds(i) not in never), None)


def name_column(layout: Layout, members: int | None) -> int | None:
    return layout.header.find(_SET_NAME if members is None else f"{_SET_NAME} name description")


def confidence_column(layout: Layout) -> int | None:
    return layout.header.find(".*confidence (?:complex)?(?:score|probability)")


def kind_of_sets(layout: Layout, column: int, members: int | None) -> str:
    """Complexes only where the table says so, and curated ones only if nothing says that they are predicted."""
    kind = next((kind for kind, names in _SET_COLUMNS.items() if layout.header.find(names) == column), "")
    said = " ".join([layout.key(column), *layout.values(column)[:1]])
    subunits = members is not None and re.fullmatch(_SUBUNITS, layout.key(members)) is not None
    clusters = re.fullmatch(CLUSTER_COLUMN, layout.key(column)) is not None
    if subunits and clusters:  # as ClusterONE and MCODE write
        return "predicted_complex"
    if kind == "complex" or (not kind and (subunits or re.search("(?i)complex|cpx-|corum|humap", said))):
        doubted = confidence_column(layout) is not None or PREDICTED_MAP.search(f"{said} {layout.sample.text.name}")
        return "predicted_complex" if doubted else "complex"
    if kind:
        return kind
    if layout.share(column, re.compile("PF[0-9]|IPR[0-9]").match) > 0.5:
        return "domain"
    return "gene_set" if members is not None or layout.holds(column) is Holds.TERMS else "label"
