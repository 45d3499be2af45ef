"""A plain, compressed or Excel file as blocks of whole UTF-8 lines."""

import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np

from kb.errors import InputError
from kb.loaders.parsing.archives import MEGABYTE, choose_part, refuse_expansion
from kb.loaders.parsing.foreign import NETWORK_TITLES, network_format

BLOCK_BYTES = 8 * MEGABYTE
MAX_LINE_BYTES = 8 * MEGABYTE
MAX_FILE_BYTES = 256 << 30

_OTHER_KINDS = {
    codecs.BOM_UTF32_LE: "is UTF-32 text: save it as UTF-8",
    codecs.BOM_UTF32_BE: "is UTF-32 text: save it as UTF-8",
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Office file: save it as .xlsx or as text",
    b"%PDF": "is a PDF document, not a table",
    b"\x1f\x8b": "is compressed twice: unpack it once",
    b"\xfd7zXZ": "is compressed with xz: unpack it, or use .gz or .zip",
    b"BZh91AY": "is compressed with bzip2: unpack it, or use .gz or .zip",
}


@dataclass(frozen=True)
class Text:
    """Text that can be read any number of times, a block at a time."""

    path: Path
    member: str | None = None  # the file inside a zip archive
    content: bytes | None = None  # pasted text or a sheet, in place of the file's own bytes

    @classmethod
    def open(cls, file: str | PathLike[str], sheet: str | None = None) -> "Text":
        path = Path(file)
        with _refusing_damage(path):
            if not path.is_file():
                kind = "is a folder, not a file" if path.is_dir() else "is not a regular file"
                raise InputError(path, kind if path.exists() else "no such file")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise InputError(path, f"is larger than the limit of {MAX_FILE_BYTES >> 30} GB")
            with path.open("rb") as raw:
                if raw.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
                    return cls(path)
            with zipfile.ZipFile(path) as archive:
                sizes = {part.filename: part.file_size for part in archive.infolist()}
        if "xl/workbook.xml" in sizes:
            from kb.loaders.parsing.workbook import sheet_as_text

            return cls(path, content=sheet_as_text(path, sheet))
        member = choose_part(path, [name for name in sizes if _is_data(name)], sheet, "file")
        # Checked ahead, since zipfile unpacks bzip2 and LZMA members without regard to the size of a block.
        refuse_expansion(path, sizes[member], path.stat().st_size)
        return cls(path, member=member)

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name if self.member else self.path.name

    def blocks(self, size: int | None = None) -> Generator[tuple[int, bytes], None, None]:
        """Each block with the number of its first line. Lines end in \\n, except perhaps the last of the file."""
        line, rest = 1, b""
        with closing(self.chunks(size)) as chunks:
            for chunk in chunks:
                if line == 1 and not rest and (network := network_format(chunk)):
                    raise InputError(self.path, f"is a network in {NETWORK_TITLES[network]}, not a table")
                # A final \r may be half of a \r\n, so it waits for the next chunk.
                end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
                if len(rest) + (max(chunk.find(b"\n"), 0) if end else len(chunk)) > MAX_LINE_BYTES:
                    self._tidy(rest, line)  # a binary file is better called that
                    raise InputError(self.path, f"is longer than the limit of {MAX_LINE_BYTES // MEGABYTE} MB", line)
                if not end:
                    rest += chunk
                    continue
                block, rest = self._tidy(rest + memoryview(chunk)[:end], line), chunk[end:]
                yield line, block
                line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            if rest:
                yield line, self._tidy(rest, line)

    def chunks(self, size: int | None = None) -> Generator[bytes, None, None]:
        """The unpacked bytes, cut anywhere. UTF-16 with a byte-order mark, Excel's "Unicode Text", comes as UTF-8."""
        unpacked = 0
        with _refusing_damage(self.path), self._stored() as raw, self._unpacked(raw) as stream:
            read = partial(stream.read, size or BLOCK_BYTES)
            first = read()
            chunks = chain([first], iter(read, b""))
            for chunk in filter(None, _from_utf16(self.path, chunks) if _is_utf16(first) else chunks):
                unpacked += len(chunk)
                refuse_expansion(self.path, unpacked, raw.tell())
                yield chunk

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line, without its end, and its number."""
        for first, block in self.blocks():
            yield from enumerate(split_lines(block), first)

    def _stored(self) -> IO[bytes]:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def _unpacked(self, raw: IO[bytes]) -> IO[bytes] | gzip.GzipFile:
        if self.member:
            return zipfile.ZipFile(raw).open(self.member)
        is_gzip = raw.read(2) == b"\x1f\x8b"
        raw.seek(0)
        return gzip.GzipFile(fileobj=raw) if is_gzip else raw

    def _tidy(self, block: bytes, line: int) -> bytes:
        for signature, cause in _OTHER_KINDS.items():
            if line == 1 and block.startswith(signature):
                raise InputError(self.path, cause)
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if (nul := block.find(b"\0")) >= 0:
            cause = "is a tar archive: unpack it" if block[257:262] == b"ustar" else "holds binary data, not text"
            raise InputError(self.path, cause, line + block.count(b"\n", 0, nul))
        if block.isascii():
            return block
        # Files that were joined have a byte-order mark at each seam.
        return block.replace(codecs.BOM_UTF8, b"").decode(errors="replace").encode()


def split_lines(block: bytes) -> list[str]:
    return block.decode().removesuffix("\n").split("\n")


def _is_utf16(start: bytes) -> bool:
    return start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and not start.startswith(codecs.BOM_UTF32_LE)


def _from_utf16(path: Path, chunks: Iterator[bytes]) -> Iterator[bytes]:
    line = 1
    try:
        for text in codecs.iterdecode(chunks, "utf-16"):
            line += text.count("\n")
            yield text.encode()
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        raise InputError(path, f"is UTF-16 text that is damaged or cut short ({error.reason})", line) from error


def _is_data(member: str) -> bool:
    return not member.endswith("/") and not PurePosixPath(member).name.startswith(".")


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise InputError(path, "is cut short: download it again") from error
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError, UnicodeError) as error:
        raise InputError(path, f"is damaged or cut short ({error}): download it again") from error
    except (OSError, RuntimeError, ValueError) as error:  # zipfile raises the last two for passwords and bad offsets
        raise InputError(path, f"cannot be read: {getattr(error, 'strerror', None) or error}") from error
