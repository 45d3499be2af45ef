"""Complexes into the graph, and out of it again."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from kb.complexes.description import Description
from kb.core import Selection
from kb.core.sets import renamed
from kb.errors import NotFoundError
from kb.graph.entries import Run
from kb.graph.layers import Edges, Nodes
from kb.graph.runs import Result
from kb.store.store import Store

KIND = "complexes"
CURVE = "convergence"
_TERM_PROPERTIES = ["p", "fdr", "count", "term_size", "fold", "similar", "related", "proteins"]


@dataclass(frozen=True, eq=False, repr=False)
class ComplexReport:
    """What does not apply, such as the status of a curated complex, is None."""

    id: str
    name: str
    predicted: bool
    source: str  # the run or the dataset
    rank: int | None
    score: float | None
    density: float | None
    datasets: int | None  # how many report a pair of its members
    publications: int | None
    status: str | None  # known, extended or novel
    match: str | None
    match_id: str | None  # of a curated complex or a GO term
    matched_against: str | None
    overlap: float | None
    missing_members: list[str]  # symbols: in the match, but not here
    members: pd.DataFrame  # id, name, accession, description, taxon, new, optional
    family: pd.DataFrame  # id, name, size, score, status: all its forms, the main one first, if there are several
    edges: pd.DataFrame  # a, b, weight, datasets: as loaded now
    terms: pd.DataFrame  # one for each group that the same members drive, strongest first
    notes: list[str]

    def __repr__(self) -> str:
        return f"<ComplexReport {self.id}: {self.name}, {len(self.members)} members>"


def result_of(described: Description, symbols: Mapping[str, str]) -> Result:
    sets, table = described.sets, described.table
    ids = table["rank"].astype("str")
    nodes = renamed(table.drop(columns=["members", "optional_members", "variant_of"]), symbols).assign(
        id=ids, predicted=True
    )
    for column in nodes.columns.intersection(["match", "match_id", "go_name"]):
        nodes[column] = nodes[column].astype("str").mask(nodes[column] == "")

    memberships = sets.to_frame()
    members = pd.DataFrame({"start": memberships["protein"], "end": ids.array[memberships["set"]]})
    for mark in ("new", "optional"):
        if f"{mark}_members" in table:
            marked = [set(proteins) for proteins in table[f"{mark}_members"]]
            members[mark] = [protein in marked[owner] for owner, protein in memberships.itertuples(index=False)]
    result = Result(
        [Nodes("Complex", nodes)], [Edges("Protein", "MEMBER_OF", "Complex", members)], {}, described.summary
    )
    if len(main := table["variant_of"].dropna()):
        links = pd.DataFrame({"start": ids[main.index], "end": main.astype("str")})
        result.edges.append(Edges("Complex", "VARIANT_OF", "Complex", links.reset_index(drop=True)))

    if (terms := described.terms) is not None:
        ends = {"start": ids.array[terms["set"]], "end": terms["term"], "rank": terms.groupby("set").cumcount() + 1}
        enriched = renamed(terms[_TERM_PROPERTIES], symbols).assign(**ends)
        result.edges.append(Edges("Complex", "ENRICHED_FOR", "GOTerm", enriched))
    if described.curve is not None:
        result.tables[CURVE] = described.curve
    return result


def curve(store: Store, run: Run) -> pd.DataFrame | None:
    return store.table(run.id, CURVE) if CURVE in run.tables else None


def report(store: Store, complex_id: str) -> ComplexReport:
    if not (found := store.rows("complexes.one", id=complex_id)):
        raise NotFoundError(f"there is no complex {complex_id!r}")
    node = found[0]["properties"]
    run = store.catalog().runs.get(node.get("run"))
    chosen = run.selection if run else Selection()
    edges = store.frame("complexes.edges", id=complex_id, datasets=list(chosen.datasets), physical=chosen.physical)
    optional = ("rank", "score", "density", "datasets", "publications", "status", "match", "match_id", "overlap")
    return ComplexReport(
        id=complex_id,
        name=node.get("name", ""),
        predicted=bool(node.get("predicted")),
        source=node.get("run") or node.get("dataset", ""),
        matched_against=run.summary.get("matched_against") if run else None,
        missing_members=node.get("missing_members", []),
        members=store.frame("complexes.members", id=complex_id),
        family=store.frame("complexes.family", id=complex_id),
        edges=edges,
        terms=store.frame("complexes.terms", id=complex_id),
        notes=[*run.circularity, *run.caveats] if run else [],
        **{name: node.get(name) for name in optional},
    )
