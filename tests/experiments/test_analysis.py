"""Gene sets, rankings and comparisons, on a knowledge base."""

import base64
import json
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from scipy.stats import hypergeom

from kb import KbError, NotFoundError
from tests.experiments.world import CLIQUES, GENES, NASTY, deseq2, pathway

SAINT = "Bait\tPrey\tPreyGene\tAvgSpec\tAvgP\tSaintScore\tFoldChange\tBFDR\n"


def texts_of(svg):
    return {element.text for element in ElementTree.fromstring(svg).iter()}


@pytest.fixture
def table(write):
    return write("deseq2.csv", deseq2().to_csv(index=False))


def test_each_collection_is_corrected_by_itself_and_its_repeats_are_grouped(world, ppikb, write):
    hits = write("hits.txt", "\n".join(CLIQUES[0]))
    printed = json.loads(ppikb("analyze", hits, "--json").out)
    rows = {row["collection"]: row for row in printed["pathways"]}
    assert [(row["term"], row["similar"]) for row in printed["pathways"]] == [("MY_SET", 0), ("R-HSA-99", 1)]
    assert rows["paths"].keys() == printed["enrichment"][0].keys()
    network = world.network()
    own = len(set(pathway(0)[:16]) & set(world.proteins(network.proteins)["name"]))
    assert rows["mine"]["p"] == pytest.approx(hypergeom.sf(9, len(network), own, 10))
    assert rows["mine"]["fdr"] == pytest.approx(2 * rows["mine"]["p"])
    assert "the sets of mine" in printed["methods"] and "tpm" not in printed["methods"]

    enriched = json.loads(ppikb("enrich", hits, "--json").out)
    assert [row["collection"] for row in enriched] == ["GO", "mine", "paths", "curated"]
    assert [row["fdr"] for row in enriched[1:3]] == [row["fdr"] for row in printed["pathways"]]


def test_a_root_term_is_never_a_result(world):
    annotated = [pathway(number)[0] for number in range(20)]  # which share nothing else
    assert world.complexes.enrich(annotated, every=True).terms.empty
    assert world.analyze(annotated).enrichment.empty


def test_a_loaded_list_is_a_collection_under_any_name_but_does_not_confirm_itself(world, write):
    world.load(path := write("again.txt", "\n".join(GENES[500:520])), name="GO", taxon="human")
    try:
        assert world.analyze(path).pathways.empty
        assert world.analyze(GENES[500:519]).pathways["name"].tolist() == ["again"]
    finally:
        world.drop("GO")


def test_a_set_can_be_looked_up_and_searched_for(world, ppikb):
    assert [row["accession"] for row in world.lookup("G0").gene_sets] == ["MY_SET", "R-HSA-99", "R-HSA-100"]
    assert "R-HSA-99" in ppikb("lookup", "G0").out
    assert "Members (20)" in ppikb("lookup", "R-HSA-101").out
    found = world.browse.gene_set("most of path 0")
    assert (found.id, len(found.members), found.related["id"][0]) == ("paths:R-HSA-99", 18, "paths:R-HSA-100")
    assert world.browse.search("R-HSA-99").only == ("sets", "paths:R-HSA-99")
    assert world.browse.search("path most").gene_sets["name"].tolist() == ["Most of path 0"]


def test_a_whole_table_is_ranked_and_told_so(world, ppikb, table):
    done = ppikb("analyze", table, "--json")
    printed = json.loads(done.out)
    assert "This is a whole table" in done.err and "every row is a hit" not in done.err
    assert {row["name"]: row["nes"] > 0 for row in printed["complexes"]} == {"machine 0": True, "machine 1": False}
    assert {row["name"]: row["nes"] > 0 for row in printed["enrichment"]} == {"work 0": True, "work 1": False}
    down = next(row for row in printed["pathways"] if row["term"] == "R-HSA-101")
    assert down["proteins"] == deseq2().set_index("gene")["stat"][pathway(1)].sort_values().index.tolist()
    assert down["p"] < 1e-10
    assert "ranked by column 'stat'" in printed["methods"] and "hypergeometric" not in printed["methods"]

    stored = world.complexes.enrich(table).terms.set_index("term")
    values = world.complexes.enrich(deseq2().set_index("gene")["stat"]).terms.set_index("term")
    files = json.loads(ppikb("enrich", table, "--sets", world.folder / "paths.gmt", "--json").out)
    without_database = pd.DataFrame(files).set_index("term")
    assert len(without_database) == 21
    assert [rows.loc["R-HSA-101", "fdr"] for rows in (stored, values, without_database)] == pytest.approx(
        [down["fdr"]] * 3
    )


def test_sets_too_small_to_rank_are_named(world, table):
    analysis = world.analyze(table, min_size=25)
    assert analysis.pathways.empty and any("No set of paths has 25 to 500" in note for note in analysis.notes)
    assert "No set moves." in texts_of(analysis.figure(kind="running-sums"))
    assert "No complex moves." in texts_of(analysis.figure())


def test_the_report_of_a_ranking_has_its_figures(world, ppikb, table, tmp_path):
    report, sums = tmp_path / "report.html", tmp_path / "sums.svg"
    done = ppikb("analyze", table, "-o", report, "-o", sums, "-o", tmp_path / "a.xlsx", "--figure", "running-sums")
    assert "Complexes, down" in done.out
    page = report.read_text()
    moving, running, network = map(base64.b64decode, re.findall(r'<img [^>]*base64,([^"]*)"', page))
    assert {"machine 0", "machine 1"} <= texts_of(moving) & texts_of(network)
    assert running == sums.read_bytes() and f"Path 1 {NASTY}" in texts_of(running)
    assert "<i>" not in page and "Leading edge" in page
    assert "work 0" not in texts_of(world.analyze(table).running_sums("R-HSA-101"))
    assert "choose from complexes" in ppikb("analyze", table, "--figure", "comparison").err


def test_with_a_threshold_up_and_down_are_tested_apart(world, table):
    analysis = world.analyze(table, where="padj<0.05")
    best = analysis.complexes.drop_duplicates("group")
    assert best[["group", "name"]].to_numpy().tolist() == [["up", "machine 0"], ["down", "machine 1"]]
    assert analysis.background == "the 2,400 proteins detected in the experiment"
    alone = world.analyze(table, where=["padj<0.05", "stat<0"])
    pd.testing.assert_frame_equal(analysis.of("down").pathways, alone.pathways)
    assert analysis.figures[0] == "network" and "<summary><b>down</b>" in analysis.html()
    assert world.complexes.enrich(table, where="padj<0.05").sets["set_name"].tolist() == ["up", "down"]


GROUPS = {"G0": CLIQUES[0] + CLIQUES[2], "G10": CLIQUES[1] + CLIQUES[2]}
ROWS = [(name, gene) for name, genes in GROUPS.items() for gene in genes]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("time\tgene\n" + "".join(f"{name}\t{gene}\n" for name, gene in ROWS), ["--by", "time", "--id-column", "gene"]),
        (pd.DataFrame(GROUPS).rename(columns={"G0": "wt", "G10": "ko"}).to_csv(index=False), []),
        (
            SAINT + "".join(f"{name}\t{gene}\t{gene}\t9\t1\t1\t20\t0\n" for name, gene in ROWS),
            ["--background", "network"],
        ),
    ],
)
def test_groups_are_compared(world, ppikb, write, content, options):
    path = write("groups.txt", content)
    printed = json.loads(ppikb("analyze", path, *options, "--json").out)
    first, second = (row["group"] for row in printed["groups"])
    assert [(row["proteins"], row["specific"]) for row in printed["groups"]] == [(20, 10), (20, 10)]
    complexes = {
        row["name"]: (row["status"], row["groups"]) for row in printed["comparison"] if row["kind"] == "complex"
    }
    assert complexes == {
        "machine 0": ("specific", [first]),
        "machine 1": ("specific", [second]),
        "machine 2": ("shared", [first, second]),
    }
    own = [row["fdr"] for row in printed["complexes"] if row["group"] == second]
    assert own == pytest.approx(world.analyze(GROUPS["G10"]).complexes["fdr"].tolist())
    assert "each group was tested and corrected by itself" in printed["methods"]
    assert "groups" not in json.loads(ppikb("analyze", path, *options, "--by", "none", "--json").out)


def test_many_baits_get_a_dot_plot_and_results_come_before_the_notes(world, ppikb, write, tmp_path):
    rows = [f"{clique[0]}\t{gene}\t{gene}\t9\t1\t1\t20\t0\n" for clique in CLIQUES[:12] for gene in clique[1:]]
    rows += [f"G0\t{day}-Sep\t{day}-Sep\t9\t1\t1\t20\t0\n" for day in range(1, 16)]
    path = write("saint.txt", SAINT + "".join(rows))
    done = ppikb("analyze", path, "-o", tmp_path / "dots.svg", "-o", tmp_path / "report.html")
    assert re.search(r"G110 +9 +9 +machine 11 +9 +10", done.out)
    assert done.err.count("Left out") == 1 and "Left out 15 (symbol turned into a date)" in done.err
    assert {"G110", "machine 11", "Complexes", "Pathways"} <= texts_of((tmp_path / "dots.svg").read_bytes())
    analysis = world.analyze(path)
    assert set(analysis.of("G10").nodes["name"]) == set(CLIQUES[1])
    with pytest.raises(NotFoundError, match="the groups are G0, G10"):
        analysis.of("nobody")


def test_rankings_are_compared_too(world):
    both = pd.concat(
        [deseq2().assign(contrast="early"), deseq2().assign(contrast="late", stat=lambda rows: -rows["stat"])]
    )
    analysis = world.analyze(both, by="contrast")
    rising = analysis.complexes[analysis.complexes["nes"] > 0]
    assert rising[["group", "name"]].to_numpy().tolist() == [["early", "machine 0"], ["late", "machine 1"]]
    assert "NES" in texts_of(analysis.figure()) and analysis.html().count("The complexes that move.") == 2
    with pytest.raises(KbError, match="these are sets"):
        world.complexes.enrich({"a": ["G0"]}, ranked=True)
