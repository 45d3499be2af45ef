"""Mark predicted complexes as known, extended or novel against curated ones."""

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


@dataclass(frozen=True, eq=False)
class Reference:
    """Complexes that are taken as true."""

    sets: ProteinSets
    source: str  # in words, for the user
    ids: list[str] | None = None
    from_go: bool = False

    def mismatch(self, universe: Iterable[str]) -> str:
        """A remark if nothing in the universe can match, so that every prediction would look novel."""
        if len(comparable(self.sets, universe, min_size=2)[0]):
            return ""
        return "no reference complex has two proteins in the network: check the organism and the kind of identifier"


def match(predicted: ProteinSets, reference: ProteinSets, universe: Iterable[str] | None = None) -> pd.DataFrame:
    """A row for each predicted complex, with references cut down to the universe (the network's proteins).

    Its `match` is the reference of highest `overlap`, if that reaches 0.25 with two proteins `shared`, else the
    smallest reference that holds it whole. It is known when the match holds every member, extended when it has
    `new_members`, and novel with no match. `reference` is the match's position, or -1. For a novel complex, `closest`,
    `shared` and `overlap` describe the nearest miss.

    >>> table = match(ProteinSets.of(["ABC", "ABCX", "XYZ"]), ProteinSets.of(["ABCD"], ["tetramer"]))
    >>> table["status"].tolist(), table["new_members"].tolist()
    (['known', 'extended', 'novel'], [[], ['X'], []])
    """
    cut, origins = comparable(reference, universe, min_size=2)
    pairs = overlaps(predicted, cut)
    whole = pairs["shared"] == predicted.sizes[pairs["first"]]
    pairs["matches"] = (pairs["shared"] >= 2) & ((pairs["overlap"] >= MATCH) | whole)
    best = pairs.sort_values(["matches", "overlap", "second"], ascending=[False, False, True]).drop_duplicates("first")

    rows: list[tuple] = [("novel", -1, "", "", 0, 0.0, [], []) for _ in predicted]
    for position, kept, shared, overlap, matches in best.itertuples(index=False):
        origin = origins[kept]
        name = reference.names[origin] if reference.names else f"reference {origin + 1}"
        rows[position] = ("novel", -1, "", name, shared, overlap, [], [])
        if matches:
            members, curated = set(predicted[position]), set(reference[origin])
            new, missing = sorted(members - curated), sorted(curated - members)
            rows[position] = ("extended" if new else "known", origin, name, name, shared, overlap, new, missing)
    columns = ["status", "reference", "match", "closest", "shared", "overlap", "new_members", "missing_members"]
    return pd.DataFrame(rows, columns=columns)


def go_complexes(annotations: Annotations) -> Reference:
    """GO's protein-complex terms in place of curated complexes, deepest first."""
    ontology, proteins = annotations.ontology, annotations.propagated.proteins.to_numpy(object)
    terms = np.flatnonzero(ontology.is_complex)
    terms = terms[np.argsort(-ontology.depths[terms], kind="stable")]
    members = annotations.propagated.matrix[:, terms].T.tocsr()
    sizes, direct = np.diff(members.indptr), annotations.matrix(proteins, propagate=False)[:, terms].sum(axis=0)
    kept = np.flatnonzero((sizes >= 2) & (sizes <= LARGEST_TERM) & (direct >= LEAST_DIRECT * sizes))
    sets = (proteins[members.indices[members.indptr[i] : members.indptr[i + 1]]] for i in kept)
    named = ProteinSets.of(sets, ontology.terms["name"].iloc[terms[kept]])
    source = "GO's protein-complex terms, for want of curated complexes"
    return Reference(named, source, ontology.index[terms[kept]].tolist(), from_go=True)
