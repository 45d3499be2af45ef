"""Backing up and restoring a knowledge base on its private server."""

from os import PathLike
from pathlib import Path
from typing import Protocol

from kb.cypher import statement
from kb.errors import InputError, KbError
from kb.server import backup as dumps
from kb.server.private import PrivateServer
from kb.store.lease import hold_lease
from kb.store.store import Store


class Served(Protocol):
    """What a KnowledgeBase has that is needed here."""

    @property
    def store(self) -> Store: ...
    @property
    def server(self) -> PrivateServer: ...
    def close(self) -> None: ...


def backup(kb: Served, file: str | PathLike[str], replace: bool = False) -> Path:
    """Write the whole graph, with its sources and runs, to one file. The server pauses meanwhile."""
    server, file = kb.server, Path(file)
    if file.is_dir():
        raise InputError(file, f"is a folder; name a file, such as {file / 'kb.dump'}")
    if file.exists() and not (replace and file.is_file()):
        raise InputError(file, "already exists; add --replace to overwrite it")
    if not file.parent.is_dir():
        raise InputError(file, "its folder does not exist")
    if not server.data.exists():
        raise KbError(f"there is no knowledge base in {server.home} to back up")
    # Lets a change that is under way finish, but leaves an older knowledge base as it is.
    with hold_lease(kb.store.database, kb.store.progress):
        pass
    kb.close()
    try:
        dumps.dump(server, file)
    finally:
        server.start()  # for the dashboard and other clients
    return file


def restore(kb: Served, file: str | PathLike[str], replace: bool = False) -> None:
    """Make the graph equal to a backup. One that holds anything is overwritten only with `replace`."""
    server, file = kb.server, Path(file)
    if not file.is_file():
        raise InputError(file, "is a folder, not a backup" if file.is_dir() else "no such file")
    if not replace and not _is_empty(kb):
        raise KbError(
            f"the knowledge base in {server.home} is not empty; add --replace to overwrite it, "
            "or restore into another with --home"
        )
    kb.close()

    def verify() -> None:
        try:
            kb.store.catalog()  # refuses another program's graph, and a newer schema
        finally:
            kb.close()

    dumps.restore(server, file, verify)


def _is_empty(kb: Served) -> bool:
    return not kb.server.data.exists() or not kb.store.database.read(statement("backups.any_content"))
