"""What a dataset's rows become in the graph, with an account of every row."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from kb.core.columns import lists_by_position
from kb.core.ontology import Ontology
from kb.graph.layers import Edges, Layers, Nodes
from kb.loaders.identity.mentions import stated_taxa
from kb.loaders.identity.resolve import AMBIGUOUS, SHARED, UNIQUE
from kb.loaders.source import COMPLEX_KINDS

# Evidence that readers join with "|", and the graph holds as lists.
LIST_COLUMNS = ("methods", "publications", "databases")
_NOT_PROPERTIES = ("line", "taxon", "taxon_a", "taxon_b")
REASONS = {
    AMBIGUOUS: "name of several genes",
    SHARED: "identifier shared by several genes",
    "unknown": "protein not in the chosen organism",
}
UNKNOWN_TERM = "GO term not in the ontology, or obsolete"


@dataclass
class Projection:
    layers: Layers = field(default_factory=Layers)
    stored: int = 0
    merged: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame)  # line, reason, text: rows and parts of rows
    notes: list[str] = field(default_factory=list)


def project_dataset(
    name: str, tables: dict[str, pd.DataFrame], mapping: pd.DataFrame, ontology: Ontology | None
) -> Projection:
    """`mapping` is the dataset's resolved identifiers."""
    projector = _Projector(name, mapping, ontology)
    stored_lines = {kind: projector.project(kind, table) for kind, table in tables.items()}
    first_kind, first = next(iter(tables.items()))
    left_out = pd.concat(projector.left_out).sort_values("line", kind="stable").reset_index(drop=True)

    lines = pd.Index(first["line"].unique())
    stored, usable = (lines.isin(its_lines) for its_lines in stored_lines[first_kind])
    if "values" in stored_lines:  # a protein's further rows are stored too
        stored |= usable & lines.isin(stored_lines["values"][0])
    whole_rows = left_out["line"].isin(lines[~usable])
    notes = [
        f"Left out of rows that were otherwise stored: {count:,} for {reason}."
        for reason, count in Counter(left_out.loc[~whole_rows, "reason"]).items()
    ]
    return Projection(
        Layers(projector.nodes, [edges for edges in projector.edges if len(edges.table)]),
        stored=int(stored.sum()),
        merged=int((usable & ~stored).sum()),
        skipped=dict(Counter(left_out[whole_rows].drop_duplicates("line")["reason"])),
        left_out=left_out,
        notes=notes,
    )


# The lines that made something new in the graph, and all that were usable.
Lines = tuple[pd.Series, pd.Series]


class _Projector:
    def __init__(self, name: str, mapping: pd.DataFrame, ontology: Ontology | None) -> None:
        self.name, self.mapping, self.ontology = name, mapping, ontology
        self.nodes: list[Nodes] = []
        self.edges: list[Edges] = []
        self.left_out = [pd.DataFrame({"line": [], "reason": [], "text": []}).astype({"line": int, "reason": "str"})]

    def project(self, kind: str, table: pd.DataFrame) -> Lines:
        handlers = {
            "interactions": self._interactions,
            "annotations": self._annotations,
            "sets": self._sets,
            "values": self._values,
            "sequences": self._sequences,
            "homologues": self._homologues,
            "structure_proteins": self._structure_proteins,
            "similarities": self._similarities,
        }
        if kind in handlers:
            return handlers[kind](table)
        # The other tables make shared nodes, which all sources build together.
        lines = table.get("line", pd.Series(dtype=int))
        return lines, lines

    def _interactions(self, rows: pd.DataFrame) -> Lines:
        if "physical" not in rows:
            rows = rows.assign(physical=True)
        rows = self._resolve(rows, "a", "start", "taxon_a", each_sharer=False)
        rows = self._resolve(rows, "b", "end", "taxon_b", each_sharer=False)
        kept = merge_repeats(rows.drop(columns=["a", "b"]), unordered_pairs(rows), best="weight")
        self._add("Protein", "INTERACTS_WITH", "Protein", kept)
        return kept["line"], rows["line"]

    def _annotations(self, rows: pd.DataFrame) -> Lines:
        rows = self._resolve(rows, "protein", "start")
        if self.ontology is None:
            rows = rows.assign(end=rows["term"])
        else:
            positions = self.ontology.positions(rows["term"])
            self._leave_out(rows[positions < 0], UNKNOWN_TERM, rows["term"])
            rows = rows[positions >= 0].assign(end=self.ontology.index[positions[positions >= 0]])
        rows = rows.drop(columns=["protein", "term"]).fillna({"evidence": "", "qualifier": ""})
        groups = rows.groupby(["start", "end", "evidence", "qualifier", "negated"], sort=False).ngroup().to_numpy()
        kept = merge_repeats(rows, groups)
        for negated, relationship in ((False, "ANNOTATED_WITH"), (True, "NOT_ANNOTATED_WITH")):
            self._add("Protein", relationship, "GOTerm", kept[kept["negated"] == negated].drop(columns="negated"))
        return kept["line"], rows["line"]

    def _sets(self, rows: pd.DataFrame) -> Lines:
        rows = self._resolve(rows, "protein", "start").drop(columns="protein")
        rows = rows.assign(end=f"{self.name}:" + rows["set"].astype("str"))
        kept = rows.drop_duplicates(["start", "end"])
        for label, members in kept.groupby(np.where(kept["kind"].isin(COMPLEX_KINDS), "Complex", "GeneSet")):
            sets = members.drop_duplicates("end").drop(columns=["start", "shared", *_NOT_PROPERTIES], errors="ignore")
            sets = sets.rename(columns={"set": "accession", "end": "id"})
            sets["size"] = sets["id"].map(members["end"].value_counts())
            if label == "Complex":
                sets = sets.assign(predicted=sets["kind"] != "complex").drop(columns="kind")
            self.nodes.append(Nodes(str(label), sets))
            self._add("Protein", "MEMBER_OF", str(label), members[["start", "end", "shared"]])
        return kept["line"], rows["line"]

    def _values(self, rows: pd.DataFrame, relationship: str = "HAS_VALUES") -> Lines:
        explained = len(self.left_out)
        rows = self._resolve(rows, "protein", "start").drop(columns="protein").assign(end=self.name)
        del self.left_out[explained:]  # the first table has the same rows
        self._add("Protein", relationship, "Dataset", rows)
        return rows["line"], rows["line"]

    def _sequences(self, rows: pd.DataFrame) -> Lines:
        return self._values(rows.assign(record=rows["protein"], length=rows["sequence"].str.len()), "HAS_SEQUENCE")

    def _homologues(self, rows: pd.DataFrame) -> Lines:
        for column, end in (("a", "start"), ("b", "end")):
            rows = self._resolve(rows, column, end).drop(columns=[column, "shared"])
        pairs = rows[rows["start"] != rows["end"]].sort_values("bits", ascending=False, kind="stable")
        kept = pairs[~pd.Index(unordered_pairs(pairs)).duplicated()]
        self._add("Protein", "HOMOLOGOUS_TO", "Protein", kept)
        return kept["line"], rows["line"]

    def _structure_proteins(self, rows: pd.DataFrame) -> Lines:
        rows = self._resolve(rows, "protein", "start").drop(columns="protein").rename(columns={"structure": "end"})
        kept = rows.drop_duplicates(["start", "end"])
        self._add("Protein", "HAS_STRUCTURE", "Structure", kept)
        return kept["line"], rows["line"]

    def _similarities(self, rows: pd.DataFrame) -> Lines:
        rows = rows.rename(columns={"a": "start", "b": "end"}).assign(pair=unordered_pairs)
        groups = rows.groupby(["pair", "measure"]).ngroup().to_numpy()
        kept = rows.assign(pair=groups).sort_values("score", ascending=False, kind="stable").drop_duplicates("pair")
        self._add("Structure", "SIMILAR_TO", "Structure", kept.drop(columns="pair"))
        return kept["line"], rows["line"]

    def _resolve(
        self, rows: pd.DataFrame, column: str, into: str, taxon_column: str = "taxon", each_sharer: bool = True
    ) -> pd.DataFrame:
        """The rows with the protein that `column` names. With `each_sharer`, a shared accession gives one a gene."""
        usable = self.mapping[self.mapping["match"].isin([UNIQUE, SHARED] if each_sharer else [UNIQUE])]
        usable = usable.assign(shared=(usable["match"] == SHARED).astype("boolean").replace(False, pd.NA))
        kept = ["written", "stated", into, "shared"] if each_sharer else ["written", "stated", into]
        usable = usable.rename(columns={"protein": into})[kept]
        keyed = rows.assign(written=rows[column].astype("str"), stated=stated_taxa(rows, taxon_column))
        keyed = keyed.merge(usable, how="left", on=["written", "stated"])
        lost = keyed[into].isna()
        if lost.any():
            self._explain(keyed.loc[lost, ["line", "written", "stated"]])
            keyed = keyed[~lost]
        return keyed.drop(columns=["written", "stated"])

    def _explain(self, lost: pd.DataFrame) -> None:
        rivals = self.mapping.loc[self.mapping["match"] != UNIQUE, ["written", "stated", "match"]].drop_duplicates()
        lost = lost.merge(rivals, how="left", on=["written", "stated"])
        self._leave_out(lost, lost["match"].fillna("unknown").map(REASONS), lost["written"])

    def _leave_out(self, rows: pd.DataFrame, reason: str | pd.Series, texts: pd.Series) -> None:
        self.left_out.append(rows[["line"]].assign(reason=reason, text=texts[rows.index]).drop_duplicates())

    def _add(self, start: str, relationship: str, end: str, table: pd.DataFrame) -> None:
        self.edges.append(Edges(start, relationship, end, table.drop(columns=list(_NOT_PROPERTIES), errors="ignore")))


def unordered_pairs(rows: pd.DataFrame) -> np.ndarray:
    codes, distinct = pd.factorize(pd.concat([rows["start"], rows["end"]]))
    first, second = np.split(codes.astype(np.int64), 2)
    return np.minimum(first, second) * len(distinct) + np.maximum(first, second)


def merge_repeats(rows: pd.DataFrame, groups: np.ndarray, best: str | None = None) -> pd.DataFrame:
    """One row a group: the first with the highest `best`, with the highest of each number and all the evidence."""
    groups, distinct = pd.factorize(groups)
    rows = rows.reset_index(drop=True)
    kept = rows
    if len(distinct) < len(rows):
        order = np.lexsort((-rows[best].to_numpy(), groups)) if best else np.argsort(groups, kind="stable")
        kept = rows.iloc[order[np.diff(groups[order], prepend=-1) > 0]].reset_index(drop=True)
        numbers = rows.select_dtypes(["number", "bool"]).columns.difference([*_NOT_PROPERTIES, "score"])
        kept[numbers] = rows[numbers].groupby(groups).max()
        if "shared" in rows:  # one row that names the gene itself settles it
            kept["shared"] = kept["shared"].mask(rows["shared"].isna().groupby(groups).any())
    for column in rows.columns.intersection(LIST_COLUMNS):
        items = rows[column].astype("str").set_axis(groups).dropna().str.split("|").explode().astype("str")
        items = items[items != ""].rename("item").reset_index().drop_duplicates().sort_values("item")
        kept = kept.assign(**{column: lists_by_position(items["index"].to_numpy(int), items["item"], len(kept))})
    return kept
