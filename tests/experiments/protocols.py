"""The checks on real data that the tests and the benchmarks share."""

import numpy as np
import pandas as pd

from kb.api.files import enrich_files
from kb.expansion import expand
from tests.data import real

FOLDS, TOP = 5, 100


def fgsea_files():
    return real("experiments/fgsea_naive.vs.th1.rnk.gz"), real("experiments/fgsea_mouse.reactome.gmt.gz")


def beside_fgsea(seed=0):
    """Our rows for fgsea's example, with its own as pval, padj, ES and NES."""
    ranks, sets = fgsea_files()
    ours = enrich_files(ranks, gene_sets=[sets], seed=seed).terms
    theirs = pd.read_csv(real("experiments/fgsea_res.tsv.gz"), sep="\t", dtype={"pathway": "str"})
    return ours.merge(theirs, how="outer", left_on="term", right_on="pathway", suffixes=("", "_fgsea"))


def disease_genes(network):
    """The symbols of each disease that are in the network, if there is one for each fold."""
    symbols = pd.read_csv(real("go/human_go.tsv.gz"), sep="\t", dtype="str").set_index("entrez")["symbol"].to_dict()
    diseases = pd.read_csv(real("disease/diamond_70_diseases.tsv.gz"), sep="\t")["Genes"]
    known = [network.index.intersection([symbols.get(gene, "") for gene in genes.split("/")]) for genes in diseases]
    return [genes.sort_values() for genes in known if len(genes) >= FOLDS]


def hidden_share(network, sets, best_of=None):
    """The mean share of a fold's hidden genes among the best candidates, and those candidates' median degree."""
    best_of = best_of or (lambda seeds: expand(network, seeds, TOP).candidates["id"])
    random, shares, degrees = np.random.default_rng(0), [], []
    for genes in map(random.permutation, sets):
        for hidden in (genes[fold::FOLDS] for fold in range(FOLDS)):
            best = best_of(np.setdiff1d(genes, hidden))
            shares.append(len(set(hidden).intersection(best)) / len(hidden))
            degrees += network.degrees[network.index.get_indexer(best)].tolist()
    return np.mean(shares), np.median(degrees)


def of_like_degrees(network, genes, random):
    """Random proteins with about these genes' degrees, drawn apart from the product's own bins."""
    order = np.lexsort((random.random(len(network)), network.degrees))
    places = np.argsort(order)[network.index.get_indexer(genes)]
    return np.unique(
        network.proteins[order[np.clip(places + random.integers(-10, 11, len(places)), 0, len(order) - 1)]]
    )
