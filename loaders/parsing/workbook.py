"""One sheet of an Excel workbook as tab-separated text, so that every reader takes it and lines are row numbers."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import openpyxl

from kb.errors import InputError
from kb.loaders.parsing.archives import MEGABYTE, choose_part, refuse_expansion

MAX_WORKBOOK_BYTES = 1024 * MEGABYTE  # unpacked
_MAX_ROWS = 1 << 20  # Excel's own
_ADVICE = "save the sheet as text"


def sheet_as_text(path: Path, wanted: str | None) -> bytes:
    with zipfile.ZipFile(path) as archive:
        _refuse_too_large(path, sum(part.file_size for part in archive.infolist()), path.stat().st_size)
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles and extensions
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            with closing(book):
                sheets = [sheet for sheet in book.worksheets if wanted or sheet.sheet_state == "visible"]
                filled = [sheet.title for sheet in sheets if any(any(row) for row in _rows(path, sheet))]
                return _as_text(path, _rows(path, book[choose_part(path, filled, wanted, "sheet")]))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip layers raise
        raise InputError(path, f"is a damaged workbook ({error})") from error


def _refuse_too_large(path: Path, unpacked: int, packed: int) -> None:
    if unpacked > MAX_WORKBOOK_BYTES:
        raise InputError(
            path, f"unpacks to more than {MAX_WORKBOOK_BYTES >> 30} GB, the limit for a workbook: {_ADVICE}"
        )
    refuse_expansion(path, unpacked, packed, _ADVICE)


def _rows(path: Path, sheet: Any) -> Iterator[tuple[object, ...]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _MAX_ROWS:
            raise InputError(path, f"sheet {sheet.title!r} has more than Excel's limit of {_MAX_ROWS:,} rows")
        yield row


def _as_text(path: Path, rows: Iterator[tuple[object, ...]]) -> bytes:
    """The text can far outgrow the XML, which stores a repeated string once and an empty cell not at all."""
    text, packed = bytearray(), path.stat().st_size
    for row in rows:
        _refuse_too_large(path, len(text) + sum(len(cell) for cell in row if isinstance(cell, str)), packed)
        text += "\t".join(map(_cell_text, row)).rstrip("\t").encode() + b"\n"
    return bytes(text)


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    text = "" if value is None else " ".join(str(value).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
