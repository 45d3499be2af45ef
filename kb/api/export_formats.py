"""One thing to export, in the shapes that the file formats need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from kb import exchange, tables
from kb.errors import KbError
from kb.files import write_bytes

MEDIA_TYPES = {
    "tsv": "text/tab-separated-values",
    "csv": "text/csv",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "graphml": "application/xml",
    "gmt": "text/plain",
    "txt": "text/plain",
}


@dataclass(frozen=True, eq=False, repr=False)
class Exportable:
    """The shapes other than the table are made only when a format asks for them."""

    title: str
    table: pd.DataFrame
    about: dict[str, object]  # where it comes from: a sheet of its own in a workbook
    graph: Callable[[], tuple[pd.DataFrame, pd.DataFrame]]  # nodes and edges
    sets: Callable[[], Iterable[tuple[str, str, Iterable[str]]]] | None = None  # name, description, members
    lines: Callable[[], Iterable[bytes]] | None = None  # bare rows, as mcl reads and writes them

    def __repr__(self) -> str:
        return f"<Exportable {self.title}: {len(self.table):,} rows as {', '.join(self.formats)}>"

    @property
    def formats(self) -> list[str]:
        return [*tables.FORMATS, "graphml", *["gmt"] * bool(self.sets), *["txt"] * bool(self.lines)]

    def to_bytes(self, file_format: str = "tsv") -> bytes:
        return b"".join(self.parts(file_format))

    def write(self, path: str | PathLike[str], file_format: str | None = None) -> None:
        write_bytes(self.parts(format_of(path, file_format)), path)

    def parts(self, file_format: str = "tsv") -> Iterable[bytes]:
        """The file in pieces."""
        if file_format not in self.formats:
            raise KbError(f"{self.title} cannot be written as {file_format}: choose from {', '.join(self.formats)}")
        if file_format == "graphml":
            return exchange.graphml(*self.graph(), self.title)
        if file_format == "gmt" and self.sets:
            return [exchange.gmt(self.sets())]
        if file_format == "txt" and self.lines:
            return self.lines()
        if file_format == "xlsx":
            about = pd.DataFrame({"property": list(self.about), "value": pd.Series(self.about.values(), dtype=object)})
            return [tables.workbook_bytes({"data": self.table, "about": about})]
        return tables.table_parts(self.table, file_format)


def format_of(path: str | PathLike[str] | None, given: str | None = None) -> str:
    """The format that is given, else that of the file's extension, else TSV.

    >>> format_of("net.GraphML"), format_of("net.abc"), format_of("net.dat", "csv"), format_of(None)
    ('graphml', 'txt', 'csv', 'tsv')
    """
    name = (given or Path(path or "").suffix or "tsv").lower().removeprefix(".")
    if (name := "txt" if name == "abc" else name) not in MEDIA_TYPES:
        raise KbError(f"{name!r} is not a format that can be exported: choose from {', '.join(MEDIA_TYPES)}")
    return name
