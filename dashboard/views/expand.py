"""From a few genes to candidates: what `ppikb expand` gives."""

import streamlit as st

from kb import Expansion, KnowledgeBase, Selection, parse_hits
from kb.dashboard.parts import colouring, findings, network, text, uploads
from kb.dashboard.parts.network import Key
from kb.dashboard.site import Site

CANDIDATES_DRAWN, MOST_SEEDS_DRAWN = 15, 60


def show(site: Site) -> None:
    text.heading("Candidates", facts=["The proteins that lie closest to a few genes of yours."])
    if not site.catalog.holding("interactions"):
        text.notice("Candidates are found in a network, and none is loaded.", text.TO_START)
        return
    asked = st.query_params
    with st.form("expand", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        seeds = st.text_input("Genes", asked.get("seeds", ""), placeholder="BBS1, BBS2, BBS4")
        within = st.text_input("Only within", asked.get("within", ""), placeholder=uploads.WITHIN_EXAMPLE, width=260)
        if st.form_submit_button("Expand", type="primary"):
            asked.from_dict({name: value for name, value in (("seeds", seeds), ("within", within)) if value.strip()})
    if not asked.get("seeds"):
        return
    found = site.recall(_expand, site.kb, asked["seeds"], tuple(uploads.items(asked.get("within", ""))))
    text.notes(found.notes[1:])  # the first only says that the text was read as a list
    if len(found.seeds) <= MOST_SEEDS_DRAWN:
        graph = site.recall(site.kb.browse.subgraph, (*found.seeds, *found.candidates["id"].head(CANDIDATES_DRAWN)))
        colours = graph.nodes["id"].isin(found.seeds).map({True: network.KNOWN, False: network.NEW})
        legend = [Key("seed", network.KNOWN), Key(f"one of the best {CANDIDATES_DRAWN} candidates", network.NEW)]
        nodes, legend = colouring.by_choice(site, graph.nodes.assign(colour=colours), legend)
        network.show(nodes, graph.edges, "candidates", legend=legend, height=420)
    findings.candidates(found, site.recall(site.kb.protein, found.seeds[0]).taxon)


def _expand(kb: KnowledgeBase, seeds: str, within: tuple[str, ...]) -> Expansion:
    return kb.expand(parse_hits(seeds, known=kb.known_names), selection=Selection(within=within))
