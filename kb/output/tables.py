"""Tables as TSV, CSV, JSON or xlsx, in which users' text stays text."""

import io
import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, is_dataclass
from functools import partial
from typing import Any

import pandas as pd

from kb.core.formulas import defused, is_comment
from kb.errors import KbError
from kb.output.files import Formats
from kb.output.rows_text import Cells, rows_text
from kb.output.xml_text import xml_safe

FORMATS = ("tsv", "csv", "json", "xlsx")
XLSX_MAX_ROWS = 1_048_575
_INDENTED_JSON = json.JSONEncoder(indent=2, ensure_ascii=False)


def plain(value: Any) -> Any:
    """A value made of JSON's types only; a table becomes a list of row objects, and NaN null."""
    if value is None or isinstance(value, str | bool | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, pd.DataFrame):
        return plain(value.to_dict("records"))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if is_dataclass(value) and not isinstance(value, type):
        return plain(asdict(value))
    return None if value is pd.NA else str(value)


def to_json(value: Any) -> str:
    return _INDENTED_JSON.encode(plain(value))


def cell_text(value: Any) -> Any:
    """A list or a map as the text of one cell; other values as they are."""
    if isinstance(value, str | int | float):
        return value
    value = plain(value)
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "; ".join(map(str, value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def cell_shown(value: Any) -> str:
    """A value as a reader sees it, in a terminal or a report."""
    value = cell_text(value)
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:.0f}"
    return re.sub(r"[\t\n]", " ", str(value))


def flat(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its lists and maps as text."""
    nested = [name for name, dtype in table.dtypes.items() if dtype.kind == "O" and dtype not in ("str", "category")]
    return table.assign(**{str(name): _flat_column(table[name]) for name in nested})


def _flat_column(column: pd.Series) -> pd.Series:
    cells = pd.Series([cell_text(value) for value in column.astype(object)], column.index, object)
    try:
        return cells.infer_objects()
    except UnicodeEncodeError:  # half a character, as from a file name that is not UTF-8, fits no text column
        return cells


def table_parts(table: pd.DataFrame, file_format: str = "tsv") -> Iterator[bytes]:
    """The file in pieces, so that its text is never held whole."""
    if file_format == "xlsx":
        return iter([workbook_bytes({"ppikb": table})])
    return (
        _json_parts(table) if file_format == "json" else _delimited_parts(table, "," if file_format == "csv" else "\t")
    )


def table_bytes(table: pd.DataFrame, file_format: str = "tsv") -> bytes:
    return b"".join(table_parts(table, file_format))


def _json_parts(table: pd.DataFrame) -> Iterator[bytes]:
    if table.empty:
        yield json_bytes(table)
        return
    pieces: list[str | Cells] = []
    for name, column in table.items():
        opening = ",\n" if pieces else ",\n  {\n"
        pieces += [f"{opening}    {to_json(str(name))}: ", Cells(column, _json_cell, "null")]
    parts = rows_text([*pieces, "\n  }"])
    yield b"[" + next(parts).removeprefix(b",")
    yield from parts
    yield b"\n]\n"


def _json_cell(value: Any) -> str:
    value = plain(value)
    return repr(value) if type(value) in (int, float) else _INDENTED_JSON.encode(value).replace("\n", "\n    ")


def _delimited_parts(table: pd.DataFrame, separator: str) -> Iterator[bytes]:
    empty = '""' if table.shape[1] == 1 else ""  # else the row would be a blank line, which readers skip
    spell = partial(_delimited_cell, special=re.compile(f'["\r\n{separator}]'), empty=empty)
    yield (separator.join(map(spell, table.columns)) + "\n").encode()
    pieces = [piece for _, column in flat(table).items() for piece in (separator, Cells(column, spell, empty))]
    yield from rows_text([*pieces[1:], "\n"])


def _delimited_cell(value: Any, special: re.Pattern[str], empty: str) -> str:
    if not isinstance(value, str):
        return str(value)
    text = defused(value)
    if special.search(text) or is_comment(text):  # in quotes, #1 is a name at the start of a row too
        return '"' + text.replace('"', '""') + '"'
    return text or empty


def workbook_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return plain(value)
        text = WriteOnlyCell(sheet, xml_safe(value))
        text.data_type, text.number_format = "s", "@"  # no formula, and SEPT2 no date even when edited
        return text

    if (longest := max(map(len, sheets.values()))) > XLSX_MAX_ROWS:
        raise KbError(f"{longest:,} rows are more than a worksheet holds; write a .tsv file instead")
    workbook, output = Workbook(write_only=True), io.BytesIO()
    for title, table in sheets.items():
        sheet = workbook.create_sheet(title[:31])
        sheet.freeze_panes = "A2"
        for row in (table.columns, *flat(table).itertuples(index=False)):
            sheet.append([cell(value) for value in row])
    workbook.save(output)
    return output.getvalue()


def table_formats(table: pd.DataFrame) -> Formats:
    return {name: partial(table_parts, table, name) for name in FORMATS}


def sheet_formats(tables: Mapping[str, pd.DataFrame]) -> Formats:
    """A sheet each in a workbook; in other formats one table, whose first column says which a row is from."""
    stacked = pd.concat(tables, names=["table"]).reset_index("table").reset_index(drop=True)
    return {**table_formats(stacked), "xlsx": partial(workbook_bytes, tables)}


def json_bytes(value: Any) -> bytes:
    return (to_json(value) + "\n").encode()
