"""What parts the cells of a table."""

import re

from kb.loaders.identity.keys import ACCESSION

_GROUP_MARK = re.compile(rf"; ?(?={ACCESSION}|CON__|REV__|(?:sp|tr)\|)")
_SYMBOLS = re.compile(r"[-A-Z0-9_.]+(?:[ \t]+[-A-Z0-9_.]+){1,2}\s*")


def find_separator(lines: list[str]) -> str:
    """Tab, semicolon, comma, or a space for any run of white space.

    >>> find_separator(["A;B;0,5"]), find_separator(["A B 0,5"]), find_separator(["P04637;K7PPA8", "Q00987"])
    (';', ' ', '\\t')
    """
    lines = [_without_inner_marks(line[:5000]) for line in lines if line.strip()] or [""]
    # In a column of protein groups, P1;P2 is one cell.
    ungrouped = [_GROUP_MARK.sub("", line) for line in lines]
    if len({line.count(";") for line in lines}) > 1 and not any(";" in line for line in ungrouped):
        lines = ungrouped
    if _mixes_tabs_and_spaces(lines):
        return " "
    share = {mark: sum(mark in line for line in lines) / len(lines) for mark in "\t;, "}
    # Titles can outnumber the rows of a short table, but the last line is a row.
    for mark in ("\t", max(";,", key=share.__getitem__)):
        if share[mark] > 0.5 or (share[mark] >= 0.25 and mark in lines[-1] and mark != ";"):
            return mark
    return " " if share[" "] >= 0.5 and share[" "] > share["\t"] and " " in lines[-1] else "\t"


def _without_inner_marks(line: str) -> str:
    """Quoted text, a dictionary of attributes and the decimal comma of "A B 0,5" part nothing."""
    line = re.sub(r'"[^"]*"|\{[^{}]*\}', "x", line).strip(" ")
    return re.sub(r"(?<= )(-?\d+),(?=\d+$)", r"\1.", line) if line.count(",") == 1 else line


def _mixes_tabs_and_spaces(lines: list[str]) -> bool:
    """As in an edge list to which rows were added by hand."""
    rows = lines[1:] or lines  # the first may be a header
    spaced = any(re.search(r"\S +\S", line) for line in rows)
    return spaced and len({len(line.split()) for line in lines}) == 1 and all(map(_SYMBOLS.fullmatch, rows))
