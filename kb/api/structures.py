"""Structures: their similarity, the classes that it gives, and how well those foretell function."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kb.api.structures_compare import KIND, Comparison, compare, computed_runs
from kb.aspects import parse_aspect
from kb.errors import KbError, NotFoundError
from kb.graph.catalog import Run
from kb.graph.layers import Edges, Nodes
from kb.graph.runs import Result
from kb.loaders.readers.structures_names import chain_id
from kb.organisms import organism_label
from kb.selection import ALL_ORGANISMS, Selection, parse_taxon
from kb.store import pull, runs
from kb.structure.chain import Chain
from kb.structure.genes import other_spellings, protein_similarities, similarity_matrix
from kb.structure.measures import COMPUTED, MEASURES, Measure, measure_named

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase
    from kb.structure.evaluation import StructureEvaluation
    from kb.structure.tmscore import Superposition

Taxon = str | int | None
_NO_SCORES = "run `ppikb similarity`, or load results of DALI, Foldseek or US-align"


class Structures:
    """Where a `measure` is left out, it is the first of MEASURES that has scores between the organism's proteins."""

    USES = ("structures", "structure_proteins", "similarities")  # for the runs that build on similarities

    def __init__(self, kb: "KnowledgeBase") -> None:
        self.kb = kb

    def compare(self) -> Comparison:
        """Compute and store TM-scores for the pairs of chains that have not been compared yet."""
        return compare(self.kb.store)

    def measures(self) -> dict[str, int]:
        """How many scores of each measure are stored."""
        store = self.kb.store
        if not store.catalog().holding("similarities") and not computed_runs(store):
            return {}
        rows = store.remember("measures", lambda: store.rows("structures.measures"))
        counts = {row["measure"]: row["pairs"] for row in rows}
        return {name: counts[name] for name in MEASURES if name in counts}

    def loaded(self) -> pd.DataFrame:
        """Every chain with coordinates: id, entry, chain, file, length, title, and its proteins' names."""
        return self.kb.store.remember("chains", lambda: self.kb.store.frame("structures.loaded"))

    def scores(self, measure: str | None = None) -> pd.DataFrame:
        """The stored scores between chains in one measure, best first: a, b, score and measure."""
        name = measure_named(measure or next(iter(self.measures()), COMPUTED.name)).name

        def read() -> pd.DataFrame:
            rows = self.kb.store.frame("structures.scores", measure=name).explode(["b", "score"], ignore_index=True)
            a, b = (self._as_loaded(rows[end]) for end in "ab")
            pairs = pd.DataFrame({"a": a.where(a < b, b), "b": b.where(a < b, a), "score": rows["score"].astype(float)})
            pairs = pairs[a != b].sort_values(["score", "a", "b"], ascending=[False, True, True])
            return pairs.drop_duplicates(["a", "b"], ignore_index=True).assign(measure=name)

        return self.kb.store.remember(("chain scores", name), read)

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
        return self.kb.store.frame("structures.of_protein", protein=self.kb.protein(protein, taxon).id)

    def similar(self, name: str, taxon: Taxon = None, measure: str | None = None) -> pd.DataFrame:
        """The chains like a chain, or like any of a protein's, best first: chain, similar, proteins, score, measure."""

        def read() -> pd.DataFrame:
            tables = [self.scores(one) for one in ([measure] if measure else self.measures() or [COMPUTED.name])]
            own = [self._chain_id(name)]
            if own[0] not in self.loaded()["id"].array and not any(
                t[["a", "b"]].eq(own[0]).any(axis=None) for t in tables
            ):
                own = list(self._as_loaded(self.of_protein(name, taxon)["id"]))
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
            return found[["chain", "similar", "proteins", "score", "measure"]]

        return self.kb.store.consistent(read)

    def chain(self, name: str) -> Chain:
        """A chain's sequence and C-alpha trace."""
        rows = self.kb.store.rows("structures.coordinates_of", id=self._chain_id(name))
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
    ) -> Run:
        """Store classes with their representative terms: above a threshold, or k of them by spectral clustering."""
        from kb.structure.classes import spectral_classes, threshold_classes

        if threshold is not None and k is not None:
            raise KbError("give a threshold or a number of classes, not both")
        organism, chosen, pairs = self._settle(taxon, measure)
        limit = chosen.checked(chosen.threshold if threshold is None else threshold)

        def compute() -> Result:
            proteins = pd.Index(sorted({*pairs["a"], *pairs["b"]}), dtype="str")
            matrix = similarity_matrix(pairs, proteins)
            labels = threshold_classes(matrix, limit) if k is None else spectral_classes(matrix, k, seed)
            return self._class_result(labels, proteins, organism)

        return runs.perform(
            self.kb.store,
            compute,
            kind=KIND,
            method="structure-classes",
            parameters={"measure": chosen.name} | ({"threshold": limit} if k is None else {"k": k}),
            seed=None if k is None else seed,
            selection=Selection(taxon=organism),
            uses=[*self.USES, "annotations", "terms"],
        )

    def class_runs(self, taxon: Taxon = None) -> list[Run]:
        """The newest classification of each organism, newest first."""
        newest = self.kb.store.catalog().newest_runs(KIND, parse_taxon(taxon))
        return [run for run in newest if run.method != COMPUTED.name]

    def classes(self, run: Run | str) -> pd.DataFrame:
        """A run's classes, largest first: id, rank, name, size, members (names) and member_ids."""
        return self.kb.store.frame("structures.classes", run=self._run_id(run))

    def class_terms(self, run: Run | str) -> pd.DataFrame:
        """Each class's representative terms, best first: class, term, name, aspect, proteins and share."""
        return self.kb.store.frame("structures.class_terms", run=self._run_id(run))

    def evaluate(
        self,
        taxon: Taxon = None,
        measure: str | None = None,
        *,
        aspect: str = "molecular_function",
        thresholds: Sequence[float] = (),
        class_counts: Sequence[int] = (),
        folds: int = 10,
        sigma: float = 2.0,
        seed: int = 0,
    ) -> "StructureEvaluation":
        """The Gene-PDB paper's cross-validation, with coverage and a shuffled baseline. Nothing is stored."""
        from kb.structure.evaluation import evaluate_structures

        aspect = aspect if aspect == "all" else parse_aspect(aspect)
        organism, chosen, pairs = self._settle(taxon, measure)
        if (annotations := pull.annotations(self.kb.store, organism)) is None:
            raise KbError(
                f"evaluating needs the Gene Ontology and annotations of {organism_label(organism)}: load both"
            )
        links, scores = self._links(organism), self.scores(chosen.name)
        compared = links["structure"].isin(pd.concat([scores["a"], scores["b"], self.loaded()["id"].astype("str")]))
        return evaluate_structures(
            pairs,
            links.loc[compared, "protein"],
            annotations,
            chosen,
            aspect=aspect,
            thresholds=thresholds,
            class_counts=class_counts,
            folds=folds,
            sigma=sigma,
            seed=seed,
            progress=self.kb.progress,
        )

    def repeat(self, run: Run) -> Run:
        if run.method == COMPUTED.name:
            return self.compare().run
        if any(scores.stale for scores in computed_runs(self.kb.store)):
            self.compare()  # or the classes would be stale again as soon as the scores are repeated
        # Proteins of no known organism may have been given one since.
        return self.classify(run.selection.taxon or None, seed=run.seed or 0, **run.parameters)

    def _run_id(self, run: Run | str) -> str:
        return run.id if isinstance(run, Run) else self.kb.store.catalog().run(run).id

    def _chain_id(self, name: str) -> str:
        return self._spellings().get(chain_id(name), chain_id(name))

    def _spellings(self) -> pd.Series:
        return self.kb.store.remember("chain spellings", lambda: other_spellings(self.loaded()))

    def _as_loaded(self, names: pd.Series) -> pd.Series:
        return names.map(self._spellings()).astype("str").fillna(names.astype("str"))

    def _links(self, taxon: int | None = None) -> pd.DataFrame:
        """Structure, protein, name and taxon, for the chains that have coordinates or scores."""

        def read() -> pd.DataFrame:
            rows = self.kb.store.frame("structures.links", spellings=list(self._spellings().index))
            rows = rows.astype({"structure": "str", "protein": "str", "name": "str", "taxon": int})
            return rows.assign(structure=self._as_loaded(rows["structure"])).drop_duplicates()

        links = self.kb.store.remember("chain links", read)
        return links if taxon is None or taxon == ALL_ORGANISMS else links[links["taxon"] == taxon]

    def _protein_pairs(self, taxon: int | None, measure: str | None) -> tuple[Measure, pd.DataFrame]:
        def read() -> tuple[Measure, pd.DataFrame]:
            for name in [measure] if measure else self.measures():
                if len(pairs := protein_similarities(self.scores(name), self._links(taxon))):
                    return measure_named(name), pairs
            nothing = pd.DataFrame(columns=["a", "b", "score", "chain_a", "chain_b"], dtype="str")
            return measure_named(measure or COMPUTED.name), nothing.astype({"score": float})

        return self.kb.store.remember(("protein similarities", taxon, measure), read)

    def _settle(self, taxon: Taxon, measure: str | None) -> tuple[int, Measure, pd.DataFrame]:
        """The organism, by default that of most proteins with structures; the measure; and their similarities."""
        if not self.measures():
            raise KbError(f"there are no similarities between structures: {_NO_SCORES}")
        taxa = self._links().drop_duplicates("protein")["taxon"].value_counts().sort_index()
        if taxa.empty:
            raise KbError("no compared chain is linked to a protein: load SIFTS, or a table of chains and proteins")
        if (organism := parse_taxon(taxon)) is None:
            organism = int(taxa.idxmax())
            if len(taxa) > 1:
                self.kb.progress(f"Using {organism_label(organism)}, which has most structures; --taxon chooses", None)
        chosen, pairs = self._protein_pairs(organism, measure)
        if pairs.empty:
            among = "" if organism == ALL_ORGANISMS else f" of {organism_label(organism)}"
            raise KbError(f"no two proteins{among} have a stored {chosen.name}; stored: {', '.join(self.measures())}")
        if chosen is COMPUTED and any(run.stale for run in computed_runs(self.kb.store)):
            self.kb.progress("Structures have changed since they were compared; `ppikb similarity` catches up", None)
        return organism, chosen, pairs

    def _class_result(self, labels: np.ndarray, proteins: pd.Index, taxon: int) -> Result:
        from kb.structure.classes import membership
        from kb.structure.prediction import representative_terms

        members = membership(labels).tocoo()
        ranks = pd.RangeIndex(1, members.shape[0] + 1)
        ids = ranks.astype("str")
        classes = pd.DataFrame({"id": ids, "rank": ranks, "name": "class " + ids, "size": members.sum(axis=1)})
        belongs = pd.DataFrame({"start": proteins[members.col], "end": ids[members.row]})
        edges = [Edges("Protein", "MEMBER_OF", "StructureClass", belongs)]
        if (annotations := pull.annotations(self.kb.store, taxon)) is not None:
            terms = representative_terms(labels, proteins, annotations)
            # A fold goes with what a protein does more closely than with where it is.
            naming = terms.sort_values("aspect", key=lambda aspects: aspects != "molecular_function", kind="stable")
            classes["name"] = naming.groupby("class")["name"].first().reindex(classes.index).fillna(classes["name"])
            about = terms[["proteins", "share"]].assign(rank=terms.groupby("class").cumcount() + 1)
            about = about.assign(start=ids[terms["class"]], end=terms["term"])
            edges.append(Edges("StructureClass", "OF_TERM", "GOTerm", about))
        summary = {"classes": len(classes), "proteins": len(belongs)}
        return Result([Nodes("StructureClass", classes)], edges, summary=summary)
