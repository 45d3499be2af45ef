"""Phrases that many messages share."""

from collections.abc import Iterable
from itertools import islice


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "row"), counted(1200, "complex", "complexes")
    ('1 row', '1,200 complexes')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentence(text: str) -> str:
    """With a full stop, unless it ends in a list that was cut short."""
    return text if text.endswith("…") else f"{text}."


def first_few(names: Iterable[str], most: int | None, separator: str = ", ") -> str:
    """
    >>> first_few("ABC", 2), first_few("ABC", 3), first_few("ABC", None, " ")
    ('A, B, …', 'A, B, C', 'A B C')
    """
    rest = iter(names)
    return separator.join([*islice(rest, most), *("…" for _ in islice(rest, 1))])
