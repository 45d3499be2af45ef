"""One complex: its network, how it differs from the known one, and its GO terms."""

import streamlit as st
from markupsafe import Markup

from kb.api.complexes.stored import ComplexReport
from kb.core import counted
from kb.dashboard.parts import charts, colouring, network, table, text
from kb.dashboard.parts.network import Key
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

MOST_NAMED = 12


def show(site: Site) -> None:
    if not (wanted := st.query_params.get("id")):
        text.heading("Complex")
        text.notice("Search for a complex by name, or", text.link("browse them all", "complexes"))
        return
    report = site.recall(site.kb.complexes.get, wanted)
    origin = text.link(report.source, "complexes", source=report.source, id=report.id)
    text.heading(report.name, text.badge(status_of(report)), [*facts(report), text.joined(["from", origin], " ")])
    text.notes(report.notes)
    verdict(report)
    family(report)
    left, right = st.columns([1.2, 1], gap="medium") if len(report.terms) else (st.container(), None)
    with left:
        draw(site, report, 440)
    if right:
        with right:
            text.section("Enriched GO terms")
            charts.enrichment(report.terms, "enrichment", most=14)
    text.section("Members")
    members = report.members.assign(role=report.members["new"].map({True: "new", False: ""}))
    columns = {"name": table.PROTEIN, "role": Column("", "badge"), "description": table.DESCRIPTION}
    if members["optional"].any():
        members["part"] = members["optional"].map({True: "optional", False: "core"})
        columns["part"] = Column("In the family", "quiet")
    table.show(members, "members", columns | {"accession": Column("UniProt")}, rows=15)
    text.paragraph(text.link("Analyse these proteins as a hit list", "hits", complex=report.id))
    if len(report.family):
        text.section("Family", "the main form, then its variants and sub-complexes")
        forms = {"name": table.COMPLEX, "status": table.STATUS, "size": Column("Size"), "score": Column("Score")}
        table.show(report.family, "family", forms)
    if len(report.terms):
        text.section("GO terms", "one for each group of terms that the same members drive")
        table.show(report.terms, "enrichment", table.term_columns(taxon_of(report)))


def status_of(report: ComplexReport) -> str:
    return report.status or ("predicted" if report.predicted else "curated")


def taxon_of(report: ComplexReport) -> int:
    return int(next(iter(report.members["taxon"].mode()), 0))


def facts(report: ComplexReport) -> list[str]:
    sizes = [counted(len(report.members), "protein"), counted(len(report.edges), "interaction")]
    sources = {"dataset": report.datasets, "publication": report.publications}
    sizes += [counted(number, source) for source, number in sources.items() if number]
    figures = {"score": report.score, "density": report.density}
    rank = [f"rank {report.rank:,}"] if report.rank else []
    return rank + sizes + [f"{name} {value:.3g}" for name, value in figures.items() if value is not None]


def verdict(report: ComplexReport) -> None:
    """What is known about it, and what is new."""
    if report.match and report.match_id:
        match = text.link(report.match, text.page_of(report.match_id), id=report.match_id)
        new, taxon = report.members[report.members["new"].astype(bool)], taxon_of(report)
        text.paragraph(
            "Matches " + match + f" (overlap {report.overlap:.2f}).",
            _sentence("Adds", [text.link(row.name, "protein", id=row.id) for row in new.itertuples()]),
            _sentence("Lacks", [text.link(name, "protein", id=name, taxon=taxon) for name in report.missing_members]),
        )
    elif report.status == "novel":
        text.paragraph(f"It matches none of {report.matched_against}.")


def family(report: ComplexReport) -> None:
    if report.family.empty:
        return
    if (main := report.family.iloc[0])["id"] != report.id:
        text.paragraph("A variant of " + text.link(main["name"], "complex", id=main["id"]) + ".")
        return
    optional = report.members[report.members["optional"].astype(bool)]
    text.paragraph(
        _sentence("Optional:", [text.link(row.name, "protein", id=row.id) for row in optional.itertuples()]),
        "It has " + text.link(counted(len(report.family) - 1, "variant"), "complex", id=report.id) + ".",
    )


def _sentence(verb: str, proteins: list[Markup]) -> str:
    more = f" and {len(proteins) - MOST_NAMED:,} more" if len(proteins) > MOST_NAMED else ""
    return f"{verb} " + text.joined(proteins[:MOST_NAMED], ", ") + f"{more}." if proteins else ""


def draw(site: Site, report: ComplexReport, height: int) -> None:
    members = report.members
    edges = report.edges.astype({"a": "str", "b": "str"})  # only those of the datasets that its run used
    if len(members) <= network.MOST_NODES:
        evidence = site.recall(site.kb.browse.subgraph, tuple(members["id"])).edges[["a", "b", "evidence"]]
        edges = edges.drop(columns="datasets").merge(evidence)
    is_new = members["new"].astype(bool) & bool(report.match)
    nodes = members[["id", "name", "description"]].assign(colour=is_new.map({True: network.NEW, False: network.KNOWN}))
    legend = [Key("known subunit", network.KNOWN), Key("new member", network.NEW)] if is_new.any() else []
    nodes, legend = colouring.by_choice(site, nodes, legend)
    network.show(nodes, edges, report.name, legend=legend, height=height)
