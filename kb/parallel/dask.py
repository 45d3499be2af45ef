"""The Dask side of kb.parallel, imported only when a cluster is asked for."""

import asyncio
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any
from uuid import uuid4

from distributed import Client, Future, KilledWorker, Security, rpc
from distributed.client import ClosedClientError
from distributed.comm import CommClosedError
from distributed.utils import silence_logging_cmgr

from kb.errors import KbError, ServerError


@contextmanager
def connect(address: str, timeout: float) -> Iterator[Client]:
    address = address.rstrip("/")
    if not address.rpartition(":")[2].isdecimal():
        raise KbError(f"a Dask scheduler's address looks like tcp://HOST:8786, not {address!r}")
    try:
        with ThreadPoolExecutor(1) as aside:  # a notebook's thread already has an event loop
            aside.submit(asyncio.run, _greet(address, timeout)).result()
    except Exception as error:  # another service on that port can cause an error of any type
        cause = str(error.__cause__ or error).rpartition("Error: ")[2] or "no answer"
        raise ServerError(f"cannot reach a Dask scheduler at {address}: {cause}") from error
    client = Client(address, timeout=timeout, set_as_default=False)
    try:
        _check(client, timeout)
        yield client
    finally:
        with silence_logging_cmgr("critical"):  # after a lost scheduler, Dask logs tracebacks here
            client.close()


async def _greet(address: str, timeout: float) -> None:
    """A Client waits for ever at a port that accepts and stays silent, as that of Dask's web pages does."""
    async with rpc(address, timeout=timeout, connection_args=Security().get_connection_args("client")) as peer:
        identity = await asyncio.wait_for(peer.identity(), timeout + 1)
    if identity["type"] != "Scheduler":
        raise ConnectionError(f"that is a {identity['type'].lower()}")


def _check(client: Client, timeout: float) -> None:
    try:
        client.wait_for_workers(1, timeout)
    except TimeoutError as error:
        raise ServerError("the Dask scheduler has no workers: start some with `dask worker ADDRESS`") from error
    ours = version("ppikb")
    found: Any = client.get_versions(packages=["ppikb"])
    machines = {"scheduler": found["scheduler"]} | {f"worker {name}": its for name, its in found["workers"].items()}
    for name, its in machines.items():
        if (theirs := its["packages"]["ppikb"]) != ours:
            has = f"ppikb {theirs}" if theirs else "no ppikb"
            raise ServerError(f"the Dask {name} has {has}: install ppikb {ours} there, as here")


class _Parcel:
    """Work with its shared inputs. It travels as bytes, and each worker opens it once."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Parcel, (self.content,)

    def __sizeof__(self) -> int:
        return len(self.content)

    @cached_property
    def work(self) -> Callable[[Any], Any]:
        return pickle.loads(self.content)


def _run(parcel: _Parcel, task: object) -> Any:
    return parcel.work(task)


def on_workers(client: Client, work: partial) -> Callable[[Iterable[Any]], Iterator[Any]]:
    name = work.func.__name__.strip("_")
    # As a task, the parcel stays with the scheduler. Scattered data is lost with the workers that hold it.
    with _explained(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        parcel = client.submit(_Parcel, pickle.dumps(work, pickle.HIGHEST_PROTOCOL), pure=False)

    def results(tasks: Iterable[Any]) -> Iterator[Any]:
        waiting: deque[Future] = deque()
        try:
            with _explained():
                for place, task in enumerate(tasks):
                    waiting.append(client.submit(_run, parcel, task, key=f"{name}-{uuid4().hex}", priority=-place))
                while waiting:
                    yield waiting.popleft().result()
        finally:
            waiting.clear()  # Dask cancels a task once nothing refers to it

    return results


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except KilledWorker as error:
        raise ServerError("one task ended several Dask workers in turn: they may need more memory") from error
    except (CancelledError, ClosedClientError, CommClosedError) as error:
        raise ServerError("the Dask scheduler was lost, or cancelled the work") from error
