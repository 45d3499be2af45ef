"""Confidence in interactions: of all known pairs, of the best new ones, and of any one pair with its reasons."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from kb.api.run_choice import run_of_kind
from kb.aspects import ASPECTS
from kb.columns import mapped
from kb.errors import KbError
from kb.graph.catalog import Run
from kb.graph.layers import Edges
from kb.graph.runs import Result
from kb.interactions import explanation
from kb.interactions.features import LABELS, Evidence, PairFeatures
from kb.interactions.model import Model
from kb.network import Network
from kb.selection import ALL_ORGANISMS, Selection, parse_taxon
from kb.store import evidence, pull, search
from kb.store.search import Protein

if TYPE_CHECKING:
    from kb.interactions.evaluation import InteractionEvaluation
    from kb.knowledge_base import KnowledgeBase

KIND = "interactions"
_USES = ("interactions", "domain")
_USES_FOR_GO = ("annotations", "terms")
_FIRST_COLUMNS = ["dataset", "weight", "physical"]


@dataclass(frozen=True)
class PairReport:
    a: Protein
    b: Protein
    evidence: pd.DataFrame  # a row for each dataset that reports the pair: dataset, weight, physical, and what it has
    confidence: float | None  # the logistic function of baseline plus contributions; None without a model
    baseline: float | None
    features: pd.DataFrame  # feature, label, value, contribution, detail
    probability: float | None  # if the pair is among the run's predictions
    path: pd.DataFrame  # protein, name, weight: a shortest path from a to b
    shared_partners: pd.DataFrame  # protein, name, weight_a, weight_b, partners
    shared_complexes: pd.DataFrame  # id, name, predicted, source, size
    run: str | None  # the run whose model was used
    notes: list[str]


class Interactions:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self.kb = kb

    def score(
        self, selection: Selection | None = None, candidates: int | None = None, go: bool = True, seed: int = 0
    ) -> Run:
        """Store a confidence for each selected interaction, and the best `candidates` pairs that no dataset reports."""
        from kb.interactions.scoring import score_network
        from kb.store import runs

        store = self.kb.store
        selection = self._settle(selection)
        network = self._network(selection)

        def compute() -> Result:
            reported = self._network(Selection(taxon=selection.taxon))
            scores = score_network(self._features(selection, go), candidates, reported, seed, store.progress)
            known, new = (
                table.rename(columns={"a": "start", "b": "end"}) for table in (scores.known, scores.candidates)
            )
            new["reason"] = new["reason"].map(LABELS)
            return Result(
                edges=[
                    Edges("Protein", "INTERACTION_CONFIDENCE", "Protein", known),
                    Edges("Protein", "PREDICTED_INTERACTION", "Protein", new),
                ],
                summary={
                    "scored": len(known),
                    "predicted": len(new),
                    "median_confidence": known["confidence"].median(),
                    "features": list(scores.model.curves),
                    "model": scores.model.to_dict(),
                },
            )

        return runs.perform(
            store,
            compute,
            kind=KIND,
            method="confidence",
            selection=selection,
            uses=(*_USES, *self.kb.structures.USES, *_USES_FOR_GO * go),
            parameters={"candidates": candidates, "go": go},
            seed=seed,
            network=network,
        )

    def repeat(self, run: Run) -> Run:
        return self.score(run.selection, seed=run.seed or 0, **run.parameters)

    def evaluate(
        self, selection: Selection | None = None, share: float = 0.1, go: bool = True, seed: int = 0
    ) -> "InteractionEvaluation":
        """Hold out a share of the edges, and measure how well they are told from degree-matched non-edges."""
        from kb.interactions.evaluation import evaluate

        return evaluate(self._features(self._settle(selection), go), share, seed, self.kb.progress)

    def pair(self, a: str | int, b: str | int, taxon: str | int | None = None) -> PairReport:
        """All that is known about two proteins, whether or not they interact and whether or not a run has scored them.

        The first call on an organism pulls its network and annotations; further calls reuse them.
        """
        return self.kb.store.consistent(lambda: self._pair(*self._ends(str(a), str(b), taxon)))

    def prepare(self, taxon: str | int | None = None) -> None:
        """Do ahead of time the work of the first `pair` on an organism."""
        self._judge(pull.settle(self.kb.store, Selection(taxon=taxon)))

    def newest(self, taxon: str | int | None = None) -> Run | None:
        return self.kb.store.catalog().newest_run(KIND, parse_taxon(taxon))

    def model(self, run: Run | str | None = None) -> Model:
        return Model.from_dict(self._run(run).summary["model"])

    def confidences(self, run: Run | str | None = None) -> pd.DataFrame:
        """a, b, name_a, name_b and confidence of the known pairs, the most confident first."""
        names = pull.proteins(self.kb.store)["name"]
        table = evidence.confidences(self.kb.store, self._run(run).id)
        table.insert(2, "name_a", mapped(table["a"], names))
        table.insert(3, "name_b", mapped(table["b"], names))
        return table.sort_values(["confidence", "a", "b"], ascending=[False, True, True], ignore_index=True)

    def predicted(self, run: Run | str | None = None) -> pd.DataFrame:
        """a, b, name_a, name_b, probability, confidence and main reason of the new pairs, the most probable first."""
        return self.kb.store.frame("interactions.predicted", run=self._run(run).id)

    def scores(self, run: Run | str | None = None) -> pd.DataFrame:
        """The known pairs and then the new ones in one table, told apart by `predicted`."""
        known, new = self.confidences(run).assign(predicted=False), self.predicted(run).assign(predicted=True)
        return pd.concat([known, new.astype({"confidence": float, "probability": float})], ignore_index=True)

    def of(self, identifier: str | int, taxon: str | int | None = None) -> pd.DataFrame:
        """A protein's scored partners and then its predicted ones, in its organism's newest run, if any."""
        protein = self.kb.protein(identifier, taxon)
        run = self.kb.store.catalog().newest_run(KIND, protein.taxon or 0, or_mixed=True)
        return self.kb.store.frame("interactions.of_protein", id=protein.id, run=run.id if run else None)

    def circularity(self, run: Run) -> str:
        """The warning due when a run is judged against GO, if its network was weighted by confidences that used GO."""
        if run.selection.weights != "confidence":
            return ""
        earlier = [other for other in self.kb.runs(KIND) if other.taxon == run.taxon and other.number < run.number]
        if earlier and not run.stale and not set(ASPECTS) & set(earlier[-1].summary["features"]):
            return ""
        return (
            f"{run.id} was weighted by confidences that use GO, so judging it against GO is circular; "
            "`ppikb score-interactions --no-go` gives weights that are free of it."
        )

    def _ends(self, a: str, b: str, taxon: str | int | None) -> tuple[Protein, Protein]:
        """A name that several organisms use is taken in the organism of the other, if that one is clear."""
        found = search.candidates(self.kb.store, [a, b], parse_taxon(taxon))
        clear = [proteins[0].taxon or 0 for proteins in found if len(proteins) == 1]
        if len(clear) == 1 and any(len(own) > 1 and clear[0] in {p.taxon for p in own} for own in found):
            taxon = clear[0]
        return self.kb.protein(a, taxon), self.kb.protein(b, taxon)

    def _pair(self, a: Protein, b: Protein) -> PairReport:
        store = self.kb.store
        everything = Selection(taxon=(a.taxon or 0) if a.taxon == b.taxon else ALL_ORGANISMS)
        (run, features, model), notes = self._judge(everything), []
        if run and run.selection != everything:
            notes.append(f"The features are those of the network that {run.id} scored: {run.selection}.")
        if isinstance(model, KbError):
            notes.append(f"There is no confidence: {model}.")
        if a == b:
            notes.append("A protein with itself has its evidence as a homodimer, but no features or confidence.")
        used = model if isinstance(model, Model) and a != b else None
        confidence, table = explanation.explain(features, used, a.id, b.id)

        network, pair = self._network(everything, or_empty=True), {"a": a.id, "b": b.id}
        records = pd.DataFrame([row["record"] for row in store.rows("interactions.evidence", **pair)])
        predicted = store.rows("interactions.probability", **pair, run=run.id) if run and records.empty else []
        if records.empty and used:
            notes.append(
                "The confidence is what a report of this pair would deserve; most unreported pairs do not interact."
            )
        complex_runs = [other.id for other in store.catalog().newest_runs("complexes")]
        shared = explanation.shared_partners(network, a.id, b.id)
        return PairReport(
            a,
            b,
            evidence=records.reindex(columns=[*_FIRST_COLUMNS, *sorted(set(records) - set(_FIRST_COLUMNS))]),
            confidence=confidence,
            baseline=used.baseline if used else None,
            features=table if a != b else table.head(0),
            probability=predicted[0]["probability"] if predicted else None,
            path=self._named(explanation.shortest_path(network, a.id, b.id)),
            shared_partners=self._named(shared if a != b else shared.head(0)),
            shared_complexes=store.frame("interactions.shared_complexes", **pair, runs=complex_runs),
            run=run.id if run and used else None,
            notes=notes,
        )

    def _judge(self, selection: Selection) -> tuple[Run | None, PairFeatures, Model | KbError]:
        """The newest run's model if it is current, else the one that a run would store now, or why there is none."""
        run = self.newest(selection.taxon)
        if run and not run.stale and not run.selection.around:
            return run, self._features(run.selection, run.parameters["go"]), self.model(run)
        features = self._features(selection, go=True)

        def fit() -> Model | KbError:
            from kb.interactions.training import train

            try:
                return train(features)
            except KbError as error:
                return error

        return None, features, self.kb.store.remember(("pair model", selection), fit)

    def _features(self, selection: Selection, go: bool) -> PairFeatures:
        store, taxon = self.kb.store, selection.taxon or 0

        def read() -> PairFeatures:
            store.progress("Pulling the evidence for pairs", None)
            has_structures = store.catalog().holding("structure_proteins", taxon)
            found = Evidence(
                self._network(selection, or_empty=True),
                pull.annotations(store, taxon) if go else None,
                pull.sets(store, "domain", taxon),
                self.kb.structures.protein_similarities(taxon, scaled=True) if has_structures else None,
                evidence.records(store, selection),
            )
            return PairFeatures(found)

        return store.remember(("pair features", selection, go), read)

    def _network(self, selection: Selection, or_empty: bool = False) -> Network:
        store = self.kb.store
        try:
            return store.remember(("network", selection), lambda: pull.network(store, selection))
        except KbError as error:
            if or_empty and type(error) is KbError:  # nothing matches
                return Network.from_edges([], [])
            raise

    def _settle(self, selection: Selection | None) -> Selection:
        selection = pull.settle(self.kb.store, selection)
        if selection.weights != "loaded":
            raise KbError("confidences are worked out from the loaded weights, not from earlier confidences")
        self._network(selection)  # an empty selection is refused in the usual words
        return selection

    def _run(self, run: Run | str | None) -> Run:
        return run_of_kind(self.kb.store.catalog(), KIND, run)

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        table.insert(1, "name", table["protein"].map(pull.proteins(self.kb.store, table["protein"])["name"]))
        return table
