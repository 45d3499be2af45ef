import re
import subprocess
import sys
import threading
from hashlib import sha256
from pathlib import Path

import pytest

from kb.download.cache import cache_folder
from kb.errors import ServerError
from kb.server.install import Jar, cytoscape_script, install, read_manifest
from kb.server.java import find_java
from tests.server.web import Answer

CONTENTS = {f"part{number}": f"jar {number} ".encode() * 100 for number in range(8)}
JARS = [Jar("lib", "org.example", name, "1.0", "", sha256(body).hexdigest()) for name, body in CONTENTS.items()]
LAST = "/org/example/part7/1.0/part7-1.0.jar"


@pytest.fixture
def repository(site):
    site.files.update({jar.address(""): CONTENTS[jar.name] for jar in JARS})
    return site


def cached_jars():
    return sorted(path.name for path in cache_folder().rglob("*.jar"))


def test_jars_are_downloaded_once(repository):
    folder = install(jars=JARS)
    assert [jar.path(folder).read_bytes() for jar in JARS] == list(CONTENTS.values())
    assert install(jars=JARS) == folder
    assert len(repository.log) == len(JARS)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(status=404), "404"),
        (Answer(b"<html>Sign in to the proxy</html>"), "wrong SHA-256"),
        (Answer(CONTENTS["part7"], cut=True), "cut short"),
        (Answer(status=503), "503 Service Unavailable .tried 4 times"),
        (Answer(status=429, headers={"Retry-After": "3600"}), "asks to wait 3600 seconds"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(repository, answer, cause):
    repository.files[LAST] = answer
    with pytest.raises(ServerError, match=f"part7-1.0.jar.*{cause}.*PPIKB_MAVEN_MIRROR"):
        install(jars=JARS)
    assert cached_jars() == []


def test_passing_faults_are_retried_after_the_wait_that_the_server_asks_for(repository, pauses):
    repository.faults[LAST] += [Answer(status=429, headers={"Retry-After": "7"}), Answer(CONTENTS["part7"], cut=True)]
    assert JARS[-1].path(install(jars=JARS)).read_bytes() == CONTENTS["part7"]
    assert pauses == [7, 1]


def test_a_mirrors_password_is_not_shown(site, monkeypatch):
    monkeypatch.setenv("PPIKB_MAVEN_MIRROR", site.url.replace("//", "//me:hunter2@"))
    with pytest.raises(ServerError, match="404") as refusal:
        install(jars=JARS)
    assert "hunter2" not in str(refusal.value)


def test_a_killed_download_is_not_taken_for_an_installation(repository):
    asked, killed = threading.Event(), threading.Event()

    def stall(query):
        asked.set()
        killed.wait(60)
        return Answer(status=503)

    repository.faults[LAST].append(stall)
    program = f"from kb.server.install import Jar, install; install(jars={JARS!r})"
    with subprocess.Popen([sys.executable, "-c", program]) as command:
        assert asked.wait(60)
        command.kill()
    killed.set()
    assert [path.suffix for path in cache_folder().iterdir() if path.is_dir()] == [".partial"]
    assert JARS[-1].path(install(jars=JARS)).read_bytes() == CONTENTS["part7"]
    assert len(cached_jars()) == len(JARS)


def test_a_cache_that_cannot_be_written_is_named(repository, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PPIKB_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.raises(ServerError, match="PPIKB_CACHE"):
        install(jars=JARS)


def test_the_manifest_has_a_checksum_and_a_place_of_its_own_for_every_jar(tmp_path):
    jars = read_manifest()
    assert all(re.fullmatch("[0-9a-f]{64}", jar.sha256) for jar in jars)
    assert len({jar.path(tmp_path) for jar in jars}) == len(jars)


def test_cytoscape_comes_with_neo4j():
    assert '"3.33.1"' in cytoscape_script().read_text(encoding="utf-8")


def test_compose_runs_the_private_servers_version():
    (version,) = {jar.version for jar in read_manifest() if jar.name == "neo4j-kernel"}
    assert f"image: neo4j:{version}-community" in (Path(__file__).parents[2] / "docker-compose.yml").read_text()


def java_of_version(folder, version):
    folder.mkdir(parents=True)
    (folder / "java").write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
    (folder / "java").chmod(0o755)
    return (folder / "java").resolve()


def test_an_unsupported_java_is_passed_over(monkeypatch, tmp_path):
    java_of_version(tmp_path / "old" / "bin", "1.8.0_292")
    supported = java_of_version(tmp_path / "new", "21.0.4")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "old"))
    monkeypatch.setenv("PATH", str(supported.parent))
    assert find_java() == supported


def test_a_failed_java_download_says_what_to_do_and_leaves_nothing(site, monkeypatch, tmp_path):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ServerError, match=r"(?s)Java 17 or 21.*install Java yourself"):
        find_java()
    assert site.log
    assert not any(path.is_dir() for path in cache_folder().iterdir())
