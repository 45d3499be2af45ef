import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from kb.errors import KbError
from kb.loaders.read import read_file
from kb.loaders.readers.structures.names import chain_id
from kb.structure.alignment import screen
from kb.structure.chain import Chain
from kb.structure.rigid import fit
from kb.structure.tmscore import compare_all, superpose, tm_score
from tests.data import real
from tests.structures.shapes import chain, fold, pdb_text, relative

IDENTITY = np.array([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0], np.float32)


@pytest.mark.parametrize("turn", [(0, 0, 0), (np.pi, 0, 0), (0, np.pi, 0), (0, 0, np.pi), (1, -2, 0.5)])
def test_the_rigid_fit_is_scipys(turn):
    a = fold(1)
    b = Rotation.from_rotvec(turn).apply(a) + np.random.default_rng(0).normal(size=a.shape) + 7
    pose = IDENTITY.copy()
    fit(np.ascontiguousarray(np.c_[a, b].T, np.float32), len(a), pose, 1e4, 1e4)
    expected = Rotation.align_vectors(b - b.mean(axis=0), a - a.mean(axis=0))[0].as_matrix()
    np.testing.assert_allclose(pose[:9].reshape(3, 3), expected, atol=1e-3)
    np.testing.assert_allclose(expected @ a.mean(axis=0) + pose[9:], b.mean(axis=0), atol=0.01)


@pytest.mark.parametrize(("n", "m", "lanes"), [(5, 5, 1), (17, 40, 3), (33, 34, 21)])
def test_the_vectorised_table_is_the_plain_one(n, m, lanes):
    a, b, poses = fold(2, n), fold(3, m), np.tile(IDENTITY, (lanes, 1))
    poses[:, 9] = np.arange(lanes)
    expected = []
    for shift in poses[:, 9:]:
        table = np.zeros((n + 1, m + 1))
        for i, j in np.ndindex(n, m):
            term = 1 / (1 + np.sum((a[i] + shift - b[j]) ** 2) / 16)
            table[i + 1, j + 1] = max(table[i, j] + term, table[i, j + 1], table[i + 1, j])
        expected.append(table[n, m])
    rows = [np.ascontiguousarray(points.T, np.float32) for points in (a, b)]
    np.testing.assert_allclose(screen(*rows, poses, 4.0), expected, rtol=1e-4)


@pytest.mark.parametrize("length", [20, 75, 450])
def test_a_moved_copy_scores_one_and_a_mirror_image_does_not(length):
    points = fold(4, length)
    assert tm_score(chain("a", points), chain("b", relative(points, 0, noise=0))) == pytest.approx(1, abs=1e-3)
    assert tm_score(chain("a", points), chain("b", -points)) < 0.6


def test_a_domain_is_found_at_opposite_ends_of_two_long_chains():
    shared = fold(5, 400)
    first, second = np.r_[shared, fold(6, 350) + 60], relative(np.r_[fold(7, 350) - 60, shared], 1, noise=0)
    assert tm_score(chain("a", first), chain("b", second)) >= 400 / 750 - 0.005


@pytest.mark.parametrize("swapped", [False, True])
def test_superposing_undoes_the_move_and_skips_a_deletion(swapped):
    points, kept = fold(8, 120), np.r_[0:50, 60:120]
    whole, cut = chain("whole", points), chain("cut", relative(points[kept], 2, noise=0))
    result = superpose(*((cut, whole) if swapped else (whole, cut)))
    expected = np.c_[kept, np.arange(110)]
    np.testing.assert_array_equal(result.pairs, expected[:, ::-1] if swapped else expected)
    assert result.rmsd < 0.01
    assert result.tm_by_fixed == pytest.approx(1 if swapped else 110 / 120, abs=1e-3)
    assert result.score == pytest.approx(tm_score(whole, cut), abs=1e-4)


def test_scores_depend_on_neither_order_nor_threads():
    chains = [chain(f"c{i}", relative(fold(i % 3), i, noise=1)) for i in range(9)]

    def scores(table):
        return {frozenset((a, b)): score for a, b, score in table.itertuples(index=False)}

    found = scores(compare_all(chains, floor=0.5, threads=1))
    assert found == scores(compare_all(chains[::-1], floor=0.5, threads=3))
    assert set(found) == {frozenset((f"c{i}", f"c{j}")) for i in range(9) for j in range(i) if i % 3 == j % 3}


def test_degenerate_and_tiny_chains():
    assert 0 <= tm_score(chain("point", np.zeros((30, 3))), chain("b", fold(1))) < 0.2
    with pytest.raises(KbError, match="tiny has 5 residues"):
        tm_score(chain("tiny", fold(1, 5)), chain("b", fold(1)))


@pytest.mark.skipif(not shutil.which("TMalign"), reason="needs TM-align")
def test_agrees_with_tm_align_on_distant_relatives(write):
    for seed in range(6):
        a, b = fold(seed, 140), np.delete(relative(fold(seed, 160), seed, noise=1.6), np.s_[70:78], axis=0)
        report = subprocess.check_output(["TMalign", write("a.pdb", pdb_text(A=a)), write("b.pdb", pdb_text(A=b))])
        expected = np.mean([float(score) for score in re.findall(rb"TM-score= (\S+)", report)])
        assert tm_score(chain("a", a), chain("b", b)) == pytest.approx(expected, abs=0.02)


def test_recall_and_error_on_the_reference_pairs():
    table = read_file(real("structures")).tables["structures"][["id", "sequence", "coordinates"]]
    chains = {row[0]: Chain.unpack(*row) for row in table.itertuples(index=False)}
    pairs = pd.read_csv(real("structures/tm_reference.tsv.gz"), sep="\t")
    theirs = (pairs["tm_norm1"] + pairs["tm_norm2"]).to_numpy() / 2
    ours = np.array([tm_score(chains[chain_id(a)], chains[chain_id(b)]) for a, b in pairs.iloc[:, :2].to_numpy()])
    assert np.mean(ours[theirs >= 0.5] >= 0.5) >= 0.97
    assert np.abs(ours - theirs)[theirs >= 0.5].mean() <= 0.005
    assert not np.any(ours[theirs < 0.45] >= 0.5)
