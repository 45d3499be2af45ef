"""What a released version stored opens whole, and can be changed."""

import base64
import gzip
import json
from pathlib import Path

import pytest

from kb.api import backups
from kb.cypher import statement
from kb.graph import schema
from kb.graph.migrations import MIGRATIONS, Migration
from tests import samples
from tests.graph_checks import column, snapshot
from tests.kills import die_during
from tests.released.record import LATER_FILES

RELEASES = ("0.1.0", "0.2.0")
PAIRS = "MATCH (a)-[r:INTERACTS_WITH]->(b) RETURN r.dataset + ' ' + a.id + ' ' + b.id AS pair ORDER BY pair"


def put_back(kb, name):
    def as_bytes(value):
        return base64.b64decode(value["base64"]) if "base64" in value else value

    file = Path(__file__).with_name(f"{name}.json.gz")
    graph, ids = json.loads(gzip.decompress(file.read_bytes()), object_hook=as_bytes), {}
    with kb.store.database.session() as session, session.begin_transaction() as transaction:
        transaction.run("MATCH (n) DETACH DELETE n")
        for node in graph["nodes"]:
            query = f"CREATE (n:{node['label']} $properties) RETURN id(n)"
            ids[node["number"]] = transaction.run(query, node).single()[0]
        for edge in graph["edges"]:
            query = f"MATCH (a), (b) WHERE id(a) = $a AND id(b) = $b CREATE (a)-[:{edge['type']} $properties]->(b)"
            transaction.run(query, edge | {"a": ids[edge["a"]], "b": ids[edge["b"]]})


def state(kb):
    return kb.store.database.read(statement("meta.state"))[0]


def test_each_version_has_a_migration():
    assert list(MIGRATIONS) == list(range(1, schema.VERSION))


def test_what_the_new_rules_do_not_touch_stays_as_it_was(kb, write):
    put_back(kb, "schema1")
    with pytest.warns(UserWarning, match="Every row names the same protein as before"):
        stored = snapshot(kb)
    assert [(run.method, run.stale) for run in kb.runs()] == [
        (name, False) for name in ("mcl", "neighbours", "centrality")
    ]
    assert kb.lookup("p53").complexes[0]["source"] == "mcl-1"
    assert len(kb.functions.table()) and len(kb.centrality.table())
    assert kb.skipped_rows("accessions")["text"].tolist() == ["P62805 could be H4C1 (HGNC:4781), H4C2 (HGNC:4789)"]
    assert kb.load(write("symbols.tsv", samples.BY_SYMBOL))[0].outcome == "unchanged"

    kb.load(write("more.tsv", "TP53\tNEW1\n"), taxon="human")
    kb.drop("more")
    assert snapshot(kb) == stored
    assert kb.load(write("symbols.tsv", samples.BY_SYMBOL), replace=True)[0].outcome == "replaced"  # read anew, once
    assert kb.load(write("symbols.tsv", samples.BY_SYMBOL), replace=True)[0].outcome == "unchanged"
    kb.drop(*kb.store.catalog().entries)
    assert not snapshot(kb)


@pytest.mark.parametrize("release", RELEASES)
def test_the_new_identity_rules_reach_it_and_nothing_of_the_users_is_lost(kb, ppikb, write, release):
    put_back(kb, release)
    said = ppikb("datasets").err
    assert "symbols: 3 more rows can now be used" in said
    assert "1 row of old_names (name of several genes: FANCD1)" in said
    assert "upgraded" not in ppikb("datasets").err
    assert state(kb)["version"] == schema.VERSION

    assert [run.method for run in kb.runs()] == ["mcl", "neighbours", "centrality"]
    assert len(kb.complexes.table()) and len(kb.functions.table()) and len(kb.centrality.table())
    assert kb.lookup("TP53").partner_count == 3
    assert column(kb, "MATCH (:Note)-[:ABOUT]->(p {name: 'TP53'}) RETURN p.antibody") == ["DO-1"]
    assert column(kb, "MATCH (c:Complex {favourite: true}) RETURN c.id") == ["mcl-1:1"]
    checked = "MATCH ()-[r]->() WHERE r.checked IS NOT NULL RETURN type(r), r.checked ORDER BY r.checked"
    assert kb.cypher(checked).rows == [["INTERACTS_WITH", "FANCD2"], ["KB_RETIRED", "MDM2"]]

    upgraded = column(kb, PAIRS)
    kb.drop(*kb.store.catalog().entries)
    kb.load(*(write(name, content) for name, content in (samples.FILES | LATER_FILES).items()), taxon="human")
    assert column(kb, PAIRS) == upgraded


@pytest.mark.filterwarnings("ignore:The knowledge base was upgraded")
@pytest.mark.parametrize(("release", "moments"), [("0.1.0", [3, "last"]), ("0.2.0", ["last", 2, 9])])
def test_an_upgrade_that_is_killed_again_and_again_ends_as_one_that_is_not(kb, release, moments):
    put_back(kb, release)
    whole = snapshot(kb)
    put_back(kb, release)
    for moment in moments:
        die_during(kb, moment, "datasets")
        assert state(kb)["version"] == 1 and state(kb)["pending"]
    assert snapshot(kb) == whole


def test_a_backup_is_made_before_the_upgrade(kb, tmp_path):
    put_back(kb, "0.2.0")
    backups.backup(kb, tmp_path / "before.dump")
    assert state(kb)["version"] == 1


def test_a_migration_that_fails_changes_nothing_and_an_edited_table_is_written_again(kb, monkeypatch):
    released = MIGRATIONS[1]

    def halve(stored):
        released.apply(stored)
        rows = stored.table("symbols", "interactions")
        stored.edited["symbols", "interactions"] = rows.assign(weight=rows["weight"] / 2)

    put_back(kb, "schema1")
    before = state(kb)
    monkeypatch.setitem(MIGRATIONS, 1, Migration("", lambda stored: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        kb.datasets()
    assert state(kb) == before
    monkeypatch.setitem(MIGRATIONS, 1, Migration("Weights are halved.", halve))
    with pytest.warns(UserWarning, match="Weights are halved"):
        assert column(kb, "MATCH ()-[r {dataset: 'symbols'}]->() RETURN max(r.weight)") == [0.45]
