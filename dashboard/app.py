"""The frame around every page: navigation, the search box, and errors in users' words."""

from dataclasses import dataclass
from functools import partial
from importlib import import_module

import streamlit as st

from kb import KbError
from kb.dashboard.parts import assets, search_box, text
from kb.dashboard.site import Site


@dataclass(frozen=True)
class View:
    """A module of kb.dashboard.views, whose `show(site)` draws the page at the URL of the same name."""

    title: str
    icon: str
    section: str = ""
    listed: bool = True
    writes: bool = False


VIEWS = {
    "overview": View("Overview", "home"),
    "hits": View("Hit list", "checklist"),
    "expand": View("Candidates", "travel_explore"),
    "search": View("Search", "search", listed=False),
    "protein": View("Protein", "hub", "Browse"),
    "pair": View("Pair", "link", "Browse"),
    "complexes": View("Complexes", "bubble_chart", "Browse"),
    "complex": View("Complex", "bubble_chart", "Browse", listed=False),
    "term": View("GO term", "account_tree", "Browse"),
    "sets": View("Gene sets", "category", "Browse"),
    "structures": View("Structure classes", "deployed_code", "Browse"),
    "folding": View("Folding", "timeline", "Browse"),
    "runs": View("Runs", "play_circle", "Work"),
    "upload": View("Upload", "upload", "Work", writes=True),
    "cypher": View("Cypher", "terminal", "Work"),
}


def main(site: Site) -> None:
    st.set_page_config(page_icon=assets.ICON, layout="wide", initial_sidebar_state=210)
    st.logo(assets.LOGO, icon_image=assets.ICON, size="large")
    sections: dict[str, list[st.Page]] = {}
    for name, view in VIEWS.items():
        page = st.Page(
            partial(show, site, name),
            title=view.title,
            icon=f":material/{view.icon}:",
            url_path=name,
            default=name == "overview",
            visibility="visible" if view.listed and not (view.writes and site.read_only) else "hidden",
        )
        sections.setdefault(view.section, []).append(page)
    if site.read_only:
        st.sidebar.caption("Read-only: nothing that you do here is stored.")
    st.navigation(sections, expanded=True).run()


def show(site: Site, name: str) -> None:
    st.html(f"<style>{assets.read('style.css')}</style>")
    try:
        site.refresh()
        search_box.show(site)
        if VIEWS[name].writes and site.read_only:
            text.heading(VIEWS[name].title)
            text.notice("This dashboard is read-only. Its owner can add data with `ppikb load FILE`.")
        else:
            import_module(f"kb.dashboard.views.{name}").show(site)
    except KbError as error:
        text.problem(error)
