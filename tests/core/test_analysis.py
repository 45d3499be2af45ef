"""The report on a hit list."""

import base64
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import hypergeom

from kb import KbError, Selection
from kb.loaders.hits import parse_hits
from kb.loaders.options import ReadOptions
from kb.output.layout import MAX_DRAWN, layout
from tests import samples

NASTY = "<img/src=x/onerror=alert(1)>$x^$"
TABLE = "gene\tlog2FC\tpadj\n" + "G0\t1\t0.01\nG1\t2\t0.01\nG2\t-6\t0.01\nG3\t1\t0.5\nG50\t3\t0.01\nNOPE\t1\t0.01\n"
TABLE += "".join(f"G{i}\t0\t0.9\n" for i in range(60, 90))
SAINT = "Bait\tPrey\tPreyGene\tAvgSpec\tAvgP\tSaintScore\tFoldChange\tBFDR\n"
SAINT += "".join(f"G0\t{prey}\t{prey}\t9\t1\t1\t20\t{bfdr}\n" for prey, bfdr in (("G1", 0), ("G50", 0), ("G60", 0.5)))


@pytest.fixture(scope="module")
def filled(module_kb, tmp_path_factory):
    files = {
        "chain.tsv": "".join(f"G{i}\tG{i + 1}\t0.5\n" for i in range(98)) + f"G0\t{NASTY}\t0.5\n",
        "go.obo": samples.OBO,
        "go.gaf": samples.gaf(*((f"P{10000 + i}", f"G{i}", "GO:0006302") for i in range(5))),
        "known.txt": "G0\tG1\tG2\tG3\tG4\nG50\tG51\tG52\n",
    }
    folder = tmp_path_factory.mktemp("files")
    for name, content in files.items():
        (folder / name).write_text(content)
        module_kb.load(folder / name, taxon=9606, format="complexes" if name == "known.txt" else None)
    return module_kb


def test_a_table_is_tested_against_its_detected_proteins(filled, write):
    revision = filled.store.revision()
    analysis = filled.analyze(write("hits.tsv", TABLE), ReadOptions(where=("padj<0.05",), by="none"))
    assert analysis.identifiers["status"].tolist() == ["matched"] * 4 + ["unmatched"]
    assert analysis.background == "the 35 proteins detected in the experiment"
    (row,) = analysis.complexes.to_dict("records")
    assert (row["found"], row["subunits"], row["missing"], row["median_value"]) == (3, 5, ["G3", "G4"], 1.0)
    assert row["fdr"] == pytest.approx(2 * hypergeom.sf(2, 35, 4, 4))
    assert analysis.enrichment["term"].tolist() == ["GO:0006302"]
    assert analysis.enrichment["p"].iloc[0] == pytest.approx(hypergeom.sf(2, 35, 4, 4))
    assert all(part in analysis.methods for part in ("ppikb 0.", "2020-01-01", "chain", "35 proteins detected"))
    assert filled.store.revision() == revision


def test_a_file_and_pasted_text_give_the_same_result(filled, ppikb, write):
    printed = json.loads(ppikb("analyze", write("hits.txt", "G0\nG1\nG2\nG50\n"), "--json").out)
    pasted = filled.analyze(parse_hits("G0, G1, G2, G50"))
    assert printed["background"] == pasted.background == "the 100 proteins of the network"
    assert [row["fdr"] for row in printed["complexes"]] == pasted.complexes["fdr"].tolist()
    assert [row["x"] for row in printed["proteins"]] == pasted.nodes["x"].tolist()


def test_bait_prey_pairs_are_new_or_known_even_when_the_file_is_loaded(filled, write):
    path = write("saint.txt", SAINT)
    filled.load(path)
    try:
        pairs = filled.analyze(path).tables()["interactions"]
    finally:
        filled.drop("saint")
    assert sorted(pairs[["b", "status"]].to_numpy().tolist()) == [["G1", "known bait-prey"], ["G50", "new bait-prey"]]


def test_the_report_is_one_file_in_which_names_stay_text(filled, ppikb, write, tmp_path):
    outputs = [tmp_path / f"report.{extension}" for extension in ("html", "svg", "pdf", "xlsx")]
    hits = write("hits.txt", f"G0\nG1\nG2\n{NASTY}\n")
    assert ppikb("analyze", hits, "--bait", "G0", *(part for path in outputs for part in ("-o", path))).code == 0
    page = outputs[0].read_text()
    assert "&lt;img/src=x" in page
    assert "<img/src" not in page
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert all(link.startswith("data:") for link in links)
    assert base64.b64decode(links[0].partition(",")[2]) == outputs[1].read_bytes()  # so the figure is reproducible
    texts = {element.text for element in ElementTree.parse(outputs[1]).iter()}
    assert {"G0", NASTY[:13] + "…", "Bait-prey, new", "Complex"} <= texts
    assert outputs[2].read_bytes().startswith(b"%PDF")


def test_a_list_that_matches_nothing_and_a_wrong_extension_are_refused(filled, ppikb, write):
    with pytest.raises(KbError, match="no hit names a protein"):
        filled.analyze(parse_hits("NOPE1 NOPE2"))
    with pytest.raises(KbError, match="no row passes"):
        filled.analyze(write("table.tsv", TABLE), where=["padj<0.0001"])
    assert ppikb("analyze", write("hits.txt", "G0\n"), "-o", "report.doc").code == 2
    assert filled.analyze(parse_hits("G7")).figure("svg")  # one hit is a list too


def test_the_layout_keeps_labels_apart():
    random = np.random.default_rng(0)
    ids = pd.Series([f"P{i:03}" for i in range(200)])
    groups = pd.Series(np.repeat(["a", "b", "c", None], [2, 7, 40, 151]), dtype="str")
    nodes = pd.DataFrame({"id": ids, "name": ids, "group": groups, "value": np.nan, "bait": False})
    places = layout(nodes, pd.DataFrame({"a": random.choice(ids, 300), "b": random.choice(ids, 300)}))
    assert len(places) == MAX_DRAWN
    assert pdist(places / [0.88, 0.38], "chebyshev").min() >= 1


def test_hits_can_be_python_objects(filled):
    values = {"G0": 1.0, "G1": 2.0, "G2": -6.0}
    table = pd.DataFrame({"gene": list(values), "log2FC": list(values.values())})
    for hits in (values, pd.Series(values), table, table.set_index("gene")):
        assert filled.analyze(hits).nodes.set_index("name")["value"].to_dict() == values
    for hits in (list(values), set(values), table["gene"]):
        assert filled.analyze(hits).nodes["name"].tolist() == list(values)
    assert filled.analyze(table, where=["log2FC>0"]).nodes["name"].tolist() == ["G0", "G1"]
    assert filled.identify("G10")["name"].tolist() == ["G10"]
    assert filled.complexes.enrich(list(values)).terms[["collection", "count"]].to_numpy().tolist() == [
        ["GO", 3],
        ["known", 3],
    ]


def test_enrich_and_analyze_take_a_filtered_table_as_the_background(filled, ppikb, write):
    path, folder = write("table.tsv", TABLE), Path(filled.datasets()[0].file).parent
    analysis = filled.analyze(path, where=["padj<0.05"], by="none")
    arguments = ["enrich", path, "--where", "padj<0.05", "--by", "none", "--json"]
    stored = json.loads(ppikb(*arguments).out)[0]
    assert (stored["background_size"], stored["fdr"]) == (35, pytest.approx(analysis.enrichment["fdr"][0]))
    (from_files,) = json.loads(ppikb(*arguments, "--go", folder / "go.obo", "--go", folder / "go.gaf").out)
    assert (from_files["background_size"], from_files["set_size"]) == (36, 5)  # with NOPE, as nothing rules it out


def test_no_command_writes_over_its_input_or_works_for_a_missing_folder(filled, ppikb, write):
    path, loaded = write("table.xlsx", TABLE), Path(filled.datasets()[0].file)
    for arguments in (["analyze", path, "-o", path], ["lookup", path, "-o", path], ["export", "-o", loaded]):
        assert "is an input of this command" in ppikb(*arguments).err
    assert path.read_text() == TABLE
    assert "its folder does not exist" in ppikb("centrality", "-o", path.parent / "no" / "c.tsv").err
    assert filled.runs("centrality") == []


def test_a_run_on_part_of_the_network_is_named_as_such(filled, ppikb):
    run = filled.complexes.predict("mcl", Selection(around="G1"))
    try:
        analysis = filled.analyze(["G0", "G1", "G2"])
        remark = f"{run.id}, covers only part of the network"
        assert remark in " ".join(analysis.notes) and "within 1 of G1" in analysis.methods
        assert all(remark in ppikb(*command).err for command in (["lookup", "G1"], ["export", "complexes"]))
        assert ppikb("export", "complexes", "--taxon", "human").code == 0
        assert "no run of complexes" in ppikb("export", "complexes", "--taxon", "yeast").err
    finally:
        filled.drop(run.id)
