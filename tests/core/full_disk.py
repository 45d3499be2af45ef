"""A load that fills a real, small disk. test_faults.py runs this where it may mount one that only it can see."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from kb import KnowledgeBase, ServerError
from tests.kills import everything

disk, files = map(Path, sys.argv[1:])
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], check=True)
small, large, ballast = files / "small.tsv", files / "large.tsv", disk / "ballast"
small.write_text("X1\tX2\n")
large.write_text("".join(f"X{i % 1000}\tY{i // 1000}\n" for i in range(110_000)))

with KnowledgeBase(disk / "home") as kb:
    try:
        kb.load(small)
        before = everything(kb)
        with ballast.open("wb", buffering=0) as file:
            with suppress(OSError):
                while file.write(bytes(1 << 20)):
                    pass
            file.truncate(file.tell() - (10 << 20))  # room for some batches, but not all
        with pytest.raises(ServerError, match=r"the disk that holds .* is full"):
            kb.load(large)
        ballast.unlink()
        assert everything(kb) == before
        assert kb.load(small, name="again")[0].dataset.stored == 1
    finally:
        kb.server.stop()
