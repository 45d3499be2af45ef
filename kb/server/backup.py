"""Backups of the private server, as Neo4j's own dump files."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from kb.download.cache import exclusively
from kb.errors import InputError, KbError, ServerError
from kb.server.private import DATABASE, PrivateServer
from kb.server.runtime import Runtime

DUMP = f"{DATABASE}.dump"


def dump(server: PrivateServer, file: Path) -> None:
    """Write the graph to `file`, which appears only when it is whole. This leaves the server stopped."""
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".ppikb-backup-") as folder:
            server.start()  # a store that crashed must be recovered before it can be dumped
            with server.offline() as runtime:
                server.progress("Writing the backup", None)
                runtime.admin("database", "dump", DATABASE, f"--to-path={Path(folder).resolve()}")
            Path(folder, DUMP).chmod(0o600)
            Path(folder, DUMP).replace(file)
    except OSError as error:
        raise InputError(file, f"cannot be written: {error.strerror}") from error


def restore(server: PrivateServer, file: Path, verify: Callable[[], None]) -> None:
    """Replace the graph by a dump. The old one is kept until the new one is running and `verify` accepts it."""
    with server.lock():  # the old server is not started: it may be too damaged for that
        server.undo_broken_restore()
        server.data.mkdir(exist_ok=True)
    staging = server.folder / "restoring"
    with exclusively(server.folder / "restore.lock", server.progress, "Waiting for another restore"):
        try:
            _unpack(server, file, staging)
            shutil.rmtree(server.data_before_restore, ignore_errors=True)
            with server.offline():
                server.data.rename(server.data_before_restore)
                (staging / "data").rename(server.data)
            try:
                server.start()
                verify()
            except KbError as error:
                with server.offline():
                    server.data.rename(staging / "data")
                    server.data_before_restore.rename(server.data)
                raise InputError(file, f"not restored, and the graph is as it was: {error}") from error
            shutil.rmtree(server.data_before_restore)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _unpack(server: PrivateServer, file: Path, staging: Path) -> None:
    """Make a whole data folder beside the live one."""
    server.progress("Unpacking the backup", None)
    shutil.rmtree(staging, ignore_errors=True)
    (staging / "conf").mkdir(parents=True)
    (staging / "conf" / "neo4j.conf").touch()
    (staging / DUMP).symlink_to(file.resolve())
    runtime = Runtime.prepare(staging, server.progress)
    try:
        runtime.admin("database", "load", DATABASE, f"--from-path={staging}")
    except ServerError as error:
        raise InputError(file, f"cannot be unpacked as a backup ({error})") from error
