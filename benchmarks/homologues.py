"""The search for homologues beside DIAMOND, and on shuffled sequences."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import PPIKB, header, parse_arguments, process_cost, report
from kb.loaders.readers.fasta import read_sequences
from kb.sequence.search import evalues, search
from tests.sequences.peer import beside_diamond, diamond_command, proteome

SEARCHES = [("yeast", "yeast"), ("human", "human"), ("yeast", "human"), ("pombe", "pombe"), ("pombe", "human")]


def diamond() -> None:
    header("search", "of DIAMOND's pairs", "bits", "identity within 5", "ppikb", "DIAMOND", "times less CPU")
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.tsv"), Path(folder, "theirs.tsv")
        process_cost(PPIKB, "homologues", proteome("pombe"))  # compiles the kernels
        for queries, targets in SEARCHES:
            cost = process_cost(PPIKB, "homologues", proteome(queries), proteome(targets), "-o", ours)
            peer = process_cost(*diamond_command(proteome(queries), proteome(targets), theirs))
            pairs = beside_diamond(pd.read_csv(ours, sep="\t"), theirs)
            both = pairs.dropna()
            bits = (both["bits"] / both["their_bits"]).quantile([0.05, 0.5, 0.95]).round(2).tolist()
            close = ((both["identity"] - both["their_identity"]).abs() <= 5).mean()
            figures = f"{len(both) / len(pairs):.1%}", bits, f"{close:.0%}", cost, peer, f"{peer.cpu / cost.cpu:.1f}"
            report(f"{queries} against {targets}", *figures)


def shuffled() -> None:
    header("shuffled", "against", "E-value", "hits", "that it allows")
    random = np.random.default_rng(0)
    for name in ("yeast", "human"):
        targets = read_sequences(proteome(name))[0]
        queries = ["".join(random.permutation(list(sequence))) for sequence in targets]
        pairs = search(queries, targets.tolist())
        lengths = targets.str.len()
        found = evalues(pairs["bits"], lengths.to_numpy()[pairs["a"]] * lengths.sum())
        for level in (1e-3, 1e-4, 1e-5):
            report(name, name, level, (found <= level).sum(), f"{level * len(queries):.2g}")


PARTS = {"diamond": diamond, "shuffled": shuffled}

if __name__ == "__main__":
    for part in parse_arguments(__doc__, list(PARTS)).parts:
        PARTS[part]()
