import pandas as pd
import pytest

from kb import KbError, Selection
from kb.graph.layers import Edges, Nodes
from kb.graph.runs import Result
from kb.store import runs
from kb.store.snapshot import Snapshot
from tests import samples
from tests.graph_checks import column, snapshot

MEMBERS = "MATCH (:Run)-[:PRODUCED]->(:Complex)<-[:MEMBER_OF]-(p) RETURN p.name ORDER BY p.name"
EVERYONE = ["BRCA2", "H4C1", "MDM2", "PALB2", "TP53"]


def one_complex(kb, **settings):
    """A run that puts the whole network into one complex."""
    inputs = Snapshot(kb.store, Selection(datasets="symbols"))
    network = inputs.network

    def compute():
        return Result(
            [Nodes("Complex", pd.DataFrame({"id": [1], "name": "all", "predicted": True, "tags": [["x", "y"]]}))],
            [
                Edges("Protein", "MEMBER_OF", "Complex", pd.DataFrame({"start": network.proteins, "end": 1})),
                Edges("Complex", "ENRICHED_FOR", "GOTerm", pd.DataFrame({"start": [1], "end": "GO:0006281", "p": 0.5})),
            ],
            {"degrees": pd.DataFrame({"protein": network.proteins, "degree": network.degrees})},
            {"complexes": 1},
        )

    about = {"kind": "complexes", "method": "all", "uses": ["interactions"]} | settings
    return runs.perform(inputs, compute, network=network, **about)


@pytest.fixture
def network_kb(kb, write):
    kb.load(write("symbols.tsv", samples.BY_SYMBOL), write("go.obo", samples.OBO))
    return kb


def test_a_run_is_stored_with_its_provenance_and_dropped_without_trace(network_kb):
    kb, before = network_kb, snapshot(network_kb)
    run = one_complex(kb, parameters={"size": 5}, seed=3)

    (row,) = kb.cypher("MATCH (r:Run)-[:USED]->(d:Dataset) RETURN r.id, r.parameters, r.seed, r.complexes, d.name").rows
    assert row == ["all-1", '{"size": 5}', 3, 1, "symbols"]
    assert column(kb, MEMBERS) == EVERYONE
    assert kb.cypher("MATCH (c:Complex)-[e:ENRICHED_FOR]->(t) RETURN c.id, c.tags, e.p, t.name").rows == [
        ["all-1:1", ["x", "y"], 0.5, "DNA repair"]
    ]
    assert Snapshot.of(kb.store).network_of(run).digest() == kb.network().digest()
    kb.drop(run.id)
    assert snapshot(kb) == before


def test_the_same_run_is_reused_and_lookups_show_the_newest(network_kb):
    first, again, other = (one_complex(network_kb, seed=seed) for seed in (1, 1, 2))
    assert first.id == again.id != other.id
    assert [row["source"] for row in network_kb.lookup("TP53").complexes] == [other.id]


def test_a_run_survives_changes_of_id_and_the_loss_of_its_network(network_kb, write):
    kb = network_kb
    run, before = one_complex(kb), snapshot(kb)
    kb.load(write("hgnc.tsv", samples.HGNC))
    assert column(kb, "MATCH (p:Protein {name: 'TP53'})-[:MEMBER_OF]->() RETURN p.id") == ["HGNC:11998"]
    assert "HGNC:11998" in Snapshot.of(kb.store).network_of(run)
    kb.drop("hgnc")
    assert snapshot(kb) == before
    kb.drop("symbols", "go")
    assert column(kb, MEMBERS) == EVERYONE


def test_a_run_is_stale_only_while_its_inputs_differ(network_kb, write):
    kb = network_kb
    one_complex(kb)
    kb.load(write("other.tsv", "X1\tX2\n"))
    assert not kb.runs()[0].stale
    kb.load(write("symbols.tsv", samples.BY_SYMBOL + "MDM2\tPALB2\t0.2\n"), replace=True)
    assert kb.runs()[0].stale
    assert kb.lookup("TP53").stale_runs == ["all-1"]
    kb.load(write("symbols.tsv", samples.BY_SYMBOL), replace=True)
    assert not kb.runs()[0].stale
    assert column(kb, "MATCH (:Run)-[:USED]->(d) RETURN d.name") == ["symbols"]


def test_a_named_run_never_overwrites(network_kb):
    one_complex(network_kb, name="mine")
    for taken in ("mine", "symbols"):
        with pytest.raises(KbError, match="is taken"):
            one_complex(network_kb, name=taken)


def test_rerun_repeats_a_stale_run_once_and_deletes_nothing(network_kb, write, ppikb):
    network_kb.complexes.predict("mcl", inflation=3)
    assert "runs --rerun" in ppikb("load", write("more.tsv", "TP53\tPALB2\t0.9\n")).err
    for command in (["complexes", "--run", "mcl-1"], ["export", "complexes"], ["lookup", "TP53"]):
        assert "The inputs of mcl-1 have changed" in ppikb(*command).err
    assert "mcl-1 is now mcl-2" in ppikb("runs", "--rerun").err
    assert [(run.state, run.parameters["inflation"]) for run in network_kb.runs()] == [
        ("superseded", 3),
        ("current", 3),
    ]
    assert "superseded" in ppikb("runs").out
    assert "No run needs repeating" in ppikb("runs", "--rerun").err
