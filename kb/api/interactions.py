"""Confidence in interactions: of all known pairs, of the best new ones, and of any one pair with its reasons."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from kb.api.area import PredictingArea, Taxon, noted
from kb.core import ALL_ORGANISMS, Selection, parse_taxon
from kb.core.columns import mapped
from kb.errors import KbError
from kb.graph.catalog import OF_STRUCTURES
from kb.graph.entries import Run
from kb.graph.layers import Edges
from kb.graph.runs import Result
from kb.interactions import explanation
from kb.interactions.evaluation import InteractionEvaluation, evaluate
from kb.interactions.features import LABELS, PairEvidence, PairFeatures
from kb.interactions.model import Model
from kb.interactions.scoring import score_network
from kb.interactions.training import train
from kb.store import pull, search
from kb.store.search import Protein
from kb.store.snapshot import Snapshot

METHOD = "confidence"
_USES = ("interactions", "domain", *OF_STRUCTURES)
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


class Interactions(PredictingArea):
    kind = "interactions"

    def predict(
        self, method: str = METHOD, selection: Selection | None = None, seed: int = 0, **parameters: Any
    ) -> Run:
        self._check(method, METHOD)
        return self.score(selection, seed=seed, **parameters)

    def score(
        self, selection: Selection | None = None, candidates: int | None = None, go: bool = True, seed: int = 0
    ) -> Run:
        """Store a confidence for each selected interaction, and the best `candidates` pairs that no dataset reports."""
        from kb.store import runs

        snapshot = self._snapshot(selection)

        def compute() -> Result:
            reported = Snapshot.of(self.store, snapshot.taxon).network
            scores = score_network(self._features(snapshot, go), candidates, reported, seed, self.store.progress)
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
            snapshot,
            compute,
            kind=self.kind,
            method=METHOD,
            uses=(*_USES, "annotations", "terms") if go else _USES,
            parameters={"candidates": candidates, "go": go},
            seed=seed,
            network=snapshot.network,
        )

    def evaluate(
        self, selection: Selection | None = None, share: float = 0.1, go: bool = True, seed: int = 0
    ) -> InteractionEvaluation:
        """Hold out a share of the edges, and measure how well they are told from degree-matched non-edges."""
        snapshot = self._snapshot(selection)
        return replace(evaluate(self._features(snapshot, go), share, seed, self.store.progress), notes=snapshot.notes)

    def pair(self, a: str | int, b: str | int, taxon: Taxon = None) -> PairReport:
        """All that is known about two proteins, whether or not they interact or have been scored."""
        return self.store.consistent(lambda: self._pair(*self._ends(str(a), str(b), taxon)))

    def prepare(self, taxon: Taxon = None) -> None:
        """Do ahead of time the work of the first `pair` on an organism."""
        self._judge(Snapshot(self.store, Selection(taxon=taxon)))

    def model(self, run: Run | str | None = None) -> Model:
        return Model.from_dict(self.run(run).summary["model"])

    def confidences(self, run: Run | str | None = None) -> pd.DataFrame:
        """a, b, name_a, name_b and confidence of the known pairs, the most confident first."""
        chosen, names = self.run(run), Snapshot.of(self.store).proteins["name"]
        table = pull.unfolded(self.store.rows("interactions.known", run=chosen.id), "a", "b", "confidence")
        table.insert(2, "name_a", mapped(table["a"], names))
        table.insert(3, "name_b", mapped(table["b"], names))
        table = table.sort_values(["confidence", "a", "b"], ascending=[False, True, True], ignore_index=True)
        return noted(table, chosen.notes)

    def predicted(self, run: Run | str | None = None) -> pd.DataFrame:
        """a, b, name_a, name_b, probability, confidence and main reason of the new pairs, the most probable first."""
        return noted(self.store.frame("interactions.predicted", run=self.run(run).id), self.run(run).notes)

    def table(self, run: Run | str | None = None) -> pd.DataFrame:
        """The known pairs and then the new ones in one table, told apart by `predicted`."""
        known, new = self.confidences(run).assign(predicted=False), self.predicted(run).assign(predicted=True)
        return pd.concat([known, new.astype({"confidence": float, "probability": float})], ignore_index=True)

    def of(self, identifier: str | int, taxon: Taxon = None) -> pd.DataFrame:
        """A protein's scored partners and then its predicted ones, in its organism's current run, if any."""
        protein = search.one_protein(self.store, identifier, taxon)
        run = self.store.catalog().current(self.kind, protein.taxon or 0)
        table = self.store.frame("interactions.of_protein", id=protein.id, run=run and run.id)
        return noted(table, search.remarks(protein), run.caveats if run else ())

    def _ends(self, a: str, b: str, taxon: Taxon) -> tuple[Protein, Protein]:
        """A name that several organisms use is taken in the organism of the other, if that one is clear."""
        found = search.candidates(self.store, [a, b], parse_taxon(taxon))
        clear = [proteins[0].taxon or 0 for proteins in found if len(proteins) == 1]
        if len(clear) == 1 and any(len(own) > 1 and clear[0] in {p.taxon for p in own} for own in found):
            taxon = clear[0]
        return search.one_protein(self.store, a, taxon), search.one_protein(self.store, b, taxon)

    def _pair(self, a: Protein, b: Protein) -> PairReport:
        store = self.store
        snapshot = Snapshot.of(store, (a.taxon or 0) if a.taxon == b.taxon else ALL_ORGANISMS)
        (run, features, model), complex_run = self._judge(snapshot), snapshot.current("complexes")
        notes = [*search.remarks(a, b), *(complex_run.caveats if complex_run else ())]
        if run and run.selection != snapshot.selection:
            notes.append(f"The features are those of the network that {run.id} scored: {run.selection}.")
        if isinstance(model, str):
            notes.append(f"There is no confidence: {model}.")
        if a == b:
            notes.append("A protein with itself has its evidence as a homodimer, but no features or confidence.")
        used = model if isinstance(model, Model) and a != b else None
        confidence, table = explanation.explain(features, used, a.id, b.id)

        network, pair = snapshot.network_or_empty, {"a": a.id, "b": b.id}
        records = pd.DataFrame([row["record"] for row in store.rows("interactions.evidence", **pair)])
        records = records.reindex(columns=[*_FIRST_COLUMNS, *sorted(set(records) - set(_FIRST_COLUMNS))])
        predicted = store.rows("interactions.probability", **pair, run=run.id) if run and records.empty else []
        if records.empty and used:
            notes.append(
                "The confidence is what a report of this pair would deserve; most unreported pairs do not interact."
            )
        shared = explanation.shared_partners(network, a.id, b.id)
        return PairReport(
            a,
            b,
            evidence=records,
            confidence=confidence,
            baseline=used.baseline if used else None,
            features=table if a != b else table.head(0),
            probability=predicted[0]["probability"] if predicted else None,
            path=self._named(explanation.shortest_path(network, a.id, b.id)),
            shared_partners=self._named(shared if a != b else shared.head(0)),
            shared_complexes=store.frame("interactions.shared_complexes", **pair, run=complex_run and complex_run.id),
            run=run.id if run and used else None,
            notes=notes,
        )

    def _judge(self, snapshot: Snapshot) -> tuple[Run | None, PairFeatures, Model | str]:
        """The current run's model if it is up to date, else the one that a run would store, or why there is none."""
        run = snapshot.current(self.kind)
        if run and not run.outdated and not run.selection.is_local:
            return run, self._features(Snapshot(self.store, run.selection), run.parameters["go"]), self.model(run)
        features = self._features(snapshot, go=True)

        def fit() -> Model | str:
            try:
                return train(features)
            except KbError as error:
                return str(error)

        return None, features, self.store.keep(("pair model", snapshot.selection), fit)

    def _features(self, snapshot: Snapshot, go: bool) -> PairFeatures:
        def read() -> PairFeatures:
            from kb.api.structures import Structures

            self.store.progress("Pulling the evidence for pairs", None)
            structures = Structures(self.store).protein_similarities(snapshot.taxon, scaled=True)
            annotations = snapshot.annotations if go else None
            network, domains = snapshot.network_or_empty, snapshot.sets("domain")
            return PairFeatures(PairEvidence(network, annotations, domains, structures, self._records(snapshot)))

        return self.store.keep(("pair features", snapshot.selection, go), read)

    def _records(self, snapshot: Snapshot) -> pd.DataFrame | None:
        """a, b, sources and coexpression, for the pairs of the selected datasets that have more than a bare report."""
        datasets = snapshot.catalog.used_datasets(snapshot.selection, ["interactions"])
        detailed = any({"publications", "coexpression"} & set(dataset.tables["interactions"]) for dataset in datasets)
        if len(datasets) < 2 and not detailed:
            return None
        names = [dataset.name for dataset in datasets]
        rows = self.store.rows("interactions.records", taxon=snapshot.taxon, datasets=names, detailed=detailed)
        return pull.unfolded(rows, "a", "b", "sources", "coexpression")

    def _snapshot(self, selection: Selection | None) -> Snapshot:
        snapshot = Snapshot(self.store, selection)
        if snapshot.selection.weights != "loaded":
            raise KbError("confidences are worked out from the loaded weights, not from earlier confidences")
        _ = snapshot.network  # an empty selection is refused in the usual words
        return snapshot

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        table.insert(1, "name", table["protein"].map(pull.proteins(self.store, table["protein"])["name"]))
        return table
