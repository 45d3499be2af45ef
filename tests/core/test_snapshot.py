"""The snapshot is only ever a copy of the graph."""

import json
import shutil
import subprocess
import sys

import neo4j
import pytest

from kb import KnowledgeBase, Selection
from kb.output.tables import to_json
from kb.store import pull
from tests.functions.worlds import world
from tests.graph_checks import wipe

HITS = [f"GEN{number}X" for number in range(1, 9)]
APART = ("GEN1X", "GEN201X")


def fill(kb, write, seed=0):
    organism = world(seed=seed)
    domains = "".join(
        f"{name}\t-\t9\tPfam\tPF{leaf[-2:]}\tfold\t1\t9\t-\tT\t-\n" for name, leaf in organism.leaf.items()
    )
    files = {"net.tsv": organism.edges.to_csv(sep="\t", index=False, header=False), "go.obo": organism.obo()}
    files |= {"go.gaf": organism.gaf(), "domains.tsv": domains}
    kb.load(*(write(name, text) for name, text in files.items()), taxon="yeast")
    kb.complexes.predict()


@pytest.fixture
def filled(kb, write):
    fill(kb, write)
    return kb


def answers(home):
    """As a new process would get them."""
    with KnowledgeBase(home) as kb:
        found = [kb.analyze(HITS).to_dict(), kb.complexes.enrich(HITS).terms, kb.interactions.pair(*HITS[:2])]
        return to_json([*found, kb.network().digest(), kb.network(Selection(around=HITS[0])).digest()])


def parts(kb):
    return sorted(kb.home.glob("snapshots/*/*"))


def test_a_second_process_pulls_nothing(filled, monkeypatch):
    first = answers(filled.home)
    for name in ("network", "annotations", "ontology"):
        monkeypatch.delattr(pull, name)
    assert answers(filled.home) == first
    assert json.loads(first)[0]["enrichment"]


@pytest.mark.parametrize("harm", ["deleted", "cut short", "emptied", "one bit", "swapped", "not a folder"])
def test_a_damaged_copy_changes_no_answer(filled, harm):
    expected, files = answers(filled.home), parts(filled)
    contents = [file.read_bytes() for file in files]
    assert len(files) >= 6
    for file, content, another in zip(files, contents, [*contents[1:], contents[0]], strict=True):
        middle = len(content) // 2
        flipped = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
        file.write_bytes({"cut short": content[:middle], "one bit": flipped, "swapped": another}.get(harm, b""))
    if harm in ("deleted", "not a folder"):
        shutil.rmtree(filled.home / "snapshots")
    if harm == "not a folder":
        (filled.home / "snapshots").touch()
    try:
        assert answers(filled.home) == answers(filled.home) == expected
    finally:
        if harm == "not a folder":
            (filled.home / "snapshots").unlink()


def test_the_copy_of_another_knowledge_base_is_not_used_and_is_cleared_away(filled, write):
    other = answers(filled.home)
    foreign = {file: file.read_bytes() for file in parts(filled)}
    wipe(filled)
    fill(filled, write, seed=1)
    expected, own = answers(filled.home), parts(filled)
    assert expected != other
    assert not set(own) & set(foreign)
    for file, content in zip(own, foreign.values(), strict=False):
        file.write_bytes(content)
    for file, content in foreign.items():
        file.write_bytes(content)
    assert answers(filled.home) == expected
    assert parts(filled) == own


def test_writes_of_a_plain_client_are_seen_at_once(filled, ppikb):
    def known():
        in_process = filled.analyze(APART).edges["weight"].tolist()
        command = json.loads(ppikb("pair", *APART, "--json").out)
        assert (len(command["path"]) == 2) == bool(command["evidence"]) == bool(in_process)
        return in_process

    connection = filled.store.database.connection
    ends = "MATCH (a:Protein {name: $a}), (b:Protein {name: $b}) "
    with neo4j.GraphDatabase.driver(connection.uri, auth=(connection.user, connection.password)) as client:
        assert known() == []
        for change, weights in [
            ("CREATE (a)-[:INTERACTS_WITH]->(b)", [1]),
            ("MATCH (a)-[r:INTERACTS_WITH]-(b) SET r.weight = 0.25", [0.25]),  # which changes no count
            ("MATCH (a)-[r:INTERACTS_WITH]-(b) DELETE r", []),
        ]:
            client.execute_query(ends + change, a=APART[0], b=APART[1])
            assert known() == weights


def test_changing_a_pulled_network_changes_no_later_answer(filled):
    digest = filled.network().digest()
    filled.network().adjacency.data[:] = 0.5
    assert filled.network().digest() == digest


def test_small_questions_need_no_numba_and_get_its_answers(filled, write, ppikb):
    hits = write("hits.txt", "\n".join(HITS))
    script = """
import sys
from kb.cli.main import main
try:
    main(sys.argv[1:])
finally:
    print("numba" in sys.modules, file=sys.stderr)
"""
    for command in (["analyze", hits], ["enrich", hits], ["pair", *HITS[:2]]):
        compiled = ppikb(*command, "--json").out
        arguments = [sys.executable, "-c", script, "--home", filled.home, *command, "--json"]
        interpreted = subprocess.run(arguments, capture_output=True, text=True, check=True)
        assert interpreted.stderr.endswith("False\n")
        assert json.loads(interpreted.stdout, parse_float=_rounded) == json.loads(compiled, parse_float=_rounded)


def _rounded(text):
    return f"{float(text):.9e}"
