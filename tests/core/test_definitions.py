"""Who may say what a protein is, without the database."""

from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kb.loaders.downloads import ORGANISMS
from kb.loaders.identity.mentions import Authority
from kb.loaders.identity.resolve import resolve
from tests import samples
from tests.core.test_identity import found, from_file, network, table
from tests.readers.examples import both_sides
from tests.readers.parsed import tsv

UNIPROT = "Entry¦Gene Names (primary)¦Gene Names (ordered locus)¦Organism (ID)¦GeneID"
BIOGRID = f"{both_sides('Entrez Gene', 'Official Symbol', 'Organism ID', 'SWISS-PROT Accessions')}¦Experimental System"


@pytest.fixture
def hgnc(write):
    return from_file(write("hgnc.tsv", samples.HGNC))


def mention(name, *claims, taxon=9606):
    return replace(table(name, *claims, taxon=taxon), authority=Authority.MENTION)


def test_a_mention_neither_splits_nor_renames_nor_takes_a_name(hgnc):
    careless = mention(
        "careless",
        *[("entrez:999", "name", "TP53"), ("entrez:999", "id", "P04637")],  # another number for a known gene
        *[("entrez:4193", "name", "HDM2"), ("entrez:4193", "id", "P51587")],  # an old name and another's accession
        *[("entrez:555", "name", "NEW1"), ("entrez:555", "synonym", "p53")],
    )
    names = network("TP53", "P04637", "P51587", "p53", "4193", "999", "NEW1")
    matches = found(resolve([hgnc, careless, names]))
    assert {written: match[1] for written, match in matches.items() if match[0] == "unique"} == {
        **dict.fromkeys(["TP53", "P04637", "p53", "999"], "TP53"),
        **{"P51587": "BRCA2", "4193": "MDM2", "NEW1": "NEW1"},
    }


def test_a_mention_links_an_accession_but_keeps_apart_genes_that_share_one():
    genes = table("genes", ("entrez:801", "name", "CALM1"), ("entrez:801", "id", "P62158"), taxon=9606)
    links = mention(
        "links", ("entrez:805", "name", "CALM2"), ("entrez:805", "id", "P62158"), ("Q96HY3", "name", "CALM1")
    )
    matches = found(resolve([genes, links, network("805", "Q96HY3", "P62158", taxon=9606)]))
    assert matches == {"805": ("unique", "CALM2"), "Q96HY3": ("unique", "CALM1"), "P62158": ("unique", "CALM1")}


def test_a_table_of_ones_own_gives_way_to_a_database_but_its_symbol_beats_an_alias(hgnc):
    claims = [("entrez:1", "name", "TP53"), ("entrez:2", "name", "HDM2")]
    own = replace(table("own", *claims, taxon=9606), authority=Authority.OWN_TABLE)
    matches = found(resolve([hgnc, own, network("TP53", "HDM2")]), show="id")
    assert matches == {"TP53": ("unique", "HGNC:11998"), "HDM2": ("unique", "NCBIGene:2")}


IDS = ["HGNC:11998", "HGNC:1", "entrez:7157", "entrez:4193", "entrez:9", "P04637", "P62805", "P11111", "TP53", "X1"]
NAMES = ["TP53", "MDM2", "p53", "HDM2", "TWIN", "FANCD1", "X1", "X2"]
CLAIMS = st.one_of(
    st.tuples(st.sampled_from(IDS), st.sampled_from(["id", "secondary"]), st.sampled_from(IDS[:-2])),
    st.tuples(st.sampled_from(IDS), st.sampled_from(["name", "previous", "synonym"]), st.sampled_from(NAMES)),
)


@settings(max_examples=15, phases=[Phase.generate])
@given(st.lists(st.lists(CLAIMS, min_size=1, max_size=8), min_size=1, max_size=2))
def test_no_mention_changes_what_a_defined_name_means(tmp_path_factory, claim_lists):
    (path := tmp_path_factory.getbasetemp() / "hgnc.tsv").write_text(samples.HGNC)
    defined = [from_file(path), network(*NAMES[:-2], "HGNC:11998", "7157", "4193", "P04637", "P62805", taxon=9606)]
    alone = resolve(defined)
    together = resolve([*defined, *(mention(f"m{i}", *claims) for i, claims in enumerate(claim_lists))])
    pd.testing.assert_frame_equal(alone.mappings["net"], together.mappings["net"])
    assert all(found(alone, show=shown) == found(together, show=shown) for shown in ("name", "accession"))


def test_an_alias_of_several_genes_is_ambiguous_whatever_its_case_or_kind():
    claims = [("HGNC:1", "synonym", "p21"), ("HGNC:2", "synonym", "P21")]
    claims += [("HGNC:1", "previous", "CBP"), ("HGNC:2", "synonym", "CBP"), ("HGNC:2", "synonym", "ONLY")]
    resolution = resolve([table("genes", *claims), network("p21", "CBP", "ONLY", taxon=9606)])
    assert [match[0] for match in found(resolution).values()] == ["ambiguous", "unique", "ambiguous"]
    assert resolution.by_alias["net"].to_numpy().tolist() == [["ONLY", "HGNC:2"]]


def test_a_file_of_mouse_symbols_matches_no_human_alias(hgnc):
    assert set(found(resolve([hgnc, network("Mdm2", "Brca2", "Lfs1", taxon=9606)]))) == {"Mdm2", "Brca2"}
    assert found(resolve([hgnc, network("MDM2", "BRCA2", "Lfs1", taxon=9606)]))["Lfs1"] == ("unique", "TP53")


def test_a_species_that_is_named_but_not_known_is_another_species(hgnc, write):
    resolution = resolve([hgnc, from_file(write("corum.txt", samples.CORUM_WITH_A_MONKEY))])
    assert sorted(resolution.proteins.query("name == 'TP53'")["taxon"]) == [9606, 32644]


@pytest.mark.parametrize("organism", ORGANISMS.values(), ids=lambda organism: organism.name)
def test_spare_gene_ids_split_no_gene_of_an_organism_that_build_names(write, organism):
    taxon = organism.strain
    entries = tsv(
        UNIPROT,
        f"P0A6Y8¦abcA¦L1¦{taxon}¦93777429;944750;",
        f"P09348¦¦L2¦{taxon}¦45426000;887000;",  # known by its locus alone
        f"P0CE47¦tufA; tufB¦L3; L4¦{taxon}¦947838;948482;",
    )
    pairs = tsv(BIOGRID, f"12930000¦887000¦abcA¦L2¦{taxon}¦{taxon}¦P0A6Y8¦P09348¦Two-hybrid")
    sources = [from_file(write("uniprot.tsv", entries)), from_file(write("biogrid.txt", pairs))]
    resolution = resolve([*sources, network("abcA", "L2", "93777429", "12930000", "P0CE47", taxon=organism.taxon)])
    assert found(resolution, show="id") == {
        **dict.fromkeys(["abcA", "93777429", "12930000"], ("unique", "NCBIGene:944750")),
        "L2": ("unique", "NCBIGene:887000"),
        "P0CE47": ("shared", "NCBIGene:947838", "NCBIGene:948482"),
    }


def test_two_strains_are_one_species_without_any_table(write):
    rows = [f"{a}¦{b}¦motA¦cpxR¦{strain}¦{strain}¦-¦-¦PCA" for a, b, strain in ((91, 92, 511145), (121, 122, 316407))]
    proteins = resolve([from_file(write("biogrid.txt", tsv(BIOGRID, *rows)))]).proteins
    assert proteins[["id", "name"]].to_numpy().tolist() == [["NCBIGene:91", "motA"], ["NCBIGene:92", "cpxR"]]


def test_an_accession_goes_to_the_gene_and_not_to_the_nameless_orf_beside_it():
    claims = [("YHR069C", "name", "RRP4"), ("YHR069C", "id", "P38792"), ("YHR069C-A", "id", "P38792")]
    assert found(resolve([table("ids", *claims), network("P38792")])) == {"P38792": ("unique", "RRP4")}


def test_a_former_symbol_in_an_older_table_does_not_rename_the_gene(hgnc):
    older = table("a_older", ("HGNC:1101", "name", "FANCD1"))
    assert found(resolve([older, hgnc, network("BRCA2")])) == {"BRCA2": ("unique", "BRCA2")}
