"""Real public data, read in place from a folder beside the checkout, for the tests and the benchmarks."""

import os
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

from kb import Annotations, Network, ProteinSets
from kb.loaders.read import read_ontology

DATA = Path(os.environ.get("PPIKB_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")

# Its unique F at its default settings, against CYC2008 or CORUM.
CLUSTERONE = {
    "yeast_collins": 0.606,
    "yeast_krogan_core": 0.333,
    "yeast_krogan_extended": 0.324,
    "yeast_dip_core": 0.423,
    "yeast_biogrid": 0.359,
    "yeast_friedel": 0.543,
    "human_hprd": 0.127,
    "human_humap1": 0.165,
    "human_string_physical900": 0.158,
}


def real(relative):
    """The path of a real data file; the test is skipped where the data folder is absent."""
    if not DATA.is_dir():
        pytest.skip("needs the real data folder: ../shared/data, or PPIKB_TEST_DATA")
    return DATA / relative


def real_edges(name):
    """The columns 0, 1 and, if it has weights, 2 of a network's file."""
    (path,) = real("networks").glob(f"{name}.tsv*")
    return pd.read_csv(path, sep="\t", header=None, dtype={0: str, 1: str}, keep_default_na=False)


@cache
def real_network(name):
    rows = real_edges(name)
    return Network.from_edges(rows[0], rows[1], rows.get(2))


@cache
def real_ontology():
    return read_ontology(real("go/go-basic.obo.gz"))


@cache
def real_annotations(organism):
    rows = pd.read_csv(real(f"go/{organism}_go.tsv.gz"), sep="\t", dtype="str", keep_default_na=False)
    rows = rows.rename(columns={"orf": "protein", "symbol": "protein", "go_id": "term"})
    if "qualifier" in rows:
        rows["negated"] = rows["qualifier"].str.contains("NOT")
    return Annotations.of(rows, real_ontology())


@cache
def real_complexes(name):
    return read_lines(real(f"complexes/{name}.tsv"))


def read_lines(path):
    return ProteinSets.of(line.split() for line in path.read_text().splitlines())
