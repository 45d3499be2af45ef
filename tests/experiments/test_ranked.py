"""Enrichment along a ranking, with no database."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, kstest

from kb import KbError, ProteinSets
from kb.enrichment.collection import Collection
from kb.enrichment.ranked import Ranking
from kb.enrichment.ranked.running_sum import Steps, random_scores
from kb.enrichment.ranked.tail import rates
from kb.enrichment.sizes import Sizes
from tests.experiments import protocols


def ranked(values, sets, least=1, seed=0):
    names = [f"P{number}" for number in range(len(values))]
    members = ProteinSets.of([names[number] for number in one] for one in sets)
    collection = Collection.of_sets("sets", [str(number) for number in range(len(sets))], members)
    found = Ranking(pd.Series(values, names, float), Sizes(least), seed).test(collection)
    return found.table.set_axis(found.positions).sort_index(), dict(zip(found.positions, found.sums, strict=True))


def plain_levels(values, members):
    """The running sum after each distinct value, from the highest."""
    inside = np.isin(np.arange(len(values)), members)
    weights = np.abs(values) * inside if np.abs(values[inside]).any() else inside
    steps = weights / weights.sum() - ~inside / (~inside).sum()
    return pd.Series(steps).groupby(values).sum()[::-1].cumsum()


def plain_score(values, members):
    levels = plain_levels(values, members)
    return levels.max() if levels.max() + levels.min() > -1e-12 else levels.min()


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_scores_edges_and_curves_equal_their_definition(decimals):
    random = np.random.default_rng(decimals)
    values = random.normal(size=211).round(decimals)
    sets = [random.choice(211, random.integers(2, 40), replace=False) for _ in range(40)]
    table, sums = ranked(values, sets)
    np.testing.assert_allclose(table["es"], [plain_score(values, one) for one in sets], atol=1e-12)
    np.testing.assert_allclose(table["fdr"], false_discovery_control(table["p"]))
    for number, (members, row) in enumerate(zip(sets, table.itertuples(), strict=True)):
        levels = plain_levels(values, members)
        leading = values[members] >= levels.idxmax() if row.es > 0 else values[members] < levels.idxmin()
        assert sorted(row.proteins) == sorted(f"P{member}" for member in members[leading])
        assert np.abs(sums[number].corners()[1]).max() == pytest.approx(abs(row.es))


def test_neither_the_order_of_ties_nor_their_names_matter():
    random = np.random.default_rng(0)
    values, order = random.normal(size=500).round(), random.permutation(500)
    sets = [random.choice(500, 20, replace=False) for _ in range(30)]
    first, second = ranked(values, sets)[0], ranked(values[order], [np.argsort(order)[one] for one in sets])[0]
    pd.testing.assert_frame_equal(first[["es", "nes", "p"]], second[["es", "nes", "p"]])


def test_random_sets_are_drawn_evenly():
    values = np.array([5, 3.1, 1.3, 0.7, -0.9, -2.3, -4.7])
    chances = np.random.default_rng(0).random((30_000, 3))
    for size, drawn in zip((2, 3), random_scores(Steps.of(values), np.array([2, 3]), chances), strict=True):
        exact = np.array([plain_score(values, one) for one in combinations(range(7), size)])
        for bar in np.arange(-0.953, 1, 0.1):
            assert (drawn > bar).mean() == pytest.approx((exact > bar).mean(), abs=0.01)


@pytest.mark.parametrize("shape", ["normal", "ties", "mostly zero", "lopsided"])
def test_p_values_of_random_sets_are_uniform(shape):
    random = np.random.default_rng(0)
    values = random.normal(size=4000)
    shapes = {
        "ties": values.round(),
        "mostly zero": values * (random.random(4000) < 0.3),
        "lopsided": np.exp(values) - 1,
    }
    sets = [random.choice(4000, size, replace=False) for size in np.geomspace(15, 300, 3000).astype(int)]
    p = ranked(shapes.get(shape, values), sets)[0]["p"]
    assert kstest(p, "uniform").statistic < 0.03
    assert 0.005 < (p < 0.01).mean() < 0.016


def test_small_p_values_agree_with_a_million_random_sets():
    random = np.random.default_rng(0)
    values = np.sort(random.normal(size=2000))[::-1].copy()
    sets = [
        np.r_[:top, 1990 : 1990 + 2, random.choice(np.arange(100, 1900), 14 - top, replace=False)]
        for top in range(4, 11)
    ]
    table = ranked(values, sets)[0]
    drawn = random_scores(Steps.of(values), np.array([16]), random.random((1_000_000, 16)))[0]
    counts = np.array([(drawn >= score).sum() for score in table["es"]])
    seen = (counts >= 10) & (table["p"] < 0.003)
    assert seen.sum() >= 2
    np.testing.assert_allclose(np.log(table["p"][seen]), np.log(counts[seen] / (drawn > 0).sum()), atol=np.log(2))


@pytest.mark.parametrize(("total", "size"), [(15_000, 400), (15_000, 4), (300, 100), (600, 500)])
def test_a_higher_score_is_never_likelier(total, size):
    steps = Steps.of(np.sort(np.random.default_rng(0).normal(size=total))[::-1].copy())
    found = rates(steps, np.linspace(0.3, 1, 15), np.full(15, size))
    assert np.isfinite(found).all() and (np.diff(found) >= 0).all() and found[-1] > 20


def test_a_sign_that_random_sets_never_have_still_gets_a_sound_score():
    values = np.random.default_rng(0).lognormal(sigma=2, size=3000)
    (row,) = ranked(values, [np.argsort(values)[:1000:3]])[0].itertuples()
    assert row.es < -0.6 and row.nes < -2 and 0 < row.p < 1e-10


def test_equal_values_and_impossible_sizes_are_refused():
    with pytest.raises(KbError, match="nothing to rank"):
        ranked([1, 1, 1], [[0]])
    with pytest.raises(KbError, match="sizes of sets"):
        Sizes.of(30, 20)
    assert ranked([1, 2, 3], [[0, 1, 2]])[0].empty  # nothing lies outside it


def test_fgseas_example(ppikb):
    rows = protocols.beside_fgsea()
    assert len(rows) == 586
    np.testing.assert_allclose(rows["es"], rows["ES"], rtol=0, atol=1e-9)
    np.testing.assert_allclose(rows["nes"], rows["NES"], rtol=0.03)
    ours, theirs = rows["fdr"] <= 0.05, rows["padj"] <= 0.05
    assert (ours & theirs).sum() >= 0.95 * 121 and (ours & ~theirs).sum() <= 6
    assert rows["p"].min() < 1e-20

    ranks, sets = protocols.fgsea_files()
    printed = json.loads(
        ppikb("enrich", ranks, "--ranked", "--value", "t", "--sets", sets, "--fdr", 0.05, "--json").out
    )
    assert {row["term"] for row in printed} == set(rows.loc[ours, "term"])
    assert printed[0].keys() >= {"name", "es", "nes", "p", "fdr", "size", "proteins"}
