import json
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import special

from kb import Selection
from kb.interactions.features import LABELS
from tests.pair_world import World, accession

W = World()
HUMAN = Selection(taxon="human")
EDGES = [pair for pair in W.records if pair[0] != pair[1] and pair[1] in W.genes]
COEXPRESSED = {pair: 100 + 20 * i for i, pair in enumerate(EDGES[:30])}


@pytest.fixture(scope="module")
def loaded(module_kb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    header = (
        "protein1 protein2 neighborhood fusion cooccurence coexpression experimental database textmining combined_score"
    )
    rows = [f"9606.{a} 9606.{b} 0 0 0 {score} 500 0 0 900" for (a, b), score in COEXPRESSED.items()]
    (folder / "string.txt").write_text("\n".join([header, *rows]) + "\n")
    module_kb.load(*W.write(folder), folder / "string.txt")
    return module_kb


@pytest.fixture
def scored(loaded):
    run = loaded.interactions.score(HUMAN)
    yield run
    loaded.drop(*(run.id for run in loaded.runs()))


def test_a_pair_before_any_run_has_every_feature_and_they_add_up(loaded):
    a, b = next(iter(COEXPRESSED))
    found = loaded.interactions.pair(a.lower(), accession(b))
    values = found.features.set_index("feature")["value"]
    assert found.run is None
    assert set(values.index) == set(LABELS) - {"cellular_component"}
    assert values["coexpression"] == pytest.approx(0.1)
    assert values["further_sources"] == ("screen" in W.records[a, b]) + len(W.papers.get((a, b), []))
    assert found.confidence == pytest.approx(special.expit(found.baseline + found.features["contribution"].sum()))
    assert dict(found.evidence[["dataset", "weight"]].to_numpy()) == W.records[a, b] | {"string": 0.9}
    assert set(found.shared_partners["name"]) == set(nx.common_neighbors(W.network, a, b))
    assert found.path["name"].tolist() == [a, b]


def test_a_distant_pair_gets_a_shortest_path_and_a_low_confidence(loaded):
    far, steps = max(nx.shortest_path_length(W.network.subgraph(W.genes), "GENE00").items(), key=lambda row: row[::-1])
    found = loaded.interactions.pair("GENE00", far)
    assert len(found.path) == steps + 1
    assert all(W.network.has_edge(*step) for step in pairwise(found.path["name"]))
    assert found.evidence.empty
    assert found.confidence < 0.5


def test_unusual_pairs(loaded):
    itself = loaded.interactions.pair("GENE00", "GENE00")
    assert (sorted(itself.evidence["dataset"]), itself.confidence) == (["papers", "screen"], None)
    assert loaded.interactions.pair("GENE40", "P03126").evidence["dataset"].tolist() == ["host"]
    without_network = loaded.interactions.pair("P03126", "P03126")
    assert any("at least 50 interactions" in note for note in without_network.notes)
    shared = loaded.interactions.pair("GENE00", "GENE01").shared_complexes
    assert shared["name"].tolist() == ["bridge", "module 0"]


def test_a_run_stores_what_pair_explains(loaded, ppikb):
    before = loaded.interactions.pair(*EDGES[0]).confidence
    printed = json.loads(ppikb("score-interactions", "--taxon", "human", "--candidates", 12, "--json").out)
    query = "MATCH (a)-[r:{}]-(b) WHERE a.name < b.name RETURN a.name, b.name, r.confidence"
    known, new = (
        {(a, b): confidence for a, b, confidence in loaded.cypher(query.format(kind)).rows}
        for kind in ("INTERACTION_CONFIDENCE", "PREDICTED_INTERACTION")
    )
    assert set(known) == set(EDGES)
    assert len(new) == len(printed["predicted_interactions"]) == 12
    assert not set(new) & set(known)
    assert known[EDGES[0]] == pytest.approx(before)
    for pair in (EDGES[0], EDGES[-1], next(iter(new))):
        found = json.loads(ppikb("pair", *pair, "--json").out)
        assert found["confidence"] == pytest.approx((known | new)[pair])
        assert (found["run"], found["probability"] is not None) == (loaded.interactions.run().id, pair in new)
    assert "It is predicted" in ppikb("pair", *next(iter(new))).out
    partners = loaded.interactions.of("GENE00")
    assert set(partners.loc[~partners["predicted"], "name"]) == set(W.network["GENE00"])
    loaded.drop(loaded.interactions.run().id)


def test_confidences_are_weights_and_go_is_called_circular(loaded, scored):
    weighted = Selection(taxon="human", weights="confidence")
    weights = loaded.network(weighted).to_frame().merge(loaded.interactions.confidences(scored))
    assert len(weights) == len(EDGES)
    np.testing.assert_allclose(weights["weight"], weights["confidence"], rtol=1e-6)
    assert "circular" in loaded.complexes.predict("mcl", weighted).notes[0]
    loaded.interactions.score(HUMAN, go=False)
    assert not loaded.complexes.predict("mcl", weighted).circularity


def test_a_pair_of_an_unselected_dataset_is_not_predicted(loaded, scored):
    run = loaded.interactions.score(Selection("screen"), candidates=1000)
    predicted = loaded.cypher(
        "MATCH (a)-[:PREDICTED_INTERACTION {run: $run}]->(b) RETURN a.name, b.name", {"run": run.id}
    )
    assert predicted.rows
    assert not any(W.network.has_edge(*pair) for pair in predicted.rows)


def test_a_prediction_that_a_new_dataset_reports_is_one_no_longer(loaded, scored, write):
    best = loaded.interactions.predicted().iloc[0]
    loaded.load(write("later.tsv", f"{best.name_a}\t{best.name_b}\n"))
    assert len(loaded.interactions.predicted()) == scored.summary["predicted"] - 1
    assert loaded.interactions.pair(best.a, best.b).run is None
    ((_, repeated),) = loaded.rerun()
    assert repeated.summary["scored"] == len(EDGES) + 1
    loaded.drop("later")


def test_evaluation_and_its_refusals(loaded, ppikb):
    result = json.loads(ppikb("evaluate", "interactions", "--taxon", "human", "--hold-out", 0.2, "--json").out)
    auroc = pd.DataFrame(result["scores"]).set_index("predictor")["auroc"]
    assert result["held_out"] == round(0.2 * len(EDGES))
    assert auroc["Confidence"] > 0.7
    assert "Co-expression" not in auroc
    assert "degree-matched" in ppikb("evaluate", "interactions", "--taxon", "human").out
    for arguments, message in [
        (["evaluate", "interactions", "--taxon", "human", "--hold-out", "10"], "at most 0.5"),
        (["score-interactions", "--dataset", "string"], "at least 50 interactions"),
        (["score-interactions", "--taxon", "yeast"], "no interactions match"),
        (["pair", "GENE00", "GENE0O"], "did you mean"),
    ]:
        outcome = ppikb(*arguments)
        assert outcome.code == 2
        assert message in outcome.err
    assert not loaded.runs()
