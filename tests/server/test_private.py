"""One real server is started, crashed and stopped; starts are few, since each takes seconds."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import neo4j
import psutil
import pytest

from kb.download.cache import cache_folder
from kb.errors import ServerError
from kb.server.connection import Connection, default_home, from_environment
from kb.server.private import PrivateServer
from kb.server.runtime import heap_megabytes

START = "import sys; from kb.server.private import PrivateServer; print(PrivateServer(sys.argv[1], print).start().uri)"


def ask(connection, query):
    auth = (connection.user, connection.password)
    with neo4j.GraphDatabase.driver(connection.uri, auth=auth) as driver, driver.session() as session:
        return session.run(query).value()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("server") / "my kb é"
    yield home
    PrivateServer(home).stop()


@pytest.fixture(scope="module")
def race(home):
    """What three commands print that find no server at the same moment."""
    commands = [subprocess.Popen([sys.executable, "-c", START, home], stdout=subprocess.PIPE) for _ in range(3)]
    return [command.communicate()[0].decode() for command in commands]


@pytest.fixture
def server(home, race):
    return PrivateServer(home)


def test_racing_commands_start_one_server_and_say_how_to_stop_it(race):
    assert len({output.splitlines()[-1] for output in race}) == 1
    assert "".join(race).count("Starting Neo4j") == 1
    assert "".join(race).count("my kb é' db stop") == 1


def test_a_running_server_is_reused_without_heavy_imports(server):
    server.start()
    pid = server.pid
    program = f"{START}; print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", program, server.home], capture_output=True, text=True, check=True)
    assert not {"neo4j", "numpy", "requests", "filelock", "rattler"} & set(output.stdout.split())
    assert server.pid == pid


def test_it_listens_on_loopback_only_and_keeps_its_password_private(server):
    connection = server.start()
    process = psutil.Process(server.pid)
    listening = [link.laddr for link in process.net_connections() if link.status == psutil.CONN_LISTEN]
    assert [f"bolt://{ip.removeprefix('::ffff:')}:{port}" for ip, port in listening] == [connection.uri]
    assert server.status().password_file.stat().st_mode & 0o777 == 0o600
    assert server.folder.stat().st_mode & 0o777 == 0o700
    assert connection.password not in " ".join([*process.cmdline(), repr(connection), repr(server.status())])
    with pytest.raises(neo4j.exceptions.AuthError):
        ask(Connection(connection.uri, "neo4j", "neo4j"), "RETURN 1")


def test_telemetry_is_off_and_queries_reach_no_file(server, tmp_path):
    connection = server.start()
    settings = "'dbms.usage_report.enabled', 'client.allow_telemetry', 'server.bolt.telemetry.enabled'"
    assert ask(connection, f"SHOW SETTINGS {settings} YIELD value") == ["false"] * 3
    (tmp_path / "private.csv").write_text("secret\n")
    with pytest.raises(neo4j.exceptions.ClientError):
        ask(connection, f"LOAD CSV FROM '{(tmp_path / 'private.csv').as_uri()}' AS row RETURN row")
    procedures = ask(connection, "SHOW PROCEDURES YIELD name")
    assert "gds.pageRank.stream" in procedures
    assert not [name for name in procedures if "export" in name and name.startswith("gds")]


def test_a_copy_of_a_home_does_not_take_the_originals_server_for_its_own(server, tmp_path):
    server.start()
    (tmp_path / "neo4j").mkdir()
    for name in ("launch.json", "ppikb-server"):
        shutil.copy(server.folder / name, tmp_path / "neo4j")
    assert not PrivateServer(tmp_path).stop()
    assert server.status().running


def occupy(port):
    """Listen on a killed server's port, as soon as the system has freed it."""
    for _ in range(1000):
        with contextlib.suppress(OSError):
            return socket.create_server(("127.0.0.1", port))
        time.sleep(0.02)
    raise TimeoutError(f"port {port} stayed in use")


def test_a_crashed_server_returns_with_its_data_even_if_its_port_and_password_are_gone(server, monkeypatch, tmp_path):
    before = server.start()
    ask(before, "CREATE (:Survivor)")
    crashed = psutil.Process(server.pid)
    crashed.kill()
    occupant = occupy(int(before.uri.rpartition(":")[2]))
    assert not server.status().running
    server.status().password_file.unlink()
    without_java = bool(os.environ.get("PPIKB_TEST_ALL"))
    if without_java:
        monkeypatch.delenv("JAVA_HOME", raising=False)
        monkeypatch.setenv("PATH", str(tmp_path))

    with occupant:
        after = server.start()

    assert after.uri != before.uri
    assert ask(after, "MATCH (n:Survivor) RETURN count(n)") == [1]
    assert not without_java or Path(psutil.Process(server.pid).exe()).is_relative_to(cache_folder())


def test_stop_ends_the_server_and_never_a_process_that_took_its_pid(server):
    server.start()
    assert server.stop()
    assert server.status().uri is None
    launch = server.folder / "launch.json"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        launch.write_text(json.dumps({**json.loads(launch.read_text()), "pid": bystander.pid, "ready": True}))
        assert server.pid is None
        assert not server.stop()
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_status_and_stop_create_nothing(tmp_path):
    server = PrivateServer(tmp_path / "absent")
    assert not server.status().running
    assert not server.stop()
    assert not server.home.exists()


def test_a_home_that_holds_someone_elses_neo4j_is_refused(tmp_path):
    (tmp_path / "neo4j" / "conf").mkdir(parents=True)
    with pytest.raises(ServerError, match="did not write"):
        PrivateServer(tmp_path).start()
    assert [path.name for path in (tmp_path / "neo4j").rglob("*")] == ["conf"]


def test_a_home_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ServerError, match="cannot use"):
        PrivateServer(tmp_path / "file").start()


def test_windows_is_told_at_once_what_to_use(ppikb, monkeypatch, tmp_path):
    monkeypatch.setattr("kb.server.private.sys", SimpleNamespace(platform="win32"))
    for command in (["datasets"], ["db", "status"], ["demo"]):
        outcome = ppikb("--home", tmp_path / "home", *command)
        assert (outcome.code, "WSL" in outcome.err, "PPIKB_NEO4J_URI" in outcome.err) == (1, True, True)
    assert not (tmp_path / "home").exists()


def test_the_heap_setting(monkeypatch):
    for setting, megabytes in {"8g": 8192, "2 GB": 2048, "600m": 600}.items():
        monkeypatch.setenv("PPIKB_HEAP", setting)
        assert heap_megabytes() == megabytes
    for setting in ("8", "lots", "1m", "-2g"):
        monkeypatch.setenv("PPIKB_HEAP", setting)
        with pytest.raises(ServerError, match="PPIKB_HEAP"):
            heap_megabytes()


def test_the_environment_names_a_home_or_a_server(monkeypatch, tmp_path):
    for name in ("URI", "USER", "DATABASE"):
        monkeypatch.delenv(f"PPIKB_NEO4J_{name}", raising=False)
    monkeypatch.setenv("PPIKB_HOME", str(tmp_path))
    assert (default_home(), from_environment()) == (tmp_path, None)
    monkeypatch.setenv("PPIKB_NEO4J_URI", "neo4j+s://lab.example")
    monkeypatch.setenv("PPIKB_NEO4J_PASSWORD", "secret")
    assert from_environment() == Connection("neo4j+s://lab.example", "neo4j", "secret", None)
