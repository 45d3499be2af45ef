"""Small networks to look at, with the evidence for each edge."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from kb.api.interactions import Interactions
from kb.api.lookup import best_partners, supports
from kb.errors import KbError
from kb.store import pull
from kb.store.store import Store

MOST_PARTNERS = 60  # in a neighbourhood; more cannot be read
MOST_GROUPS = 7
_LARGEST_TERM = 300  # annotations; a commoner term says little about a few proteins
_PARTNER_COLUMNS = ["id", "name", "description", "score", "node", "sources", "physical", "methods", "publications"]


@dataclass(frozen=True, eq=False)
class Subgraph:
    nodes: pd.DataFrame  # id, name, description; in a neighbourhood also group and group_id, a complex or a term
    edges: pd.DataFrame  # a, b, weight, and evidence: what each dataset says


def partners(store: Store, protein_id: str) -> pd.DataFrame:
    table = pd.DataFrame(store.rows("browse.partners", id=protein_id)[0]["rows"], columns=_PARTNER_COLUMNS)
    support = supports(store, protein_id)
    table.insert(4, "support", table.pop("node").map(support).astype(float))
    for column in ("methods", "publications"):
        table[column] = pd.Series([sorted(set(chain.from_iterable(lists))) for lists in table[column]], dtype=object)
    if len(scored := Interactions(store).of(protein_id)):
        known = scored[~scored["predicted"]].set_index("partner")["confidence"]
        table.insert(5, "confidence", table["id"].map(known).astype(float))
    # Ties are broken by shared neighbours, which are costly to count, so only among those that can be drawn.
    best = [partner["id"] for partner in best_partners(store, protein_id, MOST_PARTNERS + 1, support)[1]]
    table = table.assign(place=table["id"].map({partner: place for place, partner in enumerate(best)}))
    table = table.sort_values(["place", "support", "name"], ascending=[True, False, True], ignore_index=True)
    return table.drop(columns="place")


def subgraph(store: Store, ids: list[str]) -> Subgraph:
    nodes = pull.proteins(store, ids)[["name", "description"]].reset_index()
    edges = pd.DataFrame(store.rows("browse.among", ids=ids)[0]["rows"], columns=["a", "b", "weight", "evidence"])
    return Subgraph(nodes, edges.astype({"a": "str", "b": "str", "weight": float}))


def neighbourhood(
    store: Store, protein_id: str, table: pd.DataFrame, limit: int, min_score: float, by: str
) -> Subgraph:
    """`table` has all its partners. It comes first; they follow so that those that belong together are adjacent."""
    if not 1 <= limit <= MOST_PARTNERS:
        raise KbError(f"a neighbourhood shows from 1 to {MOST_PARTNERS} partners, not {limit}")
    if by not in ("score", "confidence") or by not in table:
        raise KbError(f"the partners have no {by!r}: choose score, or confidence after `ppikb score-interactions`")
    table = table[(table[by] >= min_score) & (table["id"] != protein_id)]
    shown = list(
        table.sort_values("support" if by == "score" else by, ascending=False, kind="stable")["id"].head(limit)
    )
    found = subgraph(store, [protein_id, *shown])
    edges, taxon = found.edges, int(pull.proteins(store, [protein_id])["taxon"].iat[0])
    if by == "confidence":
        run = store.catalog().current("interactions", taxon)
        scored = store.frame("browse.confidences_among", ids=[protein_id, *shown], run=run and run.id)
        edges = edges.drop(columns="weight").merge(scored.astype({"a": "str", "b": "str", "weight": float}))
    edges = edges[edges["weight"] >= min_score].reset_index(drop=True)

    groups = _groups(store, shown, taxon)
    order = _seriated(shown, edges, groups["group_id"].to_dict())
    return Subgraph(found.nodes.set_index("id").loc[[protein_id, *order]].join(groups).reset_index(), edges)


def _groups(store: Store, ids: list[str], taxon: int) -> pd.DataFrame:
    """By protein id, a complex or a term: the one that overlaps the proteins best, then the best for the rest."""
    run = store.catalog().current("complexes", taxon)
    shared = store.rows("browse.in_common", ids=ids, run=run and run.id, largest=_LARGEST_TERM)
    shared.sort(key=lambda group: (group["fewest"], group["id"]))  # a complex wins a tie
    free, rows = set(ids), []
    for _ in range(MOST_GROUPS):
        offers = [(free.intersection(group["members"]), group) for group in shared]
        if not (offers := [(members, group) for members, group in offers if len(members) >= group["fewest"]]):
            break
        members, best = max(offers, key=lambda offer: len(offer[0]) ** 2 / offer[1]["size"])
        rows += [(member, best["name"], best["id"]) for member in sorted(members)]
        free -= members
    return pd.DataFrame(rows, columns=["id", "group", "group_id"], dtype="str").set_index("id")


def _seriated(ids: list[str], edges: pd.DataFrame, group_of: dict[str, str]) -> list[str]:
    """The leaves of a tree that joins first the proteins of a group, then those with the same partners."""
    if len(ids) < 3:
        return ids
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    index = pd.Index(ids, dtype="str")
    a, b = index.get_indexer(edges["a"]), index.get_indexer(edges["b"])
    inside = (a >= 0) & (b >= 0)
    profiles = np.eye(len(ids))
    profiles[a[inside], b[inside]] = profiles[b[inside], a[inside]] = edges["weight"][inside]
    labels = pd.factorize(pd.Series([group_of.get(protein, protein) for protein in ids]))[0]
    distances = pdist(profiles, "cosine").clip(0) + 2 * pdist(labels[:, None], "hamming")
    tree = hierarchy.linkage(distances, "average", optimal_ordering=True)
    return list(index[hierarchy.leaves_list(tree)])
