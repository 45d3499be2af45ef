"""Identifier resolution, from files but without the database."""

from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kb.loaders.identity.keys import parse
from kb.loaders.identity.mentions import Mentions, mentions_in, references_of
from kb.loaders.identity.resolve import resolve
from kb.loaders.read import read_file
from tests import samples
from tests.data import real


def from_file(path, taxon=0):
    return mentions_in(read_file(path), path.name, taxon)


def table(name, *claims, taxon=0):
    rows = pd.DataFrame(claims, columns=["subject", "role", "value"], dtype="str")
    return Mentions(name, rows, references_of({"identifiers": rows}), taxon)


def network(*identifiers, name="net", taxon=0):
    edges = pd.DataFrame({"a": identifiers, "b": identifiers}, dtype="str")
    return Mentions(name, None, references_of({"interactions": edges}), taxon)


def found(resolution, source="net", show="name"):
    """For each identifier of a source, how it matched and what."""
    rows = resolution.mappings[source]
    rows = rows.assign(shown=rows["protein"].map(resolution.proteins.set_index("id", drop=False)[show]))
    return {written: (its["match"].iloc[0], *sorted(its["shown"])) for written, its in rows.groupby("written")}


@pytest.fixture
def hgnc(write):
    return from_file(write("hgnc.tsv", samples.HGNC))


def test_every_spelling_finds_the_one_protein(hgnc):
    spellings = ["TP53", "tp53", "p53", "P04637", "uniprotkb:P04637-2", "sp|P04637|P53_HUMAN", "7157", "GeneID:7157"]
    spellings += ["HGNC:11998", "ENSG00000141510.17", "9606.TP53"]
    resolution = resolve([hgnc, network(*spellings)])
    assert set(found(resolution).values()) == {("unique", "TP53")}
    assert len(resolution.proteins) == 6


def test_spellings_of_an_orf_are_one_protein_without_any_table():
    resolution = resolve([network("ydr172w", "YDR172W", "4932.YDR172W")])
    assert resolution.proteins[["id", "taxon"]].to_numpy().tolist() == [["YDR172W", 4932]]


def test_genes_are_never_merged_on_an_alias_or_an_accession(hgnc):
    assert found(resolve([hgnc, network("TWIN", "P62805", "PALB2", "HIST1H4B")])) == {
        "TWIN": ("ambiguous", "BRCA2", "MDM2"),
        "P62805": ("shared", "H4C1", "H4C2"),
        "PALB2": ("unique", "PALB2"),  # a primary name wins over BRCA2's alias
        "HIST1H4B": ("unique", "H4C2"),
    }


def test_a_gaf_alone_keeps_apart_the_orfs_that_share_an_accession(write):
    rows = [("P02309", "HHF1", "GO:0006281", "IDA", "", "HHF1|HHF2|YBR009C|YNL030W")]
    rows += [("P05453", "SUP35", "GO:0006281", "IDA", "", "SUP35|YDR172W|GST1")]
    gaf = from_file(write("yeast.gaf", samples.gaf(*rows, taxon=559292)))
    assert found(resolve([gaf, network("YBR009C", "YNL030W", "P02309", "Sup35")]), show="id") == {
        "YBR009C": ("unique", "YBR009C"),
        "YNL030W": ("unique", "YNL030W"),
        "P02309": ("shared", "YBR009C", "YNL030W"),
        "Sup35": ("unique", "YDR172W"),
    }


def test_products_follow_their_gene_by_secondary_accession_and_by_symbol(hgnc, write):
    uniprot = table("uniprot", ("P04637", "secondary", "Q15086"), taxon=9606)
    rows = [("Q15086", "OLD53", "GO:0006281"), ("K7PPA8", "TP53", "GO:0006281"), ("A0A000", "FANCD1", "GO:0006281")]
    resolution = resolve([hgnc, uniprot, from_file(write("old.gaf", samples.gaf(*rows)))])
    assert found(resolution, "old.gaf", "accession") == {
        "Q15086": ("unique", "P04637"),
        "K7PPA8": ("unique", "P04637"),
        "A0A000": ("unique", "P51587"),
    }


def test_tables_join_through_an_accession_only_when_it_is_one_to_one():
    by_entrez = table("a", ("entrez:1", "id", "P11111"), ("entrez:2", "id", "P22222"), ("entrez:3", "id", "P22222"))
    by_ensembl = table("b", ("ENSG00000000001", "id", "P11111"), ("ENSG00000000002", "id", "P22222"))
    resolution = resolve([replace(by_entrez, taxon=9606), by_ensembl])
    assert list(resolution.proteins["id"]) == ["ENSG00000000002", "NCBIGene:1", "NCBIGene:2", "NCBIGene:3"]


def test_one_table_cannot_make_an_accession_shared_against_the_others():
    right = [("YER148W", "id", "P13393"), ("YER148W-A", "id", "A0A023PZ94")]
    tables = [table("a", *right), table("b", *right), table("wrong", ("YER148W-A", "id", "P13393"))]
    assert found(resolve([*tables, network("P13393")])) == {"P13393": ("unique", "YER148W")}


def test_an_organism_that_no_database_knows_works_with_its_own_identifiers():
    claims = [
        ("g0001", "name", "abcA"),
        ("g0001", "id", "P11111"),
        ("g0002", "name", "abcA"),
        ("g0002", "id", "P11111"),
    ]
    resolution = resolve([table("own", *claims, ("g0003", "name", "xyzB")), network("g0001", "g0002", "XYZB", "g0009")])
    assert [match[1] for match in found(resolution, show="id").values()] == ["g0003", "g0001", "g0002", "g0009"]


def test_gene_models_are_not_taken_for_string_ids():
    models = ["29648.m001975", "29649.m001975", "1234.t1"]
    assert sorted(resolve([network(*models, taxon=3988)]).proteins["name"]) == sorted(models)


def test_the_same_name_or_number_elsewhere_is_another_protein(hgnc):
    human, yeast = network("CDC42", "11998", name="human", taxon=9606), network("CDC42", name="yeast", taxon=4932)
    ids = set(resolve([hgnc, human, yeast]).proteins["id"])
    assert {"9606.CDC42", "4932.CDC42", "9606.11998", "HGNC:11998"} <= ids


def test_case_decides_between_equal_names():
    genes = table("fly", ("FBgn0000462", "name", "dl"), ("FBgn0000463", "name", "Dl"), taxon=7227)
    matches = found(resolve([genes, network("dl", "Dl", "DL")]))
    assert matches == {"dl": ("unique", "dl"), "Dl": ("unique", "Dl"), "DL": ("ambiguous", "Dl", "dl")}


def test_a_symbol_in_the_form_of_an_accession_is_not_taken_for_one():
    symbols = resolve([network("P2RY12", "TP53", "MDM2")]).proteins
    accessions = resolve([network("P04637", "Q00987")]).proteins
    assert symbols["accession"].isna().all()
    assert accessions["accession"].tolist() == ["P04637", "Q00987"]


def test_the_organism_is_the_one_that_matches_and_a_close_call_is_flagged(hgnc):
    def verdict(*identifiers, beside=()):
        return resolve([hgnc, *beside, network(*identifiers)]).verdicts["net"]

    assert verdict("TP53", "MDM2", "NEW1").taxon == 9606
    assert verdict("TP53", *(f"GENE{i}" for i in range(20))).taxon == 0
    assert verdict("Mdm2", "Brca2", "Palb2").close_call  # written as the mouse's are
    assert verdict("TP53", "MDM2", beside=[network("TP53", "MDM2", name="chimp", taxon=9598)]).close_call
    assert verdict("Mdm2", "Brca2", beside=[network("Mdm2", "Brca2", name="mouse", taxon=10090)]).taxon == 10090


def test_a_human_network_is_not_taken_for_yeast_on_shared_symbols():
    yeast, human = from_file(real("proteins/yeast_ids.tsv")), from_file(real("networks/human_hprd.tsv"))
    verdicts = resolve([yeast, human]).verdicts
    assert (verdicts[yeast.name].taxon, verdicts[human.name].taxon) == (4932, 0)


STABLE = ["HGNC:1", "HGNC:2", "entrez:1", "entrez:2", "P11111", "P22222", "ENSP00000000001", "g1", "g2"]
CLAIMS = st.one_of(
    st.tuples(st.sampled_from(STABLE), st.sampled_from(["id", "secondary"]), st.sampled_from(STABLE)),
    st.tuples(st.sampled_from(STABLE), st.sampled_from(["name", "previous", "synonym"]), st.sampled_from("ABC")),
)


@settings(max_examples=15, phases=[Phase.generate])
@given(st.lists(st.lists(CLAIMS, min_size=1, max_size=6), min_size=1, max_size=3))
def test_any_claims_resolve_in_any_order_and_keep_hgnc_genes_apart(claim_lists):
    datasets = [table(f"t{i}", *claims, taxon=9606) for i, claims in enumerate(claim_lists)]
    datasets.append(network(*STABLE, "A", "B", taxon=9606))
    resolution = resolve(datasets)
    pd.testing.assert_frame_equal(resolution.proteins, resolve(datasets[::-1]).proteins)
    assert resolution.proteins["id"].is_unique
    matches = found(resolution, show="id")
    assert set(matches) == {*STABLE, "A", "B"}
    if {"HGNC:1", "HGNC:2"} <= {subject for claims in claim_lists for subject, _, _ in claims}:
        assert matches["HGNC:1"] != matches["HGNC:2"]


@given(st.text(max_size=30))
def test_any_text_parses(text):
    identifier = parse(text)
    assert identifier.key == identifier.text.lower()
