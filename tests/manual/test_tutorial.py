"""The tutorial's commands, run as written on real files."""

from pathlib import Path

from tests.data import real
from tests.manual.examples import run_examples

FILES = {
    "network.tsv": "networks/yeast_krogan_core.tsv",
    "go-basic.obo": "go/go-basic.obo.gz",
    "yeast.gaf": "go/yeast_goa.gaf.gz",
    "CYC2008_complex.tab": "formats/cyc2008_complex.tab",
}


def test_the_tutorial_works(kb, ppikb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in FILES.items():
        Path(name).symlink_to(real(source))
    printed, _ = run_examples("docs/tutorial.md", kb, ppikb)
    assert all(text in printed for text in ("YOR290C", "SWI/SNF complex", "composite"))
    for name in ("complexes.xlsx", "functions.tsv", "report.html", "figure.pdf", "complexes.graphml"):
        assert Path(name).stat().st_size > 1000
