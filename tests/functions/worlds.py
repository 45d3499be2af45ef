"""A seeded organism in which modules of the network share a leaf term, under one of two branches."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.ontology import Ontology
from kb.function.evidence import Evidence
from kb.function.labels import flat_labels, go_labels

PROCESS = "biological_process"
ROOT, BRANCHES = "GO:0008150", ["GO:0000001", "GO:0000002"]
LEAVES = [f"GO:00001{number:02}" for number in range(12)]
PARENTS = dict.fromkeys(BRANCHES, ROOT) | {leaf: BRANCHES[number % 2] for number, leaf in enumerate(LEAVES)}
NAMES = {term: f"process {int(term[3:])}" for term in (ROOT, *PARENTS)}


def ontology():
    terms = pd.DataFrame({"id": list(NAMES), "name": list(NAMES.values()), "aspect": PROCESS})
    return Ontology(terms, pd.DataFrame({"child": list(PARENTS), "parent": list(PARENTS.values()), "relation": "is_a"}))


@dataclass
class World:
    edges: pd.DataFrame
    rows: pd.DataFrame  # protein, term, evidence
    leaf: dict  # of each protein's module

    def evidence(self, **further):
        return Evidence(Network.from_edges(self.edges["a"], self.edges["b"]), **further)

    def labels(self, evidence, **options):
        return go_labels(Annotations.of(self.rows, ontology()), evidence.proteins, PROCESS, **options)

    def obo(self):
        stanzas = (
            f"[Term]\nid: {term}\nname: {name}\nnamespace: {PROCESS}\n"
            + (f"is_a: {PARENTS[term]}\n" if term in PARENTS else "")
            + "subset: goslim_generic\n" * (term in LEAVES)
            for term, name in NAMES.items()
        )
        return "format-version: 1.2\n\n" + "\n".join(stanzas)

    def gaf(self, negated=()):
        rows = [(*row, "") for row in self.rows.itertuples(index=False)] + [(*pair, "IDA", "NOT") for pair in negated]
        return "!gaf-version: 2.1\n" + "".join(
            f"DB\t{protein}\t{protein}\t{qualifier}\t{term}\tPMID:1\t{code}\t\tP\t\t\tprotein\ttaxon:4932\t20200101\tDB\t\t\n"
            for protein, term, code, qualifier in rows
        )


def world(size=20, faithful=0.85, inside=0.35, seed=0):
    """Every tenth protein has no annotation. The others have their module's leaf by chance, and one more at times."""
    random, count = np.random.default_rng(seed), size * len(LEAVES)
    names, module = np.array([f"GEN{number}X" for number in range(count)]), np.arange(count) // size
    a, b = np.triu_indices(count, 1)
    linked = random.random(len(a)) < np.where(module[a] == module[b], inside, 1.5 / count)
    rows = []
    for position in np.flatnonzero(np.arange(count) % 10):
        own = LEAVES[module[position]] if random.random() < faithful else random.choice(LEAVES)
        rows += [(names[position], term, "IDA") for term in [own, *random.choice(LEAVES, random.integers(2))]]
    return World(
        pd.DataFrame({"a": names[a[linked]], "b": names[b[linked]]}),
        pd.DataFrame(rows, columns=["protein", "term", "evidence"], dtype="str"),
        {str(name): LEAVES[number] for name, number in zip(names, module, strict=True)},
    )


def toy(edges, labelled):
    """toy("AB BC", {"A": "xy"}) gives evidence and flat labels, each protein and label a letter."""
    evidence = Evidence(Network.from_edges(*zip(*edges.split(), strict=True)))
    rows = [(protein, term) for protein, terms in labelled.items() for term in terms]
    return evidence, flat_labels(
        pd.DataFrame(rows, columns=["protein", "term"], dtype="str"), evidence.proteins, "kind"
    )


def everyone(evidence):
    return np.arange(len(evidence.proteins))
