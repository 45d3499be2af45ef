"""The user's own columns, and --within."""

import io
import json

import networkx as nx
import pytest

from kb import KbError, Selection
from kb.loaders.parsing import own_columns
from kb.loaders.read import read_file
from tests.experiments.world import CLIQUES, GENES, NASTY, deseq2, pathway
from tests.graph_checks import column, snapshot

LIVER = Selection(within="tpm.liver>10")


def test_each_protein_keeps_its_values(world, ppikb):
    assert world.lookup("G0").values == [
        {"dataset": "drugs", "values": {"drug": "firstinib", "phase": 4}},
        {"dataset": "drugs", "values": {"drug": "secondinib", "phase": 2}},
        {"dataset": "tpm", "values": {"liver": 50.5, NASTY: 0, "start_": 1}},
    ]
    assert "secondinib" in ppikb("lookup", "G0").out
    assert column(world, "MATCH (p)-[v:HAS_VALUES {dataset: 'tpm'}]->() WHERE v.liver > 10 RETURN count(p)") == [30]
    assert column(world, "MATCH (s:GeneSet) WHERE s.value IS NOT NULL RETURN s") == []
    assert (world.catalog().dataset("drugs").stored, world.catalog().dataset("drugs").merged) == (4, 0)
    assert world.columns()[:3] == ["drugs.drug", "drugs.phase", "tpm.liver"]
    row = world.values(columns=["drug", "phase"]).loc[world.protein("G0").id]
    assert row.tolist() == ["firstinib; secondinib", 3]


def test_values_go_into_exports_tables_and_figures(world, ppikb, write):
    graph = nx.read_graphml(io.BytesIO(world.export.network(Selection(around="G0")).to_bytes("graphml")))
    node = graph.nodes[world.protein("G1").id]
    assert (node["tpm.liver"], node[f"tpm.{NASTY}"], node["drugs.drug"]) == (50.5, 1, "firstinib")
    exported = {row["name"]: row["tpm.liver"] for row in json.loads(ppikb("export", "proteins", "--json").out)}
    assert (exported["G1"], exported["G40"]) == (50.5, 0.5)
    assert "drug phase" in ppikb("datasets", "drugs").out
    hits = write("hits.txt", "G0\nG40\nNOPE\n")
    assert [row["tpm.liver"] for row in json.loads(ppikb("lookup", hits, "--json").out)] == [50.5, 0.5, None]
    analysis = world.analyze(hits, colour="liver")
    assert analysis.nodes["tpm.liver"].tolist() == [50.5, 0.5]
    assert b"tpm.liver" in analysis.figure() and "firstinib; secondinib" in analysis.html()
    assert "cannot colour" in ppikb("analyze", hits, "--colour", "drugs.drug").err


@pytest.mark.parametrize(
    ("within", "expected"),
    [
        ("tpm.liver>10", GENES[:30]),
        (["Liver >= 50.5", "R-HSA-102"], CLIQUES[2]),
        ("machine 3", CLIQUES[3]),
        ("curated", GENES[:200]),
        ("GO:0000104", pathway(4)),
        ("Work 4", pathway(4)),
        ("drugs.drug=FIRSTINIB", ["G0", "G1"]),
        ("drugs.phase!=4", ["G0", "G1"]),
        (["drugs.drug=firstinib", "drugs.phase<3"], ["G1"]),  # of one row
    ],
)
def test_within_a_set_or_a_test(world, within, expected):
    analysis = world.analyze(GENES[:200] + pathway(4), selection=Selection(within=within))
    assert set(analysis.nodes["name"]) == set(expected)
    assert "within" in analysis.background and "Only proteins within" in analysis.methods


@pytest.mark.parametrize(
    ("within", "cause"),
    [
        ("tpm.lung>1", "no loaded table has a column 'tpm.lung'; there are drugs.drug"),
        ("drugs.drug>1", "holds text"),
        ("tpm.liver>1000", "no protein is within"),
        ("genes.txt", "must be loaded first"),
    ],
)
def test_a_wrong_within_names_its_cause(world, ppikb, within, cause):
    done = ppikb("complexes", "--within", within)
    assert done.code == 2 and cause in done.err


def test_every_method_keeps_within(world):
    liver, names = set(GENES[:30]), world.proteins()["name"]
    assert set(names[world.network(LIVER).proteins]) == liver
    assert set(world.expand(["G0", "G1"], selection=LIVER).candidates["name"]) <= liver
    assert world.complexes.enrich(CLIQUES[0], LIVER).background_size == 30
    assert world.analyze(deseq2(), selection=Selection(within="curated")).background == "the 200 ranked proteins"
    runs = [world.functions.predict("neighbours", Selection(within="curated")), world.centrality.compute(LIVER)]
    try:
        assert runs[1].summary["proteins"] == 30
        assert set(world.functions.table(runs[0])["protein"]) <= set(GENES[:200])
    finally:
        world.drop(*(run.id for run in runs))


def test_a_run_within_a_table_is_partial_and_goes_stale_with_it(world, write):
    world.load(write("lung.tsv", "gene\tlevel\n" + "".join(f"{gene}\t5.5\n" for gene in GENES[:20])), taxon="human")
    run = world.complexes.predict(selection=Selection(within="lung.level>1"))
    assert sorted(world.complexes.table(run)["name"]) == ["machine 0", "machine 1"]
    assert "covers only part" in run.notes[0] and not run.stale
    world.load(
        write("lung.tsv", "gene\tlevel\n" + "".join(f"{g}\t5.5\n" for g in GENES[:10])), taxon="human", replace=True
    )
    ((_, repeated),) = world.rerun()
    assert world.complexes.table(repeated)["name"].tolist() == ["machine 0"]
    world.drop(run.id, repeated.id, "lung")


def test_a_wide_table_is_written_in_batches_and_dropped_whole(world, write):
    before, header = snapshot(world), "\t".join(["gene", *(f"s{number}" for number in range(400))])
    world.load(write("wide.tsv", "\n".join([header, *("\t".join([gene, *["0.25"] * 400]) for gene in GENES[:1500])])))
    assert world.values(columns=["s399"])["wide.s399"].tolist() == [0.25] * 1500
    world.drop("wide")
    assert snapshot(world) == before


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        ("gene;liver;code\nTP53;1,5;007\nMDM2;NA;12\n", {"liver": [1.5, None], "code": ["007", "12"]}),
        ("TP53\t1.5\nMDM2\t2.5\n", {"value": [1.5, 2.5]}),
        (",gene,tpm,tpm\nTP53,TP53,1.5,3\nMDM2,MDM2,2.5,4\n", {"tpm": [1.5, 2.5], "tpm_": [3, 4]}),
        ("symbol\tuniprot\tcopies\nTP53\tP04637\t2\nMDM2\tQ00987\t9\n", {"copies": [2, 9]}),
        ("gene\tcluster\tavg_log2FC\nTP53\t0\t1.5\nMDM2\t1\t2.5\n", {"cluster": [0, 1], "avg_log2FC": [1.5, 2.5]}),
    ],
)
def test_which_columns_are_kept(write, content, kept):
    values = (
        read_file(write("table.txt", content))
        .tables["values"]
        .drop(columns=["line", "protein", "taxon"], errors="ignore")
    )
    assert values.astype(object).where(values.notna(), None).to_dict("list") == kept


def test_a_table_past_the_limit_says_that_its_values_are_not_kept(write, monkeypatch):
    monkeypatch.setattr(own_columns, "MAX_CELLS", 3)
    source = read_file(write("table.tsv", "gene\tliver\tbrain\nTP53\t1.5\t1\nMDM2\t2.5\t1\n"))
    assert list(source.tables) == ["sets"] and "were not kept" in source.notes[-1]


def test_a_column_of_two_tables_must_be_named_in_full(world, write):
    world.load(write("more.tsv", "gene\tliver\nG0\t1.5\nG1\t2.5\n"))
    try:
        with pytest.raises(KbError, match=r"could be more\.liver or tpm\.liver"):
            world.network(Selection(within="liver>1"))
    finally:
        world.drop("more")
