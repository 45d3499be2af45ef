"""Each complex once, under a name of its own, with its variants beneath it."""

import json
from itertools import combinations

import numpy as np
import pytest

from kb import Network, ProteinSets, Selection
from kb.complexes.description import describe
from kb.complexes.evaluation import score
from kb.complexes.families import Families
from kb.complexes.matching import Reference
from tests.data import real


def described(found, reference=None):
    every = Families.around(found).with_variants()
    network = Network.from_edges(*zip(*(pair for one in every for pair in combinations(one, 2)), strict=True))
    return describe(found, network, reference=reference).table


def known(curated, terms):
    return Reference(ProteinSets.of([*curated.values(), *terms.values()], [*curated, *terms]), "", terms=len(terms))


def test_a_family_has_a_core_and_optional_members():
    variants = ProteinSets.of(["ABCDX", "AB", "PQRS"], scores=[0.5, 0.4, 0.3])
    found = Families([tuple("ABCDEF"), tuple("PQR")], None, np.array([0.9, 0.8]), variants, np.array([0, 0, 1]))
    table = described(found, known({"whole": "ABCDEF"}, {}))
    assert table["optional_members"].tolist() == [["E", "F"], [], [], [], []]
    assert (table["variants"].tolist(), table["variant_of"].tolist()[2:]) == ([2, 1, 0, 0, 0], [1, 1, 2])
    assert table["name"].tolist()[:3] == ["whole", "P, Q, R", "whole, with X, without E, F"]


def test_curated_complexes_come_first_and_go_after():
    reference = known({"curated": "ABCDE", "corner": "PQ"}, {"same": "ABCD", "ring": "PQRSTU", "only GO": "XYZ"})
    table = described(ProteinSets.of(["ABCD", "PQRSTU", "XYZ", "E12"]), reference)
    assert table["name"].tolist() == ["curated", "ring", "only GO", "1, 2, E"]
    assert table["status"].tolist() == ["known", "known", "known", "novel"]


def test_a_class_of_complexes_names_none():
    sets = ["ABC", "DEF", "GHI", "JKL", "abcdefghijklmn", "opq"]
    table = described(ProteinSets.of(sets), known({}, {"channel": "ABCDEFGHIJKL", "ribosome": "abcdefghijklmnopq"}))
    assert table["name"].tolist() == [*map(", ".join, sets[:4]), "ribosome", "o, p, q (part of ribosome)"]
    assert set(table["status"]) == {"known"}


def test_complexes_that_share_a_match_or_their_central_members_get_different_names():
    table = described(ProteinSets.of(["ABC", "DEFGH", "PQRS", "PQRT"]), known({"one": "ABCDEFGH"}, {}))
    assert table["name"].tolist() == ["one: A, B, C", "one", "P, Q, R and 1 more", "P, Q, R, T"]


@pytest.fixture(scope="module")
def demo(module_kb):
    module_kb.demo()
    return module_kb


def holding(table, *symbols):
    return table[table["members"].map(set(symbols).issubset)]


def test_the_demo_has_no_repeat_and_the_right_names(demo):
    table, every = demo.complexes.table(), demo.complexes.table(variants=True)
    assert score(sets := demo.complexes.sets(), sets)["repeats"] == 0
    assert every["name"].str.lower().is_unique
    assert holding(table, "RPL3", "RPS3")["name"].tolist() == ["cytosolic ribosome"]
    assert holding(table, "NDUFS1", "NDUFS2")["name"].tolist() == ["respiratory chain complex I"]
    assert holding(table, "GCLC", "GCLM")[["name", "size"]].to_numpy().tolist() == [
        ["glutamate-cysteine ligase complex", 2]
    ]
    assert not table["name"].str.contains("voltage-gated potassium channel complex|^nucleosome").any()
    (proteasome,) = holding(table, "PSMA1", "PSMC1")["id"]
    assert "proteasome core complex" in every.loc[every["variant_of"] == proteasome, "name"].tolist()


def test_everything_shows_one_for_each_family_unless_asked(demo, ppikb, write):
    table, every = demo.complexes.table(), demo.complexes.table(variants=True)
    family = every["variant_of"].fillna(every["id"]).set_axis(every["id"])
    assert len(table) == demo.browse.counts()["complexes"] == demo.complexes.run().summary["complexes"] < len(every)
    assert family.drop_duplicates().tolist() == table["id"].tolist()
    links = demo.cypher("MATCH (v:Complex)-[:VARIANT_OF]->(c:Complex) RETURN v.id AS v, c.id AS c")
    assert dict(links.rows) == every.dropna(subset="variant_of").set_index("id")["variant_of"].to_dict()

    hits = write("hits.txt", "\n".join(holding(table, "PSMA1", "PSMC1")["members"].iat[0]))
    listings = {
        ("complexes",): lambda rows: rows,
        ("export", "complexes"): lambda rows: rows,
        ("lookup", "PSMA1"): lambda reports: reports[0]["complexes"],
        ("analyze", hits): lambda report: [row for row in report["complexes"] if row["status"] != "curated"],
    }
    for command, rows in listings.items():
        for asked in ([], ["--all"]):
            ids = [row["id"] for row in rows(json.loads(ppikb(*command, "--json", *asked).out))]
            assert ids
            assert family[ids].is_unique != bool(asked), command
    assert len(demo.interactions.pair("PSMA1", "PSMA2").shared_complexes) == 1


def test_a_protein_that_only_a_variant_holds_is_shown_in_it(demo):
    (row,) = demo.lookup("PBRM1").complexes
    report = demo.complexes.get(row["id"])
    assert report.family["id"].iat[0] == row["variant_of"]
    assert report.family["name"].iat[0] == "SWI/SNF complex"


def test_evaluation_says_when_networks_differ_and_a_reference_never_turns_a_complex_novel(demo):
    first, before = demo.complexes.run(), demo.complexes.table(variants=True)
    other = demo.complexes.predict(selection=Selection(min_weight=0.9))
    assert "different networks" in demo.complexes.evaluate([first, other]).notes[-1]
    assert not demo.complexes.evaluate([first]).notes
    against_go = demo.complexes.evaluate([first]).scores()

    demo.load(real("maps/corum4.1.tsv.gz"))
    after = demo.complexes.table(demo.complexes.predict(), variants=True)
    assert after["members"].tolist() == before["members"].tolist()
    assert "novel" not in set(after.loc[before["status"] != "novel", "status"])
    assert holding(after, "RPL3", "RPS3")["name"].iat[0] == "Ribosome, cytoplasmic"
    assert demo.complexes.evaluate([first], "GO").scores().equals(against_go)
    assert demo.complexes.evaluate([first]).reference.source == "corum4.1"
