"""Which run serves when none is named, and when a run is stale."""

import pytest

from kb import Selection
from tests.functions.worlds import LEAVES, world
from tests.structures import shapes

BLANK, FAR = "GEN10X", "GEN200X"  # unannotated, and in different modules
ORGANISM = world()
FOLD = shapes.fold(0, 40)
YEAST = Selection(taxon="yeast")
CLIQUE = "".join(f"H{a}\tH{b}\n" for a in range(6) for b in range(a))


@pytest.fixture
def yeast(kb, write):
    edges = ORGANISM.edges.assign(weight=0.8).to_csv(sep="\t", index=False, header=False)
    kb.load(write("net.tsv", edges), write("go.obo", ORGANISM.obo()), write("go.gaf", ORGANISM.gaf()), taxon="yeast")
    return kb


def states(kb):
    return {run.id: run.state for run in kb.runs()}


def test_trials_and_other_methods_leave_the_current_run(yeast, write, ppikb):
    kb = yeast
    kb.load(write("few.tsv", "GEN1X\tGEN2X\nGEN2X\tGEN3X\nGEN1X\tGEN3X\n"), taxon="yeast")
    complexes, functions = kb.complexes.predict(), kb.functions.predict()

    def shown():
        report, analysis = kb.lookup(BLANK), kb.analyze([BLANK, "GEN11X", "GEN12X"])
        return (
            (report.predictions, report.complexes, report.notes, kb.browse.counts()),
            (analysis.predictions.to_json(), analysis.complexes.to_json(), analysis.methods, analysis.notes),
            (kb.browse.term(LEAVES[0]).predictions.to_json(), kb.browse.search("process").complexes.to_json()),
            (kb.interactions.pair("GEN11X", "GEN12X").shared_complexes.to_json(), kb.functions.table().to_json()),
            (kb.queries.run("predicted_with_term", term=LEAVES[0]).to_json(), ppikb("export", "complexes").out),
        )

    before = shown()
    assert before[0][0]
    assert before[0][3]["predictions"] == functions.summary["predictions"]
    trials = [
        kb.complexes.predict(selection=Selection(around=FAR)),
        kb.complexes.predict(selection=Selection(datasets="few")),
        kb.complexes.predict(selection=Selection(min_weight=0.9)),
        kb.complexes.predict("mcl"),
        kb.functions.predict("neighbours", Selection(around=FAR)),
        kb.functions.predict("naive"),
    ]
    assert shown() == before
    assert states(kb) == {complexes.id: "current", functions.id: "current"} | {run.id: "other" for run in trials}
    assert f"use {complexes.id}, the current run" in ppikb("complexes", "--method", "mcl").err
    assert kb.complexes.predict().id == complexes.id

    kb.drop(complexes.id, trials[2].id)
    assert kb.complexes.run().id == trials[3].id
    kb.drop(trials[3].id)
    assert "covers only part of the network" in kb.lookup(BLANK).notes[0]


def test_the_naive_baseline_serves_last(yeast):
    neighbours = yeast.functions.predict("neighbours")
    yeast.functions.predict("naive")
    assert yeast.functions.run().id == neighbours.id


def test_each_organism_has_its_own(yeast, write):
    kb = yeast
    kb.load(write("human.tsv", CLIQUE), taxon="human")
    human = kb.complexes.predict(selection=Selection(taxon="human"))
    grouped = kb.browse.neighbourhood(kb.protein("H0").id).nodes["group_id"].dropna().tolist()
    later = kb.complexes.predict(selection=YEAST)
    assert kb.browse.neighbourhood(kb.protein("H0").id).nodes["group_id"].dropna().tolist() == grouped != []
    assert [row["source"] for row in kb.lookup("H0").complexes] == [human.id]
    assert (kb.complexes.run(taxon="human").id, kb.complexes.run().id) == (human.id, later.id)
    assert kb.browse.counts()["complexes"] == human.summary["complexes"] + later.summary["complexes"]


def test_only_what_a_run_would_use_makes_it_stale(yeast, write):
    kb, strong = yeast, Selection(taxon="yeast", min_weight=0.5)
    whole, filtered = kb.functions.predict(), kb.complexes.predict(selection=strong)
    kb.interactions.score()
    kb.complexes.predict("mcl", Selection(weights="confidence"))
    kb.interactions.score(Selection(around=FAR, hops=3))
    stray = "taxid:9606\ttaxid:559292\t-\t-\t-\n"
    unused = {
        "human.tsv": CLIQUE,
        "virus.mitab": "uniprotkb:P04637\tuniprotkb:P12345\t" + "-\t" * 7 + stray,
        "sets.gmt": "mine\t-\tGEN1X\tGEN2X\n",
        "1abc.pdb": shapes.pdb_text(A=FOLD),
        "2abc.pdb": shapes.pdb_text(A=shapes.relative(FOLD, 1)),
    }
    for name, text in unused.items():
        kb.load(write(name, text), taxon={"human.tsv": "human", "sets.gmt": "yeast"}.get(name))
        assert "stale" not in states(kb).values(), name
    kb.structures.compare()  # of chains that belong to no protein of this organism
    assert "stale" not in states(kb).values()

    (report,) = kb.load(write("weak.tsv", "GEN1X\tGEN201X\t0.1\n"), taxon="yeast")
    assert (states(kb)[whole.id], states(kb)[filtered.id]) == ("stale", "current")
    assert whole.id in report.notes[-1]
    kb.drop("weak")
    assert "stale" not in states(kb).values()


def test_an_ontology_alone_changes_no_run(kb, write):
    kb.load(write("human.tsv", CLIQUE), taxon="human")
    kb.complexes.predict()
    kb.load(write("go.obo", ORGANISM.obo()), write("go.gaf", ORGANISM.gaf()))
    assert list(states(kb).values()) == ["current"]


def test_a_repeated_run_is_superseded_and_not_stale(yeast, write, ppikb):
    kb = yeast
    old = [kb.complexes.predict(), kb.functions.predict("module")]
    kb.load(write("more.tsv", "GEN1X\tGEN201X\n"), taxon="yeast")
    note = f"The inputs of {old[0].id} have changed since; `ppikb runs --rerun` repeats it."
    pair, hits = kb.interactions.pair("GEN1X", "GEN2X"), ["GEN1X", "GEN2X"]
    results = [kb.lookup(BLANK), kb.analyze(hits), pair, kb.export.complexes(), kb.complexes.enrich(old[0])]
    results += [kb.complexes.evaluate(), kb.complexes.get(f"{old[0].id}:1"), kb.browse.term(LEAVES[0])]
    assert all(note in result.notes for result in results)
    assert note in kb.complexes.table().attrs["notes"]
    assert note in kb.queries.run("novel_complexes").attrs["notes"]
    for command in (
        ["lookup", BLANK, "--json"],
        ["pair", *hits],
        ["export", "complexes"],
        ["query", "novel_complexes"],
    ):
        assert ppikb(*command).err.count(note) == 1, command

    new = [repeat for _, repeat in kb.rerun()]
    assert states(kb) == {run.id: "superseded" for run in old} | {run.id: "current" for run in new}
    assert not any(run.stale for run in kb.runs())
    assert kb.rerun() == []
    assert kb.browse.counts()["complexes"] == new[0].summary["complexes"]
    assert "stale" not in ppikb("runs").out


def test_a_run_follows_proteins_that_get_their_organism(kb, write):
    kb.load(write("net.tsv", ORGANISM.edges.to_csv(sep="\t", index=False, header=False)))
    run = kb.complexes.predict()
    kb.load(write("go.obo", ORGANISM.obo()), write("go.gaf", ORGANISM.gaf()))
    assert (run.taxon, kb.protein("GEN1X").taxon) == (0, 4932)
    assert kb.complexes.run(taxon="yeast").id == run.id
    ((_, repeat),) = kb.rerun()
    assert states(kb) == {run.id: "superseded", repeat.id: "current"}


def test_the_areas_have_one_call_shape(yeast, write):
    chains = {f"{n}abc": f"GEN{n}X" for n in range(1, 5)}
    files = [write(f"{entry}.pdb", shapes.pdb_text(A=shapes.relative(FOLD, int(entry[0])))) for entry in chains]
    links = "chain\tprotein\n" + "".join(f"{entry}_A\t{protein}\n" for entry, protein in chains.items())
    yeast.load(*files, write("chains.tsv", links), taxon="yeast")
    for area in (yeast.structures, yeast.complexes, yeast.interactions, yeast.centrality, yeast.functions):
        run = area.predict(selection=YEAST, seed=1)
        assert run.id == area.run().id == area.runs()[0].id == area.repeat(run).id
        assert run.id == area.predict(run.method, YEAST, 1).id
        assert len(area.table()) > 0
        assert area.table(run).attrs["notes"] == run.notes
