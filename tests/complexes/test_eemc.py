import numpy as np
import pytest

from kb.complexes.eemc import eemc
from kb.complexes.eemc.filters import Clustering, Filters
from kb.complexes.eemc.genetic import evolve
from kb.complexes.evaluation import score
from kb.complexes.mcl import mcl, mcl_labels
from tests.complexes.graphs import PAPER, random_network
from tests.data import real_complexes, real_network


def plain_filters(weights, labels, filters):
    """The filters and the fitness, straight from their definitions."""
    strengths, kept = weights.sum(1), []
    for label in np.flatnonzero(np.bincount(labels) > 1):
        inside = labels == label
        inside |= weights[:, inside].sum(1) / strengths > filters.best_neighbour
        connectivity = weights[:, inside].sum(1)
        inside &= connectivity >= filters.haircut * connectivity[inside].mean()
        size, within, boundary = inside.sum(), weights[inside][:, inside].sum() / 2, weights[inside][:, ~inside].sum()
        dense = size > 1 and 2 * within / (size * (size - 1)) >= filters.density
        if dense and within / (within + boundary) >= filters.cutting_edge:
            kept.append(inside)
    costs = []
    for protein, row in enumerate(weights):
        homes = [inside & (np.arange(len(row)) != protein) for inside in kept if inside[protein]]
        gamma = [row[~others].sum() + (1 - row[others]).sum() for others in homes]
        beta = [((row > 0) | others).sum() for others in homes]
        costs.append(np.mean(gamma) / np.mean(beta) if homes else row.max())
    return kept, 1 - np.mean(costs)


@pytest.mark.parametrize("seed", range(20))
def test_filters_and_cost_follow_their_definitions(seed):
    network = random_network(seed, 60, weighted=seed % 2)
    filters = Filters(*np.random.default_rng(seed).uniform(0, [1, 1, 0.4, 0.5]))
    labels = mcl_labels(network, 2.5)
    kept, fitness = plain_filters(network.adjacency.toarray().astype(float), labels, filters)
    clustering = Clustering(network, labels)
    assert set(clustering.complexes(filters)) == {tuple(network.proteins[inside]) for inside in kept}
    assert clustering.fitness(filters) == pytest.approx(fitness)


def test_the_search_finds_a_known_optimum_and_never_loses_its_best():
    target = np.array([0.2, 0.7, 0.4])
    genes, curve = evolve(lambda population: 1 - np.abs(population - target).sum(1), 3)
    assert genes == pytest.approx(target, abs=0.03)
    assert curve["best"].is_monotonic_increasing
    assert curve["mutation"].iloc[:2].tolist() == pytest.approx([0.2, 0.2 - (0.2 - 1 / 20) / 100])


def test_close_fitness_values_do_not_end_the_search_early():
    assert len(evolve(lambda population: 0.9 + population[:, 0] / 1000, 2)[1]) == 51


def test_fitted_parameters_give_the_same_complexes_again_and_fixed_ones_stay():
    network = random_network(4, 200, weighted=True)
    fitted = eemc(network, seed=2, generations=10, haircut=0.25)
    assert fitted.fitted["haircut"] == 0.25
    assert fitted.fitted["inflation"] == round(fitted.fitted["inflation"], 1)
    assert fitted.fitness == fitted.curve["best"].iloc[-1]
    assert fitted.fitted != eemc(network, seed=3, generations=10, haircut=0.25).fitted
    again = eemc(network, **fitted.fitted)
    assert (again.members, again.curve) == (fitted.members, None)


def test_on_the_papers_network():
    network, reference = real_network("yeast_friedel"), real_complexes("yeast_cyc2008")
    assert len(eemc(network, **PAPER)) == pytest.approx(519, rel=0.1)
    ours, plain = (score(sets, reference, network.proteins) for sets in (eemc(network), mcl(network)))
    assert ours["separation"] >= 1.3 * plain["separation"]
    assert ours["composite"] > plain["composite"]
