"""Complexes in a real database."""

import json

import pytest

from kb.core.selection import Selection
from kb.errors import KbError, NotFoundError


@pytest.fixture(scope="module")
def loaded(module_kb, files):
    module_kb.load(files.net, files.go, files.genes, taxon="human")
    return module_kb


def test_a_run_is_written_back_named_matched_and_enriched(loaded):
    run = loaded.complexes.predict("mcl")
    counts = {name: run.summary[name] for name in ("complexes", "known", "extended", "novel", "enriched")}
    assert counts == {"complexes": 6, "known": 1, "extended": 1, "novel": 4, "enriched": 3}
    query = """MATCH (:Run {id: $run})-[:PRODUCED]->(c:Complex {predicted: true})<-[:MEMBER_OF]-(:Protein {name: 'AX0'})
        MATCH (c)-[e:ENRICHED_FOR]->(t:GOTerm) WHERE e.p < e.fdr < 0.05 RETURN c.name AS name, t.id AS term"""
    assert loaded.store.database.read(query, run=run.id) == [{"name": "alpha complex", "term": "GO:0000010"}]

    beta = loaded.complexes.get(loaded.lookup("BX5").complexes[0]["id"])
    assert (beta.name, beta.status, beta.match_id, beta.source) == ("beta complex", "extended", "GO:0000011", run.id)
    assert beta.members.query("new")["name"].tolist() == ["BX5"]
    assert beta.edges["weight"].tolist() == pytest.approx([0.9] * 15)
    assert beta.terms["proteins"].tolist() == [["BX0", "BX1", "BX2", "BX3", "BX4"]]
    with pytest.raises(NotFoundError):
        loaded.complexes.get("mcl-1:99")


def test_the_same_request_is_reused_and_another_is_not(loaded):
    first = loaded.complexes.predict("mcl")
    assert loaded.complexes.predict("mcl", seed=7, inflation="2").id == first.id
    assert loaded.complexes.predict("mcl", Selection(around="AX0")).summary["complexes"] == 1


def test_eemc_stores_its_fit(loaded):
    run = loaded.complexes.predict("eemc", seed=3, generations=4, inflation=2)
    curve = loaded.complexes.convergence(run)
    query = "MATCH (r:Run {id: $run}) RETURN r.seed AS seed, r.fitted_inflation AS inflation, r.fitness_curve AS curve"
    assert loaded.store.database.read(query, run=run.id) == [
        {"seed": 3, "inflation": 2, "curve": curve["best"].tolist()}
    ]


def test_leiden_runs_in_the_database(loaded, files):
    assert sorted(loaded.complexes.table(loaded.complexes.predict("leiden"))["members"]) == files.groups


def test_a_run_that_finds_nothing_is_stored_and_shown(loaded, ppikb, files):
    fixed = ["inflation=2", "best_neighbour=1", "haircut=0", "density=1", "cutting_edge=1"]
    done = ppikb("complexes", "--method", "eemc", *[f"--param={setting}" for setting in fixed])
    assert (done.code, ": 0 complexes" in done.out) == (0, True)
    assert loaded.complexes.table().empty
    comparison = loaded.complexes.evaluate(["eemc"], files.cliques)
    assert comparison.scores()["composite"].tolist() == [0]
    assert (len(comparison.matches()), len(comparison.modules()), len(comparison.methods())) == (0, 0, 2)


def test_the_commands_agree_with_those_on_files(loaded, ppikb, files, tmp_path):
    assert ppikb("complexes", "-o", tmp_path / "stored.txt").code == 0
    ppikb("complexes", files.net, "-o", tmp_path / "direct.txt")
    assert (tmp_path / "stored.txt").read_text() == (tmp_path / "direct.txt").read_text() != ""

    def terms(*options):
        return json.loads(ppikb("enrich", files.cliques, "--json", *options).out)

    assert terms() == terms(*files.go_options, "--network", files.net) != []
    done = ppikb("evaluate", "complexes", "cohesion", tmp_path / "direct.txt", "--json")
    run, file = json.loads(done.out)
    assert run | {"run": "direct.txt"} == file
    assert "GO's protein-complex terms" in done.err
    assert "neither a file nor a run" in ppikb("evaluate", "complexes", "mcl-999").err


def test_enrich_takes_any_identifiers_and_a_background(loaded, files):
    found = loaded.complexes.enrich({"mine": ["P10000", "ax1", "AX2", "AX3", "NOPE"]})
    assert (found.sets["best_term"].tolist(), found.background_size, found.outside) == (["alpha complex"], 36, ["NOPE"])
    assert loaded.complexes.enrich({"mine": files.groups[0]}, background=files.groups[0]).terms.empty
    assert loaded.complexes.enrich(loaded.complexes.predict("mcl").id).terms["set"].nunique() == 3


def test_imported_clusters_are_a_run_that_curated_complexes_later_name(loaded, ppikb, files, write):
    clusters = write("theirs.txt", "EX0 EX1 EX2 EX3 EX4\ndx0 dx1 dx2 NOPE\nAX0 UNKNOWN1\n")
    done = ppikb("load", clusters, "--as-run", "theirs")
    assert (done.code, "NOPE, UNKNOWN1" in done.err) == (0, True)
    assert loaded.complexes.table("theirs")["status"].tolist() == ["novel", "novel"]
    with pytest.raises(KbError, match="no cluster with two proteins"):
        loaded.complexes.import_run(write("none.txt", "QQ1 QQ2 QQ3\nQQ4 QQ5\n"), "none")

    loaded.load(files.curated, taxon="human")
    assert loaded.complexes.run("theirs").stale
    again = loaded.complexes.repeat(loaded.complexes.run("theirs"))
    table = loaded.complexes.table(again)
    assert table[["name", "status", "new_members"]].to_numpy().tolist() == [
        ["Epsilon", "extended", ["EX4"]],
        ["Delta", "known", []],
    ]
    assert not loaded.complexes.get(table["match_id"][1]).predicted
    scores = loaded.complexes.evaluate([again], reference="curated").scores()
    assert scores[["references", "fraction_matched", "circular"]].to_numpy().tolist() == [[2, 1, False]]


def test_weights_from_go_make_judging_by_go_circular(loaded, ppikb):
    loaded.interactions.score()
    assert "circular" in ppikb("complexes", "--method", "mcl", "--weights", "confidence").err
    done = ppikb("evaluate", "complexes", "mcl", "cohesion", "--json")
    assert ([row["circular"] for row in json.loads(done.out)], "circular" in done.err) == ([True, False], True)
