"""What was found about a hit list, and the files made from it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from kb.errors import KbError
from kb.files import write_bytes
from kb.report.complexes import MAX_FDR
from kb.tables import to_json, workbook_bytes
from kb.wording import counted

KNOWN, BAIT_KNOWN, BAIT_NEW = "known", "known bait-prey", "new bait-prey"
EXTENSIONS = ("html", "svg", "pdf", "png", "xlsx", "json")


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
        return text + f" Of {counted(new + known, 'bait-prey pair')}, {counted(new, 'is', 'are')} new." * bool(
            new + known
        )

    @property
    def unmatched_first(self) -> pd.DataFrame:
        """Then come the matches through an alias."""
        rows = self.identifiers
        certainty = (rows["status"] == "matched") * (1 + rows["alias"].isna())
        return rows.iloc[certainty.argsort(kind="stable")]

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
        from kb.report.figure import figure_bytes

        return figure_bytes(self.nodes, self.edges, self.value_label, file_format)

    def workbook(self) -> bytes:
        return workbook_bytes(self.tables() | {"methods": pd.DataFrame({"methods": [self.methods]})})

    def html(self) -> str:
        from kb.report.page import render

        return render(
            analysis=self,
            svg=self.figure("svg"),
            pdf=self.figure("pdf"),
            interactions=self.tables()["interactions"],
            identifiers=self.unmatched_first,
        )

    def save(self, path: str | PathLike[str]) -> None:
        """By the extension: the report (html), the figure (svg, pdf, png) or the tables (xlsx, json)."""
        extension = extension_of(path)
        if extension == "xlsx":
            content = self.workbook()
        elif extension in ("html", "json"):
            content = (self.html() if extension == "html" else to_json(self.to_dict())).encode()
        else:
            content = self.figure(extension)
        write_bytes(content, path)


def extension_of(path: str | PathLike[str]) -> str:
    if (extension := Path(path).suffix.lower().removeprefix(".")) not in EXTENSIONS:
        raise KbError(f"{path}: the extension says what to write, and must be one of .{', .'.join(EXTENSIONS)}")
    return extension
