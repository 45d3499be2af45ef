"""Homologues from FASTA files alone, with no database."""

import pandas as pd

from kb.core import Progress, silent
from kb.loaders.readers.fasta import read_sequences
from kb.output.files import File
from kb.sequence.limits import MAX_EVALUE


def find_homologues(queries: File, targets: File | None = None, progress: Progress = silent) -> pd.DataFrame:
    """Query, target, bits, evalue and identity: the queries in their file's order, each with its best hit first.

    With one file, its sequences are searched against each other, and each pair comes in both directions.
    """
    ours, notes = read_sequences(queries)
    theirs, more_notes = (ours, []) if targets is None else read_sequences(targets)

    from kb.sequence.search import evalues, search

    itself = theirs.equals(ours)
    pairs = search(ours.tolist(), None if itself else theirs.tolist(), progress=progress)
    if itself:
        pairs = pd.concat([pairs, pairs.rename(columns={"a": "b", "b": "a"})], ignore_index=True)
    pairs["evalue"] = evalues(pairs["bits"], ours.str.len().to_numpy()[pairs["a"]] * theirs.str.len().sum())
    pairs = pairs[pairs["evalue"] <= MAX_EVALUE].sort_values(["a", "bits", "b"], ascending=[True, False, True])
    table = pairs.assign(query=ours.index[pairs["a"]], target=theirs.index[pairs["b"]]).reset_index(drop=True)
    table.attrs["notes"] = list(dict.fromkeys([*notes, *more_notes]))
    return table[["query", "target", "bits", "evalue", "identity"]]
