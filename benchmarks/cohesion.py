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
from kb.complexes.evaluation import MATCH, comparable, overlaps, score
from kb.complexes.mcl import mcl
from kb.core.network import Network
from kb.core.support import Reports
from tests.data import CLUSTERONE, DATA, real_complexes, real_network

YEAST = ["yeast_collins", "yeast_krogan_core", "yeast_krogan_extended", "yeast_dip_core", "yeast_biogrid"]
FITTED = [*YEAST, "yeast_friedel", "human_hprd", "human_humap1"]
HELD_OUT = [
    "yeast_string_physical",
    "human_string_physical900",
    "human_biogrid",
    "human_scnet",
    "human_huri",
    "mouse_dsd",
]
REFERENCES = {  # only the first of yeast and of human was used in the design
    "yeast": ["yeast_cyc2008", "yeast_aloy", "yeast_mips", "yeast_newmips", "yeast_complexportal"],
    "human": ["human_corum", "human_complexportal"],
    "mouse": ["mouse_corum"],
}
UNIONS = {"yeast": ["biogrid", "collins", "krogan_extended", "dip_core"], "human": ["biogrid", "humap1", "hprd"]}
MEASURES = ["unique_f", "composite", "separation"]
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
    rows = []
    for name in FITTED + HELD_OUT:
        network = real_network(name)
        found = cohesion(network)
        results = {"cohesion": found, "with variants": found.with_variants(), "mcl": mcl(network)}
        for truth in references_for(name):
            for peer, sets in results.items():
                scores = score(sets, real_complexes(truth), network.proteins)
                rows.append({"network": name, "reference": truth, "peer": peer, **scores})

    table = pd.DataFrame(rows)
    if peers:
        others = pd.read_csv(peers, sep="\t").rename(columns={"sep": "separation"})
        others = others.query("setting == 'default' and peer in ['clusterone', 'ewca']")
        known = (others["peer"] == "clusterone") & others["reference"].isin(["yeast_cyc2008", "human_corum"])
        table = pd.concat([table, others.assign(unique_f=others["network"].map(CLUSTERONE).where(known))])
    means = table[table["network"].isin(YEAST)].groupby(["reference", "peer"], as_index=False)[[*MEASURES, "f"]].mean()
    table = pd.concat([table, means.assign(network="mean of five yeast")])
    names = list(table["peer"].unique())
    header("network", "reference", *(f"{peer}: unique F / composite / separation / F" for peer in names))
    for key, group in table.groupby(["network", "reference"], sort=False):
        cells = {peer: " / ".join(f"{x:.3f}" for x in row) for peer, *row in group[["peer", *MEASURES, "f"]].to_numpy()}
        report(*key, *(cells.get(peer, "") for peer in names))


def ranking() -> None:
    """How often complexes have an overlap of 0.25 with a reference of two or more, by their rank and their size."""
    header("network", "top fifth", "bottom fifth", "pairs", "of them matched", "trios matched")
    for name in FITTED + HELD_OUT:
        network = real_network(name)
        found, truth = cohesion(network), comparable(real_complexes(references_for(name)[0]), network.proteins, 2)[0]
        matched = np.isin(np.arange(len(found)), overlaps(found, truth).query(f"overlap >= {MATCH}")["first"])
        top, *_, bottom = (f"{fifth.mean():.2f}" for fifth in np.array_split(matched, 5))
        pairs, trios = (matched[found.sizes == size] for size in (2, 3))
        report(name, top, bottom, len(pairs), f"{pairs.mean():.2f}", f"{trios.mean():.2f}")


def unions() -> None:
    header("networks", *(f"by {how}: unique F / composite" for how in ("support", "highest weight", "summed weights")))
    for organism, names in UNIONS.items():
        parts = [real_network(f"{organism}_{name}").to_frame() for name in names]
        rows = pd.concat(part.assign(scores=part["weight"] * (part["weight"] < 1).any()) for part in parts)
        codes, proteins = pd.factorize(pd.concat([rows["a"], rows["b"]]))
        a, b = np.split(codes, 2)
        sums = rows.groupby(["a", "b"])["weight"].transform("sum") / len(parts)
        networks = [Network.by_support(Reports.of(proteins, a, b, rows["scores"], np.zeros(len(a))))]
        networks += [Network.from_positions(proteins, a, b, weights) for weights in (rows["weight"], sums)]
        found = [score(cohesion(network), real_complexes(REFERENCES[organism][0]), proteins) for network in networks]
        report(f"{organism}: {', '.join(names)}", *(f"{one['unique_f']:.3f} / {one['composite']:.2f}" for one in found))


def thin(network: Network, seed: int, bait_ends: int) -> Network:
    """The edges with at least so many ends among a random third of the proteins."""
    baits = (np.random.default_rng(seed).permutation(len(network)) < len(network) // 3).astype(int)
    a, b, weights = network.pairs()
    kept = baits[a] + baits[b] >= bait_ends
    return Network.from_positions(network.proteins, a[kept], b[kept], weights[kept])


def thinned() -> None:
    header("network", *(f"{ends}: unique F of cohesion / MCL (draws won)" for ends in ("one end", "both ends")))
    for name in FITTED + HELD_OUT:
        truth, cells = real_complexes(references_for(name)[0]), []
        for bait_ends in (1, 2):
            draws = [thin(real_network(name), seed, bait_ends) for seed in THINNING_SEEDS]
            ours, theirs = (
                np.array([score(method(draw), truth, draw.proteins)["unique_f"] for draw in draws])
                for method in (cohesion, mcl)
            )
            cells.append(f"{ours.mean():.2f} / {theirs.mean():.2f} ({(ours >= theirs).sum()} of {len(draws)})")
        report(name, *cells)


if __name__ == "__main__":
    parts = {"cost": cost, "scale": scale, "accuracy": lambda: accuracy(arguments.peers), "thinned": thinned}
    parts |= {"ranking": ranking, "unions": unions}
    arguments = parse_arguments(__doc__, list(parts), ["cost", "scale"], {"--peers": {"type": Path}})
    for part in arguments.parts:
        parts[part]()
