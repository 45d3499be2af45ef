"""Frames from XTC and DCD files, through biotraj."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from kb.errors import InputError
from kb.folding.periodic import box_vectors
from kb.loaders.trajectories.topology import Frames

FRAMES_AT_ONCE = 1024
ANGSTROMS_PER_NM = 10
_XTC_MAGIC = (1995).to_bytes(4, "big")


def binary_format(head: bytes) -> str | None:
    """XTC or DCD, from a file's first twelve bytes."""
    return "XTC" if head.startswith(_XTC_MAGIC) else "DCD" if b"CORD" in (head[4:8], head[8:12]) else None


def atom_count(file: Path, kind: str) -> int:
    with _opened(file, kind) as reader:
        return reader.read(n_frames=1)[0].shape[1]


def binary_frames(file: Path, kind: str, atoms: np.ndarray, stride: int) -> Iterator[Frames]:
    """Only the wanted atoms are ever held, so a solvated system costs no more memory than its C-alphas."""
    with _opened(file, kind) as reader:
        _check_complete(file, kind, reader)
        while True:
            coordinates, *rest = reader.read(n_frames=FRAMES_AT_ONCE, stride=stride, atom_indices=atoms)
            if len(coordinates) and kind == "XTC":
                times, _, boxes = rest
                yield Frames(coordinates * ANGSTROMS_PER_NM, None if boxes is None else boxes * ANGSTROMS_PER_NM, times)
            elif len(coordinates):
                yield Frames(coordinates, None if rest[0] is None else box_vectors(*rest))
            if len(coordinates) < FRAMES_AT_ONCE:
                return


def _check_complete(file: Path, kind: str, reader: Any) -> None:
    """biotraj silently drops some half-written frames, and skips the others when it strides."""
    frames = len(reader)
    with file.open("rb") as stream:
        if kind == "DCD":
            head = stream.read(16)
            place = head.index(b"CORD") + 4
            claimed = int.from_bytes(head[place : place + 4], "little" if head[0] else "big")
            if claimed > frames:
                raise InputError(file, f"is cut off after {frames:,} of its {claimed:,} frames")
            return
        last = int(reader.offsets[-1])
        stream.seek(last)
        head = stream.read(92)
    atoms, packed = int.from_bytes(head[4:8], "big"), int.from_bytes(head[88:], "big")
    size = 56 + 12 * atoms if atoms <= 9 else 92 + packed + -packed % 4  # up to nine atoms are not compressed
    if last + size != file.stat().st_size:
        raise InputError(file, f"is cut off after {frames - (last + size > file.stat().st_size):,} whole frames")


@contextmanager
def _opened(file: Path, kind: str) -> Iterator[Any]:
    try:
        import biotraj
    except ImportError:
        cause = f"reading {kind} needs biotraj: pip install 'ppikb[trajectories]'. Multi-model PDB files need nothing"
        raise InputError(file, cause) from None
    try:
        with _ascii_path(file) as path:
            with _c_output_discarded():
                reader = (biotraj.XTCTrajectoryFile if kind == "XTC" else biotraj.DCDTrajectoryFile)(os.fsencode(path))
            with reader:
                yield reader
    except (OSError, RuntimeError, AssertionError, TypeError, ValueError):
        raise InputError(file, f"damaged or cut-off {kind} file") from None


@contextmanager
def _ascii_path(file: Path) -> Iterator[Path]:
    """biotraj opens no XTC file under any other."""
    if str(file).isascii():
        yield file
        return
    with TemporaryDirectory() as folder:
        link = Path(folder, "trajectory")
        link.symlink_to(file.resolve())
        yield link


@contextmanager
def _c_output_discarded() -> Iterator[None]:
    """The DCD library prints its remarks on a header to standard output, where they would spoil JSON."""
    sys.stdout.flush()
    saved = os.dup(1)
    try:
        with Path(os.devnull).open("wb") as sink:
            os.dup2(sink.fileno(), 1)
        yield
    finally:
        (ctypes.CDLL(None) if os.name == "posix" else ctypes.CDLL("ucrtbase")).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)
