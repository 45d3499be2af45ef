"""Phrases that many messages share."""

from collections.abc import Iterable
from itertools import islice


def first_few(names: Iterable[str], most: int | None, separator: str = ", ") -> str:
    """
    >>> first_few("ABC", 2), first_few("ABC", 3), first_few("ABC", None, " ")
    ('A, B, …', 'A, B, C', 'A B C')
    """
    rest = iter(names)
    return separator.join([*islice(rest, most), *("…" for _ in islice(rest, 1))])
