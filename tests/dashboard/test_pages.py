"""Every page on a small knowledge base in which each name is full of HTML and Markdown."""

from itertools import combinations

import numpy as np
import pytest

from benchmarks.folding_runs import planted
from kb.dashboard.parts import jobs
from kb.dashboard.site import Site
from kb.errors import KbError
from kb.loaders.hits import parse_hits
from tests import samples
from tests.dashboard.visitor import Visitor, queries_of
from tests.folding.files import write_pdb
from tests.structures import shapes

NASTY = "<i>![x](y)"
GROUPS = [[f"G{group}M{member}" for member in range(6)] for group in range(16)]
GROUPS[0][0] = NASTY
BROAD = ["GO:0006282", "GO:0006302"]  # with enough proteins to cross-validate
TERMS = [f"GO:00001{group:02}" for group in range(len(GROUPS))]


def _files():
    random, proteins = np.random.default_rng(0), [protein for group in GROUPS for protein in group]
    edges = {pair: 0.9 for group in GROUPS for pair in combinations(group, 2)}
    edges = {tuple(random.choice(proteins, 2, replace=False)): 0.2 for _ in range(60)} | edges
    terms = "".join(
        f"\n[Term]\nid: {term}\nname: process {term[-2:]} {NASTY}\nnamespace: biological_process\nis_a: GO:0008150\n"
        for term in TERMS
    )
    # The last member of each group has no annotation, and is not in the curated complex.
    annotated = [(protein, term) for group, term in zip(GROUPS, TERMS, strict=True) for protein in group[:-1]]
    annotated += [(protein, BROAD[place % 2]) for place, group in enumerate(GROUPS[10:]) for protein in group]
    curated = [f"machine {place} {NASTY}\t{p}\n" for place, group in enumerate(GROUPS[:8]) for p in group[:-1]]
    folds = {f"{place + 1}abc": shapes.relative(shapes.fold(place // 3, 40), place) for place in range(6)}
    owners = [*GROUPS[0][:3], *GROUPS[1][:3]]
    return {
        f"net {NASTY}.tsv": "a\tb\tscore\n" + "".join(f"{a}\t{b}\t{weight}\n" for (a, b), weight in edges.items()),
        "go.obo": samples.OBO + terms,
        "go.tsv": "protein\tgo\tevidence\n" + "".join(f"{protein}\t{term}\tIDA\n" for protein, term in annotated),
        "curated.tsv": "complex\tprotein\n" + "".join(curated),
        "chains.tsv": "chain\tprotein\n" + "".join(f"{e}_A\t{p}\n" for e, p in zip(folds, owners, strict=True)),
        **{f"{entry}.pdb": shapes.pdb_text(A=points) for entry, points in folds.items()},
    }


@pytest.fixture(scope="module")
def site(module_kb, tmp_path_factory):
    kb, folder = module_kb, tmp_path_factory.mktemp("files")
    for name, content in _files().items():
        (folder / name).write_text(content)
    kb.load(*folder.iterdir(), taxon="yeast")
    kb.structures.compare()
    kb.structures.classify()
    kb.complexes.predict("eemc", generations=4, population=6)
    kb.complexes.predict()
    kb.functions.predict("module")
    kb.interactions.score()
    kb.centrality.compute()
    runs = [write_pdb(folder / f"{seed}{NASTY}.pdb", planted(40, 10, 25, seed).coordinates) for seed in range(2)]
    kb.folding.analyze(*runs, protein=NASTY, name=f"fold {NASTY}")
    return Site(kb, read_only=False)


def _visits(site):
    own = site.kb.lookup(NASTY).complexes
    return [
        *(("protein", {"id": NASTY, "tab": tab}) for tab in ("Interactions", "Functions", "Complexes", "Structure")),
        *(("complex", {"id": found["id"]}) for found in own),
        *(("complexes", {"id": found["id"], "source": found["source"]}) for found in own),
        *(("runs", {"id": run.id}) for run in site.kb.runs()),
        ("runs", {"tab": "Start a run"}),
        ("runs", {"tab": "Compare and evaluate"}),
        ("search", {"q": NASTY, "all": "1"}),
        ("pair", {"a": NASTY, "b": "G0M1"}),
        ("pair", {"a": NASTY, "b": "G9M1"}),
        ("pair", {"a": NASTY, "b": NASTY}),
        ("term", {"id": TERMS[0]}),
        ("term", {"id": "GO:0008150"}),
        ("hits", {"complex": own[0]["id"]}),
        *((page, {}) for page in ("overview", "protein", "term", "hits", "structures", "folding", "upload", "cypher")),
    ]


def _assert_names_are_text(visitor):
    assert "<i>" not in "".join(visitor.markup)
    assert "![x]" not in "".join(visitor.markdown)
    assert "<i>" not in str(visitor.charts)


def test_every_page_shows_names_as_text_and_reruns_without_asking_for_data(site):
    for page, parameters in _visits(site):
        visitor = Visitor(site, page, **parameters).run()
        assert not visitor.problems, (page, parameters)
        _assert_names_are_text(visitor)
        with queries_of(site.kb) as sent:
            visitor.run()
        assert all(":Meta" in query for query in sent), (page, parameters)


@pytest.mark.parametrize("page", ["protein", "complex", "term", "pair"])
def test_an_unknown_id_gets_a_message(site, page):
    visitor = Visitor(site, page, id=f"no {NASTY}", a=f"no {NASTY}", b="G0M1").run()
    assert f"no {NASTY}" in visitor.problems[0]
    _assert_names_are_text(visitor)


def test_the_protein_page(site):
    visitor = Visitor(site, "protein", id="G0M5").run()
    assert set(GROUPS[0]) <= set(visitor.drawn)
    assert f"machine 0 {NASTY}" in str(visitor.components("network")[0]["legend"])
    assert "pagerank rank" in visitor.text.lower()
    assert sorted(visitor.set("slider", "Minimum", 0.5).run().drawn) == sorted(GROUPS[0])
    assert visitor.set("slider", "Minimum", 1.0).run().drawn == ["G0M5"]
    edges = visitor.set("slider", "Minimum", 0.0).set("selectbox", "Judge", "confidence").run().components("network")[0]
    assert 0.9 not in [edge["weight"] for edge in edges["edges"]]

    predictions = Visitor(site, "protein", "Functions", id="G0M5").run().tables["G0M5 predictions"]
    assert predictions["term"] == [TERMS[0]]
    assert predictions["reasons"][0]
    structure = Visitor(site, "protein", "Structure", id="G0M1").run()
    assert sorted(structure.tables["G0M1 similar structures"]["similar"][:2]) == ["1abc_A", "3abc_A"]
    assert len(structure.set("selectbox", "Superpose", "1abc_A").run().charts[0]["data"]) == 2


def test_complexes_can_be_filtered(site):
    run = site.kb.complexes.run()
    visitor, name = Visitor(site, "complexes").run(), f"{run.id} complexes"
    assert len(visitor.tables[name]["id"]) == run.summary["complexes"]
    assert (
        visitor.set("button_group", "Status", ["novel"]).run().tables[name]["status"]
        == ["novel"] * run.summary["novel"]
    )
    assert set(GROUPS[9]) <= set(visitor.set("text_input", "Name or member", "g9m2").run().drawn)
    assert "No complex passes" in visitor.set("number_input", "Smallest", 500).run().text


def test_the_hit_list_gives_what_analyze_gives_and_takes_fixes(site):
    pasted = "".join(f"{protein}\t{place}\n" for place, protein in enumerate([*GROUPS[2][:4], "G2M4X", "G3M0"]))
    visitor = Visitor(site, "hits").run()
    assert "an example" in visitor.text
    visitor.set("text_area", "Identifiers", pasted).press("Analyse")
    expected = site.kb.analyze(parse_hits(pasted))
    assert expected.summary in visitor.text
    assert visitor.app.code[0].value == expected.methods
    assert visitor.tables["hit complexes"]["fdr"][0] == expected.complexes["fdr"][0]
    assert visitor.tables["hit enrichment"]["term"] == [TERMS[2]]
    assert "5 of 6 hits" in visitor.text

    assert "G2M4" in visitor.widget("selectbox", "The protein").options[0]
    visitor.set("selectbox", "The protein", site.kb.protein("G2M4").id).run()
    assert "6 of 6 hits" in visitor.text
    assert "G2M4" in visitor.drawn
    assert (
        "no hit names a protein" in visitor.set("text_area", "Identifiers", "what").press("Analyse").problems[0].lower()
    )
    assert "Paste some" in visitor.set("text_area", "Identifiers", " ").press("Analyse").problems[0]


def test_an_uploaded_table_holds_until_text_replaces_it(site):
    rows = "".join(f"{protein}\t{0.01 if protein in GROUPS[5] else 0.5}\n" for protein in GROUPS[5] + GROUPS[6])
    visitor = Visitor(site, "hits").run()
    visitor.set("file_uploader", "A list", ("ms.tsv", f"protein\tpadj\n{rows}".encode(), "text/plain")).press("Analyse")
    assert "ms.tsv12 of 12 hits" in visitor.text
    visitor.set("text_input", "Keep rows", "padj<0.05").set("text_input", "Bait", "G5M0").press("Analyse")
    assert "the 12 proteins detected" in visitor.text
    assert "known bait-prey" in visitor.tables["hit interactions"]["status"]
    visitor.set("text_input", "Keep rows", "").set("text_input", "Bait", "")
    assert visitor.set("text_area", "Identifiers", "G7M0 G7M1").press("Analyse").drawn == ["G7M0", "G7M1"]


def test_the_console_answers_the_library_and_only_reads(site):
    visitor = Visitor(site, "cypher").run().set("selectbox", "Start from", "partners").run()
    assert "G0M1" in str(visitor.set("text_input", "Protein", NASTY).press("Ask").tables["answer"])
    assert "INTERACTS_WITH" in visitor.widget("text_area", "Query").value
    visitor.set("text_area", "Query", "UNWIND range(1, 5000) AS n RETURN n, {a: [n]} AS `a map`, 1e-300 AS p").press(
        "Run"
    )
    answer = visitor.tables["answer"]
    assert (len(answer["n"]), answer["a map"][0], answer["p"][0]) == (1000, {"a": [1]}, 1e-300)
    assert "Only the first 1,000" in visitor.text
    visitor.set("text_area", "Query", "MATCH (p:Protein) DETACH DELETE p").press("Run")
    assert "read-only" in visitor.problems[0]
    assert not visitor.tables


@pytest.mark.parametrize(
    ("what", "table"),
    [
        ("Complexes", "complex scores"),
        ("Functions", "function scores"),
        ("Confidences", "interaction scores"),
        ("Structure classes", "structure scores"),
    ],
)
def test_evaluations_are_charts(site, what, table):
    visitor = Visitor(site, "runs", "Compare and evaluate").run().set("button_group", "Evaluate", what).run()
    if what == "Functions":
        visitor.set("multiselect", "Methods", ["module", "naive"])
    if what == "Structure classes":
        visitor.set("selectbox", "Aspect", "biological_process").set("number_input", "Folds", 2)
    visitor.press("Evaluate")
    assert (visitor.problems, table in visitor.tables, bool(visitor.charts)) == ([], True, True)


def test_eemc_shows_its_convergence(site):
    run = next(run for run in site.kb.runs() if run.method == "eemc")
    assert [line["name"] for line in Visitor(site, "runs", id=run.id).run().charts[0]["data"]] == ["best", "mean"]


def test_a_read_only_dashboard_stores_nothing(site):
    shared, revision = Site(site.kb, read_only=True), site.kb.store.revision()
    labels = set()
    for page, parameters in _visits(site):
        if page in ("runs", "upload", "folding", "overview", "hits"):
            visitor = Visitor(shared, page, **parameters).run()
            labels |= {(page, button.label) for button in visitor.app.button}
    assert labels == {("runs", "Evaluate"), ("hits", "Analyse")}
    assert "G4M0" in Visitor(shared, "hits").run().set("text_area", "Identifiers", "G4M0 G4M1").press("Analyse").drawn
    with pytest.raises(KbError, match="read-only"):
        jobs.start(shared, "run", lambda kb: kb.complexes.predict("mcl"))
    assert site.kb.store.revision() == revision


def test_a_run_can_be_started_and_deleted(site):
    visitor = Visitor(site, "runs", "Start a run").run().set("selectbox", "Method", "mcl").run()
    visitor.set("number_input", "Inflation", 3.0).set("slider", "Minimum weight", 0.5).press("Start")
    run = site.kb.complexes.runs()[0]
    assert "Lookups and reports use cohesion" in visitor.text
    assert (run.method, run.parameters, run.selection.min_weight) == ("mcl", {"inflation": 3.0}, 0.5)
    assert f"{run.id} is stored" in visitor.text
    assert "nobody" in visitor.set("text_input", "Only around", "nobody").press("Start").problems[0]
    assert f"Deleted {run.id}" in Visitor(site, "runs", id=run.id).run().press("Delete this run").text
    assert run.id not in site.kb.store.catalog().runs


def test_an_upload_that_would_cost_other_datasets_rows_needs_consent(site):
    genes = ("orf\tsymbol\n" + "".join(f"YAL{n:03}C\tG1M{n // 2}\n" for n in range(8))).encode()  # two of each
    visitor = Visitor(site, "upload").run().set("file_uploader", "Files", [("twins.tsv", genes, "text/plain")])
    assert "rows of other datasets unusable" in visitor.press("Load").problems[0]
    assert "This load leaves out" in visitor.set("checkbox", "Load even if", True).press("Load").text
    site.kb.drop("twins")


def test_an_upload_gives_the_load_report_and_can_be_dropped(site):
    visitor = Visitor(site, "upload").run()
    visitor.set(
        "file_uploader", "Files", [("../mine.tsv", b"G1M1\tNEW\t0.9\nG1M2\tNEW\t0.8\nG1M3\t\t0.5\n", "text/plain")]
    )
    visitor.press("Load")
    assert "3rows read2stored0merged1skipped" in visitor.text
    assert visitor.tables["skipped rows 1"]["line"] == [3]
    assert "have changed since" in Visitor(site, "complexes").run().text
    visitor.set("file_uploader", "Files", [("paper.pdf", b"%PDF-1.7", "text/plain")]).press("Load")
    assert visitor.problems[0].startswith("paper.pdf: is a PDF")
    assert "Dropped mine" in visitor.set("selectbox", "Dataset", "mine").run().press("Drop it").text
