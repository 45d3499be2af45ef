import shutil
import subprocess
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from kb.complexes import mcl as module
from kb.complexes.mcl import mcl, mcl_labels
from kb.core.network import Network
from tests.complexes.graphs import from_pairs, random_network
from tests.data import read_lines, real_network

needs_mcl = pytest.mark.skipif(not shutil.which("mcl"), reason="needs the reference mcl program")


def agreement(network, inflation, folder):
    network.to_frame().to_csv(folder / "net.abc", sep="\t", header=False, index=False)
    command = ["mcl", folder / "net.abc", "--abc", "-I", str(inflation), "-o", folder / "out"]
    subprocess.run(command, check=True, capture_output=True)
    theirs = read_lines(folder / "out").to_frame().set_index("protein")["set"]
    return adjusted_rand_score(theirs[network.index], mcl_labels(network, inflation))


@needs_mcl
@pytest.mark.parametrize("inflation", [1.4, 2, 5])
@pytest.mark.parametrize("weighted", [False, True])
def test_agrees_with_the_reference_on_random_networks(inflation, weighted, tmp_path):
    assert agreement(random_network(1, 600, weighted), inflation, tmp_path) >= 0.98


@needs_mcl
@pytest.mark.parametrize("name", ["yeast_krogan_extended", "yeast_dip_core", "yeast_friedel"])
def test_agrees_with_the_reference_on_real_networks(name, tmp_path):
    assert agreement(real_network(name), 2, tmp_path) >= 0.99


def test_a_protein_midway_between_two_clusters_does_not_fuse_them():
    assert sorted(mcl(from_pairs("AB AC BC CM MD DE DF EF")).sizes) == [3, 4]


def test_a_hub_with_more_partners_than_a_column_holds_keeps_them():
    leaves = [f"L{i}" for i in range(module.COLUMN_LIMIT + 700)]
    assert mcl(Network.from_edges(["hub"] * len(leaves), leaves)).sizes.tolist() == [len(leaves) + 1]


def test_a_clique_whose_every_product_is_tiny_stays_whole(monkeypatch):
    monkeypatch.setattr(module, "NEGLIGIBLE", 1e-3)
    pairs = combinations([f"P{i}" for i in range(60)], 2)
    assert mcl(Network.from_edges(*zip(*pairs, strict=True))).sizes.tolist() == [60]


def test_more_proteins_than_sixteen_bits_number():
    corners = np.arange(66_000).reshape(-1, 3)
    network = Network.from_positions(
        [f"P{i:05}" for i in range(66_000)], corners.ravel(), np.roll(corners, 1, 1).ravel()
    )
    assert mcl_labels(network).tolist() == np.repeat(np.arange(22_000), 3).tolist()


def test_outgrowing_the_first_allocation_changes_nothing(monkeypatch):
    network = random_network(2, 900)
    expected = mcl(network).members
    monkeypatch.setattr(module, "FIRST_ROOM", 100)
    assert mcl(network).members == expected
