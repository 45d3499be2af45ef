"""Experiments in the dashboard."""

import pytest

from kb.dashboard.site import Site
from tests.dashboard.visitor import Visitor
from tests.experiments.world import CLIQUES, NASTY, deseq2


@pytest.fixture(scope="module")
def site(world):
    return Site(world, read_only=True)


def shown(visitor):
    assert not visitor.problems
    assert "<i>" not in "".join(visitor.markup + visitor.markdown)
    return visitor


def test_a_ranking_its_figures_and_its_two_directions(site):
    upload = ("deseq2.csv", deseq2().to_csv(index=False).encode(), "text/csv")
    visitor = shown(Visitor(site, "hits").run().set("file_uploader", "A list", upload).press("Analyse"))
    expected = site.kb.analyze(deseq2())
    assert all(note in visitor.text for note in expected.notes)
    assert visitor.tables["hit pathways"]["nes"] == pytest.approx(expected.pathways["nes"].tolist())
    assert 'alt="Complexes that move"' in "".join(visitor.markup)
    visitor.set("button_group", "Figure", "running-sums").run().set("multiselect", "Sets", ["machine 1"]).run()
    assert 'alt="Running sums"' in "".join(shown(visitor).markup)

    shown(visitor.set("text_input", "Keep rows", "padj<0.05").press("Analyse"))
    assert visitor.tables["hit groups"]["complex"] == ["machine 0", "machine 1"]
    shown(visitor.set("selectbox", "Group", "down").run())
    assert visitor.tables["hit complexes"]["name"][0] == "machine 1" and "candidates" in visitor.tables
    shown(visitor.set("text_input", "Only within", "machine 0").press("Analyse"))
    assert sorted(visitor.drawn) == CLIQUES[0]


def test_sets_have_pages(site):
    assert len(shown(Visitor(site, "sets").run()).tables["gene sets"]["id"]) == 23
    page = shown(Visitor(site, "sets", id="R-HSA-101").run())
    assert f"Path 1 {NASTY}" in page.text and len(page.drawn) == 20
    assert page.tables["complexes like it"]["name"] == ["machine 1"]
    assert "no gene set" in Visitor(site, "sets", id=NASTY).run().problems[0].lower()
    assert shown(Visitor(site, "search", q="most of").run()).tables["gene sets"]["name"] == ["Most of path 0"]


def test_values_show_and_colour_a_network(site):
    assert shown(Visitor(site, "protein", "Your values", id="G0").run()).tables["G0 values 1"]["phase"] == [4, 2]
    visitor = shown(Visitor(site, "sets", id="R-HSA-100").run().set("selectbox", "Colour by", "tpm.liver").run())
    (drawing,) = visitor.components("network")
    assert drawing["legend"][0]["label"].startswith("tpm.liver from 0")
    assert len({(node["colour"], node["name"] in CLIQUES[0]) for node in drawing["nodes"]}) == 2


def test_candidates(site):
    visitor = shown(Visitor(site, "expand").run().set("text_input", "Genes", "G30, G31, G32, NOPE1").press("Expand"))
    expected = site.kb.expand(["G30", "G31", "G32"])
    assert visitor.tables["candidates"]["p"] == expected.candidates["p"].tolist()
    assert str(expected.connectivity) in visitor.text and "NOPE1" in visitor.text
