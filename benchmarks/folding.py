"""Folding: growth of time with frames, memory for two long runs, and the adenylate kinase pathway."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import PPIKB, call_cost, parse_arguments, process_cost, report
from benchmarks.worlds import ADK, stretched, write_trajectories
from kb.folding.analysis import Settings, analyse
from kb.loaders.trajectories import read_trajectories

LONG = 20_000


def scaling() -> None:
    analyse([stretched("adk_dims", 100)])  # compiles
    short, long = (call_cost(partial(analyse, [stretched("adk_dims", frames)])) for frames in (LONG // 10, LONG))
    ratio = f"{long.cpu / short.cpu:.1f} times the CPU"
    report("Summarise 2,000 and 20,000 frames of 214 residues", f"{short}; {long}", ratio, "about 10")


def memory() -> None:
    with TemporaryDirectory() as folder:
        files = write_trajectories(LONG, Path(folder))
        options = ["--topology", str(ADK / "adk.ca.top.pdb"), "--no-store", "-o", folder]
        cost = process_cost(PPIKB, "folding", *files, *options)
    report(
        "`ppikb folding` on two 20,000-frame runs of 214 residues, with all tables and the picture",
        cost,
        "",
        "under 1 GB",
    )


def pathway() -> None:
    runs = read_trajectories(sorted(ADK.glob("*.ca.pdb.gz")))
    tables = [analyse(runs, Settings(seed=seed)).pathway.agreement for seed in range(10)]
    wins = np.sum([table["p"] < 0.05 for table in tables], axis=0)
    for row, own_wins in zip(tables[0].itertuples(), wins, strict=True):
        lengths = f"{row.length} of {row.frames} frames; shuffled {row.shuffled} ± {row.shuffled_sd}"
        report(f"Pathway of {row.runs}", lengths, f"p = {row.p}; under 0.05 for {own_wins} of 10 seeds", "reported")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (memory, scaling, pathway)}
    for name in parse_arguments(__doc__, list(parts)).parts:
        parts[name]()
