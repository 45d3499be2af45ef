"""A made-up organism of 2,400 genes: the first 200 form 20 cliques, with a complex, a pathway and a term each."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from tests import samples
from tests.experiments.world import CLIQUES, GENES, NASTY, pathway


@pytest.fixture(scope="module")
def world(module_kb, tmp_path_factory):
    random = np.random.default_rng(0)
    edges = [*(pair for clique in CLIQUES for pair in combinations(clique, 2)), *random.choice(GENES, (4000, 2))]
    terms = [f"GO:00001{number:02}" for number in range(len(CLIQUES))]
    stanza = "\n[Term]\nid: {}\nname: work {}\nnamespace: biological_process\nis_a: GO:0008150\n"
    annotated = [(gene, term) for number, term in enumerate(terms) for gene in pathway(number)]
    values = pd.DataFrame({"gene": GENES, "liver": [50.5] * 30 + [0.5] * 2370, NASTY: np.arange(2400), "start": 1})
    files = {
        "net.tsv": "".join(f"{a}\t{b}\n" for a, b in edges),
        "go.obo": samples.OBO + "".join(stanza.format(term, number) for number, term in enumerate(terms)),
        "go.tsv": "protein\tgo\tevidence\n" + "".join(f"{gene}\t{term}\tIDA\n" for gene, term in annotated),
        "curated.tsv": "complex\tprotein\n"
        + "".join(f"machine {number}\t{gene}\n" for number, clique in enumerate(CLIQUES) for gene in clique),
        "paths.gmt": "".join(
            "\t".join([f"Path {n} {NASTY}", f"R-HSA-{100 + n}", *pathway(n)]) + "\n" for n in range(20)
        )
        + "\t".join(["Most of path 0", "R-HSA-99", *pathway(0)[:-2]])
        + "\n",
        "mine.gmt": "\t".join(["MY_SET", "na", *pathway(0)[:16]])
        + "\n"
        + "\t".join(["OTHER", "na", *GENES[900:930]])
        + "\n",
        "tpm.tsv": values.to_csv(sep="\t", index=False),
        "drugs.tsv": "gene\tdrug\tphase\nG0\tfirstinib\t4\nG0\tsecondinib\t2\nG1\tfirstinib\t1\nG2\tthirdinib\tNA\n",
    }
    folder = tmp_path_factory.mktemp("world")
    for name, content in files.items():
        (folder / name).write_text(content)
    module_kb.load(folder / "net.tsv", taxon="human")
    module_kb.load(*(folder / name for name in files), taxon="human")
    module_kb.folder = folder
    return module_kb
