import json
import shutil

import pandas as pd
import pytest

from kb import starter
from kb.api.structures import comparison
from kb.errors import KbError
from kb.structure import tmscore
from tests.structures.shapes import fold, pdb_text, relative

OBO = "format-version: 1.2\n" + "".join(
    f"\n[Term]\nid: GO:000000{i}\nname: {name}\nnamespace: molecular_function\n" + "is_a: GO:0000001\n" * (i > 1)
    for i, name in enumerate(["molecular_function", "cutting", "joining"], 1)
)


@pytest.fixture
def models(tmp_path):
    """models("first", range(4)) is a folder of m0.pdb to m3.pdb; even ones share a fold, and so do odd ones."""

    def make(name, numbers):
        (folder := tmp_path / name).mkdir()
        for i in numbers:
            (folder / f"m{i}.pdb").write_text(pdb_text(A=relative(fold(i % 2), i)))
        return folder

    return make


@pytest.fixture
def genes(write):
    return write("genes.tsv", "structure\tgene\n" + "".join(f"m{i}.pdb\tGENE{i}\n" for i in range(24)))


def stored(kb):
    query = "MATCH (a:Structure)-[r:SIMILAR_TO {measure: 'tm-score'}]->(b) WHERE r.score > 0.5 RETURN a.id, b.id"
    return sorted(tuple(row.values()) for row in kb.store.database.read(query))


def test_only_new_and_replaced_chains_are_compared(kb, models, write):
    first = models("first", range(4))
    kb.load(first, write("peptide.pdb", pdb_text(A=fold(0, 8))))
    shutil.rmtree(first)
    once, again = kb.structures.compare(), kb.structures.compare()
    assert (once.compared, once.left_out, again.compared, again.run.id) == (6, ["peptide"], 0, once.run.id)

    kb.load(write("x.pdb", pdb_text(A=fold(0))))
    assert kb.runs()[0].stale
    more = kb.structures.compare()
    assert (more.compared, more.reused, len(kb.runs())) == (4, 6, 1)
    assert stored(kb) == [("m0", "m2"), ("m0", "x"), ("m1", "m3"), ("m2", "x")]

    kb.load(write("x.pdb", pdb_text(A=fold(1))), replace=True)
    assert kb.structures.compare().compared == 4
    assert stored(kb) == [("m0", "m2"), ("m1", "m3"), ("m1", "x"), ("m3", "x")]

    kb.drop("x")
    assert kb.structures.compare().compared == 0
    assert stored(kb) == [("m0", "m2"), ("m1", "m3")]
    assert kb.structures.superpose("m0", "m2.pdb").rmsd < 1.5


def test_an_interrupted_comparison_resumes(kb, models, monkeypatch):
    kb.load(models("all", range(5)))
    whole = tmscore.compare_each

    def interrupted(chains, start):
        yield from whole(chains[:3], start)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(comparison, "SAVE_EVERY", -1)
        patch.setattr(tmscore, "compare_each", interrupted)
        kb.structures.compare()
    resumed = kb.structures.compare()
    assert (resumed.reused, resumed.compared, len(stored(kb))) == (3, 7, 4)


def test_measures_never_mix(kb, models, genes, write):
    assert kb.structures.protein_similarities().empty
    kb.load(models("all", range(4)), genes, write("dali.tsv", "query\ttarget\tz\nm0.pdb:A\tm1.pdb:A\t60\n"), taxon=9606)

    def best(**options):
        pairs = kb.structures.protein_similarities("human", **options)
        return pairs.loc[pairs["score"] > 0.5, ["chain_a", "chain_b", "score"]].to_numpy().tolist()

    assert best() == [["m0", "m1", 60]]
    kb.structures.compare()
    assert [pair[:2] for pair in best()] == [["m0", "m2"], ["m1", "m3"]]
    assert best(measure="dali-z", scaled=True) == [["m0", "m1", 0.75]]
    assert kb.structures.similar("gene0", measure="dali-z")["proteins"].tolist() == [["GENE1"]]
    assert kb.structures.protein_similarities("yeast").empty
    with pytest.raises(KbError, match="stored from 2 up"):
        kb.structures.classify(measure="dali-z", threshold=0.5)


def test_from_files_to_classes_predictions_and_evaluation(kb, ppikb, models, genes, write, tmp_path):
    assert "load PDB or mmCIF" in ppikb("similarity").err
    go = "gene\tgo_id\tevidence\n" + "".join(f"GENE{i}\tGO:000000{2 + i % 2}\tIDA\n" for i in range(1, 24))
    kb.load(models("all", range(24)), genes, write("go.obo", OBO), write("terms.tsv", go), taxon=9606)
    assert "ppikb similarity" in ppikb("evaluate", "structures").err
    assert json.loads(ppikb("similarity", "--json").out)["compared"] == 276

    for options in ([], ["--k", 2]):
        classes = json.loads(ppikb("structure-classes", "--json", *options).out)
        assert {found["name"]: set(found["members"]) for found in classes} == {
            name: {f"GENE{i}" for i in range(first, 24, 2)} for first, name in enumerate(["cutting", "joining"])
        }
    assert ppikb("structure-classes", "--threshold", 0.999, "--json").out.strip() == "[]"

    result = json.loads(ppikb("evaluate", "structures", "--k", 2, "--json", "-o", tmp_path / "rates.tsv").out)
    assert (result["proteins"], result["headline"]["r1"], result["headline"]["coverage"]) == (23, 1, 1)
    assert result["headline"]["r1_shuffled"] < 0.6
    assert pd.read_csv(tmp_path / "rates.tsv", sep="\t")["table"].nunique() == 5
    assert ppikb("evaluate", "structures", "--folds", 99).code == 2

    assert ppikb("functions", "--method", "structure").code == 0
    query = "MATCH (:Protein {name: 'GENE0'})-[:HAS_PREDICTION]->()-[:OF_TERM]->(t) RETURN t.name AS term"
    assert kb.store.database.read(query) == [{"term": "cutting"}]


def test_stale_scores_and_classes_are_repeated(kb, models, genes):
    kb.load(models("first", range(4)), genes)
    kb.structures.compare()
    assert kb.structures.classify().summary["proteins"] == 4
    kb.load(models("second", range(4, 6)))
    kb.rerun()
    newest = kb.structures.run()
    assert (newest.stale, newest.summary["proteins"]) == (False, 6)


def test_one_rerun_leaves_nothing_stale_that_builds_on_the_scores(kb, models, genes, write):
    kb.load(models("first", range(4)), genes, write("net.tsv", "".join(f"GENE{i}\tX{i // 2}\n" for i in range(60))))
    kb.interactions.score()
    kb.structures.compare()
    kb.load(models("second", range(4, 6)))
    assert [old.method for old, _ in kb.rerun()] == ["tm-score", "confidence"]
    assert not any(run.stale for run in kb.runs())


def test_the_starter_chains_fall_into_their_two_folds(kb):
    kb.load(*(file.path for file in starter.FILES if "structure" in file.name))
    assert kb.structures.compare().chains == 42
    classes = kb.structures.classes(kb.structures.classify())
    assert (classes["size"].tolist(), classes["members"][1]) == ([21, 4], ["LDHA", "LDHB", "MDH2", "UEVLD"])
    assert kb.structures.of_protein("f2")["id"].tolist() == ["1bth_H", "1c1u_H"]


def test_chains_that_are_like_nothing(kb, ppikb, models, genes):
    kb.load(models("two", range(2)))
    assert (kb.structures.compare().stored, len(kb.structures.scores()), len(kb.structures.similar("m0"))) == (0, 0, 0)
    kb.load(models("third", [2]))
    kb.structures.compare()
    assert "linked to a protein" in ppikb("structure-classes").err
    kb.load(genes)
    assert kb.structures.similar("GENE1").empty
    assert ppikb("similarity", "--like", "GENE9").code == 0
    assert ppikb("similarity", "--like", "nothing").code == 2
    assert "needs the Gene Ontology" in ppikb("evaluate", "structures").err
