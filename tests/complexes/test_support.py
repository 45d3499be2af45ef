"""Evidence adds up, for the methods and for the order of partners."""

import json
from itertools import combinations

import numpy as np
import pytest

from kb import Network, Selection
from kb.complexes.evaluation import score
from kb.core.support import Reports
from tests.data import real, real_complexes

HEADER = "a\tb\tpubmed\n"


@pytest.mark.parametrize("seed", range(10))
def test_support_equals_its_definition(seed):
    random = np.random.default_rng(seed)
    a, b = random.integers(6, size=(2, 40))
    scores = random.choice([0, 0.25, 1], 40)
    papers = [random.choice(list("wxyz"), random.integers(3), replace=False).tolist() for _ in range(40)]
    kept = random.random(40) < 0.7
    sources = {}
    for i in np.flatnonzero(kept):
        of_pair = sources.setdefault(frozenset([a[i], b[i]]), {})
        for source in papers[i] or [i]:
            of_pair[source] = max(of_pair.get(source, 0), scores[i] / max(len(papers[i]), 1) or 0.6)
    expected = [sum(sources[frozenset(pair)].values()) for pair in zip(a[kept], b[kept], strict=True)]
    assert Reports.of(list("ABCDEF"), a, b, scores, range(40), papers).where(kept).support() == pytest.approx(expected)


@pytest.mark.parametrize("scores", [[0.1, 0.7, 1], [0, 0, 0]])
def test_single_sources_keep_their_weights(scores):
    reports = Reports.of(list("ABCD"), [0, 1, 2], [1, 2, 3], scores, [0, 0, 0])
    assert Network.by_support(reports).pairs()[2].tolist() == reports.weights.tolist()


@pytest.fixture
def sources(kb, write):
    kb.load(
        write("scored.tsv", "a\tb\tscore\nHUB\tSURE\t0.9\nHUB\tWEAK\t0.2\nHUB\tBOTH\t0.5\n"),
        write("first.tsv", HEADER + "HUB\tONCE\t111111\nHUB\tCOPIED\t222222\nHUB\tBOTH\t333333\nHUB\tOFTEN\t444444\n"),
        write("second.tsv", HEADER + "COPIED\tHUB\t222222\nHUB\tOFTEN\t555555\nOFTEN\tHUB\t666666\n"),
        taxon="yeast",
    )
    return kb


def test_partners_are_ordered_by_independent_support(sources, ppikb):
    expected = [("OFTEN", 1.8), ("BOTH", 1.1), ("SURE", 0.9), ("COPIED", 0.6), ("ONCE", 0.6), ("WEAK", 0.2)]
    (printed,) = json.loads(ppikb("lookup", "HUB", "--json").out)
    listed = sources.browse.partners(printed["id"]).to_dict("records")
    asked = sources.queries.run("partners", protein="HUB").rename(columns={"protein": "name"}).to_dict("records")
    for partners in (printed["partners"], listed, asked):
        assert [(row["name"], row["support"]) for row in partners] == expected
    assert [row["name"] for row in sources.lookup("HUB", partners=2).partners] == ["OFTEN", "BOTH"]
    assert set(sources.browse.neighbourhood(printed["id"], 2).nodes["name"]) == {"HUB", "OFTEN", "BOTH"}


def test_methods_see_the_same_order_and_min_weight_still_tests_a_score(sources):
    def weights(selection):
        edges, names = sources.network(selection).to_frame(), sources.proteins()["name"]
        return {({names[a], names[b]} - {"HUB"}).pop(): weight for a, b, weight in edges.to_numpy()}

    every, strong = weights(Selection()), weights(Selection(min_weight=0.7))
    assert 1 >= every["OFTEN"] > every["BOTH"] > every["SURE"] > every["COPIED"] == every["ONCE"] > every["WEAK"]
    assert set(strong) == set(every) - {"WEAK"}
    assert strong["BOTH"] == strong["ONCE"]
    assert weights(Selection(datasets="scored", min_weight=0.5)) == pytest.approx({"SURE": 0.9, "BOTH": 0.5})


def clique(prefix, size, paper):
    return "".join(f"{prefix}{i}\t{prefix}{j}\t{paper}\n" for i, j in combinations(range(size), 2))


def test_a_complex_says_what_supports_it_and_one_source_ranks_lower(kb, write, ppikb):
    first = write(
        "first.tsv", HEADER + clique("LONE", 9, 111111) + clique("SEEN", 4, 222222) + "SEEN0\tSEEN1\t333333\n"
    )
    kb.load(first, taxon="yeast")
    stored, from_file = kb.complexes.table(kb.complexes.predict()), json.loads(ppikb("complexes", first, "--json").out)
    columns = ["size", "score", "datasets", "publications"]
    assert stored[columns].to_dict("records") == [{name: row[name] for name in columns} for row in from_file]
    assert stored[["size", "publications"]].to_numpy().tolist() == [[4, 2], [9, 1]]

    kb.load(write("second.tsv", HEADER + clique("LONE", 9, 444444) + clique("SEEN", 4, 222222)), taxon="yeast")
    table = kb.complexes.table(kb.complexes.predict())
    assert table[["size", "datasets", "publications"]].to_numpy().tolist() == [[9, 2, 2], [4, 2, 2]]


def test_a_union_of_real_networks_does_as_well_as_summed_weights(kb):
    kb.load(*(real(f"networks/yeast_{name}.tsv") for name in ("biogrid", "collins", "krogan_extended", "dip_core")))
    names = kb.proteins()["name"].to_dict()
    found = kb.complexes.sets(kb.complexes.predict()).respelled(names)
    scores = score(found, real_complexes("yeast_cyc2008"), names.values())
    assert scores["unique_f"] >= 0.564
    assert scores["composite"] >= 2


def test_imported_clusters_keep_their_order_when_they_are_repeated(kb, write):
    kb.load(write("first.tsv", HEADER + clique("LONE", 4, 111111) + clique("SEEN", 3, 222222)), taxon="yeast")
    kb.complexes.import_run(write("clusters.txt", "LONE0 LONE1 LONE2 SEEN0\nSEEN0 SEEN1 SEEN2\n"), "theirs")
    kb.load(write("second.tsv", HEADER + clique("SEEN", 3, 333333)), taxon="yeast")
    ((_, repeated),) = kb.rerun()
    assert kb.complexes.table(repeated)[["size", "datasets"]].to_numpy().tolist() == [[4, 1], [3, 2]]
