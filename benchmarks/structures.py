"""TM-scores beside Debian's TM-align, and function from structure, on the 968 human chains."""

import gzip
import re
import resource
import subprocess
import tempfile
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Cost, call_cost, header, parse_arguments, report
from kb.core.annotations import Annotations
from kb.function.structure.evaluation import evaluate_structures
from kb.loaders.read import read_file
from kb.loaders.readers.structures.names import chain_id
from kb.structure.chain import Chain
from kb.structure.genes import protein_similarities
from kb.structure.measures import COMPUTED
from kb.structure.tmscore import compare_all, tm_score
from tests.data import DATA, real_ontology

FOLDER = DATA / "structures"
PARTS = ("speed", "reference", "fresh", "function")
Pairs = list[tuple[str, str]]


class Benchmark:
    def __init__(self, pairs: int, scores: Path | None) -> None:
        self.sample_size, self.scores_file = pairs, scores
        table = read_file(FOLDER).tables["structures"][["id", "sequence", "coordinates"]]
        self.chains = {row[0]: Chain.unpack(*row) for row in table.itertuples(index=False)}
        self.labels = pd.read_csv(FOLDER / "labels.tsv", sep="\t", dtype="str", keep_default_na=False)
        self.labels.index = self.labels["file"].map(chain_id)
        self.known = pd.read_csv(FOLDER / "tm_reference.tsv.gz", sep="\t")
        tm_score(*list(self.chains.values())[:2])  # compiles the kernel

    @cached_property
    def all_pairs(self) -> tuple[pd.DataFrame, Cost]:
        found: list[pd.DataFrame] = []
        cost = call_cost(lambda: found.append(compare_all(list(self.chains.values()))))
        return found[0], cost

    @cached_property
    def sample(self) -> tuple[Pairs, np.ndarray, float]:
        """Random pairs, none of the reference's, with TM-align's scores and its CPU seconds."""
        used = set(self.known["file1"].map(chain_id))
        pairs = [(a, b) for a, b in combinations(self.chains, 2) if a not in used or b not in used]
        pairs = [pairs[i] for i in np.random.default_rng(2024).permutation(len(pairs))[: self.sample_size]]
        return pairs, *self._tm_align(pairs)

    def speed(self) -> None:
        (_, cost), (pairs, _, seconds) = self.all_pairs, self.sample
        total = len(self.chains) * (len(self.chains) - 1) // 2
        peer = seconds / len(pairs) * total
        theirs = f"TM-align {peer:,.0f} s CPU, from {len(pairs):,} pairs"
        report(f"all {total:,} pairs", cost, theirs, f"{peer / cost.cpu:.0f} times less CPU", "50 times, aim 100")

    def reference(self) -> None:
        pairs = list(zip(self.known["file1"].map(chain_id), self.known["file2"].map(chain_id), strict=True))
        self._accuracy("reference pairs", pairs, self.known[["tm_norm1", "tm_norm2"]].mean(axis=1).to_numpy())

    def fresh(self) -> None:
        self._accuracy("fresh random pairs", *self.sample[:2])
        # Random pairs are rarely alike; up to six genes of each Pfam family give many more that are.
        families = self.labels[self.labels["pfam"] != ""].drop_duplicates("gene").groupby("pfam")
        pairs = [pair for _, family in families for pair in combinations(family.index[:6], 2)]
        self._accuracy("fresh pairs within Pfam families", pairs, self._tm_align(pairs)[0])

    def function(self) -> None:
        scores = pd.read_csv(self.scores_file, sep="\t") if self.scores_file else self.all_pairs[0]
        links = pd.DataFrame({"structure": self.labels.index, "protein": self.labels["accession"].array})
        rows = pd.read_csv(FOLDER / "go_annotations.tsv.gz", sep="\t")
        rows = rows.rename(columns={"accession": "protein", "go_id": "term"})
        annotations = Annotations.of(rows, real_ontology())
        result = evaluate_structures(protein_similarities(scores, links), links["protein"], annotations, COMPUTED)
        rates, vote = result.headline, result.prediction.iloc[0]
        figures = [
            (rate.upper(), rates[rate], rates[f"{rate}_shuffled"], rates["coverage"]) for rate in ("r1", "r2", "r3")
        ]
        for name, ours, shuffled, covered in [*figures, ("Fmax", *vote[["fmax", "fmax_shuffled", "coverage"]])]:
            what = f"molecular function {name}, {covered:.0%} of {result.proteins} genes"
            report(what, f"{ours:.3f}", f"shuffled {shuffled:.3f}", f"{ours - shuffled:+.3f}", "above shuffled")

    def _accuracy(self, title: str, pairs: Pairs, theirs: np.ndarray) -> None:
        ours = np.array([tm_score(self.chains[a], self.chains[b]) for a, b in pairs])
        alike = theirs >= 0.5
        report(
            f"{len(pairs):,} {title}",
            f"{np.sum(ours[alike] >= COMPUTED.floor)} stored, {np.sum(ours[alike] >= 0.5)} at 0.5 or more "
            f"(and {np.sum(ours[~alike] >= 0.5)} others)",
            f"TM-align has {alike.sum()} at 0.5 or more",
            f"{np.mean(ours[alike] >= 0.5):.1%} found, mean error {np.abs(ours - theirs)[alike].mean():.4f}",
            "97%, 0.02",
        )

    def _tm_align(self, pairs: Pairs) -> tuple[np.ndarray, float]:
        with tempfile.TemporaryDirectory() as folder:
            for name in {name for pair in pairs for name in pair}:
                Path(folder, name).write_bytes(gzip.decompress((FOLDER / self.labels.loc[name, "file"]).read_bytes()))
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            reports = [subprocess.check_output(["TMalign", *pair], cwd=folder, text=True) for pair in pairs]
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        return np.array([re.findall(r"TM-score= (\S+)", text) for text in reports], float).mean(axis=1), seconds


def main() -> None:
    options = {
        "--pairs": {"type": int, "default": 1000, "help": "random pairs for TM-align, which does 25 a second"},
        "--scores": {"type": Path, "help": "from `ppikb similarity -o`, in place of comparing all pairs"},
    }
    arguments = parse_arguments(__doc__, PARTS, options=options)
    benchmark = Benchmark(arguments.pairs, arguments.scores)
    header("what", "ppikb", "peer", "result", "target")
    for part in arguments.parts:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
