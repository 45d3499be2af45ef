"""The shape of a table that follows no standard: its header and what its columns hold."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache

from kb.loaders.identity.keys import parse
from kb.loaders.parsing.cells import is_missing, is_number
from kb.loaders.parsing.foreign import is_prose_or_code
from kb.loaders.parsing.headers import find_header
from kb.loaders.parsing.names import is_sentence, is_symbol, leading_name
from kb.loaders.parsing.sample import Sample
from kb.loaders.parsing.values import NAMES, Holds, counts_up, is_ordinary_word, namespace_of, what_is_in

STRAY_SHARE = 0.05
CELLS_JUDGED = 200  # of a column, and as many columns
_ROWS_LOOKED_UP = 30


class Layout:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.header = find_header(sample)
        self.body = sample.body(self.header)
        self.width = max([len(self.header.names), *(len(row.cells) for row in self.body)])
        self._columns: dict[int, list[str]] = {}
        self._holds: dict[int, Holds] = {}
        self._proteins: dict[int, dict[str, set[str]]] = {}

    def key(self, position: int) -> str:
        return self.header.keys[position] if position < len(self.header.keys) else ""

    def label(self, position: int) -> str:
        """For messages."""
        name = self.header.name(position)
        return f"column {name[:60]!r}" if name else f"column {position + 1}"

    def column(self, position: int) -> list[str]:
        """The cells that are not empty. Callers must not change the list."""
        if position not in self._columns:
            cells = (row.cells[position] for row in self.body if position < len(row.cells))
            self._columns[position] = list(filter(None, cells))
        return self._columns[position]

    def values(self, position: int) -> list[str]:
        """The first cells of a column that say something."""
        return [cell for cell in self.column(position)[:CELLS_JUDGED] if not is_missing(cell)]

    def share(self, position: int, test: Callable[[str], object]) -> float:
        """The fraction of a column's values that pass; 0 if it has none."""
        cells = self.values(position)
        return sum(bool(test(cell)) for cell in cells) / max(len(cells), 1)

    def variety(self, position: int) -> float:
        """1 if no value of a column repeats, and near 0 if it has only a few."""
        cells = [cell for cell in self.column(position) if not is_missing(cell)]
        return len(set(cells)) / len(cells) if cells else 1.0

    def holds(self, position: int) -> Holds:
        if position not in self._holds:
            self._holds[position] = Holds.PHRASES if self.is_prose else what_is_in(self.column(position)[:CELLS_JUDGED])
        return self._holds[position]

    def is_numeric(self, position: int) -> bool:
        return self.share(position, is_number) >= 0.5

    def holds_names(self, position: int) -> bool:
        """Whether a column could be identifiers, if whole numbers may be."""
        return self.holds(position) in (*NAMES, Holds.WHOLE_NUMBERS)

    def is_category(self, position: int) -> bool:
        """Whether a column has a few ordinary words, which sort the rows into groups."""
        worded = self.holds(position) in (Holds.WORDS, Holds.PHRASES) and self.share(position, is_ordinary_word) > 0.5
        return self.holds(position) is Holds.TERMS or (worded and self.variety(position) < 0.8)

    def namespace(self, position: int) -> str:
        """The kind of stable identifier that fills a column, "number", or empty."""
        kinds = Counter(map(namespace_of, self.values(position)))
        kind, count = kinds.most_common(1)[0] if kinds else ("", 0)
        return kind if count >= 0.8 * kinds.total() else ""

    def known_share(self, position: int) -> float:
        """The fraction of a column's values that the knowledge base has as proteins; 0 if there is none to ask."""
        found = self._known(position)
        return sum(map(bool, found.values())) / max(len(found), 1)

    def name_the_same(self, a: int, b: int) -> bool:
        """Whether two columns name one protein in each row: as the same text, or as the knowledge base knows it."""
        rows = [row.cells for row in self.body if len(row.cells) > max(a, b)]
        pairs = [(cells[a], cells[b]) for cells in rows if not (is_missing(cells[a]) or is_missing(cells[b]))]
        if len(pairs) > 1 and all(
            parse(leading_name(one)).key == parse(leading_name(other)).key for one, other in pairs
        ):
            return True
        if self.namespace(a) == self.namespace(b):  # a sorted network may open with homodimers
            return False
        known = [(self._known(a).get(one), self._known(b).get(other)) for one, other in pairs]
        judged = [one & other for one, other in known if one and other]
        return sum(map(bool, judged)) > 0.8 * len(judged)

    def _known(self, position: int) -> dict[str, set[str]]:
        if position not in self._proteins:
            cells = list(dict.fromkeys(self.values(position)))[:_ROWS_LOOKED_UP] if self.sample.known else []
            found = self.sample.known([leading_name(cell) for cell in cells]) if self.sample.known and cells else []
            self._proteins[position] = dict(zip(cells, map(set, found), strict=True))
        return self._proteins[position]

    @cached_property
    def is_prose(self) -> bool:
        """Sentences split at their spaces or commas would pass for lists of names."""
        if self.header.names or any("\t" in line for line in self.sample.lines):
            return False
        text = "\n".join(self.sample.lines[row.line - 1][:500] for row in self.body[:100])
        return is_prose_or_code(text) and not all(map(is_symbol, re.findall(r"[\w-]+", text)))

    @cached_property
    def is_sentence(self) -> bool:
        """Whether this is a sentence or two that list proteins."""
        lines = [self.sample.lines[row.line - 1] for row in self.body]
        typed = not self.header.names and not any("\t" in line for line in lines)
        return typed and 2 * sum(map(is_sentence, lines)) >= len(lines) > 0

    @property
    def is_pairs(self) -> bool:
        """Whether nearly every line is two bare cells. A few stray words do not make a file of complexes."""
        return not self.header.names and sum(len(row.cells) > 2 for row in self.body) < STRAY_SHARE * len(self.body)

    @property
    def is_matrix(self) -> bool:
        """Whether the rows start with the names of the columns."""
        rows = self.sample.rows
        starts = [row.cells[0] for row in rows[1:4]]
        return (
            len(starts) == 3
            and starts in (rows[0].cells[:3], rows[0].cells[1:4])
            and len(rows[1].cells) > 3
            and all(map(is_number, rows[1].cells[1:]))
        )

    @cached_property
    def filled(self) -> list[int]:
        """The columns that hold anything, but for row numbers."""
        columns = sorted({i for row in self.body for i, cell in enumerate(row.cells) if cell})
        numbering = [i for i in columns[:CELLS_JUDGED] if self._numbers_the_rows(i, columns)]
        return [i for i in columns if i not in numbering] or columns

    def _numbers_the_rows(self, position: int, columns: list[int]) -> bool:
        if self.holds(position) is not Holds.WHOLE_NUMBERS:
            return False
        if self.header.names:  # R and pandas keep the numbers of the rows that a filter left
            named = re.fullmatch("unnamed0|index|row(?:number|id)?|no|nr", self.key(position)) is not None
            return named or (not self.key(position) and (position == 0 or counts_up(self.column(position))))
        if position or not counts_up(self.column(0)):
            return False
        # Among numbers alone, a chain of nodes 1, 2, 3 counts up too, but its nodes are also partners.
        pairs_follow = len(self.body) > 3 and all(self.holds(i) is Holds.WHOLE_NUMBERS for i in (1, 2))
        apart = pairs_follow and 20 * len(set(self.column(0)) & set(self.column(1))) < len(self.body)
        return apart or any(self.holds(i) in NAMES for i in columns[1:20])


@lru_cache(maxsize=1)
def layout_of(sample: Sample) -> Layout:
    return Layout(sample)
