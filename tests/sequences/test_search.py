"""The search itself, and from file to file."""

import json
import math
import shutil
import subprocess

import numpy as np
import pandas as pd
import pyopal
import pytest

from kb.api.files import find_homologues
from kb.errors import KbError
from kb.loaders.readers.fasta import read_sequences
from kb.sequence import aligner, alignment
from kb.sequence.limits import MOST_HOMOLOGUES
from kb.sequence.search import evalues, search
from tests.sequences.families import fasta, protein, relative
from tests.sequences.peer import beside_diamond, diamond_command, proteome


@pytest.fixture(params=["parasail", "pyopal"])
def either_library(request, monkeypatch):
    pytest.importorskip(request.param)
    chosen = aligner.by_parasail() if request.param == "parasail" else aligner.by_opal()
    monkeypatch.setattr(alignment, "aligner", lambda: chosen)


def exact_bits(a, b):
    (result,) = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1).align(a, pyopal.Database([b]))
    return (0.267 * result.score - math.log(0.041)) / math.log(2)


@pytest.mark.parametrize("length", [60, 300, 3000])
def test_scores_are_near_those_of_a_whole_alignment(either_library, length):
    one = protein(length, length)
    other = relative(one, 0, 0.3)
    other = protein(1, 200) + other[: length // 3] + "GSDK" + other[length // 3 : -20] + other[-18:] + protein(2, 90)
    (pair,) = search([protein(3), one, protein(4), other]).itertuples()
    assert (pair.a, pair.b) == (1, 3)
    assert pair.bits == pytest.approx(exact_bits(one, other), rel=0.08)
    assert pair.identity == pytest.approx(70 * length / (length + 4), abs=4)


def test_the_longest_proteins_do_not_overflow(either_library):
    giant = protein(0, 40_000)
    (pair,) = search([giant], [giant]).itertuples()
    assert pair.identity == 100 and pair.bits > 80_000


@pytest.mark.parametrize(
    "stretch",
    [
        "Q" * 200,
        "GS" * 100,
        "GPP" * 70,
        "YSPTSPS" * 30,
        "EEEKKKAEEEAKRK" * 15,
        "".join(np.random.default_rng(0).choice(list("QNSP"), 200)),
    ],
)
def test_low_complexity_makes_no_hit_and_spoils_none(stretch):
    strangers = [protein(seed, 150) + stretch + protein(seed + 50, 100) for seed in range(20)]
    cousin = relative(strangers[0][:150], 1) + stretch + relative(strangers[0][-100:], 2)
    pairs = search([*strangers, stretch, cousin])
    pairs = pairs[evalues(pairs["bits"], np.array(450 * 10_000)) <= 1e-3]
    assert pairs[["a", "b"]].to_numpy().tolist() == [[0, 21]]
    assert pairs["identity"].item() == pytest.approx(100 * (150 + len(stretch)) / len(cousin), abs=3)


def test_a_large_family_keeps_the_closest():
    founder = protein(0, 120)
    family = [relative(founder, seed, 0.2 if seed < 100 else 0.45) for seed in range(300)]
    found = set(search([founder], family)["b"])
    assert len(found) == MOST_HOMOLOGUES and len(found & set(range(100))) >= 98
    assert len(search([founder], family, both_ways=True)) > 290


@pytest.mark.parametrize("sequences", [[], ["M"], ["MK", "MK"], ["X" * 500] * 2, [protein(0), protein(1)]])
def test_nothing_to_find(sequences):
    assert search(sequences).empty and search(sequences, []).empty


def test_too_many_residues_are_refused_at_once():
    with pytest.raises(KbError, match="at most 100,000,000 residues"):
        search([protein(0, 1000)] * 100_000)


def test_files_give_rows_as_other_programs_do(write, ppikb):
    one = protein(0)
    clean = write("a.fasta", fasta({"sp|P1|ONE": one, "lone": protein(1), "two": relative(one, 1, 0.2)}, " words"))
    rows = json.loads(ppikb("homologues", clean, "--json").out)
    assert [(row["query"], row["target"]) for row in rows] == [("sp|P1|ONE", "two"), ("two", "sp|P1|ONE")]
    assert list(rows[0]) == ["query", "target", "bits", "evalue", "identity"]
    assert rows[0]["evalue"] == pytest.approx(300 * 900 * 2 ** -rows[0]["bits"], rel=0.01, abs=0)
    assert find_homologues(clean, clean).to_dict("records") == rows

    numbered = "\r\n".join(
        f"{at + 1:>4} {one[at : at + 30].lower()} {one[at + 30 : at + 60]}" for at in range(0, 300, 60)
    )
    typed = write(
        "typed.fa", f"\ufeff\r\n>mine\r\n;a remark\r\n{numbered}-*\r\n\r\n>gene\r\n{'ACGT' * 20}\r\n>empty\r\n"
    )
    found = find_homologues(typed, clean)
    assert found[["target", "identity"]].iloc[0].tolist() == ["sp|P1|ONE", 100]
    assert found.attrs["notes"] == ["typed.fa: Left out 1 sequence as DNA or RNA, the first at line 10."]
    assert found.attrs["notes"][0] in ppikb("homologues", typed, clean).err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("TP53\tMDM2\n", "line 1: is not a FASTA file"),
        (">a\nMKV\n>a other\nMKL\n", "line 3: two sequences are named 'a'"),
        (">\nMKV\n", "line 1: this sequence has no name"),
        (f">a\n{'ACGT' * 20}\n", "has no protein sequence. Left out 1 sequence as DNA"),
    ],
)
def test_bad_files_get_one_message(write, ppikb, content, message):
    outcome = ppikb("homologues", write("bad.fa", content))
    assert outcome.code == 2 and "bad.fa" in outcome.err and message in outcome.err


@pytest.mark.skipif(not shutil.which("diamond"), reason="needs DIAMOND: Debian's diamond-aligner")
def test_yeast_beside_diamond_and_shuffled(write, tmp_path):
    yeast = read_sequences(proteome("yeast"))[0]
    some = write("some.fasta", fasta(yeast[::10]))
    subprocess.run(diamond_command(some, proteome("yeast"), tmp_path / "theirs.tsv"), check=True)
    pairs = beside_diamond(find_homologues(some, proteome("yeast")), tmp_path / "theirs.tsv")
    assert len(pairs) > 2000 and pairs["bits"].notna().mean() > 0.95
    assert (pairs["bits"] / pairs["their_bits"]).median() == pytest.approx(1, abs=0.03)
    assert (pairs["identity"] - pairs["their_identity"]).abs().median() < 1

    random = np.random.default_rng(0)
    shuffled = pd.Series({name: "".join(random.permutation(list(text))) for name, text in yeast[::6].items()})
    assert len(find_homologues(write("shuffled.fasta", fasta(shuffled)), proteome("yeast"))) <= 1
