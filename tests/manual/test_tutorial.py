"""The tutorial's commands, run as written on real files."""

import re
import shlex
import subprocess
from pathlib import Path

from tests.data import real

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"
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
    printed = ""
    for line in "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL.read_text(), re.DOTALL)).splitlines():
        if line.startswith("ppikb "):
            outcome = ppikb(*shlex.split(line)[1:])
            assert outcome.code == 0, f"{line}: {outcome.err}"
            printed += outcome.out
        else:
            subprocess.run(line, shell=True, check=True)
    assert all(text in printed for text in ("YOR290C", "SWI/SNF complex", "composite"))
    for name in ("complexes.xlsx", "functions.tsv", "report.html", "figure.pdf", "complexes.graphml"):
        assert Path(name).stat().st_size > 1000
