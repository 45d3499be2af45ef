"""A table that sorts, filters, links to other pages and downloads."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from kb.dashboard.parts import assets, text
from kb.output.tables import table_bytes

MOST_ROWS = 25_000  # sent to the browser; a download has all


@dataclass(frozen=True)
class Column:
    """With a `page`, each cell links there by the id in the column `ids`; lists of names go with lists of ids."""

    label: str
    kind: str = ""  # bar (from 0 to 1), badge, quiet or lines; otherwise by the cells' type
    page: str = ""
    ids: str = ""
    parameter: str = "id"
    fixed: Mapping[str, str] = field(default_factory=dict)  # further parameters of the link


PROTEIN = Column("Protein", page="protein", ids="id")
COMPLEX = Column("Complex", page="complex", ids="id")
TERM = Column("GO term", page="term", ids="term")
GENE_SET = Column("Gene set", page="sets", ids="id")
MEMBERS = Column("Members", page="protein", ids="member_ids")
DESCRIPTION = Column("Description", "quiet")
STATUS = Column("Status", "badge")
ASPECT = Column("Aspect", "badge")
SCORE = Column("Score", "bar")
REASONS = Column("Why", "lines")


def by_symbol(label: str, key: str, taxon: int | None) -> Column:
    """Links to proteins that a table has only the symbols of, which other organisms may use too."""
    return Column(label, page="protein", ids=key, fixed={"taxon": str(taxon)} if taxon else {})


def term_columns(taxon: int | None, ranked: bool = False) -> dict[str, Column]:
    """For enriched GO terms."""
    figures = (
        {"size": "Size", "nes": "NES"}
        if ranked
        else {"count": "Proteins", "term_size": "In background", "fold": "Fold"}
    )
    columns = {"name": TERM, "aspect": ASPECT} | {key: Column(label) for key, label in figures.items()}
    return columns | {
        "fdr": Column("FDR"),
        "proteins": by_symbol("Leading edge" if ranked else "Which", "proteins", taxon),
    }


def show(
    frame: pd.DataFrame,
    name: str,
    columns: Mapping[str, Column | str] | None = None,
    empty: str = "",
    rows: int = 10,
    marked: str | None = None,
    formats: Mapping[str, Callable[[], bytes]] | None = None,
) -> None:
    """`name` is unique on the page and names the download, which has every column. A row id can be `marked`."""
    if frame.empty:
        if empty:
            text.remark(empty)
        return
    wanted = {str(key): text.words(str(key)) for key in frame} if columns is None else columns
    chosen = {key: Column(spec) if isinstance(spec, str) else spec for key, spec in wanted.items() if key in frame}
    needed = {*chosen, *(column.ids for column in chosen.values() if column.ids), *(["id"] if marked else [])}
    data = {
        "name": name,
        "columns": [asdict(column) | {"key": key} for key, column in chosen.items()],
        "cells": {key: values(frame[key].head(MOST_ROWS)) for key in sorted(needed)},
        "rows": rows,
        "total": len(frame),
        "marked": marked,
    }
    with st.container(gap=None, key=f"table_{_slug(name)}"):
        assets.component("table")(key=f"cells_{_slug(name)}", data=data)
        usual = {"tsv": lambda: table_bytes(frame), "xlsx": lambda: table_bytes(frame, "xlsx")}
        downloads(name, {**usual, **(formats or {})})


def values(column: pd.Series) -> list[Any]:
    """As JSON has them: null for NaN, and lists for arrays."""
    if column.dtype.kind == "f":  # to_json would round a small p-value to 0
        return [value if abs(value) < float("inf") else None for value in column.astype(float).tolist()]
    return json.loads(column.to_json(orient="values", default_handler=str))


def downloads(name: str, makers: Mapping[str, Callable[[], Any]], prominent: bool = False) -> None:
    """A button for each file extension. A file is made only when it is asked for."""
    labels = {"xlsx": "Excel", "graphml": "GraphML", "html": "Report (HTML)"}
    with st.container(horizontal=True, width="content", key=f"downloads_{_slug(name)}_{next(iter(makers))}"):
        for extension, make in makers.items():
            st.download_button(
                labels.get(extension, extension.upper()),
                make,
                file_name=f"{_slug(name)}.{extension}",
                mime="application/octet-stream",
                key=f"download_{_slug(name)}_{extension}",
                on_click="ignore",
                type="secondary" if prominent else "tertiary",
                icon=":material/download:",
            )


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[-80:] or "table"
