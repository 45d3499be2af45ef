"""Readies the logs of a stopped server for Neo4j's recovery, which must never drop a committed change unasked."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.errors import ServerError
from kb.server.log_ends import BadPart, bad_parts

LOCK_SECONDS = 20  # a killed server takes a moment to let go


class DamagedLogError(Exception):
    """Its argument is the file."""


def prepare(data: Path, aside: Path) -> bool:
    """Move unfinished writes to the folder `aside`; False if there are none. On damage, raise and change nothing."""
    with _unused(data):
        parts = _bad_parts(data)
        if damaged := [part.file for part in parts if part.damaged]:
            raise DamagedLogError(damaged[0])
        _cut(parts, aside)
    return bool(parts)


def salvage(data: Path, aside: Path) -> bool:
    """Move all that is not sound to the folder `aside`, committed or not. False if there is nothing."""
    with _unused(data):
        parts = _bad_parts(data, every_end=True)
        _cut(parts, aside)
    return bool(parts)


def _bad_parts(data: Path, every_end: bool = False) -> list[BadPart]:
    return [part for folder in sorted(data.glob("transactions/*/")) for part in bad_parts(folder, every_end)]


@contextmanager
def _unused(data: Path) -> Iterator[None]:
    """Hold Neo4j's own lock: the end of a log that is being written looks unfinished."""
    if not (file := data / "databases" / "store_lock").exists():
        yield
        return
    deadline = time.monotonic() + LOCK_SECONDS
    with file.open("r+b") as lock:
        while True:
            try:
                fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except (BlockingIOError, PermissionError) as error:
                if time.monotonic() > deadline:
                    raise ServerError(
                        f"another Neo4j holds the files in {data}: one on another machine, "
                        "or one started before the home was moved"
                    ) from error
                time.sleep(0.05)
        yield


def _cut(parts: list[BadPart], aside: Path) -> None:
    # From the back, so that the places of the others hold, and an interruption leaves no gap in a log.
    for part in sorted(parts, key=lambda part: (int(part.file.suffix[1:]), part.start), reverse=True):
        log = part.file.read_bytes()
        aside.mkdir(exist_ok=True)
        name = f"{part.file.parent.name}-{part.file.name}-from-{part.start}-{time.strftime('%Y%m%d-%H%M%S')}"
        _write(aside / name, log[part.start : part.end])
        if not part.start:
            part.file.unlink()
        elif part.end >= len(log):
            os.truncate(part.file, part.start)
        else:
            _write(aside / "draft", log[: part.start] + log[part.end :])
            (aside / "draft").replace(part.file)


def _write(file: Path, content: bytes) -> None:
    with file.open("wb") as target:
        target.write(content)
        target.flush()
        os.fsync(target.fileno())
