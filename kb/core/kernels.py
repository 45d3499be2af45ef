"""Loops that Numba compiles only when the job repays it."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numpy as np

Loop = TypeVar("Loop", bound=Callable[..., Any])

# The interpreter takes about a microsecond for a step, and Numba half a second to load even a cached kernel.
MOST_INTERPRETED = 400_000
# Numba compiles a function again for each bare constant that it is passed, but not for one of a stated type.
signed: Any = np.int64
# Such an index spares Numba its test for negative ones, which would stop a loop from being vectorised.
unsigned: Any = np.uint64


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
