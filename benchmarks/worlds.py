"""The inputs that every feature is timed on: two real sets of files, and generated ones of any size."""

import gzip
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from kb import Network, starter
from kb.folding.trajectory import Trajectory
from kb.loaders.trajectories import read_trajectories
from tests.data import DATA, real_annotations, real_network

GROUP = 25
ONTOLOGY = DATA / "go/go-basic.obo.gz"
ADK = DATA / "trajectories/adk"


@dataclass(frozen=True)
class World:
    network: Path
    knowledge: list[Path]  # the ontology, annotations, curated complexes and any identifiers
    structures: list[Path]
    trajectories: list[Path]
    hits: Path
    more_rows: Path
    hubs: tuple[str, str]
    topology: Path = ADK / "adk.ca.top.pdb"

    @property
    def name(self) -> str:
        """Of the network's dataset."""
        return self.network.name.partition(".")[0]

    @property
    def hit_names(self) -> list[str]:
        return pd.read_csv(self.hits, sep="\t", keep_default_na=False)["protein"].tolist()


def yeast(folder: Path) -> World:
    knowledge = [ONTOLOGY, DATA / "go/yeast_goa.gaf.gz", DATA / "complexes/yeast_cyc2008.tsv"]
    # Human chains stand in for yeast's, of which the data has none.
    chains = pd.read_csv(starter.FOLDER / "structures.tsv", sep="\t")["structure"]
    genes = real_network("yeast_krogan_core").proteins[: len(chains)]
    structures = [starter.FOLDER / "structures", _table(folder / "chains.tsv", structure=chains, gene=genes)]
    trajectories = [ADK / "adk_dims.ca.dcd", ADK / "adk_dims2.ca.xtc"]
    lists = _lists(real_network("yeast_krogan_core"), folder)
    return World(DATA / "networks/yeast_krogan_core.tsv", knowledge, structures, trajectories, *lists)


def human(folder: Path) -> World:
    knowledge = [DATA / name for name in ("starter/hgnc.tsv.gz", "go/human_goa.gaf.gz", "complexes/human_corum.tsv")]
    labels = pd.read_csv(DATA / "structures/labels.tsv", sep="\t")
    links = _table(folder / "chains.tsv", structure=labels["pdb"] + "_" + labels["chain"], gene=labels["gene"])
    return World(
        DATA / "networks/human_scnet.tsv.gz",
        [ONTOLOGY, *knowledge],
        [DATA / "structures/backbone", DATA / "structures/ca", links],
        write_trajectories(2_000, folder),
        *_lists(real_network("human_scnet"), folder),
    )


def generated(size: int, folder: Path) -> World:
    """All in proportion to the proteins: edges, annotations, hits, frames, and pairs of chains."""
    network = generated_network(size)
    network.to_frame().to_csv(folder / "network.tsv", sep="\t", header=False, index=False)
    curated = (range(first, first + GROUP) for first in range(0, size, 2 * GROUP))
    (folder / "curated.txt").write_text("".join("\t".join(f"gene{i}" for i in group) + "\n" for group in curated))
    return World(
        folder / "network.tsv",
        [ONTOLOGY, _annotations(size, folder), folder / "curated.txt"],
        _structures(round(968 * (size / 20_000) ** 0.5), folder),
        write_trajectories(size // 10, folder),
        *_lists(network, folder),
    )


def generated_network(size: int) -> Network:
    """Half-filled groups of 25 proteins, among edges that favour hubs: about 25 edges a protein."""
    random, inside, outside = np.random.default_rng(0), int(8.5 * size), int(19.5 * size)
    pull = random.pareto(1.5, size) + 1
    a = random.integers(size, size=inside + outside)
    mates = a[:inside] // GROUP * GROUP + random.integers(GROUP, size=inside)
    b = np.concatenate([mates, random.choice(size, outside, p=pull / pull.sum())])
    return Network.from_positions([f"gene{i}" for i in range(size)], a, b, random.integers(150, 1000, len(a)) / 1000)


def stretched(name: str, frames: int) -> Trajectory:
    """A real path of 214 residues slowed to this many frames, with noise so that no two are alike."""
    (run,) = read_trajectories([ADK / f"{name}.ca.pdb.gz"])
    points = run.coordinates[np.arange(frames) * len(run) // frames]
    points += 0.2 * np.random.default_rng(0).standard_normal(points.shape, np.float32)
    return Trajectory(name, points, run.sequence, run.numbers)


def write_trajectories(frames: int, folder: Path) -> list[Path]:
    from biotraj import DCDTrajectoryFile

    files = [folder / f"{name}.dcd" for name in ("adk_dims", "adk_dims2")]
    for file in files:
        with DCDTrajectoryFile(os.fsencode(file), b"w") as writer:
            writer.write(stretched(file.stem, frames).coordinates)
    return files


def _annotations(size: int, folder: Path) -> Path:
    """Each protein has half the terms of a yeast gene that its group follows, and half of a random gene's."""
    random, real = np.random.default_rng(0), real_annotations("yeast").table
    # Without rare terms, the vocabulary that can be learnt is the same at every size.
    real = real[real.groupby("term")["protein"].transform("nunique") >= 10]
    genes = np.asarray(real["protein"].unique(), object)
    followed = np.concatenate([np.repeat(random.choice(genes, size // GROUP), GROUP), random.choice(genes, size)])
    rows = pd.DataFrame({"gene": [f"gene{i}" for i in range(size)] * 2, "protein": followed}).merge(real)
    rows = rows[random.random(len(rows)) < 0.5]
    return _table(folder / "annotations.tsv", gene=rows["gene"], go_id=rows["term"], evidence=rows["evidence"])


def _structures(count: int, folder: Path) -> list[Path]:
    """The real chains in turn, each time with other noise on their C-alpha atoms."""
    random, real = np.random.default_rng(0), sorted(DATA.glob("structures/*/*.pdb.gz"))
    (chains := folder / "chains").mkdir()
    for number in range(count):
        lines = gzip.decompress(real[number % len(real)].read_bytes()).decode().splitlines()
        atoms = [line for line in lines if line.startswith("ATOM") and line[12:16] == " CA "]
        points = np.array([[line[30:38], line[38:46], line[46:54]] for line in atoms], float)
        points += random.normal(0, 0.2, points.shape)
        moved = (
            f"{line[:21]}A{line[22:30]}{x:8.3f}{y:8.3f}{z:8.3f}{line[54:]}\n"
            for line, (x, y, z) in zip(atoms, points, strict=True)
        )
        (chains / f"model{number}.pdb").write_text("".join(moved))
    numbers = pd.Series(range(count)).astype("str")
    return [chains, _table(folder / "chains.tsv", structure="model" + numbers, gene="gene" + numbers)]


def _lists(network: Network, folder: Path) -> tuple[Path, Path, tuple[str, str]]:
    """A hit list of the partners of some proteins, a fiftieth of the network; 100 new interactions; the top hubs."""
    random = np.random.default_rng(0)
    partners = pd.unique(network.adjacency[random.permutation(len(network))].indices)[: len(network) // 50]
    hits = _table(folder / "hits.tsv", protein=network.proteins[partners], log2FC=random.normal(2, 1, len(partners)))
    more_rows = _table(folder / "more.tsv", protein1=network.proteins[:100], protein2=[f"new{i}" for i in range(100)])
    first, second = network.proteins[np.argsort(-network.degrees)[:2]]
    return hits, more_rows, (first, second)


def _table(path: Path, **columns: object) -> Path:
    pd.DataFrame(columns).to_csv(path, sep="\t", index=False)
    return path
