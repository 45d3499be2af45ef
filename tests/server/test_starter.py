import gzip
import os

import pytest

from kb import starter
from kb.loaders.read import read_file
from tests import samples
from tests.manual.examples import run_examples


def test_the_starter_files_are_ordinary_inputs():
    tables = {file.name: read_file(file.path).tables for file in starter.FILES}
    networks = [tables[name]["interactions"] for name in ("starter_string", "starter_scnet")]
    pairs = {frozenset(pair) for network in networks for pair in zip(network["a"], network["b"], strict=True)}
    assert (len(pairs), len(frozenset().union(*pairs))) == (87_990, 12_660)
    ontology = tables["starter_ontology"]
    assert set(tables["starter_go"]["annotations"]["term"]) <= {*ontology["terms"]["id"], *ontology["redirects"]["old"]}


def test_the_ontology_ships_without_its_definitions():
    assert b"\ndef:" not in gzip.decompress((starter.FOLDER / "go.obo.gz").read_bytes())


@pytest.mark.skipif(not os.environ.get("PPIKB_TEST_ALL"), reason="takes a minute; set PPIKB_TEST_ALL=1")
def test_the_demo_predicts_known_complexes_and_repeating_it_changes_nothing(kb, ppikb, monkeypatch, tmp_path):
    first = ppikb("demo")
    assert first.code == 0, first.err
    assert "87,990 interactions among 12,660 proteins" in first.out
    assert "19,321 genes, 19,219 sequences" in first.out and kb.lookup("TP53").sequence.startswith("MEEPQSDPSV")
    assert "mediator complex" in " ".join(kb.complexes.table()["name"])
    assert f"--home {kb.home} dashboard" in first.out
    for identifier, partner in {
        "TP53": "MDM2",
        "p53": "MDM2",
        "P04637": "MDM2",
        "7157": "MDM2",
        "BRCA2": "PALB2",
    }.items():
        assert partner in ppikb("lookup", identifier).out

    revision = kb.store.revision()
    assert ppikb("demo", "--no-dashboard").out == first.out
    assert kb.store.revision() == revision

    # The manual's examples assume the demo, and hold their own assertions.
    monkeypatch.setenv("PPIKB_HOME", str(kb.home))
    monkeypatch.chdir(tmp_path)
    run_examples("docs/python.md", kb, ppikb)
    assert (tmp_path / "report.html").exists()


def test_the_demo_leaves_a_users_data_and_opens_the_dashboard_only_in_a_terminal(kb, ppikb, write, monkeypatch):
    clique = "".join(f"G{a}\tG{b}\t0.9\n" for a in range(5) for b in range(a))
    files = [starter.StarterFile(name, write(f"{name}.tsv", clique), "1") for name in ("starter_net", "mine")]
    monkeypatch.setattr(starter, "FILES", files)
    opened = []
    monkeypatch.setattr("kb.cli.demo.open_dashboard", lambda context: opened.append("dashboard"))
    kb.load(write("own.tsv", "G0\tH1\n"), name="mine", taxon="human")

    assert " dashboard " in ppikb("demo").out
    assert {dataset.name: dataset.rows for dataset in kb.datasets()} == {"mine": 1, "starter_net": 10}
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    ppikb("demo", "--no-dashboard")
    assert opened == []
    ppikb("demo")
    assert opened == ["dashboard"]
    assert len(kb.runs()) == 1


def test_the_starter_set_is_current_and_small():
    assert sum(file.stat().st_size for file in starter.FOLDER.rglob("*") if file.is_file()) < 15e6
    ontology, pathways = (read_file(starter.FOLDER / name) for name in ("go.obo.gz", "reactome.gmt.gz"))
    assert ontology.release == "2026-01-23"
    assert sum("goslim_generic" in subsets for subsets in ontology.tables["terms"]["subsets"]) > 100
    members = pathways.tables["sets"].groupby("set")["protein"].agg(set)
    assert members["R-HSA-164843"] == {"BANF1", "HMGA1", "LIG4", "PSIP1", "XRCC4", "XRCC5", "XRCC6"}  # not HIV's genes


def test_the_demo_replaces_an_older_starter_set_and_newer_annotations_say_how(kb, ppikb, write, monkeypatch):
    network = starter.StarterFile("starter_net", write("net.tsv", samples.BY_SYMBOL), "1")
    older = starter.StarterFile("starter_go", write("old.gaf", samples.GAF), "2022-09-12")
    monkeypatch.setattr(starter, "FILES", [network, older])
    assert kb.demo().notes == []
    newer = starter.StarterFile(
        "starter_go", write("new.gaf", samples.gaf(("P04637", "TP53", "GO:0006302"))), "2026-03-18"
    )
    pathways = starter.StarterFile("starter_sets", write("sets.gmt", "a\tb\tTP53\tMDM2\n"), "1")
    monkeypatch.setattr(starter, "FILES", [network, newer, pathways])
    assert (
        "older starter set was replaced: starter_go (2022-09-12 to 2026-03-18); starter_sets is new"
        in ppikb("demo").err
    )
    assert [row["term"] for row in kb.lookup("TP53").annotations] == ["GO:0006302"]

    def advice(name, date, taxon=9606):
        content = samples.gaf(("P04637", "TP53", "GO:0006281"), taxon=taxon).replace(
            "\n", f"\n!date-generated: {date}\n", 1
        )
        return " ".join(kb.load(write(name, content))[0].advice)

    assert advice("mouse.gaf", "2027-01-01", 10090) == advice("ancient.gaf", "2010-01-01") == ""
    assert "run `ppikb drop ancient starter_go`" in advice("latest.gaf", "2027-01-02")
