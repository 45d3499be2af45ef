"""Which columns of a table name proteins: by their values first, their header second, and never their order."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import combinations

from kb.errors import InputError
from kb.loaders.parsing.layout import CELLS_JUDGED, Layout
from kb.loaders.parsing.values import NAMES, Holds, counts_up, looks_like_protein
from kb.loaders.parsing.vocabulary import (
    FOLD_CHANGE,
    IDENTIFIER_COLUMNS,
    LIST_NAME,
    NOT_A_PROTEIN_NUMBER,
    PROTEIN_COLUMN,
    VAGUE_COLUMN,
    all_pairs,
    identifier_kind,
    paired_columns,
)

_NUMBERED_KINDS = ("entrez", "hgnc", "mgi")
_MOST_COMPARED = 12  # columns
_PATTERNS = PROTEIN_COLUMN.split()


def possible_columns(layout: Layout, taken: Collection[int | None] = ()) -> list[int]:
    """Those that could name proteins. Whole numbers can under a header that says so, or when nothing else could."""
    free = [i for i in layout.filled[:CELLS_JUDGED] if i not in taken]
    names = [i for i in free if layout.holds(i) in NAMES]
    numbers = [i for i in free if layout.holds(i) is Holds.WHOLE_NUMBERS]
    stated = [i for i in numbers if identifier_kind(layout.key(i)) in _NUMBERED_KINDS]
    if likely := [i for i in names if not layout.is_category(i)]:
        return sorted([*likely, *(i for i in stated if not _starts_at_one(layout, i))])
    numbers = [i for i in numbers if not re.fullmatch(NOT_A_PROTEIN_NUMBER, layout.key(i))]
    headed = [i for i in [*names, *numbers] if _header_rank(layout, i) < len(_PATTERNS)]
    if layout.header.names and len(free) > 3:  # in a wide table, numbers that repeat are counts
        numbers = [i for i in numbers if layout.variety(i) >= 0.95]
    return stated or headed or names or numbers


def protein_column(layout: Layout, taken: Collection[int | None] = ()) -> int:
    """The column that names the protein of each row. A close call is put to the user."""
    if not layout.body:
        raise InputError(layout.sample.path, "has no data rows")
    best = likeliest_columns(layout, taken)
    if len(best) == 1:
        return best[0]
    line = layout.header.line if layout.header.names else layout.body[0].line
    if best:
        rivals = " or ".join(map(layout.label, best[:6]))
        raise InputError(layout.sample.path, f"{rivals} could name the proteins: choose with --id-column", line)
    raise InputError(layout.sample.path, "no column looks like names of proteins: choose one with --id-column", line)


def likeliest_columns(layout: Layout, taken: Collection[int | None] = ()) -> list[int]:
    """The one that is best, or those between which nothing decides."""
    columns = _known_ones(layout, possible_columns(layout, taken))
    evidence = {i: _evidence(layout, i) for i in columns}
    best = [i for i in columns if evidence[i] == min(evidence.values())]
    if len(best) < 2 or not all(are_synonyms(layout, best[0], i) for i in best[1:_MOST_COMPARED]):
        return best
    return [min(best, key=lambda i: (-len(layout.column(i)), not layout.key(i), layout.key(i), layout.column(i)))]


def second_column(layout: Layout, first: int) -> int | None:
    """The symbols beside a column of other identifiers, for the rows where those are missing or unknown."""
    others = [i for i in possible_columns(layout, [first]) if layout.holds(i) is Holds.WORDS][:_MOST_COMPARED]
    for pattern in ("preygene", "(?:pg|t)?genes", IDENTIFIER_COLUMNS["symbol"], "genenames"):
        if headed := [i for i in others if re.fullmatch(pattern, layout.key(i))]:
            return headed[0]
    return next((i for i in others if not layout.header.names and are_synonyms(layout, first, i)), None)


def are_synonyms(layout: Layout, a: int, b: int) -> bool:
    """Whether two columns name the same protein in each row, as two kinds of identifier that pair off one to one do."""
    if layout.name_the_same(a, b):
        return True
    if layout.namespace(a) == layout.namespace(b) or len(layout.body) < 3:
        return False
    known_to_differ = min(layout.known_share(a), layout.known_share(b)) > 0.5
    return not known_to_differ and min(layout.variety(a), layout.variety(b)) >= 0.9


@lru_cache(maxsize=1)
def partner_columns(layout: Layout) -> dict[str, tuple[int, int]]:
    """The pairs of columns that name the two partners of a network, by kind of identifier, the most specific first."""
    if found := _headed_partners(layout):
        order = [kind for kind in IDENTIFIER_COLUMNS if kind != "symbol"] + ["symbol"]
        order.insert(order.index("names"), "")
        complete = {kind: all(len(layout.column(i)) >= 0.9 * len(layout.body) for i in found[kind]) for kind in found}
        return {kind: found[kind] for kind in sorted(found, key=lambda k: (not complete[k], order.index(k)))}
    return {"": pair} if (pair := _unheaded_partners(layout)) else {}


def _headed_partners(layout: Layout) -> dict[str, tuple[int, int]]:
    found: dict[str, tuple[int, int]] = {}
    possible = possible_columns(layout)
    for stem, pair in all_pairs(layout.header.keys):
        kind, holds = identifier_kind(stem) or "", {layout.holds(i) for i in pair}
        numbers = holds == {Holds.WHOLE_NUMBERS}
        if not holds <= {*NAMES, Holds.WHOLE_NUMBERS, Holds.PHRASES, Holds.NOTHING}:
            continue
        if layout.namespace(pair[0]) != layout.namespace(pair[1]) and layout.name_the_same(*pair):  # else homodimers
            continue
        # Beside a column of proteins, A and B are samples, and source and target may be tissues.
        unlikely = not set(pair) & set(possible) or (Holds.WHOLE_NUMBERS in holds and not set(pair) <= set(possible))
        elsewhere = unlikely and any(layout.holds(i) in NAMES or i not in pair for i in possible)
        if elsewhere and (not stem or stem == "p" or not numbers) and Holds.NOTHING not in holds:
            continue
        if kind == "entrez" and not numbers:
            kind = ""
        elif kind == "symbol" and numbers:  # GeneA and GeneB
            kind = "entrez" if "symbola" in layout.header.keys else ""
        elif numbers and not kind and _have_names_too(layout, stem):
            continue
        found.setdefault("" if kind == "description" else kind, pair)
    return found


def _have_names_too(layout: Layout, stem: str) -> bool:
    """Beside names of both partners, numbers under source and target or id1 and id2 only count the nodes."""
    others = (pair for other, pair in paired_columns(layout.header.keys).items() if other != stem)
    return any(all(layout.holds(i) in NAMES for i in pair) for pair in others)


def _unheaded_partners(layout: Layout) -> tuple[int, int] | None:
    columns = possible_columns(layout)[:_MOST_COMPARED]
    if not layout.header.names:  # the partners come first, and may be lower-case or mix numbers and names
        leading = layout.filled[:2]
        if len(leading) == 2 and all(map(layout.holds_names, leading)) and share_names(layout, *leading):
            return leading[0], leading[1]
        columns = columns[:2]
    pairs = [(a, b) for a, b in combinations(columns, 2) if not are_synonyms(layout, a, b)]
    if sharing := [pair for pair in pairs if share_names(layout, *pair)]:
        return sharing[0]
    # One named column of proteins beside something else is a table about single proteins.
    about_one = layout.header.find(PROTEIN_COLUMN) is not None and len({layout.key(i) for i in columns}) > 1
    if about_one or len(pairs) != 1:
        return None
    a, b = pairs[0]
    if layout.header.find(FOLD_CHANGE) is not None:  # an experiment, with a probe or a guide beside each gene
        return None
    if "0" in layout.values(a) + layout.values(b):  # no GeneID, and numbered nodes would be on both sides
        return None
    # A few unknown names may be baits, but one for each row is the row's label.
    if strangers := set(pairs[0]) - set(_known_ones(layout, [a, b])):
        stranger = strangers.pop()
        if layout.header.names and layout.variety(stranger) > 0.9 and not layout.known_share(stranger):
            return None
    return (a, b) if (layout.namespace(a) == "number") == (layout.namespace(b) == "number") else None


def share_names(layout: Layout, a: int, b: int) -> bool:
    """In a network, a protein appears on both sides, and on one of them with several partners."""
    rows = [row.cells for row in layout.body if len(row.cells) > max(a, b) and row.cells[a] != row.cells[b]]
    shared = {cells[a] for cells in rows} & {cells[b] for cells in rows}
    return 20 * len(shared - {""}) > len(rows)


def side_by_side(layout: Layout) -> bool:
    """Whether each column is a list of its own."""
    columns = layout.filled
    if not could_be_lists(layout):
        return False
    lengths = [sum(cell != "NA" for cell in layout.column(i)) for i in columns]  # R pads with NA
    if not layout.header.names:  # where the first list is the longest, these could be complexes, one a line
        return lengths[0] < max(lengths) - 1
    if paired_columns(layout.header.keys):
        return max(lengths) - min(lengths) > 1
    named = all(re.fullmatch(LIST_NAME, layout.key(i)) for i in columns)
    return named or len(columns) > 2 or len(set(lengths)) > 1


def list_names(layout: Layout) -> dict[int, str]:
    """What lists side by side are called, by column."""
    headings = {i: layout.header.name(i) for i in layout.filled or [0]}
    once = [name for name in headings.values() if name and list(headings.values()).count(name) == 1]
    return {i: name if name in once else f"{name} column {i + 1}".strip() for i, name in headings.items()}


def could_be_lists(layout: Layout) -> bool:
    """Whether all columns have names of one kind, from the top down without a gap, and none of them twice."""
    columns = layout.filled[:CELLS_JUDGED]
    if len(columns) < 2 or not all(layout.holds_names(i) and layout.variety(i) >= 0.9 for i in columns):
        return False
    kinds = {identifier_kind(layout.key(i)) for i in columns}
    if len(kinds) > 1 or len({layout.namespace(i) for i in columns}) > 1 or layout.name_the_same(*columns[:2]):
        return False
    from_the_top = (all(any(row.cells[i : i + 1]) for row in layout.body[: len(layout.column(i))]) for i in columns)
    return all(from_the_top) and _known_ones(layout, columns[:_MOST_COMPARED]) == columns[:_MOST_COMPARED]


def _known_ones(layout: Layout, columns: list[int]) -> list[int]:
    """Where the knowledge base knows the values of some columns, the others are something else."""
    if len(columns) < 2:
        return columns
    judged = sorted(columns, key=lambda i: _evidence(layout, i))[:_MOST_COMPARED]
    shares = {i: layout.known_share(i) for i in sorted(judged)}
    best = max(shares.values())
    return [i for i, share in shares.items() if share >= best / 2] if best >= 0.3 else columns


def _evidence(layout: Layout, position: int) -> tuple[int, int, bool, bool]:
    """The lower, the likelier."""
    rank = _header_rank(layout, position)
    named = rank < len(_PATTERNS) and not re.fullmatch(VAGUE_COLUMN, layout.key(position))
    if (named and layout.holds(position) in NAMES) or identifier_kind(layout.key(position)) in _NUMBERED_KINDS:
        strength = 0
    elif layout.holds(position) is Holds.IDENTIFIERS:
        strength = 1
    else:
        row_names = position == 0 and layout.header.names and not layout.key(0)
        strength = 2 if rank < len(_PATTERNS) or row_names else 3
    numbering = counts_up(layout.column(position))
    unlike = layout.holds(position) is Holds.WORDS and layout.share(position, looks_like_protein) < 0.5
    return strength + numbering, rank, unlike, layout.variety(position) < 0.5


def _header_rank(layout: Layout, position: int) -> int:
    key = layout.key(position)
    return next((rank for rank, pattern in enumerate(_PATTERNS) if re.fullmatch(pattern, key)), len(_PATTERNS))


def _starts_at_one(layout: Layout, position: int) -> bool:
    """A GeneID of 1, 2, 3, 4 is the table's own."""
    cells = layout.column(position)
    return len(cells) > 2 and counts_up(cells) and int(cells[0]) <= 1
