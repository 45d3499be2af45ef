"""Interaction confidence: its accuracy, its cost beside a NetworkX script, and the time for one pair."""

from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.harness import call_cost, header, parse_arguments, report, scratch_kb
from kb.interactions.evaluation import CONFIDENCE, DEGREE_CONTROL, evaluate
from kb.interactions.features import PairEvidence, PairFeatures
from kb.interactions.scoring import score_network
from tests.data import DATA, real_annotations, real_complexes, real_network

DESIGNED_ON = ("yeast_krogan_extended", "yeast_biogrid", "human_hprd", "human_huri")
OTHERS = ("yeast_dip_core", "yeast_collins", "human_biogrid", "human_scnet")
SEEDS = range(3)


def features_of(name: str) -> PairFeatures:
    return PairFeatures(PairEvidence(real_network(name), real_annotations(name.partition("_")[0])))


def accuracy() -> None:
    """Means over the seeds. The target is a confidence above each single feature."""
    for name in (*DESIGNED_ON, *OTHERS):
        features = features_of(name)
        results = [evaluate(features, seed=seed) for seed in SEEDS]
        each = pd.concat([result.scores.set_index("predictor")["auroc"] for result in results], axis=1)
        top = pd.concat([result.candidates for result in results]).query("top == 100").mean()
        bands = pd.concat([result.calibration for result in results]).query("pairs >= 100")
        if name == DESIGNED_ON[0]:
            header("network", *each.index, "least lead", "worst band", "top 100 held out (promised)")
        lead = (each.loc[CONFIDENCE] - each.drop([CONFIDENCE, DEGREE_CONTROL]).max()).min()
        error = (bands["confidence"] - bands["edges"]).abs().max()
        found = f"{top['held_out']:.0%} ({top['promised']:.0%})"
        report(name, *(f"{auroc:.3f}" for auroc in each.mean(axis=1)), f"{lead:+.3f}", f"{error:.2f}", found)


def complexes() -> None:
    """Among a network's own edges between members of curated complexes, AUROC for lying inside one."""
    header("network", "reference", "loaded weight", "confidence")
    for name, reference in (("yeast_krogan_extended", "yeast_cyc2008"), ("human_scnet", "human_corum")):
        network = real_network(name)
        members = real_complexes(reference).incidence(network.proteins).T.tocsr()
        a, b, weights = network.pairs()
        judged = (members.sum(axis=1)[a] > 0) & (members.sum(axis=1)[b] > 0)
        inside = members[a[judged]].multiply(members[b[judged]]).sum(axis=1) > 0
        confidence = score_network(features_of(name), candidates=0).known["confidence"].to_numpy()
        report(name, reference, *(f"{roc_auc_score(inside, score[judged]):.3f}" for score in (weights, confidence)))


def scoring() -> None:
    """The script is timed on a sample of the edges, and scaled up."""
    network, sampled = real_network("human_scnet"), 2000
    features = features_of("human_scnet")
    score_network(features_of("yeast_dip_core"))  # loads the kernels
    a, b = features.edges()
    graph = nx.from_scipy_sparse_array(network.adjacency)
    partners = {protein: set(graph[protein]) for protein in graph}
    sample = [(a[i], b[i]) for i in np.random.default_rng(0).choice(len(a), sampled, replace=False)]

    def script() -> None:
        list(nx.resource_allocation_index(graph, sample))
        for x, y in sample:
            ends = partners[y] - {x}
            sum(1 / len(partners[u]) / len(partners[v]) for u in partners[x] - {y} for v in partners[u] & ends)

    peer, ours = call_cost(script).cpu * len(a) / sampled, call_cost(lambda: features.walks.between(a, b))
    header("work on human_scnet", "ppikb", "NetworkX script", "ratio of CPU", "target")
    report("both path features, all edges", ours, f"{peer:.0f} s CPU (scaled)", f"{peer / ours.cpu:.0f}", "none")
    report("fit, score all edges, predict new ones", call_cost(lambda: score_network(features)), "", "", "none")


def pair() -> None:
    files = ("starter/hgnc.tsv.gz", "go/go-basic.obo.gz", "go/human_goa.gaf.gz", "networks/human_scnet.tsv.gz")
    header("pair on human_scnet with all of GO", "ppikb", "target")
    with scratch_kb() as kb:
        kb.load(*(DATA / file for file in files))
        report("first call, with no run", call_cost(lambda: kb.interactions.pair("BRCA2", "PALB2")), "")
        for ends in (("TP53", "MDM2"), ("APP", "VIRMA"), ("A1BG", "RAD51")):
            warm = call_cost(partial(kb.interactions.pair, *ends), repeats=3)
            report(f"warm: {' and '.join(ends)}", warm, "under 1 s")


PARTS = {part.__name__: part for part in (accuracy, complexes, scoring, pair)}

if __name__ == "__main__":
    for chosen in parse_arguments(__doc__, list(PARTS)).parts:
        PARTS[chosen]()
