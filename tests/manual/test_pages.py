"""Every example of the manual runs. The tutorial and the Python page, which need more data, have tests of their own."""

import json
import os
import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kb.api.area import PredictingArea
from kb.graph.entries import Run
from kb.graph.layers import Edges, Nodes
from kb.graph.runs import Result
from kb.store import runs
from kb.store.snapshot import Snapshot
from tests.manual.examples import PAGES, ROOT, blocks, commands, parse, run_examples
from tests.manual.files import write_files

# The knowledge base that each page starts from, and what a reader of some pages is taken to have done besides.
LOADED = ["network.tsv", "go-basic.obo", "goa_human.gaf.gz", "hgnc.tsv"]
GIVEN = {
    "README.md": ["load yeast_dip_core.tsv yeast_mips_funcat.tsv"],
    "docs/complexes.md": ["load string.tsv corum.txt"],
    "docs/enrichment.md": ["complexes"],
    "docs/export.md": ["complexes"],
}
ELSEWHERE = ("docs/tutorial.md", "docs/python.md", "docs/architecture.md")
slow = pytest.mark.skipif(not os.environ.get("PPIKB_TEST_ALL"), reason="takes a minute; set PPIKB_TEST_ALL=1")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pytest.importorskip("biotraj")
    write_files(made := tmp_path_factory.mktemp("manual"))
    return made


@pytest.fixture
def reader(module_kb, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "files"))
    monkeypatch.setenv("PPIKB_HOME", str(module_kb.home))
    if added := module_kb.store.catalog().entries.keys() - {name.partition(".")[0] for name in LOADED}:
        module_kb.drop(*added)
    module_kb.load(*LOADED)
    module_kb.store.database.write("MATCH (m:Meta) SET m.runs = 0")
    return module_kb


@pytest.mark.parametrize("page", PAGES)
def test_each_command_is_in_a_shell_block_and_is_one_that_ppikb_takes(page):
    for language, text in blocks(page):
        for line in commands(text):
            if line.startswith("ppikb "):
                assert language == "sh"
                parse(line)


@pytest.mark.parametrize(
    ("page", "released"), json.loads((ROOT / "tests/released/manual-0.2.0.json").read_text()).items()
)
def test_the_released_examples_are_still_among_those_that_run(page, released):
    today = iter(re.sub(r"(^|\s+)# .*", "", line).strip() for _, text in blocks(page) for line in text.splitlines())
    assert [line for line in released if line not in today] == []  # `in` moves on, so the order counts too


@slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page) and page not in ELSEWHERE])
def test_the_examples_run(page, reader, ppikb):
    for line in GIVEN.get(page, ()):
        assert ppikb(*shlex.split(line)).code == 0
    run_examples(page, reader, ppikb)
    for _, text in blocks(page):
        words = text.split()
        assert all(Path(file).exists() for flag, file in pairwise(words) if flag == "-o")


@slow
def test_the_area_that_contributors_are_shown_works(reader, ppikb):
    imported = {thing.__name__: thing for thing in (Run, Edges, Nodes, Result, Snapshot, PredictingArea)}
    _, names = run_examples("docs/architecture.md", reader, ppikb, np=np, pd=pd, runs=runs, **imported)
    hubs = names["Hubs"](reader.store)
    run = hubs.predict(top=3)
    assert reader.cypher("MATCH (:Protein)-[:MEMBER_OF]->(:GeneSet {name: 'hubs'}) RETURN count(*)").rows == [[3]]
    assert hubs.repeat(run).id == hubs.run().id == run.id
    assert len(hubs.table()) == 3
