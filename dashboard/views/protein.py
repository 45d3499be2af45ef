"""A protein: its partners, functions, complexes and structures."""

from textwrap import wrap
from urllib.parse import quote

import pandas as pd
import streamlit as st

from kb import NotFoundError
from kb.api.browse.network import MOST_PARTNERS
from kb.api.lookup import ProteinReport
from kb.core import counted, organism_label
from kb.dashboard.parts import colouring, network, table, text
from kb.dashboard.parts.network import Key
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

PARTNER_COLUMNS = {
    "name": Column("Partner", page="protein", ids="id"),
    "description": table.DESCRIPTION,
    "score": table.SCORE,
    "support": Column("Support"),
    "confidence": Column("Confidence", "bar"),
    "methods": Column("Methods", "quiet"),
    "papers": Column("Papers"),
}
HOMOLOGUE_COLUMNS = {
    "name": table.PROTEIN,
    "description": table.DESCRIPTION,
    "organism": Column("Organism", "quiet"),
    "identity": Column("Identity, %"),
    "bits": Column("Bits"),
    "evalue": Column("E-value"),
    "source": Column("From", "quiet"),
}


def show(site: Site) -> None:
    if not (wanted := st.query_params.get("id", "").strip()):
        _choose(site)
        return
    try:
        report = site.recall(site.kb.lookup, wanted, st.query_params.get("taxon"), partners=0)
    except NotFoundError as error:
        text.heading("Protein", wanted)
        text.problem(error)
        text.paragraph(text.joined(text.link(name, "protein", id=name) for name in error.candidates))
        return
    text.heading(report.name, report.description, _facts(report))
    text.notes_on_matches(report.notes, report)
    tabs = {"Interactions": _interactions, "Functions": _functions, "Complexes": _complexes, "Structure": _structure}
    if report.sequence or report.homologues:
        tabs["Sequence"] = _sequence
    if report.values:
        tabs["Your values"] = _values
    for tab, fill in zip(st.tabs(list(tabs), key="tab", on_change="rerun"), tabs.values(), strict=True):
        if tab.open:
            with tab:
                fill(site, report)


def _choose(site: Site) -> None:
    text.heading("Protein")
    if not site.catalog.datasets:
        text.notice("No proteins are loaded yet.", text.TO_START)
        return
    text.notice("Type a gene symbol or any identifier into the search box, or start from one of the hubs below.")
    columns = {"name": table.PROTEIN, "description": table.DESCRIPTION, "partners": Column("Partners")}
    table.show(site.recall(site.kb.browse.hubs), "hubs", columns)


def _facts(report: ProteinReport) -> list[object]:
    facts: list[object] = [organism_label(report.taxon), report.id if report.id != report.name else ""]
    facts.append(counted(report.partner_count, "partner"))
    if report.accession:
        accession = quote(report.accession, safe="")
        facts.append(text.outside(f"UniProt {report.accession}", f"https://www.uniprot.org/uniprotkb/{accession}"))
        facts.append(text.outside("AlphaFold", f"https://alphafold.ebi.ac.uk/entry/{accession}"))
    else:
        facts.append(text.outside("Search UniProt", f"https://www.uniprot.org/uniprotkb?query={quote(report.name)}"))
    if searched := st.session_state.get("searched", {}).get(report.id):
        facts.append(text.link(f"Other matches for “{searched}”", "search", q=searched, all=1))
    return facts


def _interactions(site: Site, report: ProteinReport) -> None:
    partners = site.recall(site.kb.browse.partners, report.id)
    if partners.empty:
        text.notice(f"No loaded dataset has an interaction of {report.name}.", text.link("Add data", "upload"))
    else:
        _neighbourhood(site, report, partners)
        text.section("Partners", "the sources link to all the evidence for the pair")
        listed = partners.assign(papers=partners["publications"].map(len))
        hidden = [name for name in ("methods", "papers") if not listed[name].map(bool).any()]
        columns = {name: column for name, column in PARTNER_COLUMNS.items() if name not in hidden}
        columns["sources"] = Column("Sources", page="pair", ids="id", parameter="b", fixed={"a": report.id})
        table.show(listed, f"{report.name} partners", columns)
    if site.catalog.current("interactions", report.taxon or 0):
        scored = site.recall(site.kb.interactions.of, report.id)
        text.notes(scored.attrs["notes"])
        if len(predicted := scored[scored["predicted"].astype(bool)]):
            text.section("Predicted partners", "no loaded dataset reports these")
            columns = {
                "name": Column("Partner", page="protein", ids="partner"),
                "probability": Column("Probability", "bar"),
                "reason": Column("Main reason", page="pair", ids="partner", parameter="b", fixed={"a": report.id}),
            }
            table.show(predicted, f"{report.name} predicted partners", columns)
    if site.catalog.current("centrality", report.taxon or 0) and len(
        ranks := site.recall(site.kb.centrality.of, report.id)
    ):
        text.section("Centrality")
        text.notes(ranks.attrs["notes"])
        text.tiles({f"{row.measure} rank, of {row.out_of:,}": int(row.rank) for row in ranks.itertuples()})
    text.remark(
        "Also known as",
        text.joined([alias for alias in report.aliases if alias != report.name], ", ") or "nothing else",
    )


def _neighbourhood(site: Site, report: ProteinReport, partners: pd.DataFrame) -> None:
    drawing, controls = st.columns([4.4, 1], gap="medium")
    with controls:
        by = "score"
        if "confidence" in partners:
            labels = {"score": "Score as loaded", "confidence": "ppikb's confidence"}
            by = st.selectbox("Judge edges by", list(labels), format_func=labels.__getitem__, key="by")
        least = st.slider("Minimum confidence", 0.0, 1.0, 0.0, 0.01, key="min_score")
        limit = st.slider("Most partners", 5, MOST_PARTNERS, 25, 5, key="limit")
        graph = site.recall(site.kb.browse.neighbourhood, report.id, limit, least, by)
        passing = int(((partners[by] >= least) & (partners["id"] != report.id)).sum())
        text.remark(f"Showing the best {len(graph.nodes) - 1:,} of {counted(passing, 'partner')}.")
        if len(graph.edges) > 3 * len(graph.nodes):
            text.remark("Between partners, only the strongest edges are drawn.")
        if graph.nodes["group"].notna().any():
            text.remark("Partners of one colour share a complex or a specific GO term.")
    groups = graph.nodes.dropna(subset="group_id").drop_duplicates("group_id")
    colours = dict(zip(groups["group_id"], network.GROUP_COLOURS, strict=False))
    legend = [
        Key(row.group, colours[row.group_id], text.address(text.page_of(row.group_id), id=row.group_id))
        for row in groups.itertuples()
    ]
    shades = [network.CENTRE, *(colours.get(group, network.PLAIN) for group in graph.nodes["group_id"].iloc[1:])]
    with controls:
        nodes, legend = colouring.by_choice(site, graph.nodes.assign(colour=shades), legend)
    with drawing:
        network.show(nodes, graph.edges, report.name, "star", legend, height=480)


def _functions(site: Site, report: ProteinReport) -> None:
    text.section("Predicted", "functions that its annotations do not have yet")
    if report.predictions:
        columns = {"name": table.TERM, "aspect": table.ASPECT, "score": table.SCORE, "reasons": table.REASONS}
        predictions = pd.DataFrame(report.predictions).sort_values("score", ascending=False, kind="stable")
        table.show(predictions, f"{report.name} predictions", columns | {"run": Column("Run", "quiet")}, rows=6)
    else:
        text.notice(
            report.no_prediction or "",
            ""
            if site.catalog.current("functions", report.taxon or 0)
            else text.link("Start a run", "runs", start="functions"),
        )
    text.section("Curated", "GO annotations, with their evidence codes")
    annotations = pd.DataFrame(report.annotations)
    if report.annotations:
        annotations["denied"] = annotations["negated"].map({True: "NOT", False: ""})
    columns = {
        "name": table.TERM,
        "denied": Column("", "badge"),
        "aspect": table.ASPECT,
        "evidence": Column("Evidence"),
    }
    empty = "It has no GO annotations. A GAF file adds them."
    table.show(annotations, f"{report.name} annotations", columns | {"datasets": Column("From", "quiet")}, empty, 15)


def _complexes(site: Site, report: ProteinReport) -> None:
    if report.complexes:
        every = site.recall(site.kb.lookup, report.id, partners=0, variants=True).complexes
        variants = len(every) > len(report.complexes) and st.toggle("All variants", key="variants")
        found = pd.DataFrame(every if variants else report.complexes)
        found["status"] = found["status"].fillna(found["predicted"].map({True: "predicted", False: "curated"}))
        members = table.by_symbol("Members", "members", report.taxon)
        columns = {"name": table.COMPLEX, "status": table.STATUS, "members": members, "source": Column("From", "quiet")}
        table.show(found, f"{report.name} complexes", columns)
    elif site.catalog.current("complexes", report.taxon or 0):
        text.notice(f"{report.name} is in no curated or predicted complex.", text.link("Browse them all", "complexes"))
    else:
        text.notice("No complexes have been predicted yet.", text.link("Predict them", "runs", start="complexes"))
    if report.gene_sets:
        text.section("Gene sets and domains")
        columns = {"name": table.GENE_SET, "size": Column("Size"), "source": Column("From", "quiet")}
        table.show(pd.DataFrame(report.gene_sets), f"{report.name} sets", columns)


def _values(site: Site, report: ProteinReport) -> None:
    for place, dataset in enumerate(dict.fromkeys(row["dataset"] for row in report.values), 1):
        text.section(dataset)
        rows = pd.DataFrame([row["values"] for row in report.values if row["dataset"] == dataset], dtype=object)
        if len(rows) == 1:
            rows = rows.T.set_axis(["Value"], axis="columns").reset_index(names="Column")
        with st.container(width=max(420, 160 * rows.shape[1])):
            columns = {name: Column(name) for name in rows}
            table.show(rows.infer_objects(), f"{report.name} values {place}", columns, rows=15)


def _sequence(site: Site, report: ProteinReport) -> None:
    text.section("Homologues", "identity is that of the aligned part")
    if report.homologues:
        rows = pd.DataFrame([row | {"organism": organism_label(row["taxon"])} for row in report.homologues])
        table.show(rows, f"{report.name} homologues", HOMOLOGUE_COLUMNS)
    elif site.catalog.current("homologues"):
        text.notice(f"No homologue of {report.name} was found among the searched sequences.")
    else:
        text.notice("The sequences have not been searched yet.", text.link("Start a run", "runs", start="homologues"))
    if report.sequence:
        text.section("Sequence", f"{len(report.sequence):,} residues")
        st.code("\n".join([f">{report.name}", *wrap(report.sequence, 100)]), language=None)


def _structure(site: Site, report: ProteinReport) -> None:
    from kb.dashboard.parts import chains  # with Plotly, which the other tabs do without

    chains.of_protein(site, report)
    if site.catalog.current_runs("folding") and len(found := site.recall(site.kb.folding.trajectories, report.id)):
        text.section("Folding trajectories")
        name = Column("Trajectory", page="folding", ids="run", parameter="run")
        table.show(found, f"{report.name} trajectories", {"trajectory": name, "frames": "Frames", "events": "Events"})
