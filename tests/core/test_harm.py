"""A load that would cost other datasets rows, and names that match through an alias."""

import json

import pytest

from kb import InputError, KbError
from tests import samples
from tests.graph_checks import snapshot

RIVAL = "hgnc_id\tsymbol\talias_symbol\nHGNC:99\tTP53\t\n"


@pytest.fixture
def filled(kb, write):
    kb.load(write("hgnc.tsv", samples.HGNC), write("net.tsv", samples.BY_SYMBOL))
    return kb


def test_a_load_that_makes_rows_unusable_is_refused_unless_forced(filled, ppikb, write):
    before, rival = snapshot(filled), write("rival.tsv", RIVAL)
    refused = ppikb("load", rival)
    assert refused.code == 2
    assert "3 rows of net (name of several genes: TP53)" in refused.err and "--force" in refused.err
    assert snapshot(filled) == before

    assert "This load leaves out 3 rows of net" in ppikb("load", rival, "--force").out
    assert filled.network().edge_count == 1
    filled.drop("rival")
    assert snapshot(filled) == before


def test_a_load_that_leaves_a_dataset_without_its_organism_is_refused(filled, write):
    with pytest.raises(KbError, match=r"4 rows of net \(organism no longer clear"):
        filled.load(write("chimp.tsv", samples.BY_SYMBOL + "TP53\tPALB2\t0.1\n"), taxon=9598)


def test_a_first_gene_table_may_cost_a_hundredth_and_an_ontology_its_withdrawn_terms(kb, write):
    rows = "".join(f"TP53\tG{i}\n" for i in range(100)) + "TWIN\tTP53\n"
    kb.load(write("net.tsv", rows), write("go.gaf", samples.gaf(("P04637", "TP53", "GO:9999999"))), taxon="human")
    assert kb.load(write("hgnc.tsv", samples.HGNC))[0].costs == [
        "This load leaves out 1 row of net (name of several genes: TWIN)."
    ]
    assert "1 row of go (GO term not in the ontology" in str(kb.load(write("terms.obo", samples.OBO))[0])
    with pytest.raises(KbError, match="1 row of net"):  # a second table has no such allowance
        kb.load(write("more.tsv", "hgnc_id\tsymbol\talias_symbol\nHGNC:7\tA7\tG1\nHGNC:8\tA8\tG1\n"))


def test_a_few_proteins_of_another_species_take_no_name_from_a_defined_one(filled, write):
    filled.load(
        write("corum.txt", samples.CORUM_WITH_A_MONKEY + "3\tp53\tHuman\tP04637;Q00987\t7157;4193\tTP53;MDM2\t\n")
    )
    assert (filled.protein("TP53").taxon, filled.protein("TP53", 32644).taxon) == (9606, 32644)


def test_an_alias_in_a_loaded_file_is_shown_and_can_be_corrected(filled, ppikb, write):
    screen = write("screen.tsv", "HDM2\tPALB2\nTWIN\tTP53\n")
    assert "Matched through an alias (1): HDM2 as MDM2." in ppikb("load", screen).out
    (row,) = json.loads(ppikb("datasets", "screen", "--aliases", "--json").out)
    assert (row["written"], row["name"]) == ("HDM2", "MDM2")

    (report,) = filled.load(screen, replace=True, correct={"HDM2": "H4C1", "TWIN": "HGNC:6973"})
    assert (report.dataset.stored, report.dataset.alias_note) == (2, "")
    assert "H4C1" in [partner["name"] for partner in filled.lookup("PALB2").partners]
    with pytest.raises(InputError, match="has no 'HDM3' to correct"):
        filled.load(screen, replace=True, correct="HDM3=MDM2")


def test_every_command_that_takes_a_name_says_when_it_is_an_alias(filled, ppikb, write):
    remark = "p53 was taken as TP53 (HGNC:11998), of which it is an alias."
    for command in ("lookup p53", "pair p53 MDM2", "query partners protein=p53", "complexes --method mcl --around p53"):
        assert remark in ppikb(*command.split()).err
        ppikb("lookup", "HDM2")  # within one process, a message is not said twice running
    assert (filled.lookup("p53").remark, filled.lookup("TP53").remark) == (remark, "")

    hits = write("hits.txt", "p53\nTWIN\nPALB2\n")
    assert "Matched through an alias (1): p53 as TP53" in ppikb("analyze", hits).err
    corrected = json.loads(ppikb("analyze", hits, "--correct", "p53=MDM2", "--correct", "TWIN=BRCA2", "--json").out)
    assert [(row["name"], row["alias"]) for row in corrected["identifiers"]] == [
        (name, None) for name in ("MDM2", "BRCA2", "PALB2")
    ]
    assert "Identifiers were corrected: p53 to MDM2, TWIN to BRCA2." in corrected["methods"]
