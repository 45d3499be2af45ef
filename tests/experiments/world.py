"""The genes of the made-up organism, and experiments on them."""

import numpy as np
import pandas as pd
from scipy.stats import norm

NASTY = "<i>`$x^$"
GENES = [f"G{number}" for number in range(2400)]
CLIQUES = [GENES[start : start + 10] for start in range(0, 200, 10)]


def pathway(number):
    """A clique, and ten genes more."""
    return CLIQUES[number] + GENES[1000 + 10 * number : 1010 + 10 * number]


def deseq2():
    """Pathway 0 goes up, and pathway 1 down."""
    stat = pd.Series(np.random.default_rng(1).normal(size=len(GENES)), GENES)
    stat[pathway(0)] += 6
    stat[pathway(1)] -= 6
    p = 2 * norm.sf(stat.abs())
    columns = {"baseMean": 100.5, "log2FoldChange": stat / 4, "lfcSE": 0.25, "stat": stat, "pvalue": p}
    return pd.DataFrame(columns | {"padj": np.minimum(p * 100, 1)}).reset_index(names="gene")
