"""Columns that the user names, and conditions on them such as padj<0.05."""

import operator
import re
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from kb.errors import InputError, KbError
from kb.loaders.parsing.cells import NO_NUMBER, is_number, to_numbers
from kb.loaders.parsing.sample import Header, Sample, column_key

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


def named_column(sample: Sample, header: Header, name: str) -> int:
    """The position of a column given by name or by number from 1."""
    name = str(name).strip()
    for spell in (str, str.lower, column_key):
        found = [i for i, written in enumerate(header.names) if spell(name) and spell(written) == spell(name)]
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " and ".join(str(i + 1) for i in found)
            raise InputError(sample.path, f"columns {numbers} are all {name!r}: give the number", header.line)
    width = max([len(header.names), *(len(row.cells) for row in sample.body(header))])
    if re.fullmatch("[0-9]{1,6}", name) and 1 <= int(name) <= width:
        return int(name) - 1
    if not header.names:
        raise InputError(sample.path, f"has no header, so no column {name!r}: give a number from 1 to {width}")
    offered = (len(header.names) > 20 and get_close_matches(name, header.names, 8, 0.4)) or header.names[:20]
    raise InputError(sample.path, f"has no column {name!r}; its columns include {', '.join(offered)}", header.line)


@dataclass(frozen=True)
class Condition:
    """COLUMN, abs(COLUMN) or |COLUMN|, a comparison, and a number or a word.

    >>> Condition.parse("abs(log2 FC) >= 1").holds(pd.Series(["-2", "0,5", "NA"])).tolist()
    [True, False, False]
    """

    column: str
    absolute: bool
    comparison: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        parts = re.fullmatch(rf"(.+?)({'|'.join(_COMPARISONS)})([^<>=]*)", text.strip())
        if not parts or re.search(r"[<>=].*(?:\band\b|\bor\b|[&,;])", parts[1]):
            raise KbError(
                f"{text!r} is not one condition: write COLUMN<NUMBER or COLUMN=TEXT, and repeat --where for more"
            )
        column, comparison, value = parts[1].strip(), parts[2], parts[3].strip().strip("'\"")
        if comparison[0] in "<>" and not is_number(value):
            raise KbError(f"{text!r} compares with {value!r}, which is not a number")
        inner = re.fullmatch(r"abs\((.+)\)|\|(.+)\|", column, re.IGNORECASE)
        return cls(((inner[1] or inner[2]) if inner else column).strip("'\"` "), bool(inner), comparison, value)

    def holds(self, cells: pd.Series) -> pd.Series:
        compare = _COMPARISONS[self.comparison]
        if not is_number(self.value):
            return compare(cells.str.lower(), self.value.lower())
        numbers = self._numbers(cells)
        return compare(numbers.abs() if self.absolute else numbers, to_numbers(pd.Series([self.value])).iloc[0])

    def cannot_judge(self, cells: pd.Series) -> pd.Series:
        """The cells that hold neither a number nor a mark for a missing one, where an order is asked for."""
        if self.comparison[0] not in "<>":
            return pd.Series(False, cells.index)
        return self._numbers(cells).isna() & ~cells.str.fullmatch(NO_NUMBER)

    def _numbers(self, cells: pd.Series) -> pd.Series:
        """Also as papers write them: 0.02*, or a bound such as <0.001, where it faces the same way as the test."""
        numbers, sign = to_numbers(cells), self.comparison[0]
        if not (unread := numbers.isna()).any():
            return numbers
        text = cells[unread].str.rstrip("* ")
        bounded = text.str.startswith(sign) & (sign in "<>" and not self.absolute)
        read = to_numbers(text.mask(bounded, text.str.lstrip(f"{sign} ")))
        numbers = numbers.copy()
        numbers[unread] = read.mask(bounded, np.nextafter(read, -np.inf if sign == "<" else np.inf)).to_numpy()
        return numbers
