"""Structures: their similarity, the classes that it gives, and how well those foretell function."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from kb.api.area import PredictingArea, Taxon, noted
from kb.api.structures.comparison import KIND, ChainComparison, compare
from kb.core import ALL_ORGANISMS, Selection, organism_label, parse_aspect, parse_taxon
from kb.core.annotations import Annotations
from kb.errors import KbError, NotFoundError
from kb.graph.catalog import OF_STRUCTURES
from kb.graph.entries import Run
from kb.graph.layers import Edges, Nodes
from kb.graph.runs import Result
from kb.loaders.readers.structures.names import chain_id
from kb.store import runs, search
from kb.store.snapshot import Snapshot
from kb.structure.chain import Chain
from kb.structure.classes import membership, spectral_classes, threshold_classes
from kb.structure.genes import other_spellings, protein_similarities, similarity_matrix
from kb.structure.measures import COMPUTED, MEASURES, Measure, measure_named
from kb.structure.prediction import representative_terms

if TYPE_CHECKING:
    from kb.function.structure.evaluation import StructureEvaluation
    from kb.structure.tmscore import Superposition

CLASSES = "structure-classes"
_NO_SCORES = "run `ppikb similarity`, or load results of DALI, Foldseek or US-align"


class Structures(PredictingArea):
    """Where a `measure` is left out, it is the first of MEASURES that has scores between the organism's proteins."""

    kind = KIND

    def predict(
        self, method: str = CLASSES, selection: Selection | None = None, seed: int = 0, **parameters: Any
    ) -> Run:
        """Classes, for which chains are compared first if need be; or only the TM-scores."""
        self._check(method, CLASSES, COMPUTED.name)
        if method == COMPUTED.name:
            return self.compare().run
        if not self.measures() or self._scores_are_stale():
            self.compare()
        selection = selection or Selection()
        return self.classify(selection.taxon or None, seed=seed, within=selection.within, **parameters)

    def _scores_are_stale(self) -> bool:
        return any(run.stale for run in self.store.catalog().computed_scores)

    def compare(self) -> ChainComparison:
        """Compute and store TM-scores for the pairs of chains that have not been compared yet."""
        return compare(self.store)

    def measures(self) -> dict[str, int]:
        """How many scores of each measure are stored."""
        store, catalog = self.store, self.store.catalog()
        if not catalog.holding("similarities") and not catalog.computed_scores:
            return {}
        rows = store.remember("measures", lambda: store.rows("structures.measures"))
        counts = {row["measure"]: row["pairs"] for row in rows}
        return {name: counts[name] for name in MEASURES if name in counts}

    def loaded(self) -> pd.DataFrame:
        """Every chain with coordinates: id, entry, chain, file, length, title, and its proteins' names."""
        return self.store.remember("chains", lambda: self.store.frame("structures.loaded"))

    def scores(self, measure: str | None = None) -> pd.DataFrame:
        """The stored scores between chains in one measure, best first: a, b, score and measure."""
        name = measure_named(measure or next(iter(self.measures()), COMPUTED.name)).name

        def read() -> pd.DataFrame:
            rows = self.store.frame("structures.scores", measure=name).explode(["b", "score"], ignore_index=True)
            a, b = (self._as_loaded(rows[end]) for end in "ab")
            pairs = pd.DataFrame({"a": a.where(a < b, b), "b": b.where(a < b, a), "score": rows["score"].astype(float)})
            pairs = pairs[a != b].sort_values(["score", "a", "b"], ascending=[False, True, True])
            return pairs.drop_duplicates(["a", "b"], ignore_index=True).assign(measure=name)

        return self.store.remember(("chain scores", name), read)

    def protein_similarities(
        self, taxon: Taxon = None, measure: str | None = None, scaled: bool = False
    ) -> pd.DataFrame:
        """The best score between each two proteins' chains: a, b (protein ids), score, chain_a and chain_b.

        Empty when there is none. `scaled` brings any measure to (0, 1], with its class threshold at 0.5.
        """
        chosen, pairs = self._protein_pairs(parse_taxon(taxon), measure)
        return pairs.assign(score=chosen.scaled(pairs["score"])) if scaled else pairs

    def of_protein(self, protein: str, taxon: Taxon = None) -> pd.DataFrame:
        """A protein's chains, those with coordinates first."""
        found = search.one_protein(self.store, protein, taxon)
        return noted(self.store.frame("structures.of_protein", protein=found.id), search.remarks(found))

    def similar(self, name: str, taxon: Taxon = None, measure: str | None = None) -> pd.DataFrame:
        """The chains like a chain, or like any of a protein's, best first: chain, similar, proteins, score, measure."""

        def read() -> pd.DataFrame:
            tables = [self.scores(one) for one in ([measure] if measure else self.measures() or [COMPUTED.name])]
            own, notes = [self._chain_id(name)], []
            is_scored = any(scores[["a", "b"]].eq(own[0]).any(axis=None) for scores in tables)
            if own[0] not in self.loaded()["id"].array and not is_scored:
                chains = self.of_protein(name, taxon)
                own, notes = list(self._as_loaded(chains["id"])), chains.attrs["notes"]
            for scores in tables:
                both = pd.concat([scores, scores.rename(columns={"a": "b", "b": "a"})])
                if len(found := both[both["a"].isin(own) & ~both["b"].isin(own)]):
                    break
            found = found.sort_values(["score", "b", "a"], ascending=[False, True, True]).drop_duplicates("b")
            links = self._links()
            names = (
                links[links["structure"].isin(found["b"])].sort_values("name").groupby("structure")["name"].agg(list)
            )
            found = found.assign(proteins=[names.get(chain, []) for chain in found["b"]])
            found = found.rename(columns={"a": "chain", "b": "similar"}).reset_index(drop=True)
            return noted(found[["chain", "similar", "proteins", "score", "measure"]], notes)

        return self.store.consistent(read)

    def chain(self, name: str) -> Chain:
        """A chain's sequence and C-alpha trace."""
        rows = self.store.rows("structures.coordinates_of", id=self._chain_id(name))
        if not rows or rows[0]["coordinates"] is None:
            raise NotFoundError(f"no coordinates are loaded for the chain {name!r}; load its PDB or mmCIF file")
        return Chain.unpack(*rows[0].values())

    def superpose(self, fixed: str, other: str) -> "Superposition":
        """Two chains laid on each other, with their aligned residues, TM-scores and RMSD."""
        from kb.structure.tmscore import superpose

        return superpose(self.chain(fixed), self.chain(other))

    def classify(
        self,
        taxon: Taxon = None,
        measure: str | None = None,
        threshold: float | None = None,
        k: int | None = None,
        seed: int = 0,
        within: Sequence[str] | str = (),
    ) -> Run:
        """Store classes with their representative terms: above a threshold, or k of them by spectral clustering."""
        if threshold is not None and k is not None:
            raise KbError("give a threshold or a number of classes, not both")
        snapshot, chosen, pairs, notes = self._settle(taxon, measure)
        limit = chosen.checked(chosen.threshold if threshold is None else threshold)
        snapshot = Snapshot(self.store, replace(snapshot.selection, within=within))  # type: ignore[arg-type]
        if snapshot.within is not None:
            pairs = pairs[pairs["a"].isin(snapshot.within) & pairs["b"].isin(snapshot.within)]
            if pairs.empty:
                raise KbError(f"no two proteins within {' and '.join(snapshot.selection.within)} have a {chosen.name}")

        def compute() -> Result:
            proteins = pd.Index(sorted({*pairs["a"], *pairs["b"]}), dtype="str")
            matrix = similarity_matrix(pairs, proteins)
            labels = threshold_classes(matrix, limit) if k is None else spectral_classes(matrix, k, seed)
            return _class_result(labels, proteins, snapshot.annotations, notes)

        return runs.perform(
            snapshot,
            compute,
            kind=KIND,
            method=CLASSES,
            parameters={"measure": chosen.name} | ({"threshold": limit} if k is None else {"k": k}),
            seed=None if k is None else seed,
            uses=[*OF_STRUCTURES, "annotations", "terms"],
        )

    def table(self, run: Run | str | None = None) -> pd.DataFrame:
        """A run's classes, largest first: id, rank, name, size, members (names) and member_ids."""
        return noted(self.store.frame("structures.classes", run=self.run(run).id), self.run(run).notes)

    classes = table

    def class_terms(self, run: Run | str | None = None) -> pd.DataFrame:
        """Each class's representative terms, best first: class, term, name, aspect, proteins and share."""
        return self.store.frame("structures.class_terms", run=self.run(run).id)

    def evaluate(
        self, taxon: Taxon = None, measure: str | None = None, *, aspect: str = "molecular_function", **settings: Any
    ) -> "StructureEvaluation":
        """The Gene-PDB paper's cross-validation, with coverage and a shuffled baseline. Nothing is stored.

        `settings` are thresholds, class_counts, folds, sigma and seed.
        """
        from kb.function.structure.evaluation import evaluate_structures

        settings |= {"aspect": aspect if aspect == "all" else parse_aspect(aspect), "progress": self.store.progress}
        snapshot, chosen, pairs, notes = self._settle(taxon, measure)
        if (annotations := snapshot.annotations) is None:
            organism = organism_label(snapshot.taxon)
            raise KbError(f"evaluating needs the Gene Ontology and annotations of {organism}: load both")
        links, scores = self._links(snapshot.taxon), self.scores(chosen.name)
        compared = links["structure"].isin(pd.concat([scores["a"], scores["b"], self.loaded()["id"].astype("str")]))
        evaluation = evaluate_structures(pairs, links.loc[compared, "protein"], annotations, chosen, **settings)
        return replace(evaluation, notes=notes)

    def _chain_id(self, name: str) -> str:
        return self._spellings().get(chain_id(name), chain_id(name))

    def _spellings(self) -> pd.Series:
        return self.store.remember("chain spellings", lambda: other_spellings(self.loaded()))

    def _as_loaded(self, names: pd.Series) -> pd.Series:
        return names.map(self._spellings()).astype("str").fillna(names.astype("str"))

    def _links(self, taxon: int | None = None) -> pd.DataFrame:
        """Structure, protein, name and taxon, for the chains that have coordinates or scores."""

        def read() -> pd.DataFrame:
            rows = self.store.frame("structures.links", spellings=list(self._spellings().index))
            rows = rows.astype({"structure": "str", "protein": "str", "name": "str", "taxon": int})
            return rows.assign(structure=self._as_loaded(rows["structure"])).drop_duplicates()

        links = self.store.remember("chain links", read)
        return links if taxon is None or taxon == ALL_ORGANISMS else links[links["taxon"] == taxon]

    def _protein_pairs(self, taxon: int | None, measure: str | None) -> tuple[Measure, pd.DataFrame]:
        def read() -> tuple[Measure, pd.DataFrame]:
            for name in [measure] if measure else self.measures():
                if len(pairs := protein_similarities(self.scores(name), self._links(taxon))):
                    return measure_named(name), pairs
            nothing = pd.DataFrame(columns=["a", "b", "score", "chain_a", "chain_b"], dtype="str")
            return measure_named(measure or COMPUTED.name), nothing.astype({"score": float})

        return self.store.remember(("protein similarities", taxon, measure), read)

    def _settle(self, taxon: Taxon, measure: str | None) -> tuple[Snapshot, Measure, pd.DataFrame, list[str]]:
        """The organism, by default that of most proteins with structures; the measure; their similarities; notes."""
        notes = []
        if not self.measures():
            raise KbError(f"there are no similarities between structures: {_NO_SCORES}")
        taxa = self._links().drop_duplicates("protein")["taxon"].value_counts().sort_index()
        if taxa.empty:
            raise KbError("no compared chain is linked to a protein: load SIFTS, or a table of chains and proteins")
        if (organism := parse_taxon(taxon)) is None:
            organism = int(taxa.idxmax())
            if len(taxa) > 1:
                notes.append(f"Using {organism_label(organism)}, which has most structures; --taxon chooses.")
        chosen, pairs = self._protein_pairs(organism, measure)
        if pairs.empty:
            among = "" if organism == ALL_ORGANISMS else f" of {organism_label(organism)}"
            raise KbError(f"no two proteins{among} have a stored {chosen.name}; stored: {', '.join(self.measures())}")
        if chosen is COMPUTED and self._scores_are_stale():
            notes.append("Structures have changed since they were compared; `ppikb similarity` catches up.")
        return Snapshot.of(self.store, organism), chosen, pairs, notes


def _class_result(labels: np.ndarray, proteins: pd.Index, annotations: Annotations | None, notes: list[str]) -> Result:
    members = membership(labels).tocoo()
    ranks = pd.RangeIndex(1, members.shape[0] + 1)
    ids = ranks.astype("str")
    classes = pd.DataFrame({"id": ids, "rank": ranks, "name": "class " + ids, "size": members.sum(axis=1)})
    belongs = pd.DataFrame({"start": proteins[members.col], "end": ids[members.row]})
    edges = [Edges("Protein", "MEMBER_OF", "StructureClass", belongs)]
    if annotations is not None:
        terms = representative_terms(labels, proteins, annotations)
        # A fold goes with what a protein does more closely than with where it is.
        naming = terms.sort_values("aspect", key=lambda aspects: aspects != "molecular_function", kind="stable")
        classes["name"] = naming.groupby("class")["name"].first().reindex(classes.index).fillna(classes["name"])
        about = terms[["proteins", "share"]].assign(rank=terms.groupby("class").cumcount() + 1)
        about = about.assign(start=ids[terms["class"]], end=terms["term"])
        edges.append(Edges("StructureClass", "OF_TERM", "GOTerm", about))
    summary = {"classes": len(classes), "proteins": len(belongs), "notes": notes}
    return Result([Nodes("StructureClass", classes)], edges, summary=summary)
