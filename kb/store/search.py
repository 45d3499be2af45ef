"""Find proteins by any identifier, by the same ranks that loading uses."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from kb.core import ALL_ORGANISMS, HUMAN, organism_label, parse_taxon
from kb.errors import NotFoundError
from kb.loaders.identity.keys import MAX_KEY_LENGTH, RODENT_SYMBOL, is_alias, parse, precedence, written_as_rodent
from kb.store.database import Row
from kb.store.store import Store


@dataclass(frozen=True)
class Protein:
    id: str
    name: str
    accession: str | None
    description: str | None
    taxon: int | None
    # How a search came to it:
    alias: str | None = field(default=None, compare=False, kw_only=True)  # the name typed, if that is only an alias
    remark: str = field(default="", compare=False, kw_only=True)  # why it may not be the protein that was meant

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


def remarks(*proteins: Protein) -> list[str]:
    return [protein.remark for protein in proteins if protein.remark]


def candidates(store: Store, identifiers: Sequence[str], taxon: int | None = None) -> list[list[Protein]]:
    """For each identifier, the proteins that have the best claim to it: one, none, or several, the best studied first.

    In a list that is written as mouse symbols are, those do not match human aliases.
    """
    return _candidates(store, identifiers, taxon, written_as_rodent(identifiers))


def known(store: Store, names: Sequence[str]) -> list[list[str]]:
    """For readers: the ids of the proteins that each name is the symbol or an identifier of. Any word is an alias."""
    return [[row["id"] for row in rows if not is_alias(row["rank"])] for rows in _claimants(store, names, None)]


def _candidates(store: Store, identifiers: Sequence[str], taxon: int | None, rodent: bool) -> list[list[Protein]]:
    claimants = _claimants(store, identifiers, taxon)
    main = {dataset.taxon for dataset in store.catalog().datasets.values()}
    found = [_best(rows, typed.strip(), rodent, main) for rows, typed in zip(claimants, identifiers, strict=True)]
    if rivals := {protein.id for proteins in found if len(proteins) > 1 for protein in proteins}:
        place = {protein.id: place for place, protein in enumerate(best_studied(store, list(rivals)))}
        found = [sorted(proteins, key=lambda protein: place.get(protein.id, 0)) for proteins in found]
    return found


def _claimants(store: Store, identifiers: Sequence[str], taxon: int | None) -> list[list[Row]]:
    parsed = [parse(identifier) for identifier in identifiers]
    wanted = [
        {"position": position, "text": text, "key": identifier.key, "term": _term(identifier.key)}
        for position, identifier in enumerate(parsed)
        if 0 < len(identifier.key) <= MAX_KEY_LENGTH
        for text in {identifier.text, identifiers[position].strip()}
    ]
    found: dict[int, list[Row]] = defaultdict(list)
    for row in store.rows("lookup.by_key", wanted=wanted):
        position = row["position"]
        # A prefix such as "9606." rules out other organisms.
        hinted = parsed[position].taxon
        fits = not hinted or row["taxon"] in (hinted, None) or row["id"] == identifiers[position].strip()
        if fits and taxon in (None, ALL_ORGANISMS, row["taxon"] or 0):
            found[position].append(row)
    return [found[position] for position in range(len(parsed))]


def _best(rows: list[Row], typed: str, rodent: bool, main_organisms: set[int]) -> list[Protein]:
    if rodent and RODENT_SYMBOL.fullmatch(typed):
        rows = [row for row in rows if not (is_alias(row["rank"]) and row["taxon"] == HUMAN)]
    # The few monkey or virus proteins that a human file mentions win a name only by being the ones so written.
    main = [row for row in rows if row["taxon"] in main_organisms]
    if main and any(row["exact"] for row in main) == any(row["exact"] for row in rows):
        rows = main
    if len(rows) > 1:
        order = precedence([row["rank"] for row in rows], [row["exact"] for row in rows])
        rows = list({row["id"]: row for row, its in zip(rows, order, strict=True) if its == order.min()}.values())
    return [_protein(row, typed if is_alias(row["rank"]) else None) for row in rows]


def best_studied(store: Store, ids: list[str]) -> list[Protein]:
    """The proteins, those with most annotations and interactions first."""
    return [_protein(row) for row in store.rows("lookup.best_studied", ids=ids)]


def one_protein(store: Store, identifier: str | int, taxon: str | int | None = None) -> Protein:
    """The protein that an identifier names, or a NotFoundError with the candidates or near matches.

    Where the name is only an alias, or seems to be another organism's, the protein's `remark` says so.
    """
    identifier, taxon = str(identifier), parse_taxon(taxon)
    rodent = taxon != HUMAN and written_as_rodent([identifier])
    (found,) = _candidates(store, [identifier], taxon, rodent)
    if len(found) == 1:
        return replace(found[0], remark=_remark(identifier, found[0], rodent))
    if found:
        advice = "Use one of their ids" + (", or --taxon" if len({protein.taxon for protein in found}) > 1 else "")
        message = f"{identifier!r} is ambiguous, as it names {len(found)} proteins: {_choices(found)}. {advice}."
        raise NotFoundError(message, [protein.id for protein in found])
    if not store.catalog().datasets:
        raise NotFoundError("the knowledge base is empty; load files with `ppikb load`, or try `ppikb demo`")
    if rodent and (human := _candidates(store, [identifier], taxon, rodent=False)[0]):
        raise NotFoundError(
            f"{identifier!r} is written as a mouse or rat symbol, and no such gene is loaded. "
            f"If you mean the human alias of {_choices(human)}, write {identifier.upper()} or use an id.",
            [protein.id for protein in human],
        )
    near = list(dict.fromkeys(protein.name for protein in similar(store, identifier, taxon, limit=5)))
    advice = f"; did you mean {', '.join(near)}?" if near else ""
    raise NotFoundError(f"no protein is known as {identifier!r}{advice}", near)


def _remark(typed: str, protein: Protein, rodent: bool) -> str:
    if protein.alias:
        return f"{typed} was taken as {protein}, of which it is an alias."
    if rodent and protein.taxon == HUMAN and typed != protein.name and typed.upper() == protein.name:
        return f"{typed} is written as a mouse or rat symbol, but was taken as the human gene {protein}."
    return ""


def _choices(proteins: list[Protein]) -> str:
    return "; ".join(f"{protein.name} ({protein.id}, {organism_label(protein.taxon)})" for protein in proteins)


def similar(store: Store, text: str, taxon: int | None = None, limit: int = 10) -> list[Protein]:
    """Proteins with a key that starts with the text or is a typo away from it, likeliest first."""
    key = parse(text).key
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        return []
    term = _escaped(key)
    search = f"{term}^100 {term}*^10 {term}~1" + (f" {term}~2" if len(key) > 5 else "")

    def likelihood(row: Row) -> tuple[float, int, str]:
        closeness = max(
            _closeness(key, other) - 0.02 * rank for other, rank in zip(row["keys"], row["ranks"], strict=True)
        )
        return -round(closeness, 3), -row["degree"], row["name"]

    rows = store.rows("lookup.similar_keys", search=search, taxon=None if taxon == ALL_ORGANISMS else taxon)
    return [_protein(row) for row in sorted(rows, key=likelihood)[:limit]]


def _closeness(typed: str, key: str) -> float:
    if key.startswith(typed):
        return 2.0 if key == typed else 1.0
    if abs(len(key) - len(typed)) > 2:
        return 0.0
    matcher = SequenceMatcher(None, typed, key)
    # quick_ratio ignores order, which favours two swapped letters over a wrong one.
    return (matcher.ratio() + matcher.quick_ratio()) / 2


def _protein(row: Row, alias: str | None = None) -> Protein:
    return Protein(row["id"], row["name"], row["accession"], row["description"], row["taxon"], alias=alias)


def _term(key: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", key) + '"'


def _escaped(key: str) -> str:
    return re.sub(r"(\W)", r"\\\1", key)
