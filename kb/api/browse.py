"""Reading for people who browse: one search over everything, neighbourhoods, GO terms and an overview."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import pandas as pd

from kb.api import browse_network, browse_search, browse_terms
from kb.api.browse_network import Subgraph
from kb.api.browse_search import Matches
from kb.api.browse_terms import TermReport
from kb.store import search
from kb.store.search import Protein

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase


class Browse:
    """`kb.browse`. Proteins are given by their ids, as other results name them."""

    def __init__(self, kb: "KnowledgeBase") -> None:
        self.kb = kb
        # Each move of a slider asks for the same protein's partners, which for a hub are the costly part.
        self._partners = lru_cache(16)(lambda revision, protein_id: browse_network.partners(kb, protein_id))

    def search(self, text: str, limit: int = 50) -> Matches:
        """Proteins by any identifier or by description, and GO terms and complexes by id or by words of their names."""
        store = self.kb.store
        return store.consistent(lambda: browse_search.search(store, text.strip(), limit))

    def counts(self) -> dict[str, int]:
        """Proteins, interactions (one a pair and dataset), annotations, complexes, predictions and structures."""
        return self.kb.store.rows("browse.counts")[0]

    def hubs(self, limit: int = 20) -> pd.DataFrame:
        """The proteins with most partners: id, name, description and partners."""
        return self.kb.store.frame("browse.hubs", limit=limit)

    def partners(self, protein_id: str) -> pd.DataFrame:
        """All partners in the order of `lookup`, with their evidence, and confidence once a run has scored them."""
        store = self.kb.store
        return store.consistent(lambda: self._partners(store.revision(), protein_id)).copy()

    def neighbourhood(self, protein_id: str, limit: int = 25, min_score: float = 0, by: str = "score") -> Subgraph:
        """A protein and its best partners by "score" or "confidence", grouped by shared complexes and GO terms."""
        return self.kb.store.consistent(lambda: browse_network.neighbourhood(self.kb, protein_id, limit, min_score, by))

    def subgraph(self, ids: Sequence[str]) -> Subgraph:
        """Some proteins and the interactions among them."""
        return self.kb.store.consistent(lambda: browse_network.subgraph(self.kb.store, list(ids)))

    def term(self, text: str) -> TermReport:
        """A GO term, by id or name, with its relatives, and the proteins, complexes and predictions that have it."""
        return self.kb.store.consistent(lambda: browse_terms.report(self.kb.store, text.strip()))

    def curated(self, dataset: str) -> pd.DataFrame:
        """A dataset's complexes: id, name, size, members and member_ids."""
        return self.kb.store.frame("browse.curated", dataset=dataset)

    def meanings(self, identifier: str, taxon: int | None = None, limit: int = 6) -> list[Protein]:
        """What an ambiguous identifier names, or what any other may be a slip for."""
        (named,) = search.candidates(self.kb.store, [identifier], taxon)
        return named if len(named) > 1 else search.similar(self.kb.store, identifier, taxon, limit) or named

    def example_hits(self) -> str:
        """A hit list to try, as text, that suits what is loaded; its values are made up."""
        from kb.api.browse_hits import example_hits

        return example_hits(self.kb)
