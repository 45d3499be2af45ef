"""Loops that Numba compiles only when the job repays it."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

Loop = TypeVar("Loop", bound=Callable[..., Any])

# The interpreter takes about a microsecond for a step, and Numba half a second to load even a cached kernel.
MOST_INTERPRETED = 400_000


def kernel(loop: Loop, steps: float = float("inf"), calls: tuple[Callable[..., Any], ...] = ()) -> Loop:
    """The quicker form of a loop for a job of about so many steps. `calls` has the functions that it calls."""
    if steps <= MOST_INTERPRETED and "numba" not in sys.modules:
        return loop
    return _compiled(loop, calls)


@cache
def _compiled(loop: Any, calls: tuple[Any, ...]) -> Any:
    import numba.extending

    for helper in calls:
        numba.extending.register_jitable(helper)
    return numba.njit(cache=True, nogil=True)(loop)
