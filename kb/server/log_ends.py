"""Reads Neo4j's logs as far as they are sound, and tells an unfinished write at their end from damage.

Neo4j does not. Even at its strictest it takes a last transaction with a wrong checksum, or any with a wrong length in
it, for one that was never finished, and starts without it and all that follow.

A log is numbered files, each a header and then records that end in their own CRC-32C. In the transaction log a record
is a transaction, whose last entry is its commit. The checkpoint log says where in that one recovery starts.
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from google_crc32c import extend

_HEADER = 128
_SECTOR = 512
_SMALLEST_BUFFER, _LARGEST_BUFFER = 1 << 17, 1 << 22  # a transaction that fits its buffer is written at once
_VERSION = b"\x14"  # of the entries that Neo4j 5.26 writes
_COMMIT = _VERSION + b"\x05"
_COMMIT_ENTRY = struct.Struct("<2xQQI")  # transaction number, time, checksum
_COMMIT_LIKE = re.compile(_COMMIT + rb"(?=.{5}\0{3}.{6}\0{2}.{4})", re.DOTALL)
_CHECKPOINT_RECORD = struct.Struct("<2xQQ16xQ101xQ81x")  # log file, offset, time, last transaction number
_NEAR_IN_TIME = 5 * 365 * 86_400_000  # milliseconds; tells a time from the bytes of a stored value
_ZEROED = bytes(32)  # more than any transaction has in a row


@dataclass(frozen=True)
class BadPart:
    """Bytes of a log file that recovery cannot use. `damaged` is false if a full disk left them, uncommitted."""

    file: Path
    start: int
    end: int
    damaged: bool


def bad_parts(folder: Path, every_end: bool = False) -> list[BadPart]:
    """Of the logs of one database.

    What may be a long transaction that a kill cut short is left out, unless `every_end` is set. Neo4j, which can read
    inside a transaction, recovers if it is one, and else refuses to start.
    """
    checkpoint, parts = _last_checkpoint(folder)
    if checkpoint.startswith(_VERSION):  # else the store is new, or as an older Neo4j left it
        parts += _bad_transactions(folder, checkpoint, every_end)
    return parts


def _files(folder: Path, name: str) -> dict[int, Path]:
    return dict(sorted((int(file.suffix[1:]), file) for file in folder.glob(f"{name}.*") if file.suffix[1:].isdigit()))


def _last_checkpoint(folder: Path) -> tuple[bytes, list[BadPart]]:
    size, parts = _CHECKPOINT_RECORD.size, []
    for file in reversed(_files(folder, "checkpoint").values()):
        log, last = file.read_bytes(), b""
        for start in range(_HEADER, len(log), size):
            record = log[start : start + size]
            if len(record) == size and extend(0, record[:-4]) == int.from_bytes(record[-4:], "little"):
                last = record
            else:
                half = log[start : (start + len(log)) // 2]
                torn = len(record) < size or (len(half) < size and log[start:] == 2 * half)  # or repeated
                parts.append(BadPart(file, start, start + len(record), damaged=not torn))
        if last:
            return last, parts
    return b"", parts


def _bad_transactions(folder: Path, checkpoint: bytes, every_end: bool) -> list[BadPart]:
    first_file, offset, time, number = _CHECKPOINT_RECORD.unpack(checkpoint)
    files = [item for item in _files(folder, "neostore.transaction.db").items() if item[0] >= first_file]
    parts = []
    if len(files) > 1 and (size := files[-1][1].stat().st_size) < _HEADER:  # there was no room to begin a new file
        parts.append(BadPart(files.pop()[1], 0, size, damaged=False))
    for position, (version, file) in enumerate(files):
        later = [BadPart(path, 0, path.stat().st_size, damaged=True) for _, path in files[position:]]
        if version != first_file + position:  # a file is missing
            return parts + later
        log = file.read_bytes()
        end, number = _sound_until(log, _HEADER if position else offset, number)
        if end >= len(log):
            continue
        full_disk = _ran_out_of_room(log, end)
        interrupted = (full_disk or len(log) - end >= _SMALLEST_BUFFER) and not log.endswith(_ZEROED)
        if later[1:] or not interrupted or _holds_commit(log[end:], number + 1, time):
            return [*parts, BadPart(file, end, len(log), damaged=True), *later[1:]]
        if full_disk or every_end:
            parts.append(BadPart(file, end, len(log), damaged=False))
    return parts


def _sound_until(log: bytes, start: int, number: int) -> tuple[int, int]:
    """Where the whole transactions from `start` on end, and the number of the last."""
    summed, checksum = start, 0
    for commit in _COMMIT_LIKE.finditer(log, start):
        end = commit.start() + _COMMIT_ENTRY.size
        if commit.start() >= start:
            summed, checksum = end - 4, extend(checksum, log[summed : end - 4])
            its_number, _, stated = _COMMIT_ENTRY.unpack_from(log, commit.start())
            if checksum == stated:
                start, number, summed, checksum = end, its_number, end, 0
    return start, number


def _holds_commit(rest: bytes, number: int, time: int) -> bool:
    """Whether the transaction of this number, with which `rest` starts, or a later one was committed."""
    for commit in _COMMIT_LIKE.finditer(rest):
        its_number, its_time, _ = _COMMIT_ENTRY.unpack_from(rest, commit.start())
        if number <= its_number < number + len(rest) and abs(its_time - time) < _NEAR_IN_TIME:
            return True
    # The damage may be in the commit entry itself. The checksum then holds once that is mended.
    opening = _COMMIT + number.to_bytes(8, "little")
    summed, checksum = 0, 0
    for start in sorted({*_places(rest, _COMMIT), *(place - 2 for place in _places(rest, opening[2:]))}):
        if 0 <= start <= len(rest) - _COMMIT_ENTRY.size:
            summed, checksum = start, extend(checksum, rest[summed:start])
            stated = _COMMIT_ENTRY.unpack_from(rest, start)[2]
            if any(extend(checksum, entry) == stated for entry in _mended(rest[start : start + 18], opening)):
                return True
    return False


def _places(text: bytes, wanted: bytes) -> Iterator[int]:
    return (found.start() for found in re.finditer(re.escape(wanted), text))


def _mended(entry: bytes, opening: bytes) -> Iterator[bytes]:
    """What a commit entry may have been: with the right opening or, if it has that, with one other byte in its time."""
    if not entry.startswith(opening):
        yield opening + entry[len(opening) :]
        return
    for place in range(len(opening), len(entry)):
        yield from (entry[:place] + bytes([value]) + entry[place + 1 :] for value in range(256))


def _ran_out_of_room(log: bytes, start: int) -> bool:
    """A full disk stops a write at the end of a sector. Given room again, Neo4j repeats the part that had fitted."""
    stops = range(len(log) // _SECTOR * _SECTOR, max(start, len(log) - _LARGEST_BUFFER - 1), -_SECTOR)
    view = memoryview(log)  # slices without copies
    return any(log.endswith(view[stop:], 0, stop) for stop in stops)
