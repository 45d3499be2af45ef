"""The one search box, with suggestions as you type."""

import streamlit as st

from kb import KbError
from kb.dashboard.parts import assets, text
from kb.dashboard.site import Site

SUGGESTED = {"protein": 5, "complex": 3, "term": 3, "sets": 2}


@st.fragment
def show(site: Site) -> None:
    typed = str(st.session_state.get("search_box", {}).get("typed") or "")
    try:
        suggestions = _suggestions(site, typed) if typed else []
    except KbError:  # the search page, which Enter opens, will say what is wrong
        suggestions = []
    data = {"typed": typed, "suggestions": suggestions}
    assets.component("search_box")(key="search_box", data=data, on_typed_change=lambda: None)


def _suggestions(site: Site, typed: str) -> list[dict[str, str]]:
    found = site.kb.browse.search(typed, max(SUGGESTED.values()))
    tables = {
        "protein": found.proteins.assign(about=found.proteins["description"]),
        "complex": found.complexes.assign(about=found.complexes["source"]),
        "term": found.terms.assign(about=found.terms["id"]),
        "sets": found.gene_sets.assign(about=found.gene_sets["collection"]),
    }
    return [
        {"kind": page, "name": name, "about": about, "href": text.address(page, id=identifier)}
        for page, table in tables.items()
        for identifier, name, about in table[["id", "name", "about"]].head(SUGGESTED[page]).fillna("").to_numpy()
    ]
