"""The private Neo4j of one knowledge base: started on demand, reused by later commands."""

import errno
import json
import os
import shlex
import shutil
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from kb.core import Progress, silent
from kb.download.cache import exclusively
from kb.errors import ServerError
from kb.server.connection import Connection, default_home

if TYPE_CHECKING:
    from kb.server.runtime import Runtime

USER = "neo4j"
DATABASE = "neo4j"
PORT_ATTEMPTS = 3
START_SECONDS = 1800  # recovering a large graph after a crash takes minutes
STOP_SECONDS = 120
FULL_BELOW = 32 << 20  # free bytes; one transaction may need as many


@dataclass(frozen=True)
class Status:
    home: Path
    running: bool
    pid: int | None
    uri: str | None
    user: str
    database: str
    password_file: Path
    log_file: Path


@dataclass(frozen=True)
class _Launch:
    """The last start. Its token is on the server's command line, which tells the server from a reuse of its pid."""

    token: str
    port: int
    pid: int | None = None
    ready: bool = False

    @property
    def mark(self) -> str:
        return f"-Dppikb.launch={self.token}"

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.port}"


class PrivateServer:
    """Keeps its files in `home`/neo4j, which only the owner can enter."""

    def __init__(self, home: str | os.PathLike[str], progress: Progress = silent) -> None:
        if sys.platform == "win32":  # it needs links, signals, and to rename a log that is open
            raise ServerError(
                "ppikb's private Neo4j does not run on Windows itself. Use ppikb inside WSL (`wsl --install`), "
                "or name a Neo4j server of your own in PPIKB_NEO4J_URI and PPIKB_NEO4J_PASSWORD."
            )
        self.home = Path(home).expanduser().resolve()
        self.folder = self.home / "neo4j"
        self.progress = progress
        self._password_file = self.folder / "password"
        self.data = self.folder / "data"
        self.data_before_restore = self.folder / "data.before-restore"
        self.set_aside = self.folder / "set-aside"
        self._launch_file = self.folder / "launch.json"
        self._log = self.folder / "logs" / "neo4j.log"
        self._debug_log = self.folder / "logs" / "debug.log"
        self._console = self.folder / "logs" / "console.log"

    def __repr__(self) -> str:
        return f"PrivateServer({str(self.home)!r})"

    @property
    def pid(self) -> int | None:
        """The server's process id, or None if it is not running."""
        process = self._process(self._last_launch())
        return process.pid if process else None

    def start(self) -> Connection:
        """Install and start the server unless it is up, and return when it takes queries."""
        launch = self._last_launch()
        if not (launch and launch.ready and self._process(launch)):
            with self.lock():
                launch = self._bring_up()
        return Connection(launch.uri, USER, self._password(), DATABASE)

    def stop(self) -> bool:
        """Shut the server down. False if it was not running."""
        if not self._launch_file.exists():
            return False
        with self.lock():
            return self._shut_down()

    def stop_after_failure(self) -> str:
        """Stop a server whose database has given up, as on a full disk, so that the next start recovers it.

        Gives the cause in users' words.
        """
        failed, cause = self._last_launch(), _last_cause(_read(self._debug_log))
        full = self._is_full(cause)
        with self.lock():
            if failed and failed.ready and failed == self._last_launch():  # else another command is restarting it
                self._shut_down(patience=0)  # it has nothing more to save, and would try for minutes
        if full:
            return self._full_disk()
        return f"Neo4j failed: {cause} (logs are in {self._log.parent}). The next command starts it again."

    def salvage(self) -> bool:
        """Give up the damaged part of the logs, with the changes in it, so that the server starts. False if none is."""
        from kb.server import recovery

        if not self.data.exists():
            return False
        with self.lock():
            return not self.pid and recovery.salvage(self.data, self.set_aside)

    def status(self) -> Status:
        launch = self._last_launch()
        process = self._process(launch)
        pid, uri = (process.pid, launch.uri) if process and launch else (None, None)
        return Status(self.home, process is not None, pid, uri, USER, DATABASE, self._password_file, self._log)

    @contextmanager
    def offline(self) -> Iterator["Runtime"]:
        """Keep the server stopped, and other commands waiting, while its files are worked on."""
        with self.lock():
            runtime = self._runtime()
            self._shut_down()
            yield runtime

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Make the folder if need be, and keep other commands from starting or stopping its server."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._claim_folder()
            with exclusively(self.folder / "ppikb.lock", self.progress, "Waiting for another command to ready Neo4j"):
                yield
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise ServerError(self._full_disk()) from error
            raise ServerError(f"cannot use {error.filename or self.home}: {error.strerror}") from error

    def undo_broken_restore(self) -> None:
        """Put the graph back if a restore was killed between moving it aside and moving the new one in."""
        if self.data_before_restore.exists() and not self.data.exists():
            self.data_before_restore.rename(self.data)

    def _claim_folder(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        claim = self.folder / "ppikb-server"
        if any(self.folder.iterdir()) and not claim.exists():
            raise ServerError(f"{self.folder} holds files that ppikb did not write; choose another home")
        claim.touch()
        self.folder.chmod(0o700)

    def _runtime(self) -> "Runtime":
        from kb.server.runtime import Runtime

        return Runtime.prepare(self.folder, self.progress)

    def _bring_up(self) -> _Launch:
        launch = self._last_launch()
        # An interrupted command may have left a server that is still starting.
        if launch and (process := self._process(launch)) and (launch.ready or self._wait_until_ready(process)):
            return self._record(replace(launch, pid=process.pid, ready=True))
        runtime = self._runtime()
        self.undo_broken_restore()
        self._check_logs()
        self.progress("Starting Neo4j", None)
        for _ in range(PORT_ATTEMPTS):  # another program can take the port between our test and Neo4j's bind
            launch = self._launch(runtime)
            if launch.ready:
                self.progress(f"Neo4j stays up for later commands; `{self._command('stop')}` stops it.", None)
                return launch
            if "PortBindException" not in _read(self._log):
                break
        raise ServerError(self._why_not_started(_read(self._console) + _read(self._log)))

    def _check_logs(self) -> None:
        from kb.server import recovery

        try:
            if recovery.prepare(self.data, self.set_aside):
                self.progress(f"A write that Neo4j could not finish was moved to {self.set_aside}", None)
        except recovery.DamagedLogError as error:
            raise ServerError(self._damaged_log(error.args[0])) from error

    def _launch(self, runtime: "Runtime") -> _Launch:
        launch = _Launch(os.urandom(8).hex(), self._free_port())
        runtime.configure(launch.port)
        self._ensure_account(runtime)
        _retire(self._log)  # so that the logs tell of this start only
        _retire(self._debug_log)
        self._record(launch)
        child = runtime.launch(launch.mark, self._console)
        launch = self._record(replace(launch, pid=child.pid))
        process = psutil.Process(child.pid)
        threading.Thread(target=child.wait, daemon=True).start()  # leaves no zombie under a long-lived parent
        return self._record(replace(launch, ready=self._wait_until_ready(process)))

    def _wait_until_ready(self, process: psutil.Process) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while _alive(process):
            if " Started." in _read(self._log):
                self._require_database()
                return True
            if time.monotonic() > deadline:
                raise ServerError(f"Neo4j (process {process.pid}) is still starting; see {self._log}")
            time.sleep(0.05)
        return False

    def _require_database(self) -> None:
        """The server starts even if its database does not."""
        if "Failed to start DatabaseId" in (said := _read(self._debug_log)):
            message = self._why_not_started(said)
            self._shut_down(patience=0)
            raise ServerError(message)

    def _why_not_started(self, said: str) -> str:
        if self._is_full(said):
            return self._full_disk()
        if "Error reading transaction logs" in said:
            return self._damaged_log(self.data / "transactions")
        return f"Neo4j did not start: {_last_cause(said)} (logs are in {self._log.parent})"

    def _is_full(self, said: str) -> bool:
        return "No space left" in said or shutil.disk_usage(self.folder).free < FULL_BELOW

    def _full_disk(self) -> str:
        return (
            f"the disk that holds {self.home} is full. Free some space: "
            "the next command then undoes any unfinished change, and nothing else is lost."
        )

    def _damaged_log(self, place: Path) -> str:
        return (
            f"Neo4j's log of the latest changes is damaged ({place}). Starting could lose them, so the server stays "
            f"stopped and nothing was removed. Check the disk, and keep a copy of {self.home}. Then go back to a "
            f"backup with `{self._command('restore FILE --replace')}`, or give up those changes with "
            f"`{self._command('salvage')}`."
        )

    def _command(self, words: str) -> str:
        where = "" if self.home == default_home().resolve() else f" --home {shlex.quote(str(self.home))}"
        return f"ppikb{where} db {words}"

    def _shut_down(self, patience: float = STOP_SECONDS) -> bool:
        launch = self._last_launch()
        process = self._process(launch)
        if not (launch and process):
            return False
        self.progress("Stopping Neo4j", None)
        with suppress(OSError):  # a full disk must not prevent stopping
            self._record(replace(launch, ready=False))  # from here on, other commands wait for the lock
        _retire(self._log)  # so that its "Started." misleads none of them
        deadline = time.monotonic() + patience
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            while _alive(process):
                if time.monotonic() > deadline:
                    process.kill()  # committed transactions are recovered at the next start
                time.sleep(0.02)
        return True

    def _ensure_account(self, runtime: "Runtime") -> None:
        """The system database holds only the account: it is made anew after a restore, or if the password is lost."""
        if self._password_file.exists() and (self.data / "databases" / "system").exists():
            return
        for part in ("databases/system", "transactions/system"):
            shutil.rmtree(self.data / part, ignore_errors=True)
        if not self._password_file.exists():
            draft = self._password_file.with_suffix(".new")
            draft.touch(mode=0o600)
            draft.write_text(os.urandom(16).hex(), encoding="ascii")
            draft.replace(self._password_file)
        # From a file, since `ps` shows arguments to everyone.
        runtime.admin("dbms", "set-initial-password", f"@{self._password_file.name}")

    def _password(self) -> str:
        try:
            return self._password_file.read_text(encoding="utf-8").strip()
        except OSError as error:
            raise ServerError(
                f"cannot read {self._password_file}: {error.strerror}. After `ppikb db stop`, a new one is made."
            ) from error

    def _free_port(self) -> int:
        """The last port if it is still free, so that other clients find the server again."""
        last = self._last_launch()
        with suppress(OSError), socket.create_server(("127.0.0.1", last.port if last else 0)) as probe:
            return probe.getsockname()[1]
        with socket.create_server(("127.0.0.1", 0)) as probe:
            return probe.getsockname()[1]

    def _last_launch(self) -> _Launch | None:
        try:
            return _Launch(**json.loads(self._launch_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def _record(self, launch: _Launch) -> _Launch:
        draft = self._launch_file.with_suffix(".new")
        draft.write_text(json.dumps(asdict(launch)), encoding="utf-8")
        draft.replace(self._launch_file)
        return launch

    def _process(self, launch: _Launch | None) -> psutil.Process | None:
        if not launch:
            return None
        # The folder too, since a copy of a home carries the token of the original's server.
        marks = {launch.mark, f"--home-dir={self.folder}"}
        for pid in [launch.pid] if launch.pid else psutil.pids():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if marks <= set(process.cmdline()):
                    return process
        return None


def _alive(process: psutil.Process) -> bool:
    try:
        # A dying process is a zombie before its last threads have let go of its files.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False


def _last_cause(log: str) -> str:
    lines = log.strip().splitlines()
    causes = [line for line in lines if line.startswith("Caused by: ")] or [x for x in lines if " ERROR " in x]
    return causes[-1].removeprefix("Caused by: ") if causes else " ".join(lines[-3:]) or "it ended without a word"


def _retire(log: Path) -> None:
    with suppress(FileNotFoundError):
        log.replace(log.with_suffix(".previous.log"))


def _read(log: Path) -> str:
    try:
        return log.read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return ""
