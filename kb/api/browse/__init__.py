"""Reading for people who browse: one search over everything, neighbourhoods, GO terms and an overview."""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from kb.api.browse import gene_sets, network, terms
from kb.api.browse.example import example_hits
from kb.api.browse.gene_sets import GeneSetReport
from kb.api.browse.network import Subgraph
from kb.api.browse.search import Matches, matches
from kb.api.browse.terms import TermReport
from kb.store.search import Protein, candidates, similar
from kb.store.store import Store


class Browse:
    """`kb.browse`. Proteins are given by their ids, as other results name them."""

    def __init__(self, store: Store) -> None:
        self.store = store
        # Each move of a slider asks for the same protein's partners, which for a hub are the costly part.
        self._partners = lru_cache(16)(lambda revision, protein_id: network.partners(store, protein_id))

    def search(self, text: str, limit: int = 50) -> Matches:
        """Proteins by any identifier or by description, and terms, sets and complexes by id or by words of a name."""
        return self.store.consistent(lambda: matches(self.store, text.strip(), limit))

    def counts(self) -> dict[str, int]:
        """Proteins, interactions (one a pair and dataset), annotations, complexes, predictions and structures.

        Of runs, only the current ones count.
        """
        counts = self.store.rows("browse.counts")[0]
        for run in self.store.catalog().runs.values():
            if not run.current and (counted := {"complexes": "complexes", "functions": "predictions"}.get(run.kind)):
                counts[counted] -= run.summary.get(counted, 0)
        return counts

    def hubs(self, limit: int = 20) -> pd.DataFrame:
        """The proteins with most partners: id, name, description and partners."""
        return self.store.frame("browse.hubs", limit=limit)

    def partners(self, protein_id: str) -> pd.DataFrame:
        """All partners in the order of `lookup`, with their evidence, and confidence once a run has scored them."""
        return self.store.consistent(lambda: self._partners(self.store.revision(), protein_id)).copy()

    def neighbourhood(self, protein_id: str, limit: int = 25, min_score: float = 0, by: str = "score") -> Subgraph:
        """A protein and its best partners by "score" or "confidence", grouped by shared complexes and GO terms."""
        return self.store.consistent(
            lambda: network.neighbourhood(self.store, protein_id, self.partners(protein_id), limit, min_score, by)
        )

    def subgraph(self, ids: Sequence[str]) -> Subgraph:
        """Some proteins and the interactions among them."""
        return self.store.consistent(lambda: network.subgraph(self.store, list(ids)))

    def term(self, text: str) -> TermReport:
        """A GO term, by id or name, with its relatives, and the proteins, complexes and predictions that have it."""
        return self.store.consistent(lambda: terms.report(self.store, text.strip()))

    def gene_set(self, text: str) -> GeneSetReport:
        """A pathway or other loaded set, by id or name, with its members and the sets that are most like it."""
        return self.store.consistent(lambda: gene_sets.report(self.store, text.strip()))

    def gene_sets(self) -> pd.DataFrame:
        """All that are loaded: id, accession, name, kind, collection and size."""
        return gene_sets.listed(self.store).copy()

    def curated(self, dataset: str) -> pd.DataFrame:
        """A dataset's complexes: id, name, size, members and member_ids."""
        return self.store.frame("browse.curated", dataset=dataset)

    def meanings(self, identifier: str, taxon: int | None = None, limit: int = 6) -> list[Protein]:
        """What an ambiguous identifier names, or what any other may be a slip for."""
        (named,) = candidates(self.store, [identifier], taxon)
        return named if len(named) > 1 else similar(self.store, identifier, taxon, limit) or named

    def example_hits(self) -> str:
        """A hit list to try, as text, that suits what is loaded; its values are made up."""
        return example_hits(self.store)
