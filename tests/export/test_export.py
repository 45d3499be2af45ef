import json
from io import BytesIO

import networkx as nx
import openpyxl
import pandas as pd
import pytest

from kb import Selection
from tests.pair_world import World, accession

W = World()
HUMAN = W.network.subgraph(W.genes)
FORMULA, MARKUP = "=SUM(A1)", "<img/src=x>&"


@pytest.fixture(scope="module")
def loaded(module_kb, tmp_path_factory):
    files = W.write(tmp_path_factory.mktemp("world"))
    module_kb.load(*(file for file in files if file.stem in ("hgnc", "screen", "papers", "go", "goa", "curated")))
    module_kb.complexes.predict("mcl")
    module_kb.interactions.score(candidates=5)
    module_kb.centrality.compute()
    return module_kb


def weights(rows):
    return {frozenset((a, b)): float(weight) for a, b, weight, *_ in rows}


def graph_of(content):
    graph = nx.read_graphml(BytesIO(content.to_bytes("graphml")))
    return nx.relabel_nodes(graph, dict(graph.nodes(data="name")))


def test_a_network_is_the_same_in_every_format(loaded, ppikb, tmp_path):
    expected, content = weights(HUMAN.edges(data="weight")), loaded.export.network()
    assert weights(line.split("\t") for line in ppikb("export").out.splitlines()[1:]) == expected
    assert weights(line.split("\t") for line in ppikb("export", "--format", "txt").out.splitlines()) == expected
    assert weights(row.values() for row in json.loads(ppikb("export", "--json").out)) == expected
    assert ppikb("export", "-o", tmp_path / "net.xlsx").code == 0
    assert weights(pd.read_excel(tmp_path / "net.xlsx", engine="openpyxl").to_numpy()) == expected
    assert weights(graph_of(content).edges(data="weight")) == expected


@pytest.mark.parametrize("extension", ["tsv", "xlsx"])
def test_an_exported_network_loads_again(loaded, tmp_path, extension):
    loaded.export.network().write(tmp_path / f"again.{extension}")
    loaded.load(tmp_path / f"again.{extension}")
    again, first = (loaded.export.network(Selection(names)).table for names in ("again", ["screen", "papers"]))
    assert again.equals(first)
    loaded.drop("again")


def test_graphml_carries_the_values_shown(loaded):
    ids = [loaded.protein(gene).id for gene in ("GENE00", "GENE01", "GENE70")]
    graph = graph_of(loaded.export.network(proteins=ids, values=pd.DataFrame({"fold": [2.5]}, ids[:1])))
    assert set(graph) == {"GENE00", "GENE01", "GENE70"}
    assert dict(graph.nodes(data="fold")) == {"GENE00": 2.5, "GENE01": None, "GENE70": None}
    assert graph.nodes["GENE00"]["degree"] == HUMAN.degree["GENE00"]
    assert graph.nodes["GENE00"]["accession"] == accession("GENE00")
    confidence = loaded.interactions.pair("GENE00", "GENE01").confidence
    assert graph.edges["GENE00", "GENE01"]["confidence"] == pytest.approx(confidence)


def test_complexes(loaded, ppikb):
    stored = loaded.complexes.table()
    members = stored["members"].tolist()
    lines = [line.split("\t") for line in ppikb("export", "complexes", "--format", "gmt").out.splitlines()]
    assert lines == [[row.id, row.name, *row.members] for row in stored.itertuples()]
    by_accession = ppikb("export", loaded.complexes.run().id, "--format", "txt", "--names", "accession").out
    assert [line.split() for line in by_accession.splitlines()] == [list(map(accession, row)) for row in members]
    graph = graph_of(loaded.export.complexes())
    assert nx.utils.edges_equal(graph.edges, [edge for row in members for edge in HUMAN.subgraph(row).edges])
    assert dict(graph.nodes(data="complex")) == {p: row.name for row in stored.itertuples() for p in row.members}


def test_predicted_pairs_are_marked(loaded):
    graph = graph_of(loaded.export.interactions())
    new = [(a, b) for a, b, predicted in graph.edges(data="predicted") if predicted]
    assert (len(new), graph.number_of_edges()) == (5, HUMAN.number_of_edges() + 5)
    assert not any(HUMAN.has_edge(*pair) for pair in new)
    assert nx.utils.edges_equal(graph_of(loaded.export.result("predicted-interactions")).edges, new)


def test_functions(loaded):
    run = loaded.functions.predict("neighbours", min_proteins=3)
    expected = {(row.protein, row.term): row.score for row in loaded.functions.table(run).itertuples()}
    content = loaded.export.result(run.id)
    lines = [line.split("\t") for line in content.to_bytes("gmt").decode().splitlines()]
    assert expected
    assert {(protein, term) for term, _, *proteins in lines for protein in proteins} == set(expected)
    graph = graph_of(content)
    assert {
        (protein, term): graph.edges[protein, f"term {term[3:]}"]["score"] for protein, term in expected
    } == expected
    loaded.drop(run.id)


def test_centrality(loaded):
    assert dict(graph_of(loaded.export.centrality()).nodes(data="core")) == nx.core_number(HUMAN)


def test_a_runs_network_outlives_its_dataset_and_keeps_text_as_text(loaded, ppikb, write):
    rows = [(FORMULA, "GENE00", 0.1234567), (MARKUP, "GENE00", 0.7), (MARKUP, "GENE01", 0.2)]
    loaded.load(
        write("odd.tsv", "protein1\tprotein2\tscore\n" + "".join(f"{a}\t{b}\t{w}\n" for a, b, w in rows)), taxon=9606
    )
    run = loaded.complexes.predict("mcl", Selection("odd"))
    loaded.drop("odd")
    printed = ppikb("export", "--run", run.id, "--format", "txt").out
    assert weights(line.split("\t") for line in printed.splitlines()) == weights(rows)

    content = loaded.export.run_network(run)
    assert f"'{FORMULA}\t" in content.to_bytes("tsv").decode()
    cells = [cell for row in openpyxl.load_workbook(BytesIO(content.to_bytes("xlsx")))["data"] for cell in row]
    assert {cell.data_type for cell in cells if cell.value == FORMULA} == {"s"}
    assert weights(graph_of(content).edges(data="weight")) == weights(rows)
    loaded.drop(run.id)


def test_a_run_without_results_exports_as_empty(loaded):
    run = loaded.interactions.score(candidates=0)
    content = loaded.export.predicted_interactions(run)
    assert content.to_bytes().decode().count("\n") == 1
    assert not graph_of(content)
    loaded.drop(run.id)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--format", "gmt"], "cannot be written as gmt"),
        (["-o", "net.pdf"], "extension says what to write"),
        (["--format", "xlsx"], "needs a file"),
        (["complexes", "--min-weight", "0.5"], "has its network already"),
        (["clusters"], "choose from network, proteins, complexes"),
        (["functions"], "ppikb functions"),
        (["--run", "nothing"], "there is no run"),
        (["--names", "colour"], "choose from symbol"),
        (["-o", "no/such/folder/net.tsv"], "cannot be written"),
    ],
)
def test_bad_requests_get_one_message(loaded, ppikb, arguments, message):
    outcome = ppikb("export", *arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
