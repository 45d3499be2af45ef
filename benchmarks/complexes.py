"""MCL, STM, EE-MC and enrichment beside the `mcl` program, markov_clustering and goatools.

With no part named, all but accuracy run. --small swaps in small networks, to check that the benchmark works.
"""

import contextlib
import gzip
import io
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import PPIKB, Cost, call_cost, header, parse_arguments, process_cost, report
from kb.api.complexes_files import Files
from kb.complexes.eemc import eemc
from kb.complexes.evaluation import score
from kb.complexes.mcl import mcl
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.enrichment import enrich
from tests.complexes.graphs import PAPER
from tests.data import DATA, read_lines, real_annotations, real_complexes, real_ontology

SMALL = {"human_biogrid": "yeast_krogan_core", "yeast_biogrid": "yeast_dip_core", "human_scnet": "yeast_collins"}


class Bench:
    def __init__(self, folder: Path, small: bool) -> None:
        self.folder, self.small = folder, small
        self.peer = cache(self._peer)

    def plain(self, relative: str) -> Path:
        """An uncompressed copy, as neither peer reads gzip."""
        (source,) = DATA.glob(f"{relative}*")
        target = self.folder / source.name.removesuffix(".gz")
        if not target.exists():
            with gzip.open(source) if source.suffix == ".gz" else source.open("rb") as content:
                target.write_bytes(content.read())
        return target

    def file(self, name: str) -> Path:
        return self.plain(f"networks/{SMALL.get(name, name) if self.small else name}.tsv")

    def network(self, name: str) -> Network:
        network = Files(self.file(name)).network
        assert network is not None
        return network

    def _peer(self, name: str) -> tuple[Cost, ProteinSets]:
        out = self.folder / f"{name}.mcl"
        return process_cost("mcl", self.file(name), "--abc", "-I", "2", "-o", out), read_lines(out)

    def ours(self, name: str, method: str) -> tuple[Cost, ProteinSets]:
        """A whole process, after one on a tiny network has compiled the kernels."""
        tiny, out = self.folder / "tiny.tsv", self.folder / "out.txt"
        tiny.write_text("TP53\tMDM2\nMDM2\tMDM4\nMDM4\tTP53\n")
        subprocess.run([PPIKB, "complexes", tiny, "--method", method], check=True, capture_output=True)
        return process_cost(PPIKB, "complexes", self.file(name), "--method", method, "-o", out), read_lines(out)

    def mcl(self) -> None:
        (theirs, expected), (ours, found) = self.peer("human_biogrid"), self.ours("human_biogrid", "mcl")
        row("MCL, human_biogrid, whole process", ours, "mcl", theirs, "20", agreement(found, expected))
        network, (theirs, expected) = self.network("yeast_biogrid"), self.peer("yeast_biogrid")
        found = mcl(network)
        ours = call_cost(lambda: mcl(network), 3)
        row("MCL, yeast_biogrid, warm", ours, "mcl", theirs, "20", agreement(found, expected))

    def markov_clustering(self) -> None:
        """At its own defaults, which prune harder than mcl's. Both sides start from a matrix in a warm process."""
        from markov_clustering import get_clusters, run_mcl

        network, found = self.network("yeast_biogrid"), []
        theirs = call_cost(lambda: found.extend(get_clusters(run_mcl(sparse.csr_matrix(network.adjacency)))))
        ours = mcl(network)
        counts = f"{len(ours):,} clusters of two or more against {sum(len(one) > 1 for one in found):,}"
        row("MCL, yeast_biogrid, warm", call_cost(lambda: mcl(network), 3), "markov_clustering", theirs, "10", counts)

    def stm(self) -> None:
        report("STM, human_scnet, whole process", self.ours("human_scnet", "stm")[0])

    def eemc(self) -> None:
        report("EE-MC's whole search, human_biogrid, whole process", self.ours("human_biogrid", "eemc")[0])

    def enrichment(self) -> None:
        """Both sides start from a parsed ontology and direct annotations, and both propagate them."""
        from goatools.go_enrichment import GOEnrichmentStudy
        from goatools.obo_parser import GODag

        network, obo = self.network("yeast_biogrid"), self.plain("go/go-basic.obo")
        sets = mcl(network, 3).take(range(5 if self.small else 200))
        annotations, ontology = real_annotations("yeast"), real_ontology()
        found = enrich(sets, annotations, network.proteins).terms(every=True).set_index(["set", "term"])

        def our_work() -> None:
            for computed in ("parents", "closure", "depths", "is_complex"):
                vars(ontology).pop(computed, None)
            enrich(sets, annotations, network.proteins).terms()

        dag, expected = GODag(str(obo), {"relationship"}, prt=None), {}
        table = annotations.table[annotations.table["protein"].isin(network.proteins)]
        direct = table.groupby("protein")["term"].agg(set).to_dict()

        def their_work() -> None:
            settings = {"relationships": {"part_of"}, "methods": ["fdr_bh"], "alternative": "greater", "log": None}
            study = GOEnrichmentStudy(list(network.proteins), direct, dag, **settings)
            for number, members in enumerate(sets):
                for result in study.run_study(members, prt=None):
                    if result.p_fdr_bh <= 0.05 and result.study_count > 1:
                        expected[number, result.GO] = (result.p_uncorrected, result.p_fdr_bh)

        with contextlib.redirect_stdout(io.StringIO()):
            theirs = call_cost(their_work)
        error = np.abs(found[["p", "fdr"]].reindex(expected).to_numpy() / np.array(list(expected.values())) - 1).max()
        same = f"{len(found):,} significant terms against {len(expected):,}; p and FDR within {error:.0e}"
        row(f"Enrichment of {len(sets)} yeast clusters", call_cost(our_work, 3), "goatools", theirs, "100", same)

    def accuracy(self) -> None:
        network, reference = self.network("yeast_friedel"), real_complexes("yeast_cyc2008")
        results = {"MCL": mcl(network), "EE-MC, the paper's parameters": eemc(network, **PAPER)}  # type: ignore[arg-type]
        results |= {f"EE-MC, seed {seed}": eemc(network, seed=seed) for seed in range(1 if self.small else 5)}
        header("yeast_friedel against CYC2008", "complexes", "composite", "F", "separation")
        for name, sets in results.items():
            scores = score(sets, reference, network.proteins)
            report(name, len(sets), *(f"{scores[measure]:.3f}" for measure in ("composite", "f", "separation")))


def agreement(found: ProteinSets, expected: ProteinSets) -> str:
    """A protein that we leave out is a cluster of one, as mcl writes it."""
    theirs = expected.to_frame().set_index("protein")["set"]
    alone = pd.Series(-1 - np.arange(len(theirs)), theirs.index)
    ours = found.to_frame().set_index("protein")["set"].combine_first(alone)
    return f"adjusted Rand index {adjusted_rand_score(theirs, ours[theirs.index]):.4f} (target 0.98)"


def row(work: str, ours: Cost, peer: str, theirs: Cost, target: str, remark: str = "") -> None:
    report(work, ours, f"{peer}: {theirs}", f"{theirs.cpu / ours.cpu:.3g}", f">= {target}", remark)


def main() -> None:
    timed = ["mcl", "markov_clustering", "stm", "eemc", "enrichment"]
    arguments = parse_arguments(__doc__, [*timed, "accuracy"], timed, {"--small": {"action": "store_true"}})
    if set(arguments.parts) & set(timed):
        header("work", "ppikb", "peer", "peer's CPU / ours", "target", "agreement")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.small)
        for part in arguments.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
