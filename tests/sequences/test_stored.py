"""Sequences and homologues in the knowledge base."""

import json

import pytest
from pandas.testing import assert_frame_equal

from kb.dashboard.site import Site
from kb.loaders.read import read_file
from tests.dashboard.visitor import Visitor
from tests.data import real
from tests.graph_checks import column, snapshot
from tests.readers.examples import EXAMPLES
from tests.sequences.families import fasta, protein, relative

HUMAN = {f"G{number}": protein(number, 120) for number in range(300)} | {"G0B": relative(protein(0, 120), 1, 0.2)}
MOUSE = {f"Gm{number}": relative(protein(number, 120), 2, 0.1) for number in range(300)}
M8 = "{}\t{}\t{}\t100\t5\t0\t1\t100\t1\t100\t{}\t{}\n"


@pytest.fixture
def human(kb, write):
    kb.load(write("human.fasta", fasta(HUMAN, " OX=9606")))
    return kb


def test_only_new_sequences_are_searched_and_the_result_is_the_same(human, write, ppikb):
    first = human.homologues.find()
    assert (first.summary["searched"], first.summary["pairs"]) == (301, 1)
    assert human.homologues.find().id == first.id

    human.load(
        write("mouse.fasta", fasta(MOUSE, " OX=10090")), write("one.fasta", fasta({"G5B": HUMAN["G5"]}, " OX=9606"))
    )
    assert "have changed" in ppikb("lookup", "G0").err
    ((_, second),) = human.rerun()
    assert (second.summary["searched"], second.summary["pairs"]) == (301, 304)
    assert [run.id for run in human.runs()] == [second.id]
    stepwise = human.homologues.table()
    human.drop(second.id)
    assert human.homologues.find().summary["searched"] == 602
    assert_frame_equal(human.homologues.table(), stepwise)

    human.load(write("one.fasta", fasta({"G5B": protein(999)}, " OX=9606")), replace=True)
    assert human.homologues.find().summary["searched"] == 1
    assert human.homologues.of("G5B").empty and human.homologues.of("G5")["name"].tolist() == ["Gm5"]


def test_every_interface_shows_them(human, ppikb):
    site = Site(human, read_only=True)
    assert "not been searched" in Visitor(site, "protein", "Sequence", id="G0").run().text
    assert "1 pair of homologues among 301 sequences" in ppikb("homologues").err
    (row,) = json.loads(ppikb("homologues", "--json").out)
    assert (row["query"], row["target"], row["identity"]) == ("G0", "G0B", pytest.approx(80, abs=3))
    assert column(human, "MATCH ({name: 'G0B'})-[r:HOMOLOGOUS_TO]-() RETURN [r.bits, r.evalue]") == [
        [row["bits"], row["evalue"]]
    ]
    report = human.lookup("G0B")
    assert (report.sequence, report.homologues[0]["name"]) == (HUMAN["G0B"], "G0")
    assert "Homologues (1)" in ppikb("lookup", "G0").out and HUMAN["G0"] in ppikb("lookup", "G0", "--all").out
    assert Visitor(site, "protein", "Sequence", id="G0").run().tables["G0 homologues"]["bits"] == [row["bits"]]
    assert "No homologue" in Visitor(site, "protein", "Sequence", id="G1").run().text


def test_a_protein_takes_the_sequence_of_its_accession_or_else_the_longest(kb, write):
    empty = snapshot(kb)
    entries = ">sp|P04637|P53_HUMAN OX=9606 GN=TP53\nMEEPQ\n>sp|P04637-2|P53_HUMAN OX=9606 GN=TP53\nMEEPQSDPSV\n"
    entries += (
        ">ENSP00000000001.1 pep gene:ENSG00000000009.1\nMKV\n>ENSP00000000002.1 pep gene:ENSG00000000009.1\nMKVL\n"
    )
    kb.load(write("isoforms.fasta", entries))
    assert (kb.lookup("TP53").sequence, kb.lookup("ENSG00000000009").sequence) == ("MEEPQ", "MKVL")
    assert sorted(kb.homologues.sequences()["sequence"]) == ["MEEPQ", "MKVL"]
    kb.drop("isoforms")
    assert snapshot(kb) == empty


def test_with_no_sequences_it_says_how_to_get_them(kb, write, ppikb):
    kb.load(write("names.tsv", EXAMPLES["uniprot-tsv"]), write("net.tsv", "TP53\tMDM2\n"))
    outcome = ppikb("homologues")
    assert outcome.code == 2 and "None were kept of names" in outcome.err and "--replace" in outcome.err
    kb.load(write("mouse.fasta", fasta(MOUSE, " OX=10090")))
    assert "The organism of net has no sequences" in ppikb("homologues").err


@pytest.mark.parametrize(
    ("header", "scale"),
    [
        ("", 1),
        ("# BLASTP 2.16.0+\n# Query: G0\n# 3 hits found\n", 1),
        ("", 0.01),
        ("query\ttarget\tfident\talnlen\tmismatch\tgapopen\tqstart\tqend\ttstart\ttend\tevalue\tbits\n", 0.01),
    ],
)
def test_other_programs_tables_load_in_its_place(human, write, ppikb, header, scale):
    human.load(write("mouse.fasta", fasta(MOUSE, " OX=10090")))
    rows = [
        ("G1", "G1", 100, 0, 300),
        ("G1", "Gm7", 62, 1e-30, 120),
        ("Gm7", "G1", 61, 1e-31, 121),
        ("G1", "G2", 20, 2, 21),
    ]
    text = "".join(M8.format(a, b, f"{identity * scale:.3f}", f"{e:.2e}", bits) for a, b, identity, e, bits in rows)
    (loaded,) = human.load(write("hits.m8", header + text))
    assert (loaded.dataset.format, loaded.dataset.stored, loaded.dataset.merged) == ("blast", 1, 1)
    assert loaded.dataset.skipped == {"a protein with itself": 1, "E-value above 0.001": 1}
    (found,) = human.lookup("G1").homologues
    assert [found[key] for key in ("name", "taxon", "bits", "identity", "source")] == ["Gm7", 10090, 121, 61, "hits"]


def test_a_name_that_two_organisms_have_is_not_guessed(human, write):
    human.load(write("mouse.fasta", fasta({"G1": protein(0)}, " OX=10090")))
    (loaded,) = human.load(write("hits.m8", M8.format("G1", "G2", "62.0", "1.0e-30", 120)))
    assert loaded.dataset.skipped == {"name of several genes": 1}


def test_a_loaded_table_needs_no_sequences(kb, write, ppikb):
    kb.load(write("hits.tsv", "qseqid\tsseqid\tevalue\tbitscore\nsp|P04637|P53_HUMAN\tO15350\t1e-80\t270\n"))
    (row,) = json.loads(ppikb("homologues", "--json").out)
    assert (row["query"], row["target"], row["bits"], row["identity"]) == ("O15350", "P04637", 270, None)


def test_uniprots_files_keep_their_sequences(write):
    flat = read_file(write("entry.dat", EXAMPLES["uniprot-flat"])).tables["sequences"]
    assert flat[["protein", "sequence"]].to_numpy().tolist() == [["P05453", "MSDSNQ"]]
    table, entries = (
        read_file(real(f"proteins/yeast_uniprot.{kind}.gz")).tables["sequences"].set_index("protein")["sequence"]
        for kind in ("tsv", "fasta")
    )
    assert (len(table), len(entries), len(entries["P05453"])) == (6741, 6060, 685)
    assert table["P05453"] == entries["P05453"]
