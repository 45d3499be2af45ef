"""Loading, replacing and dropping, on the real database."""

import hashlib
import json
import random

import pytest

from kb import InputError, KbError, KnowledgeBase, Selection
from kb.store.snapshot import Snapshot
from tests import samples
from tests.data import real
from tests.graph_checks import column, snapshot, wipe

EDGES = (
    """MATCH (a)-[r:INTERACTS_WITH]->(b) RETURN a.name AS a, b.name AS b, r.weight AS weight ORDER BY a, b, weight"""
)


@pytest.fixture
def files(write):
    return [write(name, content) for name, content in samples.FILES.items()]


def test_any_order_of_loading_gives_the_same_graph_and_drop_undoes_each_load(kb, files):
    kb.load(*files)
    whole = snapshot(kb)
    assert column(kb, "MATCH (p:Protein) RETURN count(p)") == [6]
    for seed in range(2):
        wipe(kb)
        order, history = random.Random(seed).sample(files, len(files)), []
        for file in order:
            history.append(snapshot(kb))
            kb.load(file, force=True)  # HGNC shows that one of three accessions is of two genes
        assert snapshot(kb) == whole
        for file in reversed(order):
            kb.drop(file.stem)
            assert snapshot(kb) == history.pop()
    assert column(kb, "MATCH (n:KbTable|KbSource) RETURN count(n)") == [0]


def test_loading_again_changes_nothing_and_other_content_needs_replace(kb, write):
    path = write("net.tsv", "X1\tX2\t0.5\n")
    kb.load(path)
    revision = kb.store.revision()
    assert [loaded.outcome for loaded in kb.load(path, write("copy.tsv", path.read_text()))] == ["unchanged"] * 2
    path.write_text("X1\tX3\t0.7\n")
    with pytest.raises(InputError, match="--replace"):
        kb.load(path)
    assert kb.store.revision() == revision
    assert kb.load(path, replace=True)[0].outcome == "replaced"
    assert kb.cypher(EDGES).rows == [["X1", "X3", 0.7]]
    assert column(kb, "MATCH (p:Protein) RETURN p.name ORDER BY p.name") == ["X1", "X3"]


def test_a_dataset_carries_its_provenance(kb, write):
    path = write("go.obo", samples.OBO)
    kb.load(path, name="ontology")
    ((node,),) = kb.cypher("MATCH (d:Dataset) RETURN d").rows
    assert node["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert (node["name"], node["file"], node["rows"], node["format"]) == ("ontology", str(path), 6, "obo")
    assert "2020-01-01" in node["release"]


def test_one_bad_file_keeps_the_others_out(kb, write, ppikb):
    outcome = ppikb("load", write("good.tsv", "X1\tX2\n"), write("page.tsv", "<!DOCTYPE html><html>404</html>"))
    assert outcome.code == 2
    assert "page.tsv" in outcome.err.splitlines()[-1]
    assert not snapshot(kb)


def test_repeats_merge_and_every_row_is_accounted_for(kb, write, ppikb):
    kb.load(write("hgnc.tsv", samples.HGNC))
    rows = "TP53\tMDM2\t0.4\nHDM2\tP04637\t0.9\nTP53\tTP53\t0.5\nTWIN\tTP53\t0.2\nP62805\tTP53\t0.2\nTP53\tPALB2\t0\n"
    (dataset,) = json.loads(ppikb("load", write("net.tsv", rows), "--json").out)
    assert [dataset[count] for count in ("rows", "stored", "merged", "skipped")] == [6, 2, 1, 3]
    assert kb.cypher(EDGES).rows == [["MDM2", "TP53", 0.9], ["TP53", "TP53", 0.5]]
    assert kb.network().edge_count == 1  # the homodimer stays out of clustering
    skipped = kb.skipped_rows("net").set_index("line")["text"]
    assert skipped[4] == "TWIN could be MDM2 (HGNC:6973), BRCA2 (HGNC:1101)"  # the one with an interaction first
    assert skipped[5] == "P62805 could be H4C1 (HGNC:4781), H4C2 (HGNC:4789)"
    assert skipped[5] in ppikb("datasets", "net", "--skipped").out


def test_evidence_of_repeated_pairs_is_combined(kb, write):
    def row(a, b, method, paper):
        ids, taxon = [f"uniprotkb:{a}", f"uniprotkb:{b}", *"----"], "taxid:9606(human)"
        rest = [f'psi-mi:"MI:0018"({method})', "-", f"pubmed:{paper}", taxon, taxon]
        return "\t".join([*ids, *rest, 'psi-mi:"MI:0915"(physical association)', 'psi-mi:"MI:0469"(IntAct)', "-", "-"])

    rows = [row("P04637", "Q00987", "two hybrid", 1), row("Q00987", "P04637", "pull down", 2)]
    kb.load(write("intact.txt", "\n".join(rows)))
    (partner,) = kb.lookup("P04637").partners
    assert partner["methods"] == ["pull down", "two hybrid"]
    assert len(partner["publications"]) == 2


def test_annotations_follow_the_ontology_and_negations_stand_apart(kb, write):
    rows = [
        ("P04637", "TP53", "GO:0000001"),
        ("P04637", "TP53", "GO:0006281"),
        ("P51587", "BRCA2", "GO:0000002"),
        ("P51587", "BRCA2", "GO:9999999"),
        ("Q00987", "MDM2", "GO:0006302", "IDA", "NOT"),
        ("Q86YC2", "PALB2", "GO:0008150", "ND"),
        ("P62805", "HIST1H4A", "GO:0006282"),
    ]
    gaf, obo, hgnc = write("a.gaf", samples.gaf(*rows)), write("go.obo", samples.OBO), write("h.tsv", samples.HGNC)
    dataset = kb.load(gaf, obo, hgnc)[0].dataset
    assert (dataset.stored, dataset.merged, list(dataset.skipped.values())) == (5, 1, [1])
    query = "MATCH (p)-[r]->(t:GOTerm) WHERE p:Protein RETURN p.name, type(r), t.id, r.shared ORDER BY p.name"
    assert kb.cypher(query).rows == [
        ["BRCA2", "ANNOTATED_WITH", "GO:0006302", None],
        ["H4C1", "ANNOTATED_WITH", "GO:0006282", True],
        ["H4C2", "ANNOTATED_WITH", "GO:0006282", True],
        ["MDM2", "NOT_ANNOTATED_WITH", "GO:0006302", None],
        ["PALB2", "ANNOTATED_WITH", "GO:0008150", None],
        ["TP53", "ANNOTATED_WITH", "GO:0006281", None],
    ]
    annotations, proteins = Snapshot.of(kb.store, 9606).annotations, kb.proteins()
    has_repair = annotations.matrix(proteins.index)[:, [annotations.ontology.index.get_loc("GO:0006281")]]
    assert sorted(proteins["name"][has_repair.toarray().ravel()]) == ["BRCA2", "TP53"]
    assert "PALB2" not in proteins["name"][annotations.table["protein"]].tolist()


def test_the_newest_whole_ontology_is_active(kb, write):
    newer = samples.OBO.replace("2020", "2024").replace("name: DNA repair", "name: repair of DNA")
    slim = samples.OBO.replace("2020", "2025").partition("[Term]\nid: GO:0006302")[0]
    kb.load(write("new.obo", newer), write("old.obo", samples.OBO), write("slim.obo", slim))
    name = "MATCH (t:GOTerm {id: 'GO:0006281'})-[:IS_A]->() RETURN t.name"
    assert column(kb, name) == ["repair of DNA"]
    kb.drop("new")
    assert column(kb, name) == ["DNA repair"]


def test_a_small_load_leaves_other_relationships_in_place(kb, write):
    kb.load(write("symbols.tsv", samples.BY_SYMBOL))
    kb.cypher("MATCH ()-[r:INTERACTS_WITH]->() SET r.seen = true", write=True)
    kb.load(write("hgnc.tsv", samples.HGNC))  # changes every protein's id
    assert column(kb, "MATCH ()-[r:INTERACTS_WITH]->() RETURN r.seen") == [True] * 4


def test_what_users_attached_outlives_a_drop(kb, write):
    path = write("net.tsv", "X1\tX2\nX2\tX3\n")
    kb.load(path)
    attach = "MATCH (a:Protein {name: 'X1'}), (b:Protein {name: 'X2'}) CREATE (:Note)-[:ABOUT]->(a) SET b.mine = 1"
    kb.cypher(attach, write=True)
    before = snapshot(kb)
    kb.drop("net")
    assert kb.cypher("MATCH (p:Protein) RETURN p.name, p.retired ORDER BY p.name").rows == [["X1", True], ["X2", True]]
    with pytest.raises(KbError):
        kb.lookup("X1")
    kb.load(path)
    assert snapshot(kb) == before
    kb.load(path, taxon="human", replace=True)  # changes every id
    assert column(kb, "MATCH (:Note)-->(p)-[:INTERACTS_WITH]-() RETURN p.id") == ["9606.X1"]


def test_a_close_call_asks_and_a_later_load_settles_an_unknown_organism(kb, write):
    kb.load(write("symbols.tsv", samples.BY_SYMBOL))
    assert kb.lookup("TP53").taxon is None
    kb.load(write("hgnc.tsv", samples.HGNC))
    assert "human" in kb.store.catalog().dataset("symbols").notes[-1]
    mouse = write("mouse.tsv", "Mdm2\tBrca2\nPalb2\tBrca2\n")
    with pytest.raises(InputError, match=r"human.*mouse.*--taxon"):
        kb.load(mouse)
    kb.load(mouse, taxon="mouse")
    assert (kb.lookup("Mdm2").taxon, kb.lookup("MDM2").taxon) == (10090, 9606)


def test_selections(kb, write):
    kb.load(write("one.tsv", "X1\tX2\t0.3\nX2\tX3\t0.7\nX3\tX4\t0.9\n"), write("two.tsv", "X2\tX1\t0.8\n"), taxon=9606)
    string = "protein1 protein2 combined_score\n9606.X4 9606.X5 950\n"
    kb.load(write("9606.protein.links.v12.0.txt", string), name="string")

    def edges(**choices):
        frame = kb.network(Selection(**choices)).to_frame()
        return {a[-1] + b[-1]: round(weight, 2) for a, b, weight in frame.itertuples(index=False)}

    # The support is 0.3 + 0.8, 0.7, 0.9 and 0.95, brought to the loaded scale by 0.95 / 1.1.
    assert edges() == {"12": 0.95, "23": 0.6, "34": 0.78, "45": 0.82}
    assert edges(datasets="one", min_weight=0.7) == {"23": 0.7, "34": 0.9}
    assert list(edges(physical=True)) == ["12", "23", "34"]
    assert list(edges(around="x1", hops=2)) == ["12", "23"]
    kb.load(write("yeast.tsv", "YAL001C\tYAL002W\n"))
    with pytest.raises(KbError, match="several organisms"):
        kb.network()
    assert [len(edges(taxon=taxon)) for taxon in ("yeast", "human", "all")] == [1, 4, 5]
    with pytest.raises(KbError, match="no dataset is named 'nope'"):
        edges(datasets="nope")


def test_the_same_code_works_by_uri(kb, write, server, monkeypatch):
    connection = server.start()
    monkeypatch.setenv("PPIKB_NEO4J_URI", connection.uri.replace("bolt:", "neo4j:"))  # as for a cluster
    monkeypatch.setenv("PPIKB_NEO4J_PASSWORD", connection.password)
    with KnowledgeBase() as remote:
        remote.load(write("net.tsv", "X1\tX2\n"))
        assert remote.lookup("X1").partners[0]["name"] == "X2"
    assert [dataset.name for dataset in kb.datasets()] == ["net"]


def test_py2neo_can_read_the_graph(kb, write, server):
    from py2neo import Graph

    kb.load(write("net.tsv", "X1\tX2\t0.5\n"))
    connection = server.start()
    graph = Graph(connection.uri, auth=(connection.user, connection.password))
    assert graph.run(EDGES).data() == [{"a": "X1", "b": "X2", "weight": 0.5}]
    assert graph.nodes.match("Protein", name="X1").first()["id"] == "X1"


def test_real_yeast_files_give_one_graph_in_any_order(kb):
    names = ["networks/yeast_biogrid.tsv", "go/yeast_goa.gaf.gz", "proteins/4932.protein.aliases.v12.0.txt.gz"]
    files, graphs = [real(name) for name in (*names, "formats/dip_mitab25.txt")], []
    for order in (files, files[::-1]):
        wipe(kb)
        for file in order:
            kb.load(file)
        graphs.append(snapshot(kb))
    assert graphs[0] == graphs[1]
    (share,) = column(
        kb,
        """MATCH (p:Protein) WHERE EXISTS { (p)-[:INTERACTS_WITH {dataset: 'yeast_biogrid'}]-() }
        RETURN avg(toInteger(EXISTS { (p)-[r:ANNOTATED_WITH]->() WHERE r.evidence <> 'ND' }))""",
    )
    assert share >= 0.95


def test_every_real_format_loads_with_its_rows_accounted_for(kb):
    reports = kb.load(*sorted(real("formats").iterdir()))
    assert len(reports) == len(kb.datasets()) > 40
    for dataset in kb.datasets():
        assert dataset.rows == dataset.stored + dataset.merged + sum(dataset.skipped.values()) > 0, dataset.name
