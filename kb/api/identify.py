"""Match a list of identifiers to proteins."""

from collections import Counter
from collections.abc import Iterable, Sequence

import pandas as pd

from kb.api.area import noted
from kb.core import HUMAN, first_few, parse_taxon, sentence
from kb.loaders.identity.keys import written_as_rodent
from kb.store import search, values
from kb.store.search import Protein
from kb.store.store import Store

MAX_NAMED = 12  # of the aliases, and of the ambiguous names
COLUMNS = ["identifier", "status", "id", "name", "accession", "description", "taxon", "candidates", "alias"]


def identify(
    store: Store,
    identifiers: Iterable[str | int],
    taxon: str | int | None = None,
    alternatives: Iterable[Sequence[str]] | None = None,
) -> pd.DataFrame:
    """Each takes the first of its alternatives that finds one protein, and an alias only if no other does."""
    written = [str(identifier) for identifier in ([identifiers] if isinstance(identifiers, str) else identifiers)]
    groups, organism = [[text] for text in written] if alternatives is None else list(alternatives), parse_taxon(taxon)
    names = list(dict.fromkeys(name for group in groups for name in group))
    found = dict(zip(names, store.consistent(lambda: _in_one_organism(store, names, organism)), strict=True))
    rows = []
    for identifier, group in zip(written, groups, strict=True):
        known = [found[name] for name in group if found[name]]
        proteins = min(known, key=lambda proteins: (len(proteins) > 1, bool(proteins[0].alias)), default=[])
        if len(proteins) == 1:
            rows.append({"identifier": identifier, "status": "matched", **vars(proteins[0])})
        else:
            status = "ambiguous" if proteins else "unmatched"
            rows.append({"identifier": identifier, "status": status, "candidates": list(map(str, proteins)) or None})
    texts = {column: "str" for column in COLUMNS if column != "candidates"}
    return pd.DataFrame(rows, columns=COLUMNS).astype(texts | {"taxon": "Int64"})


def with_notes(table: pd.DataFrame, on_reading: Iterable[str] = ()) -> pd.DataFrame:
    return noted(table, on_reading, remarks_on_matches(table, advice=False), unmatched_note(table))


def unmatched_note(table: pd.DataFrame) -> list[str]:
    names = table.loc[table["status"] == "unmatched", "identifier"].tolist()
    return [f"{len(names):,} unmatched: {first_few(names, 25)}"] if names else []


def with_values(store: Store, table: pd.DataFrame) -> pd.DataFrame:
    """With the user's own columns."""
    if not (columns := values.own_columns(store.catalog())):
        return table
    return table.join(values.values_of(store, table["id"].dropna(), columns), on="id")


def _in_one_organism(store: Store, names: list[str], taxon: int | None) -> list[list[Protein]]:
    """A list is about one organism: where its names lead to several, the clear majority is preferred."""
    found = search.candidates(store, names, taxon)
    if taxon is not None or len({protein.taxon for proteins in found for protein in proteins}) < 2:
        return found
    votes = Counter(proteins[0].taxon or 0 for proteins in found if len(proteins) == 1).most_common(2)
    if not votes or (len(votes) == 2 and votes[0][1] < 2 * votes[1][1]):
        return found
    return [own or other for own, other in zip(search.candidates(store, names, votes[0][0]), found, strict=True)]


def remarks_on_matches(identifiers: pd.DataFrame, advice: bool = True) -> list[str]:
    """For a table from `identify`: the matches that may not be what was meant, and the names that need a choice."""
    rows, remarks = identifiers.drop_duplicates("identifier"), []
    matched = rows[rows["status"] == "matched"]
    human = matched[matched["taxon"].fillna(0) == HUMAN]
    recased = (human["identifier"] != human["name"]) & (human["identifier"].str.upper() == human["name"])
    if recased.any() and written_as_rodent(rows["identifier"].tolist()):
        remarks.append(
            "The names look like mouse or rat symbols, but were taken as the human genes of the same symbol, "
            "and never as an alias. `ppikb build mouse` loads that organism."
        )
    if len(aliases := matched.dropna(subset="alias")):
        pairs = (f"{row.alias} as {row.name}" for row in aliases.itertuples())
        remarks.append(sentence(f"Matched through an alias ({len(aliases):,}): {first_few(pairs, MAX_NAMED)}"))
    if len(unclear := rows[rows["status"] == "ambiguous"]):
        choices = (f"{row.identifier} could be {first_few(row.candidates, 4)}" for row in unclear.itertuples())
        remarks.append(sentence(f"Ambiguous, and left out ({len(unclear):,}): {first_few(choices, MAX_NAMED, '; ')}"))
    if advice and (len(aliases) or len(unclear)):
        remarks[-1] += " --correct NAME=ID says which protein a name means."
    return remarks
