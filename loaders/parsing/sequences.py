"""The amino-acid sequences that a file gives beside its identifiers."""

import pandas as pd

from kb.core import counted
from kb.loaders.parsing.tally import Tally
from kb.loaders.source import Source

MAX_LENGTH = 100_000  # the longest known protein has 45,000


def add_sequences(tally: Tally, claims: pd.DataFrame, written: pd.Series) -> None:
    """Of the records that made these claims. Both are indexed by line."""
    records = claims.loc[~claims.index.duplicated(), ["subject", "taxon"]].rename(columns={"subject": "protein"})
    tally.add("sequences", records.assign(sequence=written.reindex(records.index)))


def with_sequences(tally: Tally) -> Source:
    """The source of a file of identifiers, with those of its sequences that are proteins."""
    rows = tally.take("sequences")
    rows["sequence"], notes = usable_sequences(rows["sequence"])
    tally.add("sequences", rows.dropna(subset="sequence"))
    tally.notes += notes
    return tally.source("identifiers")


def usable_sequences(written: pd.Series) -> tuple[pd.Series, list[str]]:
    """In capitals, without spaces, numbering, gaps or a last stop; missing where there is none. Indexed by line."""
    sequences = written.str.replace(r"[\s0-9.-]+", "", regex=True).str.upper().str.rstrip("*").str.replace("*", "X")
    faults = {
        "DNA or RNA": sequences.str.fullmatch("[ACGTUN]{30,}"),
        "not written in amino acids' letters": sequences.str.contains("[^A-Z]"),
        f"longer than {MAX_LENGTH:,} residues": sequences.str.len() > MAX_LENGTH,
    }
    notes, usable = [], sequences != ""
    for fault, at_fault in faults.items():
        if len(lines := sequences.index[at_fault & usable]):
            notes.append(f"Left out {counted(len(lines), 'sequence')} as {fault}, the first at line {lines[0]}.")
        usable &= ~at_fault
    return sequences.where(usable), notes
