"""Leaving a query that is under way. Neo4j ends the transaction of a client that hangs up.

The driver has no public way to do so: it reads a row whole, however large, and waits for the answer even to close.
This is the only code that reaches into it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j


class TimeLimitError(Exception):
    pass


class SizeLimitError(Exception):
    pass


def hang_up(session: neo4j.Session) -> None:
    if session._connection:
        session._connection.kill()


@contextmanager
def limited(session: neo4j.Session, seconds: float, size: int) -> Iterator[None]:
    """Inside a transaction of the session, hang up after so many seconds, or so many bytes from the server."""
    socket = session._connection.socket  # type: ignore[union-attr]
    receive, usual_timeout = socket.recv_into, socket.get_read_timeout()
    deadline, received = time.monotonic() + seconds, 0

    def receive_within_limits(*arguments: Any) -> int:
        nonlocal received
        try:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            socket.set_read_timeout(left)
            count = receive(*arguments)
        except TimeoutError as error:
            hang_up(session)
            raise TimeLimitError from error
        if (received := received + count) > size:
            hang_up(session)
            raise SizeLimitError
        return count

    socket.recv_into = receive_within_limits
    try:
        yield
    finally:
        del socket.recv_into
        socket.set_read_timeout(usual_timeout)
