"""The first lines of a file, from which its format and layout are recognised."""

import csv
import re
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kb.core.formulas import is_comment, restored
from kb.errors import InputError
from kb.loaders.parsing.foreign import SIGNATURE_BYTES, foreign_kind, network_format
from kb.loaders.parsing.separators import find_separator
from kb.loaders.parsing.text import Text, split_lines

SAMPLE_LINES, SAMPLE_BYTES = 1000, 1 << 18
HEADER_WITHIN = 60  # rows
MAX_COLUMNS = 20_000  # that can be found by name

# Asks a knowledge base for the ids of the proteins that each name stands for.
Known = Callable[[Sequence[str]], list[list[str]]]


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, without empty ones at the end


@dataclass(frozen=True)
class Header:
    """Where the data start, and the names of their columns if the file has any."""

    line: int = 0  # the last line before the data
    names: tuple[str, ...] = ()

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(name[:200]) for name in self.names[:MAX_COLUMNS]]

    @cached_property
    def _key_lines(self) -> str:
        return "\n".join(self.keys)

    def name(self, position: int) -> str:
        return self.names[position] if position < len(self.names) else ""

    def find(self, pattern: str) -> int | None:
        """The first column whose key matches; of alternatives joined by spaces, the earliest that any column does."""
        for choice in pattern.split():
            if found := re.search(f"(?m)^(?:{choice})$", self._key_lines):
                return self._key_lines.count("\n", 0, found.start())
        return None

    def columns(self, **patterns: str) -> dict[str, int | None]:
        return {name: self.find(pattern) for name, pattern in patterns.items()}

    def present(self, **patterns: str) -> dict[str, int]:
        """As `columns`, without those that the header lacks."""
        return {name: i for name, i in self.columns(**patterns).items() if i is not None}


class Sample:
    """`lines` are the first lines as written; `rows` are those that are neither blank nor comments, split."""

    def __init__(self, text: Text, known: Known | None = None, keeps_values: bool = False) -> None:
        self.text, self.path, self.known = text, text.path, known
        self.keeps_values = keeps_values  # only a load wants a table's other columns
        self.lines: list[str] = []
        with closing(text.chunks(SIGNATURE_BYTES)) as chunks:
            self.network_format = network_format(next(chunks, b""))
        if self.network_format:  # XML and JSON have no rows, and may be a single line of any length
            self.lines.append("")
            return
        with closing(text.blocks(SAMPLE_BYTES)) as blocks:
            for count, (_, block) in enumerate(blocks):
                self.lines += split_lines(block)
                data = (i for i, line in enumerate(self.lines) if line.strip() and not is_comment(line))
                start = next(data, len(self.lines))
                if len(self.lines) > start + HEADER_WITHIN or count > 8:
                    del self.lines[start + SAMPLE_LINES :]
                    break
        first = next((number for number, line in enumerate(self.lines) if line.strip()), None)
        if first is None:
            raise InputError(self.path, "is empty")
        if cause := foreign_kind("\n".join(line[:500] for line in self.lines[first : first + 20]).strip()):
            raise InputError(self.path, cause, first + 1)

    @cached_property
    def separator(self) -> str:
        """Tab, semicolon, comma, or a space for any run of white space."""
        return find_separator([line for line in self.lines if not is_comment(line)])

    @cached_property
    def rows(self) -> list[Row]:
        return [row for row in self._all_rows if not is_comment(self.lines[row.line - 1])]

    @cached_property
    def headers(self) -> list[Header]:
        """Each early line, read as if it were the header. Many formats write theirs as a comment."""
        early = self.rows[HEADER_WITHIN].line if len(self.rows) > HEADER_WITHIN else len(self.lines)
        return [self._as_header(row) for row in self._all_rows if row.line <= early][-3 * HEADER_WITHIN :]

    def header_with(self, *patterns: str) -> Header | None:
        """The first line that names all these columns (see Header.find)."""
        return next((h for h in self.headers if all(h.find(pattern) is not None for pattern in patterns)), None)

    def need_header(self, *patterns: str) -> Header:
        if header := self.header_with(*patterns):
            return header
        names = ", ".join(re.sub(r"\W.*", "", pattern) for pattern in patterns)
        raise InputError(self.path, f"has no header with the columns of this format ({names})", 1)

    def start(self) -> Header:
        """For formats with no header: the data start at the first row."""
        return Header(self.rows[0].line - 1 if self.rows else 0)

    def body(self, header: Header) -> list[Row]:
        return [row for row in self.rows if row.line > header.line]

    def column(self, header: Header, position: int | None) -> list[str]:
        """The cells of a column that are not empty."""
        rows = [] if position is None else [row.cells[position : position + 1] for row in self.body(header)]
        return [cell for cells in rows for cell in cells if cell]

    def mostly(self, test: Callable[[list[str]], object]) -> bool:
        """Whether over half of the early rows pass."""
        rows = self.rows[:HEADER_WITHIN]
        return 2 * sum(bool(test(row.cells)) for row in rows) > len(rows)

    def stated(self, pattern: str) -> str:
        """The first group of the first line that matches, such as a release in a comment."""
        return next((found[1].strip() for line in self.lines if (found := re.match(pattern, line))), "")

    def named_release(self, pattern: str) -> str:
        """The first group of a pattern in the file's name, for databases that state their release only there."""
        return found[1] if (found := re.search(pattern, self.text.name)) else ""

    @cached_property
    def _all_rows(self) -> list[Row]:
        rows = [Row(number, split_cells(line, self.separator)) for number, line in enumerate(self.lines, 1)]
        for row in rows:
            while row.cells and not row.cells[-1]:
                row.cells.pop()
        return [row for row in rows if row.cells]

    def _as_header(self, row: Row) -> Header:
        names = [row.cells[0].lstrip("#! "), *row.cells[1:]]
        return Header(row.line, tuple(names[1:] if self.separator == " " and row.cells[0] == "#" else names))


def column_key(name: str) -> str:
    """A column name without what differs between its spellings.

    >>> column_key("Gene names  (primary )")
    'genenamesprimary'
    """
    return "".join(filter(str.isalnum, name.lower()))


def split_cells(line: str, separator: str) -> list[str]:
    """The trimmed cells of a line. Quotes that do not pair up as in CSV are ordinary text.

    The apostrophe that an export puts before a formula is taken off.
    """
    if '"' in line and (cells := quoted_cells(line, separator)):
        return cells
    cells = line.split() if separator == " " else [cell.strip() for cell in line.split(separator)]
    return list(map(restored, cells)) if "'" in line else cells


def quoted_cells(line: str, separator: str) -> list[str] | None:
    """The trimmed cells of a line of strict CSV, else None."""
    tidy = line.strip().replace("\t", " ") if separator == " " else line.rstrip(" ")
    try:
        cells = next(csv.reader([tidy], delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error:
        return None
    return [restored(cell.strip()).strip() for cell in cells]
