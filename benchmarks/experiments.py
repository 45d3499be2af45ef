"""Ranked enrichment against fgsea and GSEApy, candidates against random walks, and whole experiments."""

import gzip
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse

from benchmarks.harness import PPIKB, call_cost, header, parse_arguments, process_cost, report, scratch_kb
from kb import ProteinSets
from kb.api.files import enrich_files
from kb.enrichment.collection import Collection
from kb.enrichment.ranked import Ranking
from kb.enrichment.ranked.null import Null
from kb.enrichment.ranked.running_sum import Steps, extreme
from kb.enrichment.sizes import Sizes
from kb.expansion import expand
from kb.loaders.protein_sets import read_sets
from tests.data import real, real_network
from tests.experiments import protocols

LEVELS = (0.5, 0.05, 0.01, 0.001)


def fgsea() -> None:
    header("seed", "sets", "largest difference in ES", "in NES", "of fgsea's 121", "others", "smallest p")
    for seed in range(5):
        rows = protocols.beside_fgsea(seed)
        ours, theirs = rows["fdr"] <= 0.05, rows["padj"] <= 0.05
        gaps = (f"{(rows[name] - rows[name.upper()]).abs().max():.1g}" for name in ("es", "nes"))
        report(seed, len(rows), *gaps, (ours & theirs).sum(), (ours & ~theirs).sum(), f"{rows['p'].min():.0e}")


def gseapy() -> None:
    import gseapy as peer

    ranks, sets = protocols.fgsea_files()
    lines = (line.split("\t") for line in gzip.decompress(sets.read_bytes()).decode().splitlines())
    members, values = {name: genes for name, _, *genes in lines}, pd.read_csv(ranks, sep="\t", dtype={"ID": "str"})
    enrich_files(ranks, gene_sets=[sets])
    ours = call_cost(lambda: enrich_files(ranks, gene_sets=[sets]), 5)
    theirs = call_cost(lambda: peer.prerank(values, members, min_size=15, max_size=500, permutation_num=1000), 3)
    header("ppikb, from the files", "GSEApy's prerank, 1,000 permutations", "peer's CPU over ours")
    report(ours, theirs, f"{theirs.cpu / ours.cpu:.0f}")


def _real_values() -> dict[str, pd.Series]:
    screen = pd.read_csv(real("experiments/mageck_rra.txt.gz"), sep="\t").drop_duplicates("id")
    airway = pd.read_csv(real("experiments/airway_deseq2.csv.gz")).dropna(subset="symbol").drop_duplicates("symbol")
    stat = airway.set_index("symbol")["stat"].dropna()
    return {
        "airway": stat,
        "MAGeCK": screen.set_index("id")["neg|lfc"],
        "airway, rounded to whole numbers": stat.round(),
    }


def uniform() -> None:
    sets, random = read_sets(real("pathways/reactome.gmt.gz")), np.random.default_rng(0)
    collection = Collection.of_sets("Reactome", list(map(str, range(len(sets)))), sets)
    header("shuffled values", "tests", *(f"p <= {level}" for level in LEVELS), "shuffles with a set at FDR 0.05")
    for name, values in _real_values().items():
        shuffles = (values.set_axis(random.permutation(values.index)) for _ in range(40))
        tables = [Ranking(shuffled, Sizes(), seed).test(collection).table for seed, shuffled in enumerate(shuffles)]
        p, alarms = pd.concat(tables)["p"], sum(table["fdr"].min() <= 0.05 for table in tables)
        report(name, f"{len(p):,}", *(f"{(p <= level).mean():.4f}" for level in LEVELS), f"{alarms} of {len(tables)}")


@njit
def _ladder(steps: Steps, size: int, levels: int, count: int = 500) -> np.ndarray:
    """Scores and the logarithm of their p, by multilevel splitting: each level keeps the better half."""
    np.random.seed(0)
    total, sets, scores, drawn = len(steps.weights), np.zeros((count, size), np.int32), np.zeros(count), 0
    while drawn < count:
        sets[drawn] = np.sort(np.random.permutation(total)[:size])
        scores[drawn] = extreme(steps, sets[drawn])[0]
        drawn += scores[drawn] > 0
    ladder, log_p = np.zeros((levels, 2)), 0.0
    for level in range(levels):
        bar = np.median(scores)
        kept = np.flatnonzero(scores > bar)
        log_p += np.log(len(kept) / count)
        ladder[level] = scores[kept].min(), log_p
        sets, scores = sets[kept[np.arange(count) % len(kept)]], scores[kept[np.arange(count) % len(kept)]]
        for row in range(count):
            for _ in range(max(2 * size, 60)):
                new, moved = np.random.randint(total), np.delete(sets[row], np.random.randint(size))
                place = np.searchsorted(moved, new)
                if place < size - 1 and moved[place] == new:
                    continue
                moved = np.concatenate((moved[:place], np.full(1, new, np.int32), moved[place:]))
                score = extreme(steps, moved)[0]
                if score > bar:
                    sets[row], scores[row] = moved, score
    return ladder


def tails() -> None:
    levels = [12, 19, 32, 49]
    header("values", "size", *(f"ours over the sampled p, at {0.5 ** (level + 1):.0e}" for level in levels))
    values = _real_values()
    for name, signed in (("airway", values["airway"]), ("MAGeCK, down", -values["MAGeCK"])):
        steps = Steps.of(np.sort(signed.to_numpy())[::-1].copy())
        null = Null(steps, 500, 0)
        for size in (6, 15, 100):
            scores, log_p = _ladder(steps, size, levels[-1] + 1)[levels].T
            ratios = np.exp(null.judge(scores.copy(), np.full(len(levels), size))[1] - log_p)
            report(name, size, *(f"{ratio:.2g}" for ratio in ratios))


def _random_walk(network, normalised: bool):
    degrees = network.adjacency.sum(axis=0)
    left, right = (degrees**-0.5, degrees**-0.5) if normalised else (np.ones(len(degrees)), 1 / degrees)
    steps = sparse.diags_array(left) @ network.adjacency @ sparse.diags_array(right)

    def best_of(seeds: np.ndarray) -> np.ndarray:
        scores = start = network.index.isin(seeds).astype(float)
        for _ in range(12):
            scores = start + 0.5 * (steps @ scores)
        return network.proteins[np.argsort(np.where(start, 0, -scores), kind="stable")[: protocols.TOP]]

    return best_of


def candidates() -> None:
    header("network", "sets", "expand", "random walk", "the same, normalised symmetrically")
    hallmark: ProteinSets = read_sets(real("formats/hallmark.gmt"))
    for name, title in [*((name, "diseases") for name in ("biogrid", "hprd", "huri")), ("biogrid", "Hallmark")]:
        network = real_network(f"human_{name}")
        sets = (
            protocols.disease_genes(network)
            if title == "diseases"
            else [network.index.intersection(one) for one in hallmark]
        )
        methods = (None, _random_walk(network, False), _random_walk(network, True))
        figures = (protocols.hidden_share(network, sets, method) for method in methods)
        report(f"human_{name}", title, *(f"{share:.3f} (degree {degree:.0f})" for share, degree in figures))


def chance() -> None:
    network, random = real_network("human_biogrid"), np.random.default_rng(0)
    lists = [
        protocols.of_like_degrees(network, genes, random)
        for genes in protocols.disease_genes(network)
        for _ in range(3)
    ]
    connected = np.array([expand(network, seeds, 1).connectivity.p for seeds in lists])
    # A protein that is out of reach is no candidate, and has p = 1.
    every = [expand(network, seeds, len(network)).candidates["p"].to_numpy() for seeds in lists[::10]]
    tests = sum(len(network) - len(seeds) for seeds in lists[::10])
    header("random seeds", "tests", *(f"p <= {level}" for level in LEVELS))
    report("candidates", f"{tests:,}", *(f"{(np.concatenate(every) <= level).sum() / tests:.4f}" for level in LEVELS))
    report("connectivity", len(connected), *(f"{(connected <= level).mean():.4f}" for level in LEVELS))


def commands() -> None:
    work = {
        "analyze MAGeCK": ["analyze", real("experiments/mageck_rra.txt.gz")],
        "analyze airway": ["analyze", real("experiments/airway_deseq2.csv.gz")],
        "analyze 27 baits": ["analyze", real("formats/saintexpress_tip49.txt")],
    }
    with scratch_kb() as kb, tempfile.TemporaryDirectory() as folder:
        kb.demo()
        header("on the starter set", "first", "again")
        for name, command in work.items():
            costs = [process_cost(PPIKB, "--home", kb.home, *command, "-o", Path(folder, "r.html")) for _ in range(2)]
            report(f"{name}, with its report", *costs)
        report(
            "expand three genes",
            *(process_cost(PPIKB, "--home", kb.home, "expand", "BBS1", "BBS2", "BBS4") for _ in range(2)),
        )


PARTS = {part.__name__: part for part in (fgsea, gseapy, uniform, tails, candidates, chance, commands)}

if __name__ == "__main__":
    for part in parse_arguments(__doc__, list(PARTS)).parts:
        PARTS[part]()
