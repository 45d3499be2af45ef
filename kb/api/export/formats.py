"""One thing to export, in the shapes that the file formats need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from kb.errors import KbError
from kb.output import exchange, tables
from kb.output.files import File, Formats, format_of, write_bytes

FORMATS = (*tables.FORMATS, "graphml", "gmt", "txt")


@dataclass(frozen=True, eq=False, repr=False)
class Exportable:
    """The shapes other than the table are made only when a format asks for them."""

    title: str
    table: pd.DataFrame
    about: dict[str, object]  # where it comes from: a sheet of its own in a workbook
    notes: list[str]
    graph: Callable[[], tuple[pd.DataFrame, pd.DataFrame]]  # nodes and edges
    sets: Callable[[], Iterable[tuple[str, str, Iterable[str]]]] | None = None  # name, description, members
    lines: Callable[[], Iterable[bytes]] | None = None  # bare rows, as mcl reads and writes them

    def __repr__(self) -> str:
        return f"<Exportable {self.title}: {len(self.table):,} rows as {', '.join(self.formats)}>"

    @property
    def formats(self) -> list[str]:
        return list(self._makers())

    def to_bytes(self, file_format: str = "tsv") -> bytes:
        return b"".join(self.parts(file_format))

    def write(self, path: File, file_format: str | None = None) -> None:
        write_bytes(self.parts(export_format(path, file_format)), path)

    def parts(self, file_format: str = "tsv") -> Iterable[bytes]:
        """The file in pieces."""
        if file_format not in self.formats:
            raise KbError(f"{self.title} cannot be written as {file_format}: choose from {', '.join(self.formats)}")
        content = self._makers()[file_format]()
        return [content] if isinstance(content, bytes) else content

    def _makers(self) -> Formats:
        about = pd.DataFrame({"property": list(self.about), "value": pd.Series(self.about.values(), dtype=object)})
        makers = dict(tables.table_formats(self.table))
        makers["xlsx"] = lambda: tables.workbook_bytes({"data": self.table, "about": about})
        makers["graphml"] = lambda: exchange.graphml(*self.graph(), self.title)
        if sets := self.sets:
            makers["gmt"] = lambda: exchange.gmt(sets())
        if self.lines:
            makers["txt"] = self.lines
        return makers


def export_format(path: File | None, given: str | None = None) -> str:
    """The format that is given, else that of the file's extension, else TSV. mcl calls bare rows abc.

    >>> export_format("net.GraphML"), export_format("net.abc"), export_format("net.dat", "csv"), export_format(None)
    ('graphml', 'txt', 'csv', 'tsv')
    """
    if given:
        name = given.lower().removeprefix(".")
    else:
        name = format_of(path, (*FORMATS, "abc")) if path and Path(path).suffix else "tsv"
    if name not in (*FORMATS, "abc"):
        raise KbError(f"{name!r} is not a format that can be exported: choose from {', '.join(FORMATS)}")
    return "txt" if name == "abc" else name
