"""Two proteins: the evidence that they interact, a confidence with its reasons, and what connects them."""

import pandas as pd
import streamlit as st

from kb.api.interactions import PairReport
from kb.dashboard.parts import charts, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site


def show(site: Site) -> None:
    if not site.catalog.holding("interactions"):
        text.heading("Pair")
        text.notice("No interactions are loaded yet.", text.TO_START)
        return
    heading = st.container()
    asked = [st.query_params.get(field, "") for field in ("a", "b", "taxon")]
    with st.form("pair", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        a = st.text_input("One protein", asked[0], width=220).strip()
        b = st.text_input("The other", asked[1], width=220).strip()
        taxon = st.text_input("Organism (`--taxon`)", asked[2], placeholder="any", width=160).strip()
        if st.form_submit_button("Compare", type="primary"):
            st.query_params.from_dict({"a": a, "b": b} | ({"taxon": taxon} if taxon else {}))
        else:
            a, b, taxon = asked
    if not (a and b):
        with heading:
            text.heading("Pair")
        text.notice("Name two proteins by any identifiers. They need not be known to interact.")
        return
    with st.spinner("Weighing the evidence"):
        report = site.recall(site.kb.interactions.pair, a, b, taxon or None)
    with heading:
        ends = (report.a, report.b)
        about = [text.joined([text.link(end.name, "protein", id=end.id), end.description], " ") for end in ends]
        text.heading(f"{report.a.name} and {report.b.name}", facts=about)
        text.notes_on_matches(report.notes, *ends)
    _report(report)


def _report(report: PairReport) -> None:
    shares = {"confidence": report.confidence, "probability as a new pair": report.probability}
    figures: dict[str, object] = {name: f"{value:.2f}" for name, value in shares.items() if value is not None}
    figures |= {"datasets report it": len(report.evidence), "shared partners": len(report.shared_partners)}
    text.tiles(figures | {"shared complexes": len(report.shared_complexes)})
    text.section("Evidence")
    table.show(
        report.evidence.dropna(axis="columns", how="all"), "evidence", empty="No loaded dataset reports this pair."
    )
    if len(report.path) > 2:
        steps = (text.link(step.name, "protein", id=step.protein) for step in report.path.itertuples())
        text.paragraph("A shortest path:", text.joined(steps, " → "))
    if len(features := report.features):
        text.section("Why", "what each feature adds to the log-odds of an interaction")
        if report.confidence is not None:
            contributions = features.set_index("label")["contribution"].dropna().sort_values(ascending=False)
            charts.bars(pd.DataFrame({"contribution": contributions}), "contributions", "log-odds", horizontal=True)
        columns = {"label": "Feature", "value": "Value", "contribution": "Contribution", "detail": "Detail"}
        table.show(features, "features", columns, rows=20)
    if len(report.shared_complexes):
        text.section("Shared complexes")
        table.show(
            report.shared_complexes, "shared complexes", {"name": table.COMPLEX, "size": "Size", "source": "From"}
        )
    if len(report.shared_partners):
        text.section("Shared partners")
        linked = {
            "name": Column("Protein", page="protein", ids="protein"),
            "weight_a": Column(f"With {report.a.name}", "bar"),
            "weight_b": Column(f"With {report.b.name}", "bar"),
            "partners": Column("Its partners"),
        }
        table.show(report.shared_partners, "shared partners", linked)
