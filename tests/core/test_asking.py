"""lookup and cypher."""

import json
import socket

import pytest
from openpyxl import load_workbook

from kb import KbError, NotFoundError
from kb.store.console import Limits
from tests import samples
from tests.graph_checks import column

AWKWARD = [
    "<script>alert(1)</script>",
    "O'Brien",
    'say"hi',
    "back\\slash",
    "=cmd",
    "NA",
    "null",
    "007",
    "HLA-DRA",
    "OR",
]


@pytest.fixture(scope="module")
def filled(module_kb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    ties = "HUB\tT1\t0.5\nHUB\tT2\t0.5\nHUB\tT3\t0.5\nT2\tT3\t0.5\nHUB\tT9\t0.9\n"
    awkward = "".join(f"{name}\tPLAIN\t0.5\n" for name in AWKWARD)
    for name, content in (samples.FILES | {"ties.tsv": ties, "awkward.tsv": awkward}).items():
        (folder / name).write_text(content)
    module_kb.load(*folder.iterdir())
    return module_kb


@pytest.mark.parametrize("identifier", ["TP53", "p53", "P04637", 7157, "hgnc:11998", " ENSG00000141510.17 "])
def test_any_identifier_gives_the_protein(filled, identifier):
    protein = filled.lookup(identifier)
    assert (protein.name, protein.accession, protein.taxon) == ("TP53", "P04637", 9606)
    best = protein.partners[0]
    assert (best["name"], best["score"], best["sources"]) == ("MDM2", 0.9, ["accessions", "symbols"])
    assert [(row["name"], row["evidence"]) for row in protein.annotations] == [("DNA repair", ["IDA"])]


def test_partners_come_best_first_and_ties_by_shared_neighbours(filled):
    assert [row["name"] for row in filled.lookup("HUB").partners] == ["T9", "T2", "T3", "T1"]
    best_two = filled.lookup("HUB", partners=2)
    assert ([row["name"] for row in best_two.partners], best_two.partner_count) == (["T9", "T2"], 4)


def test_a_typo_gets_near_matches_and_an_ambiguous_name_its_candidates(filled, ppikb):
    outcome = ppikb("lookup", "BRAC2", "TP53")
    assert outcome.code == 2
    assert "did you mean BRCA2" in outcome.err
    assert "MDM2" in outcome.out
    with pytest.raises(NotFoundError) as error:
        filled.lookup("P62805")
    assert error.value.candidates == ["HGNC:4781", "HGNC:4789"]
    assert [protein.name for protein in filled.browse.meanings("hla-d")] == ["HLA-DRA"]


def test_a_negation_is_shown_as_one(filled, ppikb):
    assert "NOT DNA repair" in ppikb("lookup", "MDM2").out


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_names_stay_text(filled, name):
    assert filled.lookup(name).name == name


@pytest.mark.parametrize("text", ["", "*", "a b", 'x" OR "tp53', "\\", "/[/", "AND", "é" * 5000, "keys:tp53", "(("])
def test_search_syntax_finds_nothing(filled, text):
    with pytest.raises(NotFoundError):
        filled.lookup(text)


def test_a_file_of_identifiers_gives_a_table(filled, ppikb, write):
    outcome = ppikb("lookup", write("hits.txt", "p53\nTWIN\nNOPE1\nA0A000;Q00987\n"), "--json")
    rows = [(row["status"], row["name"], row["candidates"]) for row in json.loads(outcome.out)]
    assert rows == [
        ("matched", "TP53", None),
        ("ambiguous", None, ["BRCA2 (HGNC:1101)", "MDM2 (HGNC:6973)"]),
        ("unmatched", None, None),
        ("matched", "MDM2", None),
    ]
    assert "TWIN could be BRCA2 (HGNC:1101), MDM2 (HGNC:6973)" in outcome.err
    assert "1 unmatched: NOPE1" in outcome.err


def test_a_formula_stays_text_in_spreadsheets(filled, ppikb, tmp_path):
    for name in ("out.tsv", "out.xlsx"):
        ppikb("cypher", "MATCH (p:Protein {name: '=cmd'}) RETURN p.name AS name, -1 AS n", "-o", tmp_path / name)
    assert (tmp_path / "out.tsv").read_text() == "name\tn\n'=cmd\t-1\n"
    cell = load_workbook(tmp_path / "out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=cmd", "s")


def test_cypher_gives_rows_as_json(filled, ppikb):
    query = "MATCH path = (p:Protein {name: 'T9'})-[r]-() RETURN p.name AS name, r, path, date('2020-01-02') AS day"
    (row,) = json.loads(ppikb("cypher", query, "--json").out)
    assert (row["name"], row["r"]["weight"], row["path"][2]["name"], row["day"]) == ("T9", 0.9, "HUB", "2020-01-02")


def test_cypher_writes_only_when_told_to(filled, ppikb):
    refused = ppikb("cypher", "CREATE (:Note)")
    assert (refused.code, "--write" in refused.err) == (2, True)
    assert column(filled, "MATCH (n:Note) RETURN count(n)") == [0]
    assert "1 nodes created" in ppikb("cypher", "CREATE (:Note)", "--write").err
    assert column(filled, "MATCH (n:Note) RETURN count(n)") == [1]
    assert ppikb("cypher", "MATCH (n RETURN n").code == 2
    assert "ppikb_protein_keys" in ppikb("cypher", "SHOW INDEXES").out


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) DETACH DELETE n",
        "CREATE INDEX FOR (n:Note) ON (n.text)",
        "SHOW SETTINGS",
        "SHOW USERS",
        "SHOW TRANSACTIONS",
        "TERMINATE TRANSACTION 'neo4j-transaction-1'",
        "ALTER CURRENT USER SET PASSWORD FROM 'wrong-one' TO 'another-one'",
        "CALL dbms.listConfig()",
        "CALL () { CALL `gds`.`graph`.list() YIELD graphName RETURN graphName } RETURN 1",
        "MATCH (a)-->(b) RETURN gds.graph.project('g', a, b)",
        "LOAD CSV FROM 'file:///notes.csv' AS row RETURN row",
    ],
)
def test_the_shared_console_only_reads_the_graph(filled, query):
    with pytest.raises(KbError, match="read-only"):
        filled.cypher(query, limits=Limits())


def test_the_console_reaches_no_address(filled):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/rows.csv"
        for query in (
            f"LOAD CSV FROM '{address}' AS row RETURN row",
            f"RETURN EXISTS {{ LOAD CSV FROM '{address}' AS r }}",
        ):
            with pytest.raises(KbError, match="LOAD CSV"):
                filled.cypher(query, limits=Limits())
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_console_has_limits_of_rows_and_time(filled):
    answer = filled.cypher("UNWIND range(1, 1000000) AS i RETURN i", limits=Limits(rows=5))
    assert (len(answer), answer.truncated) == (5, True)
    with pytest.raises(KbError, match="time limit"):
        filled.cypher("UNWIND range(1, 100000) AS i UNWIND range(1, 100000) AS j RETURN sum(j)", limits=Limits(0.5))


def test_a_pair_takes_a_shared_symbol_in_the_organism_of_the_other(kb, write):
    kb.load(write("yeast.tsv", "CDC42\tCDC24\n"), taxon="yeast")
    kb.load(write("human.tsv", "CDC42\tPAK1\n"), taxon="human")
    assert [kb.interactions.pair("CDC42", other).a.taxon for other in ("CDC24", "PAK1")] == [4932, 9606]
