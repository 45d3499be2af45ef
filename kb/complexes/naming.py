"""A name of its own for each complex of a run."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kb.complexes.evaluation import MATCH

NAMING_MEMBERS = 3
# A GO term that this many families match is a class of complexes, unless one of them is most of it.
FAMILIES_OF_CLASS, MOST_OF_TERM = 3, 0.5


def names(members: Sequence[list[str]], families: NDArray[np.int64], matches: pd.DataFrame | None) -> list[str]:
    """`members` has each form's symbols, the most central first, and `families` the position of its main form.

    `matches` has each form's match, overlap and is_term. The main form that fits best takes the bare name.

    >>> matches = pd.DataFrame({"match": ["X", "X", "", "X"], "overlap": [0.3, 0.9, 0, 0.8], "is_term": False})
    >>> names([list("AB"), list("CDE"), list("PQRS"), list("CDF")], np.array([0, 1, 2, 1]), matches)
    ['X: A, B', 'X', 'P, Q, R and 1 more', 'X, with F, without E']
    """
    is_variant = families != np.arange(len(families))
    titles, fits = [""] * len(members), np.zeros(len(members))
    if matches is not None:
        titles, fits = _titles(matches, is_variant), matches["overlap"].to_numpy()
    given, taken = [""] * len(members), set()
    for form in np.lexsort((-fits, is_variant)):
        own, title, main = members[form], titles[form], families[form]
        offers = _offers(own, title, fits[form], members[main] if is_variant[form] and titles[main] == title else None)
        given[form] = next((name for name in offers if name.lower() not in taken), f"{_listed(own)} ({form + 1})")
        taken.add(given[form].lower())
    return given


def _titles(matches: pd.DataFrame, is_variant: NDArray[np.bool_]) -> list[str]:
    """The matches' names, less those of classes such as "voltage-gated potassium channel complex"."""
    fits = matches[matches["is_term"] & ~is_variant].groupby("match")["overlap"]
    classes = fits.size().index[(fits.size() >= FAMILIES_OF_CLASS) & (fits.max() < MOST_OF_TERM)]
    unfit = matches["is_term"] & ~matches["match"].isin(matches.loc[matches["overlap"] >= MATCH, "match"])
    return matches["match"].mask(unfit | (matches["is_term"] & matches["match"].isin(classes)), "").tolist()


def _offers(members: list[str], title: str, fit: float, main: list[str] | None) -> Iterator[str]:
    """Ever longer names. `main` has the members of its main form, if it is a variant with the same title."""
    if title and fit >= MATCH:
        yield title
    for shown in range(NAMING_MEMBERS, max(len(members), NAMING_MEMBERS) + 1):
        if not title:
            yield _listed(members, shown)
        elif fit < MATCH:
            yield f"{_listed(members, shown)} (part of {title})"
        elif main is None:
            yield f"{title}: {_listed(members, shown)}"
        else:
            changes = {"with": _only(members, main), "without": _only(main, members)}
            yield ", ".join([title, *(f"{word} {_listed(some, shown)}" for word, some in changes.items() if some)])


def _only(these: list[str], others: list[str]) -> list[str]:
    excluded = set(others)
    return [symbol for symbol in these if symbol not in excluded]


def _listed(symbols: list[str], shown: int = NAMING_MEMBERS) -> str:
    first, more = ", ".join(symbols[:shown]), len(symbols) - shown
    return f"{first} and {more:,} more" if more > 0 else first
