"""The files of a real server that was killed after two loads, damaged in many ways."""

import os
import random
import shutil
import signal
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from kb import KnowledgeBase, ServerError
from kb.server import recovery
from kb.server.log_ends import bad_parts
from kb.server.private import PrivateServer

LOGS = Path("neo4j/data/transactions/neo4j")
LOG, CHECKPOINTS = LOGS / "neostore.transaction.db.0", LOGS / "checkpoint.0"
LENIENT = "internal.dbms.tx_log.fail_on_corrupted_log_files=false\n"
slow = pytest.mark.skipif(not os.environ.get("PPIKB_TEST_ALL"), reason="starts a server; set PPIKB_TEST_ALL=1")


@dataclass
class Crash:
    home: Path
    log: bytes
    first: int  # where each load starts in the log
    second: int
    last: int  # where the last transaction does

    @property
    def unfinished(self):
        """The start of one more transaction, up to the end of a sector."""
        return self.log[self.last : self.last + 512 - len(self.log) % 512]

    @property
    def after_full_disk(self):
        """Once there is room, Neo4j writes that start again."""
        return 2 * self.unfinished


@pytest.fixture(scope="module")
def crash(tmp_path_factory):
    folder, places = tmp_path_factory.mktemp("crash"), []
    with KnowledgeBase(home := folder / "home") as kb:
        try:
            kb.datasets()
            checkpoints = (home / CHECKPOINTS).read_bytes()
            for name in ("first", "second"):
                places.append((home / LOG).stat().st_size)
                (folder / f"{name}.tsv").write_text(f"A\t{name}\n")
                kb.load(folder / f"{name}.tsv")
            places.append((home / LOG).stat().st_size)
            kb.store.database.write("UNWIND range(1, 20) AS i CREATE (:Protein {id: toString(i)})")
        finally:
            os.kill(kb.server.pid, signal.SIGKILL)
        while kb.server.pid:
            time.sleep(0.01)
    (home / CHECKPOINTS).write_bytes(checkpoints)  # in case the machine was so slow that one came between
    return Crash(home, (home / LOG).read_bytes(), *places)


@pytest.fixture
def home(crash, tmp_path):
    shutil.copytree(crash.home, copy := tmp_path / "home", symlinks=True)
    yield copy
    PrivateServer(copy).stop()


def flipped(content, place, bit=0):
    changed = bytearray(content)
    changed[place] ^= 1 << bit
    return bytes(changed)


def files(home):
    return {path: path.read_bytes() for path in (home / "neo4j" / "data").rglob("*") if path.is_file()}


def is_damaged(home, log):
    (home / LOG).write_bytes(log)
    return any(part.damaged for part in bad_parts(home / LOGS))


def datasets(home):
    with KnowledgeBase(home) as kb:
        return [dataset.name for dataset in kb.datasets()]


def test_a_flipped_bit_stops_the_command_and_changes_no_file_until_the_user_gives_it_up(crash, home, ppikb):
    damaged = flipped(crash.log, crash.second + 10)
    (home / LOG).write_bytes(damaged)
    (home / "neo4j" / "conf" / "neo4j.conf").write_text(LENIENT)  # as ppikb 0.2.0 left it
    before = files(home)
    for command in (["datasets"], ["db", "start"], ["db", "backup", home / "kb.dump"]):
        outcome = ppikb("--home", home, *command)
        assert (outcome.code, outcome.out) == (1, "")
        assert all(words in outcome.err for words in ("is damaged", "db restore", "db salvage"))
    assert files(home) == before

    assert "Datasets: first. " in ppikb("--home", home, "db", "salvage").out
    assert [file.read_bytes() for file in PrivateServer(home).set_aside.iterdir()] == [damaged[crash.second :]]
    assert LENIENT not in (home / "neo4j" / "conf" / "neo4j.conf").read_text()
    assert "Nothing was changed" in ppikb("--home", home, "db", "salvage").out


@pytest.mark.parametrize("then", ["nothing", "a full disk", "room again"])
def test_any_flipped_bit_is_damage_whatever_came_after(crash, home, then):
    end = {"nothing": b"", "a full disk": crash.unfinished, "room again": crash.after_full_disk}[then]
    assert not is_damaged(home, crash.log + end)
    size, chance = len(crash.log), random.Random(0)
    anywhere = [(place, chance.randrange(8)) for place in chance.sample(range(crash.first, size), 100)]
    last_entries = [*range(crash.last, crash.last + 40), *range(size - 30, size)]
    for place, bit in anywhere + [(place, bit) for place in last_entries for bit in range(8)]:
        assert is_damaged(home, flipped(crash.log, place, bit) + end), (size - place, bit)


def test_a_log_may_stop_only_where_a_write_can(crash, home):
    sector_ends = [end for end in range(crash.first, len(crash.log)) if end % 512 == 0]
    assert not any(is_damaged(home, crash.log[:end]) for end in sector_ends)
    in_mid_sector = (len(crash.log) - 300) // 512 * 512 + 200
    assert is_damaged(home, crash.log[:in_mid_sector])
    assert is_damaged(home, crash.log[: in_mid_sector - 100] + random.Random(0).randbytes(100))


def test_a_zeroed_end_a_missing_file_and_a_flipped_checkpoint_are_damage(crash, home):
    assert is_damaged(home, crash.log[:-100] + bytes(100))
    (home / CHECKPOINTS).write_bytes(flipped(sound := (home / CHECKPOINTS).read_bytes(), -50))
    assert is_damaged(home, crash.log)
    (home / CHECKPOINTS).write_bytes(sound)
    (home / LOG).with_suffix(".2").write_bytes(crash.log)
    assert is_damaged(home, crash.log)


def test_salvage_takes_only_the_damaged_checkpoint(home):
    sound = (home / CHECKPOINTS).read_bytes()
    (home / CHECKPOINTS).write_bytes(flipped(sound, -50) + sound[-232:])
    before = files(home)
    assert PrivateServer(home).salvage()
    assert files(home) == before | {home / CHECKPOINTS: sound}


def test_all_that_a_full_disk_leaves_is_set_aside(crash, home):
    (home / LOG).write_bytes(crash.log + crash.after_full_disk)
    (home / LOG).with_suffix(".1").touch()
    checkpoints = (home / CHECKPOINTS).read_bytes()
    (home / CHECKPOINTS).write_bytes(checkpoints + 2 * checkpoints[-232:-40])
    assert datasets(home) == ["first", "second"]
    assert crash.after_full_disk in [file.read_bytes() for file in PrivateServer(home).set_aside.iterdir()]


@slow
def test_a_long_end_that_neo4j_cannot_read_is_refused_too(crash, home):
    (home / LOG).write_bytes(damaged := crash.log + random.Random(0).randbytes(200_001))
    with pytest.raises(ServerError, match="is damaged"):
        datasets(home)
    assert (PrivateServer(home).pid, (home / LOG).read_bytes()) == (None, damaged)
    assert PrivateServer(home).salvage()
    assert datasets(home) == ["first", "second"]


def test_the_log_of_a_running_server_is_left_alone(server, tmp_path, monkeypatch):
    server.start()
    monkeypatch.setattr(recovery, "LOCK_SECONDS", 0)
    with pytest.raises(ServerError, match="another Neo4j holds"):
        recovery.salvage(server.data, tmp_path)
