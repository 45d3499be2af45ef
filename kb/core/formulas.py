"""Cells of a text file that would be taken for a formula or a comment, on which writing and reading must agree."""

import re

# What a spreadsheet would run. A lone dash or a signed number is no formula. Text that has apostrophes before such a
# start gets one more, or reading could not tell its own from ours.
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?!$|\d*\.?\d+(?:[eE][+-]?\d+)?$))")
MAYBE_DEFUSED = r"^'+[-+=@\t\r]"  # in a form that Arrow takes too
SPREADSHEET_ERROR = r"#(?:N/A|REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!)"
_COMMENT = re.compile(rf"\s*(?!{SPREADSHEET_ERROR})(?:[#!]|```|sep=.$)")


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def defused(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe.

    >>> defused("=cmd"), defused("-1.5"), defused("TP53")
    ("'=cmd", '-1.5', 'TP53')
    """
    return "'" + text if _FORMULA.match(text) else text


def restored(cell: str) -> str:
    """The reverse. Any other apostrophe stays.

    >>> restored("'=cmd"), restored(defused("'=cmd")), restored("'-1.5"), restored("'TP53")
    ('=cmd', "'=cmd", "'-1.5", "'TP53")
    """
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
