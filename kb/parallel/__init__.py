"""The one way that heavy, independent work is spread over cores, and over machines."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

from kb.errors import KbError

Task = TypeVar("Task")
Result = TypeVar("Result")

_client: ContextVar[Any] = ContextVar("dask_client", default=None)


def thread_count() -> int:
    """PPIKB_THREADS, else the cores that this process may use."""
    setting = os.environ.get("PPIKB_THREADS")
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise KbError(f"PPIKB_THREADS must be a whole number from 1 up, not {setting!r}")
    return int(setting)


def parallel_map(work: Callable[[Task], Result], tasks: Iterable[Task], threads: int | None = None) -> Iterator[Result]:
    """Results in the order of the tasks. The work must release the GIL, as Numba's nogil kernels do."""
    with ThreadPoolExecutor(threads or thread_count()) as executor:
        yield from executor.map(work, tasks)


def distribute(
    work: Callable[..., Result], *shared: object, threads: int | None = None
) -> Callable[[Iterable[Any]], Iterator[Result]]:
    """A function that gives `work(*shared, task)` for each of some coarse tasks, in their order.

    They run in threads or, inside `cluster`, on its workers, which are sent `shared` once for all calls. `work` must be
    a plain module-level function: a Numba kernel would travel as code and be compiled anew, without its cache.
    `threads=1` is for work that fills the cores by itself.

    >>> list(distribute(pow, 2)([3, 4]))
    [8, 16]
    """
    bound = partial(work, *shared)
    if client := _client.get():
        from kb.parallel.dask import on_workers

        return on_workers(client, bound)
    return partial(map, bound) if threads == 1 else partial(parallel_map, bound, threads=threads)


@contextmanager
def cluster(address: str, timeout: float = 10) -> Iterator[None]:
    """Inside, this thread's coarse tasks run on the Dask cluster whose scheduler is at an address.

    `timeout` is the seconds to wait for the scheduler, and then for a first worker.
    """
    if not find_spec("distributed"):
        raise KbError("running on a cluster needs Dask: pip install 'ppikb[cluster]'")
    from kb.parallel.dask import connect

    with connect(address, timeout) as client:
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)
