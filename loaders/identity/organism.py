"""Which organism a dataset is about, when its rows do not say."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.core import UNKNOWN, organism_label
from kb.loaders.identity.mentions import Mentions

# Unrelated organisms share about a tenth of their symbols by chance.
MIN_SHARE = 0.3
CLOSE_CALL = 0.8
SYNONYM_WEIGHT = 0.5
# Human and rodent symbols differ only in case, so the other's way of writing them is evidence against a match.
_RODENT_CASE, _HUMAN_CASE = r"[A-Z][a-z][a-z0-9-]*", r"[A-Z]{2}[A-Z0-9-]*"
_LOOK_ALIKES = {9606: (_RODENT_CASE, 10090), 10090: (_HUMAN_CASE, 9606), 10116: (_HUMAN_CASE, 9606)}


@dataclass(frozen=True)
class Verdict:
    taxon: int = UNKNOWN
    note: str = ""  # for the user, where the organism was inferred or could not be
    close_call: bool = False


def assign_organisms(datasets: Sequence[Mentions], claims: pd.DataFrame, references: pd.DataFrame) -> list[Verdict]:
    """Add a `taxon` column to both tables, and give the verdict on each dataset."""
    chosen = np.array([0 if dataset.spans_organisms else dataset.taxon for dataset in datasets], np.int64)
    subject_hints = claims[claims["role"] == "subject"].set_index("record")["hint"]
    for table, hints in ((references, references["hint"]), (claims, claims["record"].map(subject_hints))):
        given = np.where(table["stated"] > 0, table["stated"], chosen[table["source"]])
        table["taxon"] = np.where(given > 0, given, hints).astype(np.int64)

    verdicts = [Verdict(int(taxon)) for taxon in chosen]
    without_taxon = references.loc[references["taxon"] == UNKNOWN, "source"].unique()
    undecided = [source for source in without_taxon if not datasets[source].spans_organisms]
    # In rounds, since a network may match only a table whose own organism has just been found.
    while undecided:
        words = pd.concat([references.assign(role="reference"), claims[claims["role"] != "description"]])
        counts = references.groupby(["taxon", "source"]).size().groupby("taxon").max()
        for source in undecided:
            own, others = words[words["source"] == source], words[words["source"] != source]
            verdicts[source] = _by_form(own) or _by_matches(own, others[others["taxon"] != UNKNOWN], counts)
        decided = [source for source in undecided if verdicts[source].taxon]
        if not decided:
            break
        for table in (references, claims):
            found = np.array([verdict.taxon for verdict in verdicts], np.int64)[table["source"]]
            table["taxon"] = np.where(table["taxon"] > 0, table["taxon"], found)
        undecided = [source for source in undecided if source not in decided]
    return verdicts


def _by_form(own: pd.DataFrame) -> Verdict | None:
    """ORF names, Ensembl ids and the like belong to one organism; so may most of the file's other rows."""
    told = own["taxon"].where(own["taxon"] > 0, own["hint"])
    votes = told[told > 0].value_counts()
    if votes.empty or votes.iloc[0] < MIN_SHARE * (own["role"] == "reference").sum():
        return None
    if votes.iloc[0] < CLOSE_CALL * votes.sum():
        return None
    taxon = int(votes.index[0])
    return Verdict(taxon, f"Taken as {organism_label(taxon)}, from the form of its identifiers.")


def _by_matches(own: pd.DataFrame, known: pd.DataFrame, protein_counts: pd.Series) -> Verdict:
    stated = own.loc[own["role"] == "reference", "taxon"] != UNKNOWN
    size, unknown = len(stated), "Its organism is unknown; give --taxon to set it."
    if stated.any():
        unknown = f"The organism of {(~stated).sum():,} of its identifiers is unknown."
    own = own.loc[own["role"].isin(["reference", "id", "name"]), ["key", "text"]].drop_duplicates("key")
    matches = own.merge(known[["key", "text", "role", "taxon"]], on="key", suffixes=("", "_known"))
    matches["vote"] = np.where(matches["role"] == "synonym", SYNONYM_WEIGHT, 1.0)
    matches["exact"] = matches["text"] == matches["text_known"]
    matches = matches.groupby(["taxon", "key"]).agg(vote=("vote", "max"), exact=("exact", "max"), text=("text", "min"))
    tally = matches.groupby("taxon")[["vote", "exact"]].sum()
    for criterion in ("vote", "exact"):
        tally = tally[tally[criterion] >= CLOSE_CALL * tally[criterion].max()]
    if not (tally["vote"] >= MIN_SHARE * np.minimum(size, protein_counts.reindex(tally.index))).any():
        return Verdict(note=unknown)

    rivals = tally.index.tolist()
    if len(rivals) == 1 and rivals[0] in _LOOK_ALIKES:
        other_case, other = _LOOK_ALIKES[rivals[0]]
        matched = matches.loc[rivals[0]]
        if (matched["text"].str.fullmatch(other_case) & ~matched["exact"]).mean() > CLOSE_CALL:
            rivals.append(other)
    if len(rivals) > 1:
        choices = " or ".join(map(organism_label, rivals))
        return Verdict(note=f"Its identifiers could be {choices}; give --taxon to say which.", close_call=True)
    matched_share = f"{len(matches.loc[rivals[0]]):,} of its {len(own):,} identifiers"
    return Verdict(rivals[0], f"Taken as {organism_label(rivals[0])}, which matches {matched_share}.")
