"""Homologues within and between organisms, of which only the new sequences are searched."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from kb.core.progress import Progress, silent
from kb.sequence.limits import MAX_EVALUE
from kb.sequence.search import evalues, search

_FEW_SEQUENCES = 300  # organisms with fewer are searched as one


def homologues(proteins: pd.DataFrame, known: pd.DataFrame, progress: Progress = silent) -> pd.DataFrame:
    """Pairs `a` and `b` of ids, with bits, evalue and identity.

    `proteins` has taxon, sequence and new, by id; `known` has the pairs among those that are not new. Each two
    organisms are searched apart, so that a protein's relatives in one do not crowd out those in another.
    """
    group = proteins["taxon"].where(proteins.groupby("taxon")["taxon"].transform("size") >= _FEW_SEQUENCES, -1)
    found = [known]
    for (one, ours), (other, theirs) in combinations_with_replacement(proteins.groupby(group), 2):
        new, old = ours["sequence"][ours["new"]], ours["sequence"][~ours["new"]]
        if one == other:
            found += [_pairs(new, None, progress), _pairs(new, old, progress)]
        else:
            found += [
                _pairs(new, theirs["sequence"], progress),
                _pairs(old, theirs["sequence"][theirs["new"]], progress),
            ]
    pairs = pd.concat(found, ignore_index=True)
    lengths = proteins["sequence"].str.len()
    length, residues = lengths.to_numpy(), lengths.groupby(group).transform("sum").to_numpy()
    a, b = (proteins.index.get_indexer(pairs[end]) for end in "ab")
    # A pair has one E-value: the less flattering of its two directions.
    pairs["evalue"] = evalues(pairs["bits"], np.maximum(length[a] * residues[b], length[b] * residues[a]))
    return pairs.loc[pairs["evalue"] <= MAX_EVALUE, ["a", "b", "bits", "evalue", "identity"]]


def _pairs(queries: pd.Series, targets: pd.Series | None, progress: Progress) -> pd.DataFrame:
    pairs = search(queries.tolist(), None if targets is None else targets.tolist(), both_ways=True, progress=progress)
    return pairs.assign(a=queries.index[pairs["a"]], b=(queries if targets is None else targets).index[pairs["b"]])
