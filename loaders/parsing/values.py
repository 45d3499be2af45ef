"""What a column holds, judged by its values alone."""

import re
from collections import Counter
from enum import Enum, auto

from kb.loaders.identity.keys import parse
from kb.loaders.parsing.cells import is_missing, is_number
from kb.loaders.parsing.names import is_symbol, leading_name


class Holds(Enum):
    NOTHING = auto()
    FLAGS = auto()
    MEASUREMENTS = auto()
    WHOLE_NUMBERS = auto()  # counts, row numbers or Entrez ids
    SEQUENCES = auto()  # peptides and guide RNAs
    TERMS = auto()  # ids of pathways, domains, diseases or complexes
    PHRASES = auto()
    WORDS = auto()  # symbols, a genome's own ids, or categories
    IDENTIFIERS = auto()  # with a database's form


NAMES = (Holds.WORDS, Holds.IDENTIFIERS)
WHOLE_NUMBER = re.compile(r"[0-9]+(?:\.0)?")  # a data frame with gaps writes them as floats
_FLAG = re.compile(r"(?i)true|false|yes|no|[ynft+*]|up|down|n\.?s\.?|pass|fail|high|medium|low|(?:not? ?)?sig\w*")
_SEQUENCE = re.compile(r"(?:[A-Z-]?\.|_)?[ACDEFGHIKLMNPQRSTVWY]{7,}(?:\.[A-Z-]?|_)?")
_MODIFICATION = re.compile(r"\(.*?\)+|\[.*?\]")
_TERM = re.compile(
    r"(?:GO|HP|MP|DOID|MONDO|EC|CORUM|KEGG):\S+|(?:path:)?(?:ko|map|hsa|mmu|rno|sce|spo|dme|cel|dre|ath|eco)[0-9]{5}"
    r"|(?:ko:)?K[0-9]{5}|R-[A-Z]{3}-[0-9]+|WP[0-9]{1,4}|PF[0-9]{5}(?:\.[0-9]+)?|IPR[0-9]{6}|COG[0-9]{4}|CPX-[0-9]+"
    r"|(?:HALLMARK|KEGG|REACTOME|BIOCARTA|GOBP|GOCC|GOMF|PID|WP)_[A-Z]\w+|(?i:humap)\w[\w.]+"
)
_BETWEEN_NAMES = re.compile(r"[\s,;|/]+")
_NEARLY_ALL = 0.8


def what_is_in(cells: list[str]) -> Holds:
    """
    >>> [what_is_in(cells.split()).name for cells in ("6597.0 86.0", "TRUE FALSE", "AAGLSEK MLPEQSTR", "TP53 NA")]
    ['WHOLE_NUMBERS', 'FLAGS', 'SEQUENCES', 'WORDS']
    """
    if not (values := [cell for cell in cells if not is_missing(cell)]):
        once_each = len(set(cells)) == len(cells) and all(map(str.isalpha, cells))  # NA is a gene, unless it recurs
        return Holds.WORDS if cells and once_each else Holds.NOTHING
    if all(map(_FLAG.fullmatch, values)) and (len(values) > 2 or all(len(value) != 1 for value in values)):
        return Holds.FLAGS
    kinds = Counter(map(_kind_of, values))
    if 2 * (kinds[Holds.MEASUREMENTS] + kinds[Holds.WHOLE_NUMBERS]) > len(values):
        return Holds.WHOLE_NUMBERS if kinds[Holds.MEASUREMENTS] <= 0.02 * len(values) else Holds.MEASUREMENTS
    for kind in (Holds.IDENTIFIERS, Holds.TERMS, Holds.SEQUENCES):
        if kinds[kind] >= _NEARLY_ALL * len(values) and (kind is not Holds.SEQUENCES or len(values) > 1):
            return kind
    if 2 * (kinds[Holds.PHRASES] + kinds[Holds.MEASUREMENTS]) > len(values):
        return Holds.PHRASES
    return Holds.MEASUREMENTS if 2 * kinds[Holds.MEASUREMENTS] >= len(values) else Holds.WORDS


def _kind_of(cell: str) -> Holds:
    if WHOLE_NUMBER.fullmatch(cell):
        return Holds.WHOLE_NUMBERS
    if is_number(cell.lstrip("<> ").rstrip("*")):
        return Holds.MEASUREMENTS
    name = leading_name(cell)
    if _TERM.fullmatch(name.partition(",")[0]):
        return Holds.TERMS
    if namespace_of(name):
        return Holds.IDENTIFIERS
    if _SEQUENCE.fullmatch(_MODIFICATION.sub("", name)):
        return Holds.SEQUENCES
    return Holds.WORDS if looks_like_identifier(name) else Holds.PHRASES


def namespace_of(cell: str) -> str:
    """The kind of stable identifier that a cell starts with, "number", or empty."""
    return "number" if WHOLE_NUMBER.fullmatch(cell) else parse(leading_name(cell)).namespace


def looks_like_identifier(cell: str) -> bool:
    return cell.isdecimal() or not (is_number(cell) or re.search(r"[^;,]\s|^GO:", cell) or not re.search(r"\w", cell))


def looks_like_protein(cell: str) -> bool:
    """A stable identifier, or a symbol in any organism's style; not a word such as `nucleus` or `cell_cycle`."""
    name = leading_name(cell)
    return is_symbol(name) or namespace_of(name) not in ("", "number") or bool(re.fullmatch(r"[A-Z][a-z]{0,4}", name))


def is_ordinary_word(cell: str) -> bool:
    return re.search(r"[A-Za-z]{3}.*[_ ]|[a-z]{3}", cell) is not None and not looks_like_protein(cell)


def lists_proteins(cell: str) -> bool:
    """
    >>> lists_proteins("Q9UGQ2 P20963"), lists_proteins("3758/215"), lists_proteins("BAF complex")
    (True, True, False)
    """
    items = [item for item in _BETWEEN_NAMES.split(cell[:500]) if item]
    named = sum(bool(re.search("[0-9]", item)) or looks_like_protein(item) for item in items)
    return len(items) > 1 and named >= _NEARLY_ALL * len(items) and not is_number(cell) and not parse(cell).namespace


def counts_up(cells: list[str]) -> bool:
    """Whether these number the rows."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) == len(cells) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
