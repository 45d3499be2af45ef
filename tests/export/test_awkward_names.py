"""Names that a file format, a spreadsheet or another dataset could change."""

import csv
import io
import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from kb import Selection
from kb.folding.picture import contact_figure
from kb.hits.figure import figure_bytes
from kb.output.exchange import graphml
from kb.output.pictures import picture_bytes
from kb.output.tables import workbook_bytes
from tests import samples

NOT_XML = {"a\x00": r"a\x00", "a\x1b": r"a\x1b", "a\ufffe": r"a\ufffe", "a\uffff": r"a\uffff", "a\udc80": r"a\udc80"}
FORMULAS = ["=1+1", "+A1", "-A1", "@cmd", '=A("x,y")', "'=1+1", "''@cmd"]
COMMENTS = ["#1", "!bang", "```x", "#a,b"]
APOSTROPHES = ["'TP53", "O'Brien", "5'-NT"]


def svg_texts(content):
    return {text.text for text in ElementTree.fromstring(content).iter("{http://www.w3.org/2000/svg}text")}


def test_xml_files_open_whatever_a_name_holds():
    names = pd.Series(list(NOT_XML), dtype=object)
    table = pd.DataFrame({"id": names, "in\x07 list": names.map(lambda name: [name])})
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes({"data": table}))).active
    assert list(sheet.values) == [("id", r"in\x07 list"), *((text, text) for text in NOT_XML.values())]

    edges = pd.DataFrame({"a": names[:1], "b": names[4:].set_axis([0])})
    graph = nx.read_graphml(io.BytesIO(b"".join(graphml(table, edges, "\udc80"))))
    assert (list(graph), list(graph.edges)) == (list(NOT_XML.values()), [(r"a\x00", r"a\udc80")])

    nodes = pd.DataFrame({"id": range(5), "name": names, "x": range(5), "y": 0.0, "value": 1.0, "bait": False})
    figure = figure_bytes(nodes.assign(group="g\x07"), pd.DataFrame(columns=["a", "b", "status"]), "v\udc80", "svg")
    assert {*NOT_XML.values(), r"g\x07", r"v\udc80"} <= svg_texts(figure)
    ElementTree.fromstring(
        picture_bytes(lambda: contact_figure(np.eye(3, dtype=int), np.arange(3), "".join(names)), "svg")
    )


@pytest.mark.parametrize("names", [FORMULAS, COMMENTS, FORMULAS[:1], [*FORMULAS, *COMMENTS, *APOSTROPHES]])
def test_an_export_loads_back_with_the_same_names_and_runs_nothing(kb, write, tmp_path, names):
    rows = [(a, b) for name in names for a, b in [(name, "zz1"), (name, "zz2")]] + [(names[0], names[-1] + "2")]
    text = io.StringIO()
    # Only those that start with an apostrophe need another, to say that it is part of the name.
    cells = [[re.sub(r"^(?='+[=@])", "'", name) for name in row] for row in rows]
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([("protein1", "protein2"), *cells])
    kb.load(write("first.csv", text.getvalue()))
    content = kb.export.network()
    assert set(map(frozenset, content.table[["protein_a", "protein_b"]].to_numpy())) == set(map(frozenset, rows))
    kb.drop("first")
    for extension, separator in (("tsv", "\t"), ("csv", ",")):
        content.write(file := tmp_path / f"again.{extension}")
        written = [cell for row in csv.reader(file.read_text().splitlines(), delimiter=separator) for cell in row]
        assert not [cell for cell in written if cell[0] in "=+-@"]
        kb.load(file)
        assert kb.export.network().table.equals(content.table)
        kb.drop("again")


def test_proteins_are_spelled_as_in_the_exported_datasets_or_by_name(kb, write, ppikb, tmp_path):
    kb.load(
        write("hgnc.tsv", samples.HGNC),
        write("mine.tsv", "P04637\tMDM2\nMDM2\tBRCA2\nBRCA2\tP04637\n"),
        write("entrez.tsv", "7157\t4193\n"),
    )
    run = kb.complexes.predict("mcl", Selection("mine"))

    def exported(*arguments):
        return set(ppikb("export", *arguments, "--format", "txt").out.split()) - {"1.0"}

    mine = {"P04637", "MDM2", "BRCA2"}
    assert exported("--dataset", "mine") == exported("--run", run.id) == exported("complexes") == mine
    assert exported("--dataset", "entrez") == {"7157", "4193"}
    assert exported() == {"TP53", "MDM2", "BRCA2"}
    ppikb("complexes", "--run", run.id, "-o", tmp_path / "complexes.txt")
    assert set((tmp_path / "complexes.txt").read_text().split()) == mine
    kb.drop("mine")
    assert exported("--run", run.id) == {"TP53", "MDM2", "BRCA2"}
