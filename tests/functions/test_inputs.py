"""Function prediction as the loaded data change."""

from dataclasses import replace
from itertools import combinations

import pytest

from kb import Selection
from kb.errors import KbError
from tests.functions.test_stored import BLANK, LONELY, WORLD, load


def test_electronic_labels_are_announced_and_a_run_follows_its_inputs(kb, ppikb, tmp_path):
    load(kb, tmp_path, replace(WORLD, rows=WORLD.rows.assign(evidence="IEA")))
    assert "electronic annotations are used" in ppikb("functions", "--method", "neighbours").err
    with pytest.raises(KbError, match="too little to learn from"):
        kb.functions.predict(evidence="experimental")
    kb.drop(kb.functions.run().id)  # a run on the whole network would stay the current one
    near = kb.functions.predict("neighbours", Selection(around=BLANK))
    assert "no partner in the network that was used" in kb.lookup("GEN230X").no_prediction

    (tmp_path / "more.tsv").write_text(f"{LONELY}\t{BLANK}\nGEN1X\t{BLANK}\n")
    kb.load(tmp_path / "more.tsv", taxon=4932)
    assert "--rerun" in kb.lookup(LONELY).notes[0]
    repeated = {old.id: new for old, new in kb.rerun()}
    assert repeated[near.id].summary["considered"] > near.summary["considered"]
    kb.drop("yeast")
    with pytest.raises(KbError, match="no GO annotations are loaded"):
        kb.functions.predict()


def test_structures_predict_without_a_network_and_then_join_the_ensemble(kb, tmp_path):
    chains = {protein: f"{1 + number // 100}a{number % 100:02}_A" for number, protein in enumerate(WORLD.leaf)}
    alike = [(a, b) for a, b in combinations(chains, 2) if WORLD.leaf[a] == WORLD.leaf[b]]
    scores = "#PDBchain1\tPDBchain2\tTM1\tTM2\tRMSD\tID1\tID2\tIDali\tL1\tL2\tLali\n" + "".join(
        f"{chains[a]}.pdb:A\t{chains[b]}.pdb:A\t0.8\t0.8\t1.0\t0.5\t0.5\t0.5\t100\t100\t90\n" for a, b in alike
    )
    links = "structure\tgene\n" + "".join(f"{chain}\t{protein}\n" for protein, chain in chains.items())
    load(kb, tmp_path, **{"scores.tsv": scores, "chains.tsv": links})
    assert kb.functions.predict(network_only=True).summary["structures_used"] == 0
    reasons = kb.functions.table(kb.functions.predict(), BLANK)["reasons"][0]
    assert any("with a similar structure" in reason for reason in reasons)

    kb.drop("net", *(run.id for run in kb.runs()))
    assert kb.functions.table(kb.functions.predict("structure"), BLANK)["term"][0] == WORLD.leaf[BLANK]
    assert "no structure of it" in kb.lookup(LONELY).no_prediction
    fmax = kb.functions.evaluate(["structure", "neighbours", "naive"]).summary.set_index("method")["fmax"]
    assert fmax["structure"] > fmax["naive"] > fmax["neighbours"] == 0
