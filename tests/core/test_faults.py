"""Whatever goes wrong, the knowledge base is as it was before a change or as it is after it."""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from kb import KnowledgeBase, ServerError
from kb.cypher import statement
from kb.server.connection import Connection
from kb.store import writer
from tests import samples
from tests.graph_checks import column, snapshot
from tests.kills import Target, die_during


@pytest.fixture
def in_batches(monkeypatch):
    monkeypatch.setattr(writer, "MAX_SINGLE_TRANSACTION", 0)
    monkeypatch.setattr(writer, "BATCH", 5)


@pytest.fixture
def filled(kb, write):
    kb.load(*(write(name, content) for name, content in samples.FILES.items() if name != "hgnc.tsv"))
    kb.complexes.predict("mcl")
    kb.cypher("MATCH (p:Protein {name: 'TP53'}) CREATE (:Note {id: 'mine'})-[:ABOUT]->(p)", write=True)
    return kb


@pytest.mark.parametrize("moment", [2, 6, "last"])
def test_a_killed_load_and_a_killed_drop_change_nothing(filled, write, moment):
    hgnc, before = write("hgnc.tsv", samples.HGNC), snapshot(filled)
    die_during(filled, moment, "load", "--force", hgnc)  # renames, splits and merges proteins
    assert filled.store.database.read(statement("meta.state"))[0]["pending"]
    assert snapshot(filled) == before
    die_during(filled, moment, "drop", "symbols", "go", "mcl-1")
    assert snapshot(filled) == before


def test_a_killed_write_back_changes_nothing(filled):
    before = snapshot(filled)
    die_during(filled, "last", "complexes", "--method", "mcl", "--min-weight", "0.5")
    assert snapshot(filled) == before


@pytest.mark.parametrize(("victim", "batch", "kills"), [("client", 0, 1), ("client", 5, 2), ("server", 5, 1)])
def test_a_kill_at_a_random_moment_leaves_the_graph_as_before_or_as_after(filled, write, victim, batch, kills):
    doomed = Target(
        filled, ["load", "--force", write("hgnc.tsv", samples.HGNC)], lambda: filled.drop("hgnc"), victim, batch
    )
    moments = random.Random(batch)
    assert {doomed.kill(moments) for _ in range(kills)} <= {"before", "after"}


@pytest.mark.skipif(not os.environ.get("PPIKB_TEST_ALL"), reason="needs a server of its own; set PPIKB_TEST_ALL=1")
def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    apart = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which(apart[0]) or subprocess.run([*apart, "true"]).returncode:
        pytest.skip("needs unshare and user namespaces, to mount a small disk")
    (disk := tmp_path / "disk").mkdir()
    script = [sys.executable, "-m", "tests.core.full_disk", disk, tmp_path]
    result = subprocess.run([*apart, *script], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_load_whose_server_is_killed_changes_nothing(filled, write, server, in_batches):
    before, pid, messages = snapshot(filled), server.pid, []

    def kill_midway(message, fraction):
        messages.append(message)
        if message == "Writing to Neo4j" and messages.count(message) == 4:
            os.kill(pid, signal.SIGKILL)

    with KnowledgeBase(server.home, progress=kill_midway) as doomed:
        with pytest.raises(ServerError, match="does not answer"):
            doomed.load(write("hgnc.tsv", samples.HGNC), force=True)
        assert snapshot(doomed) == before
    assert server.pid != pid


def test_two_writers_at_once_both_succeed(kb, write, server, in_batches):
    files = [write(name, content) for name, content in samples.FILES.items()]

    def load(file):
        with KnowledgeBase(server.home) as own:
            own.load(file, force=True)

    with ThreadPoolExecutor(len(files)) as executor:
        list(executor.map(load, files))
    raced = snapshot(kb)
    kb.drop(*(file.stem for file in files))
    kb.load(*files)
    assert raced == snapshot(kb)


def test_readers_never_see_half_a_change(kb, write, server, in_batches):
    path, seen, done = write("chain.tsv", "".join(f"X{i}\tX{i + 1}\n" for i in range(100))), set(), threading.Event()

    def read():
        with KnowledgeBase(server.home) as own:
            while not done.wait(0.02):
                seen.update(column(own, "MATCH ()-[r:INTERACTS_WITH]->() RETURN count(r)"))
            seen.update(column(own, "MATCH ()-[r:INTERACTS_WITH]->() RETURN count(r)"))

    with ThreadPoolExecutor(1) as executor:
        reading = executor.submit(read)
        try:
            kb.load(path)
        finally:
            done.set()
        reading.result()
    assert {100} <= seen <= {0, 100}


def test_a_writer_that_lost_its_lease_goes_no_further(kb):
    with kb.store.writing() as lease:
        kb.store.database.write(statement("meta.take_lease"), token="another")
        with pytest.raises(ServerError, match="another writer"):
            lease.transact(lambda transaction: transaction.run("CREATE (:Note)"))
    assert not snapshot(kb)


def test_a_newer_schema_is_refused(kb, ppikb, write):
    kb.datasets()
    kb.store.database.write("MATCH (m:Meta) SET m.schema_version = 99")
    outcome = ppikb("load", write("net.tsv", "X1\tX2\n"))
    assert (outcome.code, "upgrade ppikb" in outcome.err) == (1, True)
    assert kb.store.database.read("MATCH (p:Protein) RETURN p") == []


def test_a_database_that_uses_our_labels_is_left_alone(kb, write):
    database, path = kb.store.database, write("net.tsv", "X1\tX2\n")
    database.write("MATCH (n) DELETE n")
    database.write("CREATE (:Protein {id: 'theirs'})")
    with pytest.raises(ServerError, match="not a ppikb knowledge base"):
        kb.load(path)
    assert database.read("MATCH (n) RETURN n.id AS id") == [{"id": "theirs"}]

    database.write("MATCH (n) DELETE n CREATE (:Person {id: 1})-[:MEMBER_OF {dataset: 'net'}]->(:Club {id: 2})")
    theirs = snapshot(kb)
    kb.load(path)
    kb.drop("net")
    assert snapshot(kb) == theirs


def test_a_wrong_password_and_a_server_that_is_down_are_named(server):
    wrong = replace(server.start(), password="not-the-password")
    with KnowledgeBase(connection=wrong) as kb, pytest.raises(ServerError, match="refused the password"):
        kb.datasets()
    with pytest.raises(ServerError, match="not a Neo4j address"):
        replace(wrong, uri="http://localhost:7474")
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        down = Connection(f"bolt://127.0.0.1:{reserved.getsockname()[1]}", "neo4j", "any")
        with KnowledgeBase(connection=down) as kb, pytest.raises(ServerError, match="is the server running"):
            kb.datasets()
