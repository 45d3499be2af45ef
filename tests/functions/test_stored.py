"""Function prediction on the real database, as users reach it."""

import json
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from tests.functions.worlds import LEAVES, PARENTS, world

WORLD = world()
# Three proteins without an experimental annotation: one is left alone, one has its module's term ruled out,
# and one has it by electronic evidence.
BLANK, REFUTED, ELECTRONIC, LONELY = "GEN0X", "GEN10X", "GEN20X", "LONELY1"


def load(kb, folder, made=WORLD, **more):
    extra = pd.DataFrame([(ELECTRONIC, LEAVES[1], "IEA"), (LONELY, LEAVES[0], "IDA")], columns=made.rows.columns)
    files = {
        "net.tsv": made.edges.to_csv(sep="\t", index=False, header=False),
        "go.obo": made.obo(),
        "yeast.gaf": replace(made, rows=pd.concat([made.rows, extra])).gaf(negated=[(REFUTED, LEAVES[0])]),
    }
    for name, text in (files | more).items():
        (folder / name).write_text(text)
    kb.load(*(folder / name for name in files | more), taxon=4932)


@pytest.fixture(scope="module")
def loaded(module_kb, tmp_path_factory):
    codes = "".join(f"{p}\t{10 + LEAVES.index(leaf)}.01.03\n" for p, leaf in WORLD.leaf.items() if p != BLANK)
    load(module_kb, tmp_path_factory.mktemp("files"), **{"funcat.tsv": "orf\tfuncat\n" + codes})
    assert "run `ppikb functions`" in module_kb.lookup(BLANK).no_prediction
    module_kb.functions.predict()
    return module_kb


def test_predictions_are_new_most_specific_terms_with_reasons(loaded):
    rows = loaded.store.database.read(
        "MATCH (p:Protein)-[:HAS_PREDICTION]->(f:FunctionPrediction {method: 'ensemble'})-[:OF_TERM]->(t:GOTerm)"
        " RETURN p.name AS protein, t.id AS term, t.name AS name, properties(f) AS f,"
        " EXISTS { (p)-[:ANNOTATED_WITH]->()-[:IS_A*0..]->(t) } AS known"
    )
    pairs = {(row["protein"], row["term"]) for row in rows}
    assert (BLANK, LEAVES[0]) in pairs
    assert not pairs & {(REFUTED, LEAVES[0]), (ELECTRONIC, LEAVES[1])}
    assert not pairs & {(protein, PARENTS[term]) for protein, term in pairs}
    for row in rows:
        stored = row["f"]
        assert not row["known"]
        assert (stored["term"], stored["name"], stored["aspect"]) == (
            row["term"],
            row["name"],
            "biological_process",
        )
        assert 0.3 <= stored["score"] <= 1
        assert "GEN" in stored["reasons"][0]


def test_the_same_request_gives_the_same_run(loaded):
    first = next(run for run in loaded.functions.runs() if run.method == "ensemble")
    assert loaded.functions.predict().id == first.id
    assert loaded.functions.table(first, BLANK.lower())["term"][0] == LEAVES[0]
    assert len(loaded.functions.table(first)) == first.summary["predictions"]


def test_lookup_shows_predictions_or_says_why_there_are_none(loaded):
    report = loaded.lookup(BLANK)
    assert not report.annotations
    assert LEAVES[0] in [row["term"] for row in report.predictions]
    assert loaded.lookup(LONELY).no_prediction.endswith("it has no interactions.")
    assert "already among its annotations" in loaded.lookup(ELECTRONIC).no_prediction


def test_funcat_predictions_carry_their_own_term(loaded, ppikb):
    outcome = ppikb("functions", "--method", "gap", "--json")
    (row,) = [row for row in json.loads(outcome.out) if row["protein"] == BLANK]
    assert (row["term"], row["name"], row["aspect"]) == ("10", "cell cycle and DNA processing", "funcat")
    assert not loaded.store.database.read("MATCH (f:FunctionPrediction {aspect: 'funcat'})-[:OF_TERM]->() RETURN f")


def test_a_slim_and_an_export(loaded, ppikb, tmp_path):
    assert ppikb("functions", "--method", "links", "--labels", "slim", "-o", tmp_path / "out.tsv").code == 0
    assert set(pd.read_csv(tmp_path / "out.tsv", sep="\t")["term"]) <= set(LEAVES)


def test_function_by_module_follows_its_run_of_complexes(loaded, ppikb):
    assert "run `ppikb complexes`" in ppikb("functions", "--method", "module").err
    complexes = loaded.complexes.predict("mcl", inflation=1.6)
    run = loaded.functions.predict("module")
    assert run.parameters["complexes"] == complexes.id
    assert "fellow members of" in loaded.functions.table(run, BLANK)["reasons"][0][0]
    loaded.complexes.predict("mcl", inflation=1.7)
    assert loaded.functions.repeat(run).id == run.id  # a run with other parameters is no repeat of that one
    newer = loaded.complexes.predict("mcl", inflation=1.6)
    assert loaded.functions.repeat(run).parameters["complexes"] == newer.id


def test_evaluation_reports_the_baselines_and_stores_nothing(loaded, ppikb):
    before = loaded.runs()
    result = json.loads(ppikb("evaluate", "functions", "--folds", 2, "--json").out)
    fmax = {row["method"]: row["fmax"] for row in result["summary"]}
    assert list(fmax) == ["ensemble", "neighbours", "naive"]
    assert fmax["ensemble"] > fmax["naive"] + 0.2
    assert {"aupr", "coverage", "subset_accuracy"} < result["summary"][0].keys()
    assert result["curves"] and result["calibration"]
    assert "subset_accuracy" in ppikb("evaluate", "functions", "--method", "gap", "--depth", 2).out
    assert loaded.runs() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--method blast", "not a method"),
        ("--depth 3", "ensemble has no parameter 'depth'"),
        ("--min-score 30", "from 0 to 1"),
        ("--aspect colour", "not an aspect"),
        ("--aspect function", "too little to learn from"),
        ("--labels kegg", "choose from go, slim"),
        ("--labels funcat --aspect p", "only GO has aspects"),
        ("--evidence some", "auto, experimental, all"),
        ("--method structure", "ppikb similarity"),
        ("--method gap --complexes x", "uses no complexes"),
        ("--run nothing", "no run"),
        ("-o /no/such/folder/out.tsv", "folder does not exist"),
    ],
)
def test_bad_requests_get_one_message(loaded, ppikb, arguments, message):
    outcome = ppikb("functions", *arguments.split())
    assert outcome.code == 2
    assert message in outcome.err


@pytest.mark.parametrize(
    ("modules", "heavy"), [("kb.cli.functions", "numpy"), ("kb.knowledge_base, kb.api.lookup", "scipy")]
)
def test_lookup_and_the_command_line_import_nothing_heavy(modules, heavy):
    script = f"import sys, {modules}; print({heavy!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
