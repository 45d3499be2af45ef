"""The default complex predictor: its cost, and its accuracy beside its peers.

With no part named, cost and scale run. MCL is run here. Other peers' scores come from --peers, a table with the
columns network, reference, peer, setting, composite, f and sep, whose rows with the setting "default" are used.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import PPIKB, call_cost, header, parse_arguments, process_cost, report
from benchmarks.worlds import generated_network
from kb.complexes.cohesion import cohesion
from kb.complexes.evaluation import score
from kb.complexes.mcl import mcl
from kb.core.network import Network
from tests.data import DATA, real_complexes, real_network

YEAST = ["yeast_collins", "yeast_krogan_core", "yeast_krogan_extended", "yeast_dip_core", "yeast_biogrid"]
HUMAN = ["human_hprd", "human_biogrid", "human_scnet", "human_huri", "human_string_physical900"]
HELD_OUT = ["yeast_friedel", "yeast_string_physical", "human_humap1", "mouse_dsd"]
REFERENCES = {  # only the first of yeast and of human was used in the design
    "yeast": ["yeast_cyc2008", "yeast_aloy", "yeast_mips", "yeast_newmips", "yeast_complexportal"],
    "human": ["human_corum", "human_complexportal"],
    "mouse": ["mouse_corum"],
}
MEASURES = ["composite", "f", "separation"]
THINNING_SEEDS = (1, 2, 3)  # the design used others


def references_for(network: str) -> list[str]:
    return REFERENCES[network.partition("_")[0]]


def cost() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.txt"
        subprocess.run([PPIKB, "complexes", DATA / "networks/yeast_collins.tsv"], check=True, capture_output=True)
        ours = process_cost(PPIKB, "complexes", DATA / "networks/human_scnet.tsv.gz", "-o", out)
    header("work", "ppikb", "target")
    report("cohesion, human_scnet, whole process", ours, "under 1 GB")


def scale() -> None:
    network = generated_network(200_000)
    cohesion(real_network(YEAST[0]))
    header("work", "ppikb")
    work = f"cohesion, {len(network):,} proteins and {network.edge_count:,} edges (synthetic), warm"
    report(work, call_cost(lambda: cohesion(network)))


def accuracy(peers: Path | None) -> None:
    rows, fifths = [], {}
    for name in YEAST + HUMAN + HELD_OUT:
        network = real_network(name)
        results = {"cohesion": cohesion(network), "mcl": mcl(network)}
        for truth in references_for(name):
            for peer, sets in results.items():
                scores = score(sets, real_complexes(truth), network.proteins)
                rows.append({"network": name, "reference": truth, "peer": peer, **scores})
        ours, truth = results["cohesion"], references_for(name)[0]
        ends = range(len(ours) // 5), range(len(ours) - len(ours) // 5, len(ours))
        fifths[name] = [score(ours.take(end), real_complexes(truth), network.proteins)["precision"] for end in ends]

    table = pd.DataFrame(rows)
    if peers:
        others = pd.read_csv(peers, sep="\t").rename(columns={"sep": "separation"})
        table = pd.concat([table, others.query("setting == 'default' and peer in ['clusterone', 'ewca']")])
    means = table[table["network"].isin(YEAST)].groupby(["reference", "peer"], as_index=False)[MEASURES].mean()
    table = pd.concat([table, means.assign(network="mean of five yeast")])
    names = list(table["peer"].unique())
    header("network", "reference", *(f"{peer}: composite / F / separation" for peer in names))
    for key, group in table.groupby(["network", "reference"], sort=False):
        cells = {peer: " / ".join(f"{x:.3f}" for x in row) for peer, *row in group[["peer", *MEASURES]].to_numpy()}
        report(*key, *(cells.get(peer, "") for peer in names))
    header("network", "top fifth matched", "bottom fifth matched", "ratio (target 2)")
    for name, (top, bottom) in fifths.items():
        report(name, f"{top:.2f}", f"{bottom:.2f}", f"{top / bottom:.1f}" if bottom else "")


def thin(network: Network, seed: int, bait_ends: int) -> Network:
    """The edges with at least so many ends among a random third of the proteins."""
    baits = (np.random.default_rng(seed).permutation(len(network)) < len(network) // 3).astype(int)
    a, b, weights = network.pairs()
    kept = baits[a] + baits[b] >= bait_ends
    return Network.from_positions(network.proteins, a[kept], b[kept], weights[kept])


def thinned() -> None:
    header("network", *(f"{ends}: composite of cohesion / MCL (draws won)" for ends in ("one end", "both ends")))
    for name in YEAST + HUMAN + HELD_OUT:
        truth, cells = real_complexes(references_for(name)[0]), []
        for bait_ends in (1, 2):
            draws = [thin(real_network(name), seed, bait_ends) for seed in THINNING_SEEDS]
            ours, theirs = (
                np.array([score(method(draw), truth, draw.proteins)["composite"] for draw in draws])
                for method in (cohesion, mcl)
            )
            cells.append(f"{ours.mean():.2f} / {theirs.mean():.2f} ({(ours >= theirs).sum()} of {len(draws)})")
        report(name, *cells)


if __name__ == "__main__":
    parts = {"cost": cost, "scale": scale, "accuracy": lambda: accuracy(arguments.peers), "thinned": thinned}
    arguments = parse_arguments(__doc__, list(parts), ["cost", "scale"], {"--peers": {"type": Path}})
    for part in arguments.parts:
        parts[part]()
