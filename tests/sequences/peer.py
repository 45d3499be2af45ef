"""DIAMOND as the peer of the search, for the tests and the benchmark."""

import subprocess

import pandas as pd

from tests.data import real

PROTEOMES = {
    "yeast": "proteins/yeast_uniprot.fasta.gz",
    "human": "sequences/human.fasta.gz",
    "pombe": "sequences/pombe.fasta.gz",
}


def proteome(name):
    return real(PROTEOMES[name])


def diamond_command(queries, targets, output):
    """Makes the targets' database, which is not timed, and gives the search to run."""
    database = output.with_suffix(".dmnd")
    subprocess.run(["diamond", "makedb", "--quiet", "--in", targets, "--db", database], check=True)
    settings = ["--more-sensitive", "-k", "100", "-e", "1e-3", "--quiet"]
    return ["diamond", "blastp", *settings, "--query", queries, "--db", database, "--out", output]


def beside_diamond(ours, output):
    """DIAMOND's pairs under E 1e-10, with our columns where we have the pair."""
    names = {0: "query", 1: "target", 2: "their_identity", 10: "their_evalue", 11: "their_bits"}
    theirs = pd.read_csv(output, sep="\t", header=None)[list(names)].rename(columns=names)
    return theirs[(theirs["their_evalue"] < 1e-10) & (theirs["query"] != theirs["target"])].merge(ours, how="left")
