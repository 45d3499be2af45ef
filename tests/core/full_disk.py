"""A load that fills a real, small disk. test_faults.py runs this where it may mount one that only it can see."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import neo4j
import pytest

from kb import KnowledgeBase, ServerError
from tests.kills import everything

disk, files = map(Path, sys.argv[1:])
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], check=True)
small, large, ballast = files / "small.tsv", files / "large.tsv", disk / "ballast"
small.write_text("X1\tX2\n")
large.write_text("".join(f"X{i % 1000}\tY{i // 1000}\n" for i in range(110_000)))


def fill_up_to(room):
    with ballast.open("wb", buffering=0) as file:
        with suppress(OSError):
            while file.write(bytes(1 << 20)):
                pass
        file.truncate(file.tell() - room)


with KnowledgeBase(disk / "home") as kb:
    try:
        kb.load(small)
        before = everything(kb)
        fill_up_to(10 << 20)  # room for some batches, but not all
        with pytest.raises(ServerError, match=r"the disk that holds .* is full"):
            kb.load(large)
        with pytest.raises(ServerError, match=r"the disk that holds .* is full"):
            kb.datasets()
        ballast.unlink()
        assert everything(kb) == before
        assert kb.load(small, name="again")[0].dataset.stored == 1

        # Another client fills the disk, and the server lives to see room again: it then garbles the end of its log.
        before, log = everything(kb), kb.server.data / "transactions" / "neo4j" / "neostore.transaction.db.0"
        fill_up_to(300 << 10)
        with kb.store.database.driver.session() as session, pytest.raises(neo4j.exceptions.DatabaseError):
            session.run("UNWIND range(1, 20000) AS i CREATE (:Note {number: i})").consume()
        torn = log.stat().st_size
        ballast.unlink()
        kb.server.stop()
        assert log.stat().st_size > torn
        assert everything(kb) == before
    finally:
        kb.server.stop()
