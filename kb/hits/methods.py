"""The part of a methods paragraph that says how the hits were chosen."""

from collections import Counter

import pandas as pd

from kb.core import counted, first_few
from kb.loaders.hits import Hits

_NAMED = 20


def choice_of_hits(hits: Hits, identifiers: pd.DataFrame, baits: list[str]) -> list[str]:
    """Sentences on every filter, cut-off, bait, removal and correction."""
    sentences = [f"The input was read as {hits.reading}."]
    if hits.conditions:
        sentences.append(f"Rows were kept if {' and '.join(hits.conditions)}.")
    if baits:
        sentences.append(f"The {'bait was' if len(baits) == 1 else 'baits were'} {', '.join(baits)}.")
    if removed := Counter(hits.filtered) + Counter(hits.skipped["reason"]):
        reasons = "; ".join(f"{reason}, {count:,}" for reason, count in removed.items())
        sentences.append(f"Of {counted(hits.rows, 'entry', 'entries')}, {removed.total():,} were removed ({reasons}).")
    if hits.corrections:
        pairs = (f"{written} to {meant}" for written, meant in hits.corrections.items())
        sentences.append(f"Identifiers were corrected: {', '.join(pairs)}.")
    if len(aliases := identifiers[identifiers["status"] == "matched"].dropna(subset="alias").drop_duplicates("alias")):
        pairs = (f"{row.alias} as {row.name}" for row in aliases.itertuples())
        sentences.append(f"{counted(len(aliases), 'name')} matched through an alias ({first_few(pairs, _NAMED)}).")
    if len(unused := identifiers.loc[identifiers["status"] != "matched", "status"].value_counts()):
        by_status = "; ".join(f"{status}, {count:,}" for status, count in unused.items())
        sentences.append(f"Hits that named no single protein were left out ({by_status}).")
    return sentences
