"""What was found about an experiment, and the files made from it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from kb.core import counted
from kb.errors import KbError
from kb.expansion import Expansion
from kb.hits import BAIT_KNOWN, BAIT_NEW
from kb.hits.comparison import SHARED, GroupComparison
from kb.hits.complexes import distinct
from kb.hits.design import DIRECTION
from kb.output.files import File, Formats, save
from kb.output.tables import json_bytes, workbook_bytes

if TYPE_CHECKING:
    from kb.enrichment.ranked import RunningSum

NETWORK, MOVING, RUNNING_SUMS, DOTS = "network", "complexes", "running-sums", "comparison"
FEW_GROUPS = 4
_SUMS_OF_EACH = 3


@dataclass(frozen=True, eq=False, repr=False)
class Ranked:
    by: str  # what ranks the proteins, in words
    scores: dict[str, pd.Series]  # by group, and then by symbol
    sums: dict[tuple[str, str, str], "RunningSum"]  # by group, collection (empty for a complex) and id


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """`nodes` and `edges` name proteins by id; the other tables name them by symbol.

    Where groups are compared, `complexes`, `enrichment` and `pathways` start with the column `group`.
    """

    title: str
    identifiers: pd.DataFrame  # each hit: matched, ambiguous, unmatched, or of another organism
    # id, name, value, bait, group (its complex), x and y (missing if it is not drawn), and the user's own columns
    nodes: pd.DataFrame
    edges: pd.DataFrame  # a, b, weight, status
    complexes: pd.DataFrame
    enrichment: pd.DataFrame  # of GO
    pathways: pd.DataFrame  # of all other loaded collections
    predictions: pd.DataFrame
    value_label: str  # what `value` is; empty if the list has none
    colour: str  # the column of `nodes` that colours the network in place of `value`, if any
    background: str
    notes: list[str]
    methods: str
    ranked: Ranked | None
    comparison: GroupComparison | None
    of: Callable[[str], "Analysis"]  # the analysis of one of the compared groups
    _expand: Callable[[], Expansion | None]
    _drawn: dict[tuple[str, str], bytes] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Analysis of {self.title}: {self.summary}>"

    @cached_property
    def expansion(self) -> Expansion | None:
        """The candidates around one list of hits, worked out when they are first asked for."""
        return self._expand()

    @property
    def groups(self) -> list[str]:
        return self.comparison.groups["group"].tolist() if self.comparison else []

    @property
    def has_many_groups(self) -> bool:
        """Too many to show each in full."""
        return len(self.groups) > FEW_GROUPS

    @property
    def own_columns(self) -> list[str]:
        """Those of `nodes` that are from the user's loaded tables."""
        return [name for name in self.nodes if "." in name]

    @property
    def summary(self) -> str:
        matched = self.identifiers.loc[self.identifiers["status"] == "matched", "id"]
        repeats = f" ({matched.nunique():,} distinct)" if not matched.is_unique else ""
        what = "rows" if self.ranked else "hits"
        text = f"{len(matched):,} of {len(self.identifiers):,} {what} matched a protein{repeats}"
        statuses = self.edges["status"].value_counts()
        new, known = statuses.get(BAIT_NEW, 0), statuses.get(BAIT_KNOWN, 0)
        if self.ranked:
            text += f", and were ranked by {self.ranked.by}. {self._findings}"
        else:
            text += f", with {counted(len(self.edges) - new, 'known interaction')} among them. {self._findings}"
        if new + known:
            text += f" Of {counted(new + known, 'bait-prey pair')}, {counted(new, 'is', 'are')} new."
        return text

    @property
    def _findings(self) -> str:
        if self.comparison:
            shared = int((self.comparison.sets["status"] == SHARED).sum())
            return (
                f"Among {counted(len(self.groups), 'group')}, by {self.comparison.by}, {shared:,} enriched complexes, "
                f"pathways and GO terms are shared, and {len(self.comparison.sets) - shared:,} are specific to one."
            )
        found = counted(len(distinct(self.complexes)), "complex", "complexes")
        if len(self.pathways):
            found += f", {counted(len(self.pathways), 'group')} of pathways"
        verb = "move up or down" if self.ranked else "are enriched"
        return f"{found} and {counted(len(self.enrichment), 'group')} of GO terms {verb}."

    @property
    def unmatched_first(self) -> pd.DataFrame:
        """Then come the matches through an alias."""
        rows = self.identifiers
        return rows.iloc[np.lexsort((rows["alias"].isna(), rows["status"] == "matched"))]

    def tables(self) -> dict[str, pd.DataFrame]:
        names, compared = self.nodes.set_index("id")["name"], self.comparison
        return {
            **({"groups": compared.groups, "comparison": compared.sets} if compared else {}),
            "complexes": self.complexes,
            "pathways": self.pathways,
            "enrichment": self.enrichment,
            "predictions": self.predictions,
            "interactions": self.edges.assign(a=self.edges["a"].map(names), b=self.edges["b"].map(names)),
            "proteins": self.nodes,
            "identifiers": self.identifiers,
        }

    def to_dict(self) -> dict[str, Any]:
        texts = {"summary": self.summary, "background": self.background, "notes": self.notes, "methods": self.methods}
        return texts | self.tables()

    @property
    def figures(self) -> list[str]:
        """The kinds that it has, the main one first."""
        if self.comparison:
            return [NETWORK, DOTS] if self.comparison.by == DIRECTION else [DOTS, NETWORK]
        return [MOVING, RUNNING_SUMS, NETWORK] if self.ranked else [NETWORK]

    def figure(self, file_format: str = "svg", kind: str | None = None) -> bytes:
        if (key := (self._figure_kind(kind), file_format)) not in self._drawn:
            self._drawn[key] = self._draw(*key)
        return self._drawn[key]

    def _draw(self, kind: str, file_format: str) -> bytes:
        from kb.hits import figure, plots

        if kind == NETWORK:
            nodes = self.nodes.assign(value=self.nodes[self.colour or "value"].astype(float))
            return figure.figure_bytes(nodes, self.edges, self.colour or self.value_label, file_format)
        if self.comparison:
            return plots.dot_plot(self.comparison, file_format)
        assert self.ranked
        if kind == RUNNING_SUMS:
            return self.running_sums(file_format=file_format)
        (scores,) = self.ranked.scores.values()
        return plots.moving_complexes(distinct(self.complexes), scores, self.ranked.by, file_format)

    def _figure_kind(self, kind: str | None) -> str:
        if kind not in (None, *self.figures):
            raise KbError(f"this analysis has no figure {kind!r}: choose from {', '.join(self.figures)}")
        return kind or self.figures[0]

    @property
    def moving_sets(self) -> pd.DataFrame:
        """Of a ranking, its distinct complexes, pathways and GO terms in one table: key, name, nes, fdr and kind."""
        if not self.ranked or self.comparison:
            raise KbError("only the analysis of one ranking has running sums")
        (group,) = self.ranked.scores
        complexes = distinct(self.complexes).rename(columns={"id": "term"}).assign(collection="")
        table = pd.concat([complexes, self.pathways, self.enrichment], keys=range(3), names=["kind"]).reset_index(
            "kind"
        )
        keys = [(group, collection, term) for collection, term in zip(table["collection"], table["term"], strict=True)]
        return table.reset_index(drop=True).assign(key=pd.Series(keys, dtype=object))[
            ["key", "name", "nes", "fdr", "kind"]
        ]

    def running_sums(self, *names: str, file_format: str = "svg") -> bytes:
        """A figure of some of the sets that move, by name or id; by default the strongest of each kind, up and down."""
        from kb.hits import plots

        sets = self.moving_sets
        assert self.ranked
        if names:
            known = sets["name"].isin(names) | pd.Series([key[2] in names for key in sets["key"]], sets.index, bool)
            if not len(sets := sets[known]):
                raise KbError(f"no set that moves is named {names[0]!r}")
        else:
            turn = sets.groupby(["kind", sets["nes"] > 0]).cumcount()
            sets = sets.loc[turn.sort_values(kind="stable").index].groupby("kind").head(_SUMS_OF_EACH).sort_index()
        return plots.running_sums(sets, [self.ranked.sums[key] for key in sets["key"]], file_format)

    def workbook(self) -> bytes:
        methods, tables = [self.methods], self.tables()
        if self.expansion:
            methods += [self.expansion.methods, str(self.expansion.connectivity)]
            tables["candidates"] = self.expansion.candidates
        return workbook_bytes(tables | {"methods": pd.DataFrame({"methods": methods})})

    def html(self) -> str:
        from kb.hits.page import render

        parts = {} if self.has_many_groups else {name: self.of(name) for name in self.groups}
        return render(analysis=self, parts=parts)

    def pictures(self, figure: str | None = None) -> Formats:
        return {name: partial(self.figure, name, self._figure_kind(figure)) for name in ("svg", "pdf", "png")}

    def formats(self, figure: str | None = None) -> Formats:
        tables = {"xlsx": self.workbook, "json": lambda: json_bytes(self.to_dict())}
        return {"html": lambda: self.html().encode(), **self.pictures(figure), **tables}

    def save(self, path: File, figure: str | None = None) -> None:
        """By the extension: the report (html), one of `figures` (svg, pdf, png) or the tables (xlsx, json)."""
        save(self.formats(figure), path)
