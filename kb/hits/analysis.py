"""What was found about a hit list, and the files made from it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kb.core import counted
from kb.hits import BAIT_KNOWN, BAIT_NEW
from kb.hits.complexes import MAX_FDR
from kb.output.files import File, Formats, save
from kb.output.tables import json_bytes, workbook_bytes


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """`nodes` and `edges` name proteins by id; the other tables name them by symbol."""

    title: str
    identifiers: pd.DataFrame  # each hit: matched, ambiguous, unmatched, or of another organism
    nodes: pd.DataFrame  # id, name, value, bait, group, x, y; the last two are missing for those not drawn
    edges: pd.DataFrame  # a, b, weight, status
    complexes: pd.DataFrame
    enrichment: pd.DataFrame
    predictions: pd.DataFrame
    value_label: str  # what `value` is; empty if the list has none
    background: str
    notes: list[str]
    methods: str

    def __repr__(self) -> str:
        return f"<Analysis of {self.title}: {self.summary}>"

    @property
    def summary(self) -> str:
        matched, statuses = (self.identifiers["status"] == "matched").sum(), self.edges["status"].value_counts()
        distinct = self.complexes[(self.complexes["fdr"] <= MAX_FDR) & self.complexes["like"].isna()]
        proteins = self.identifiers.loc[self.identifiers["status"] == "matched", "id"].nunique()
        repeats = f" ({proteins:,} distinct)" if proteins < matched else ""
        text = (
            f"{matched:,} of {len(self.identifiers):,} hits matched a protein{repeats}, with "
            f"{counted(len(self.edges) - statuses.get(BAIT_NEW, 0), 'known interaction')} among them. "
            f"{counted(len(distinct), 'complex', 'complexes')} and {counted(len(self.enrichment), 'group')} "
            "of GO terms are enriched."
        )
        new, known = statuses.get(BAIT_NEW, 0), statuses.get(BAIT_KNOWN, 0)
        if new + known:
            text += f" Of {counted(new + known, 'bait-prey pair')}, {counted(new, 'is', 'are')} new."
        return text

    @property
    def unmatched_first(self) -> pd.DataFrame:
        """Then come the matches through an alias."""
        rows = self.identifiers
        return rows.iloc[np.lexsort((rows["alias"].isna(), rows["status"] == "matched"))]

    def tables(self) -> dict[str, pd.DataFrame]:
        names = self.nodes.set_index("id")["name"]
        return {
            "complexes": self.complexes,
            "enrichment": self.enrichment,
            "predictions": self.predictions,
            "interactions": self.edges.assign(a=self.edges["a"].map(names), b=self.edges["b"].map(names)),
            "proteins": self.nodes,
            "identifiers": self.identifiers,
        }

    def to_dict(self) -> dict[str, Any]:
        texts = {"summary": self.summary, "background": self.background, "notes": self.notes, "methods": self.methods}
        return texts | self.tables()

    def figure(self, file_format: str = "svg") -> bytes:
        from kb.hits.figure import figure_bytes

        return figure_bytes(self.nodes, self.edges, self.value_label, file_format)

    def workbook(self) -> bytes:
        return workbook_bytes(self.tables() | {"methods": pd.DataFrame({"methods": [self.methods]})})

    def html(self) -> str:
        from kb.hits.page import render

        return render(
            analysis=self,
            svg=self.figure("svg"),
            pdf=self.figure("pdf"),
            interactions=self.tables()["interactions"],
            identifiers=self.unmatched_first,
        )

    def formats(self) -> Formats:
        pictures = {name: partial(self.figure, name) for name in ("svg", "pdf", "png")}
        tables = {"xlsx": self.workbook, "json": lambda: json_bytes(self.to_dict())}
        return {"html": lambda: self.html().encode(), **pictures, **tables}

    def save(self, path: File) -> None:
        """By the extension: the report (html), the figure (svg, pdf, png) or the tables (xlsx, json)."""
        save(self.formats(), path)
