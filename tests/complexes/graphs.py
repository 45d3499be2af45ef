"""Networks and annotations for the tests of complexes."""

from itertools import combinations

import numpy as np

from kb.core.network import Network


def from_pairs(text):
    """from_pairs("AB BC") is a path of three proteins."""
    return Network.from_edges(*zip(*text.split(), strict=True))


def random_network(seed, size=40, weighted=False):
    """Sparse, with a few hubs, so that there are ties, chains and long paths."""
    random = np.random.default_rng(seed)
    pull = random.pareto(1.5, size) + 0.3
    edges = int(size * random.uniform(1, 3))
    a, b = random.choice(size, edges, p=pull / pull.sum()), random.integers(size, size=edges)
    weights = random.uniform(0.05, 1, edges) if weighted else None
    return Network.from_positions([f"P{i:03}" for i in range(size)], a, b, weights)


def planted(groups=6, size=6):
    """Rows of a, b and weight for cliques in a ring of weak edges, and the cliques."""
    cliques = [[f"{chr(65 + group)}X{i}" for i in range(size)] for group in range(groups)]
    rows = [(a, b, 0.9) for clique in cliques for a, b in combinations(clique, 2)]
    return rows + [(cliques[i - 1][0], cliques[i][1], 0.1) for i in range(groups)], cliques


OBO = "format-version: 1.2\n" + "".join(
    f"\n[Term]\nid: {term}\nname: {name}\nnamespace: {aspect}\n" + (f"is_a: {parent}\n" if parent else "")
    for term, name, aspect, parent in [
        ("GO:0005575", "cellular_component", "cellular_component", ""),
        ("GO:0032991", "protein-containing complex", "cellular_component", "GO:0005575"),
        ("GO:0000010", "alpha complex", "cellular_component", "GO:0032991"),
        ("GO:0000011", "beta complex", "cellular_component", "GO:0032991"),
        ("GO:0008150", "biological_process", "biological_process", ""),
        ("GO:0000020", "upkeep", "biological_process", "GO:0008150"),
        ("GO:0000021", "alpha work", "biological_process", "GO:0000020"),
        ("GO:0000022", "gamma work", "biological_process", "GO:0000020"),
    ]
)
# On `planted`: clique A is the alpha complex, B the beta complex with one more member, and C shares only a process.
ANNOTATED = {
    "GO:0000010": [f"AX{i}" for i in range(6)],
    "GO:0000021": [f"AX{i}" for i in range(6)],
    "GO:0000011": [f"BX{i}" for i in range(5)],
    "GO:0000022": [f"CX{i}" for i in range(6)],
}


# The EE-MC paper's best run on its yeast network.
PAPER = {"inflation": 2.77, "best_neighbour": 0.8096, "haircut": 0.6533, "density": 0.168, "cutting_edge": 0.1035}
