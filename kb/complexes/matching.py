"""Mark predicted complexes as known, extended or novel against all that is known."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.complexes.evaluation import MATCH, comparable, overlaps
from kb.core.annotations import Annotations
from kb.core.sets import ProteinSets

# A GO term with more proteins than this, or with under this share of them annotated to it directly, is a class of
# complexes, such as "ATPase complex", and not one complex.
LARGEST_TERM, LEAST_DIRECT = 200, 1 / 3
TERM_HANDICAP = 2 / 3  # so a GO term must fit half as well again as a curated complex to be preferred


@dataclass(frozen=True, eq=False)
class Reference:
    """Complexes that are taken as true. The last `terms` of them are GO's."""

    sets: ProteinSets
    source: str  # in words, for the user
    ids: list[str] | None = None
    terms: int = 0

    @property
    def curated(self) -> int:
        return len(self.sets) - self.terms

    @property
    def from_go(self) -> bool:
        return self.terms > 0 and not self.curated

    def mismatch(self, universe: Iterable[str]) -> str:
        """A remark if nothing in the universe can match, so that every prediction would look novel."""
        if len(comparable(self.sets, universe, min_size=2)[0]):
            return ""
        return "no reference complex has two proteins in the network: check the organism and the kind of identifier"


def match(predicted: ProteinSets, reference: ProteinSets, universe: Iterable[str] | None = None) -> pd.DataFrame:
    """A row for each predicted complex, with references cut down to the universe (the network's proteins).

    Its `match` is the reference of highest `overlap`, if that reaches 0.25 with two proteins `shared`, else the
    smallest reference that holds it whole. It is known when the match, or another of that least overlap, holds every
    member; extended when it has `new_members`; and novel with no match. `reference` is the match's position, or -1.
    For a novel complex, `closest`, `shared` and `overlap` describe the nearest miss.

    >>> table = match(ProteinSets.of(["ABC", "ABCX", "XYZ"]), ProteinSets.of(["ABCD"], ["tetramer"]))
    >>> table["status"].tolist(), table["new_members"].tolist()
    (['known', 'extended', 'novel'], [[], ['X'], []])
    """
    return match_known(predicted, Reference(reference, ""), universe)


def match_known(predicted: ProteinSets, known: Reference, universe: Iterable[str] | None = None) -> pd.DataFrame:
    """As `match`, with curated complexes preferred to GO's terms."""
    reference = known.sets
    cut, origins = comparable(reference, universe, min_size=2)
    pairs = overlaps(predicted, cut)
    whole, several = pairs["shared"] == predicted.sizes[pairs["first"]], pairs["shared"] >= 2
    alike, is_term = several & (pairs["overlap"] >= MATCH), np.array(origins, int)[pairs["second"]] >= known.curated
    explained = set(pairs.loc[alike & whole, "first"])
    pairs = pairs.assign(matches=alike | (several & whole), alike=alike)
    pairs["fit"] = pairs["overlap"] * np.where(is_term, TERM_HANDICAP, 1)
    best = pairs.sort_values(["matches", "alike", "fit", "second"], ascending=[False, False, False, True])

    rows: list[tuple] = [("novel", -1, "", "", 0, 0.0, [], []) for _ in predicted]
    for position, kept, shared, overlap, matches, *_ in best.drop_duplicates("first").itertuples(index=False):
        origin = origins[kept]
        name = reference.names[origin] if reference.names else f"reference {origin + 1}"
        rows[position] = ("novel", -1, "", name, shared, overlap, [], [])
        if matches:
            members, curated = set(predicted[position]), set(reference[origin])
            new, missing = [] if position in explained else sorted(members - curated), sorted(curated - members)
            rows[position] = ("extended" if new else "known", origin, name, name, shared, overlap, new, missing)
    columns = ["status", "reference", "match", "closest", "shared", "overlap", "new_members", "missing_members"]
    return pd.DataFrame(rows, columns=columns)


def go_complexes(annotations: Annotations) -> Reference:
    """GO's protein-complex terms, deepest first."""
    ontology, proteins = annotations.ontology, annotations.propagated.proteins.to_numpy(object)
    terms = np.flatnonzero(ontology.is_complex)
    terms = terms[np.argsort(-ontology.depths[terms], kind="stable")]
    members = annotations.propagated.matrix[:, terms].T.tocsr()
    sizes, direct = np.diff(members.indptr), annotations.matrix(proteins, propagate=False)[:, terms].sum(axis=0)
    kept = np.flatnonzero((sizes >= 2) & (sizes <= LARGEST_TERM) & (direct >= LEAST_DIRECT * sizes))
    sets = (proteins[members.indices[members.indptr[i] : members.indptr[i + 1]]] for i in kept)
    named = ProteinSets.of(sets, ontology.terms["name"].iloc[terms[kept]])
    return Reference(named, "GO's protein-complex terms", ontology.index[terms[kept]].tolist(), len(kept))


def all_known(curated: Reference | None, annotations: Annotations | None) -> Reference | None:
    """The curated complexes, and after them GO's terms."""
    if annotations is None or not (go := go_complexes(annotations)).terms:
        return curated
    if curated is None:
        return go
    names = curated.sets.names or [f"reference {number + 1}" for number in range(len(curated.sets))]
    sets = ProteinSets([*curated.sets, *go.sets], [*names, *(go.sets.names or ())])
    ids = [*(curated.ids or [""] * len(names)), *(go.ids or ())]
    return Reference(sets, f"{curated.source} and {go.source}", ids, go.terms)
