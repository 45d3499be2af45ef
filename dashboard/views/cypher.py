"""A read-only Cypher console, with the query library as examples."""

import streamlit as st

from kb import KbError, Limits, Query
from kb.dashboard.parts import table, text
from kb.dashboard.site import Site

LIMITS = Limits()
FIRST_QUERY = """MATCH (p:Protein)
RETURN p.name AS protein, COUNT { (p)-[:INTERACTS_WITH]-() } AS interactions
ORDER BY interactions DESC
LIMIT 10"""


def show(site: Site) -> None:
    text.heading("Cypher", facts=[f"Read-only, for up to {LIMITS.seconds:g} seconds and {LIMITS.rows:,} rows"])
    if not site.catalog.datasets:
        text.notice("The knowledge base is empty, so queries find nothing.", text.TO_START)
    state = st.session_state
    state.setdefault("query", FIRST_QUERY)
    library = {query.name: query for query in site.kb.queries.all()}
    name = st.selectbox(
        "Start from a question",
        library,
        index=None,
        format_func=lambda name: library[name].question,
        placeholder=f"Search {len(library)} ready-made questions",
    )
    asked = name is not None and _fill_in(site, library[name])
    with st.form("console", border=False):
        query = st.text_area("Query", height=220, key="query", persist_state="session", max_chars=100_000)
        asked |= st.form_submit_button("Run", type="primary")
    if asked:
        state["answer"] = None  # so that a failure leaves no older answer under the query
        state["answer"] = site.kb.cypher(query, limits=LIMITS)
    if (answer := state.get("answer")) is not None:
        if answer.truncated:
            text.notice(f"Only the first {len(answer):,} rows are shown; `ppikb cypher` gives all.", kind="warning")
        table.show(answer.to_frame(), "answer", {name: name for name in answer.columns}, "No rows.", rows=15)


def _fill_in(site: Site, query: Query) -> bool:
    """Whether the visitor asked the question, which puts it into the console with their values."""
    with st.form("question", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        values = {
            parameter.name: st.text_input(
                text.words(parameter.name).capitalize(),
                query.example.get(parameter.name, parameter.default or ""),
                placeholder=parameter.kind,
                width=190,
                key=f"{query.name}_{parameter.name}",
            ).strip()
            for parameter in query.parameters
        }
        if not st.form_submit_button("Ask", type="primary"):
            return False
    try:
        given = {name: value for name, value in values.items() if value}
        st.session_state["query"] = site.kb.queries.text(query.name, **given)
        text.notes(site.kb.queries.notes(query.name, **given))
    except KbError as error:
        text.problem(error)
        return False
    return True
