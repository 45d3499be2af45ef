"""Visitors' files, and the options for reading them. A visitor gives content and a name, never a path."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st

from kb import KbError

_NAME_BYTES = 200
WITHIN_EXAMPLE = "a loaded set; tpm.liver>10"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    @classmethod
    def of(cls, file: Any) -> "Upload":
        """From one of Streamlit's uploaded files."""
        return cls(file.name, file.getvalue())


def bare_name(name: str) -> str:
    r"""
    >>> bare_name("../../etc/hosts"), bare_name(r"C:\data\net.tsv"), bare_name("..")
    ('hosts', 'net.tsv', 'upload')
    """
    last = re.sub(r'[\x00-\x1f:*?"<>|]', "_", re.split(r"[/\\]", name)[-1])
    return last.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore").strip(". ") or "upload"


@contextmanager
def saved(uploads: Sequence[Upload]) -> Iterator[list[Path]]:
    """The files on disk for a while. Errors call them by their names alone."""
    with TemporaryDirectory(prefix="ppikb-upload-") as folder:
        paths = [Path(folder, bare_name(upload.name)) for upload in uploads]
        for path, upload in zip(paths, uploads, strict=True):
            if path.exists():
                raise KbError(f"two of the files are named {path.name}; rename one")
            path.write_bytes(upload.content)
        try:
            yield paths
        except KbError as error:
            raise KbError(str(error).replace(str(Path(folder, "_"))[:-1], "")) from error


def items(typed: str) -> list[str]:
    """The values of a repeatable option, which share one field."""
    return [item.strip() for item in typed.split(";") if item.strip()]


def table_options(key: str) -> dict[str, Any]:
    """Fields of ReadOptions for a table of hits. Messages name the command's flags, so the labels do too."""

    def field(label: str, name: str, example: str) -> str | None:
        return st.text_input(label, placeholder=example, key=f"{key}_{name}", persist_state="session").strip() or None

    tests = field("Keep rows (`--where`)", "where", "padj<0.05; log2FC>1") or ""
    return {
        "where": items(tests),
        "id_column": field("Column of identifiers (`--id-column`)", "id_column", "recognised"),
        "value": field("Column of values (`--value`)", "value", "log2FC"),
        "sheet": field("Worksheet (`--sheet`)", "sheet", "the only one"),
        "taxon": field("Organism (`--taxon`)", "taxon", "recognised"),
        "max_bfdr": st.number_input(
            "SAINT's highest BFDR (`--max-bfdr`)", 0.0, 1.0, 0.05, key=f"{key}_bfdr", persist_state="session"
        ),
    }
