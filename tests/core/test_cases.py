"""Inputs in the shapes that real tools write, and names as people type them, on the starter set."""

import json

import pytest

from kb import InputError, NotFoundError, ReadOptions
from kb.api.demo import load_starter
from kb.api.files import enrich_files
from tests.data import real
from tests.graph_checks import column

SWI_SNF = {"SMARCA4", "SMARCB1", "SMARCC1", "SMARCC2", "SMARCD1", "SMARCE1", "ARID1A", "ACTL6A"}
REPLICATION = {*(f"MCM{n}" for n in range(2, 8)), "PCNA", *(f"RFC{n}" for n in range(1, 6))}
STARTER_PAIRS = "MATCH ()-[r:INTERACTS_WITH]->() WHERE r.dataset STARTS WITH 'starter' RETURN count(r)"
NETWORKS = [
    "r_edges_V1V2.csv",
    "cyto_edges.csv",
    "cyto_edges2.csv",
    "net.graphml",
    "net.cyjs",
    "net.cx2",
    "xi_links.csv",
]
OTHER_FILES = [
    *("two_lists.csv", "intensities_A_B.csv", "supp_numeric_header.xlsx", "seurat_markers.csv", "term2gene.tsv"),
    *("afm.tsv", "alphapulldown.csv", "dosage.mitab.txt", "patric.tsv"),
    *("ecoli_uniprot.tsv", "ecoli_biogrid.tab3.txt", "511145.protein.physical.links.v12.0.txt"),
    *("../proteins/yeast_ids.tsv", "../formats/complextab_yeast.tsv"),
]


def case(name):
    return real("cases") / name


@pytest.fixture(scope="module")
def starter(module_kb):
    real("cases")
    load_starter(module_kb.store)
    return module_kb


def matched(analysis):
    assert (analysis.identifiers["status"] == "matched").all()
    return set(analysis.identifiers["name"])


def test_everyday_names_are_ambiguous_with_the_best_studied_gene_first(starter, ppikb):
    rows = json.loads(ppikb("lookup", case("everyday_names.txt"), "--json").out)
    assert [(row["status"], row["name"] or row["candidates"][0], row["alias"]) for row in rows] == [
        ("ambiguous", "CDKN1A (HGNC:1784)", None),
        ("ambiguous", "MAPK1 (HGNC:6871)", None),
        ("ambiguous", "CREBBP (HGNC:2348)", None),
        ("ambiguous", "VCP (HGNC:12666)", None),
        ("matched", "TP53", "p53"),
        ("matched", "SMARCA4", "BRG1"),
    ]


@pytest.mark.parametrize("command", ["lookup", "analyze", "enrich"])
def test_a_mouse_list_is_called_one_and_matches_no_human_alias(starter, ppikb, command):
    done = ppikb(command, case("mouse_complement.txt"), "--json")
    assert "look like mouse" in done.err and "CLTC" not in done.out


def test_a_mouse_symbol_alone_matches_no_human_alias(starter):
    with pytest.raises(NotFoundError, match="mouse or rat symbol"):
        starter.lookup("Hc")
    assert starter.lookup("HC").name == "CLTC"


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("ens_symbol.csv", SWI_SNF - {"ARID1A", "ACTL6A"}),
        *((file, SWI_SNF) for file in ("entrez_float.csv", "phosphosites.tsv", "fragpipe_old.tsv", "diann_cont.tsv")),
        *((file, SWI_SNF) for file in ("intensities_A_B.csv", "supp_numeric_header.xlsx")),
        *((file, REPLICATION) for file in ("semicolons.txt", "sentence.txt", "block.txt")),
        *((file, SWI_SNF - {"SMARCE1", "ARID1A", "ACTL6A"}) for file in ("r_edges_V1V2.csv", "net.graphml")),
    ],
)
def test_analyze_finds_the_right_proteins(starter, file, expected):
    analysis = starter.analyze(case(file))
    assert matched(analysis) == expected
    assert analysis.notes[0].startswith("Read as")


@pytest.mark.parametrize("file", ["two_lists.csv", "excel_unicode.txt"])
def test_twenty_hits(starter, file):
    assert len(names := matched(starter.analyze(case(file)))) == 20
    assert "UPP1" not in names


def test_lists_side_by_side_are_enriched_one_by_one(starter):
    sets = starter.complexes.enrich(case("two_lists.csv")).sets
    assert sets[["set_name", "size"]].to_numpy().tolist() == [["up", 8], ["down", 12]]


def test_markers_are_not_the_background(starter):
    analysis = starter.analyze(case("seurat_markers.csv"), where="cluster=0")
    assert (matched(analysis), analysis.background) == (SWI_SNF, "the 12,660 proteins of the network")
    enriched = starter.complexes.enrich(case("seurat_markers.csv"), options=ReadOptions(where="cluster=0"))
    assert (enriched.background_size, enriched.sets["size"].tolist()) == (12_660, [8])


def test_a_bait_gets_its_own_preys_and_the_methods_say_how(starter):
    saint = real("formats/saintexpress_tip49.txt")
    analysis = starter.analyze(saint, bait="Q9H9F9")  # the file calls it ACTR5
    assert len(analysis.identifiers) == analysis.edges["status"].str.contains("bait-prey").sum() == 37
    for part in ("BFDR<=0.05", "The bait was ACTR5.", "prey of another bait, 1,629", "SFRS2 as SRSF2", "Benjamini"):
        assert part in analysis.methods
    wider = starter.analyze(saint, bait="ACTR5", where="BFDR<=0.3")
    assert len(wider.identifiers) > 37 and "kept if BFDR<=0.3." in wider.methods


@pytest.mark.parametrize("file", ["assoc.tsv", "go2genes.tsv", "b2g_table.tsv", "transcript.gaf"])
def test_annotations_in_any_shape_give_one_result(file):
    found = enrich_files(case("study.txt"), [case("tiny.obo"), case(file)], background=case("pop.txt"), every=True)
    best = found.terms.iloc[0]
    assert (best["term"], best["count"], best["p"]) == ("GO:9000001", 5, pytest.approx(3.19e-05, rel=0.01))
    assert any(f"{file}: skipped 1" in note for note in found.notes)


@pytest.mark.parametrize("file", NETWORKS[:3])
def test_complexes_are_predicted_from_an_edge_table(ppikb, file):
    assert "5 of the network's 5 proteins" in ppikb("complexes", case(file), "--method", "mcl").out


@pytest.mark.parametrize(("file", "cause"), [("adj.mtx", "Matrix Market"), ("fs_report", "Foldseek")])
def test_what_names_no_proteins_is_refused(starter, file, cause):
    with pytest.raises(InputError, match=cause):
        starter.load(case(file))


@pytest.fixture(scope="module")
def loaded(starter):
    """The tests from here on see the starter set with these files, by dataset."""
    pairs = column(starter, STARTER_PAIRS)
    starter.load(case("corum_other_species.txt"), taxon="human")
    starter.load(*map(case, [*NETWORKS, *OTHER_FILES]), real("maps/corum4.1.tsv.gz"), real("maps/humap3.csv.gz"))
    assert column(starter, STARTER_PAIRS) == pairs == [101_589]
    return {dataset.file.rpartition("/")[2]: dataset for dataset in starter.datasets()}


def sets_of(kb, dataset):
    query = "MATCH (s {dataset: $name})<-[:MEMBER_OF]-(p) RETURN labels(s)[0], s.name, count(p) ORDER BY s.name"
    return kb.cypher(query, {"name": dataset.name}).rows


def test_complexes_cost_no_interaction_and_predicted_ones_are_never_curated(starter, loaded):
    assert (starter.lookup("CUL3", "human").partner_count, starter.lookup("EGFR").id) == (113, "HGNC:3236")
    assert sets_of(starter, loaded["corum_other_species.txt"]) == [["Complex", "A human pair", 2]]
    kinds = "MATCH (c:Complex) WHERE c.dataset IN $names RETURN c.dataset, c.predicted, count(c) ORDER BY c.dataset"
    assert starter.cypher(kinds, {"names": ["corum4.1", "humap3"]}).rows == [
        ["corum4.1", False, 5280],
        ["humap3", True, 15326],
    ]
    assert "humap3" not in starter.analyze(sorted(SWI_SNF), taxon="human").methods


@pytest.mark.parametrize("file", NETWORKS)
def test_ten_edges(starter, loaded, file):
    assert (loaded[file].stored, loaded[file].proteins, loaded[file].taxon) == (10, 5, 9606)


@pytest.mark.parametrize(
    ("file", "sizes"),
    [
        ("two_lists.csv", {"down": 12, "up": 8}),
        ("intensities_A_B.csv", {"intensities_A_B": 8}),
        ("supp_numeric_header.xlsx", {"supp_numeric_header": 8}),
        ("seurat_markers.csv", {"cluster 0": 8, "cluster 1": 12}),
        ("term2gene.tsv", {"ko00010": 12, "ko03082": 8}),
    ],
)
def test_gene_sets(starter, loaded, file, sizes):
    assert sets_of(starter, loaded[file]) == [["GeneSet", name, size] for name, size in sizes.items()]


def test_genetic_and_predicted_pairs_are_not_physical(starter, loaded):
    names = [loaded[file].name for file in ("afm.tsv", "alphapulldown.csv", "dosage.mitab.txt")]
    query = "MATCH (a)-[r:INTERACTS_WITH]->(b) WHERE r.dataset IN $names RETURN a.name, b.name, r.weight, r.physical"
    rows = starter.cypher(query, {"names": names}).rows
    assert not any(physical for *_, physical in rows)
    assert {b: weight for a, b, weight, _ in rows if a == "DONSON"} == {"GINS4": 0.82, "MCM3": 0.71, "TOPBP1": 0.65}
    assert ["SMARCC2", "SMARCD1", 0.86, False] in rows


def test_other_organisms(starter, loaded):
    assert column(starter, "MATCH (p:Protein {taxon: 562}) RETURN p.name ORDER BY p.name") == ["cpxR", "dnaK", "motA"]
    assert starter.lookup("cpxR").partner_count == 2
    assert column(starter, "MATCH (c:Complex {accession: 'CPX-599'}) RETURN c.size") == [11]
    assert (loaded["patric.tsv"].proteins, loaded["patric.tsv"].taxon) == (40, 0)
