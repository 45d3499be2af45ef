"""Predicting, storing, reading and judging protein functions."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from kb.api.area import PredictingArea, noted
from kb.api.functions.inputs import Inputs
from kb.api.no_prediction import UNPREDICTED
from kb.core import ASPECTS, Selection
from kb.errors import KbError
from kb.function.evaluation import Evaluation, cross_validate
from kb.function.evidence import Evidence
from kb.function.methods import BASELINES, DEFAULT_METHOD, METHODS, method_named
from kb.function.options import Options
from kb.function.outcome import Outcome, unpredicted
from kb.graph.entries import Run
from kb.graph.layers import Edges, Nodes
from kb.graph.runs import Result
from kb.store import runs, search


class Functions(PredictingArea):
    """`predict` and `evaluate` take as keywords the method's parameters and the fields of Options."""

    kind, methods = "functions", METHODS

    def predict(
        self, method: str = DEFAULT_METHOD, selection: Selection | None = None, seed: int = 0, **keywords: Any
    ) -> Run:
        """Predict and store new terms with their reasons."""
        chosen, (options, given) = method_named(method), _split(keywords)
        settings, inputs = chosen.settings(given), Inputs.settled(self.store, chosen, selection, options)
        evidence = inputs.evidence()
        return runs.perform(
            inputs.snapshot,
            lambda: self._result(inputs, evidence, settings, seed),
            kind=self.kind,
            method=chosen.name,
            uses=inputs.uses(),
            parameters=settings | inputs.options.changed(),
            seed=seed if chosen.calibrated else None,
            network=evidence.network or None,
        )

    def repeat(self, run: Run) -> Run:
        if used := self.store.catalog().runs.get(
            run.parameters.get("complexes", "")
        ):  # which may have been repeated too
            run = replace(run, parameters=run.parameters | {"complexes": used.successor})
        return super().repeat(run)

    def evaluate(
        self,
        methods: str | Sequence[str] = (DEFAULT_METHOD, *BASELINES),
        selection: Selection | None = None,
        seed: int = 0,
        folds: int = 5,
        shuffle: bool = False,
        **keywords: Any,
    ) -> Evaluation:
        """Cross-validate methods on the same folds. The first decides the labels and the proteins; nothing is stored.

        `shuffle` deals the labels out at random first, which must bring every method down to `naive`.
        """
        chosen = list(dict.fromkeys(map(method_named, [methods] if isinstance(methods, str) else methods)))
        if not chosen:
            raise KbError("name a method to evaluate")
        options, given = _split(keywords)
        taken = {parameter.name for method in chosen for parameter in method.parameters}
        chosen[0].settings({name: value for name, value in given.items() if name not in taken})  # refuses those
        settings = [method.settings({p.name: given.get(p.name) for p in method.parameters}) for method in chosen]
        everyone: list[Inputs] = []
        for method in chosen:
            for_another = "complexes" not in method.reads and any("complexes" in other.reads for other in chosen)
            own = replace(options, complexes=None) if for_another else options
            everyone.append(
                Inputs.settled(self.store, method, everyone[0].snapshot.selection if everyone else selection, own)
            )
        shared = everyone[0].evidence()
        found, notes = everyone[0].labels(shared, testing=True)
        if shuffle:
            found = [labels.shuffled(np.random.default_rng(seed)) for labels in found]
        parts, progress = [], self.store.progress
        for inputs, parameters in zip(everyone, settings, strict=True):
            evidence = shared if inputs is everyone[0] else inputs.evidence(like=shared)
            how: dict[str, Any] = {"folds": folds, "min_score": inputs.min_score, "seed": seed, "progress": progress}
            parts += [cross_validate(inputs.method, evidence, labels, parameters, **how) for labels in found]
        snapshot = everyone[0].snapshot
        circular = (snapshot.catalog.circularity(snapshot.selection, one.options.complexes) for one in everyone)
        return Evaluation.joined(parts, [*snapshot.notes, *notes, *next(filter(None, circular), [])])

    def table(self, run: Run | str | None = None, protein: str | None = None) -> pd.DataFrame:
        """A run's predictions, or those for one protein, best first: protein (its symbol), id, aspect, term, name,
        score, known (what was known of the protein in that aspect) and reasons."""
        if protein is None:
            return noted(self.store.frame("functions.of_run", run=self.run(run).id), self.run(run).notes)
        found = search.one_protein(self.store, protein, None if run is None else self.run(run).taxon or None)
        chosen = self.run(run, found.taxon or 0)
        table = self.store.frame("functions.of_protein", run=chosen.id, id=found.id)
        return noted(table, search.remarks(found), chosen.notes)

    def _result(self, inputs: Inputs, evidence: Evidence, settings: Mapping[str, Any], seed: int) -> Result:
        found, notes = inputs.labels(evidence)
        targets, outcomes = np.arange(len(evidence.proteins)), []
        for labels in found:
            prediction = inputs.method(evidence, labels, targets, settings, seed, self.store.progress)
            outcomes.append(Outcome.of(prediction, evidence, labels, inputs.min_score))
        rows = pd.concat(outcome.predictions for outcome in outcomes)
        rows = rows.sort_values(["score", "protein", "term"], ascending=[False, True, True], ignore_index=True)
        rows["id"] = (rows.index + 1).astype("str")
        of_go = rows[rows["aspect"].isin(ASPECTS)]
        summary = {
            "predictions": len(rows),
            "proteins": rows["protein"].nunique(),
            "considered": len(targets),
            "min_score": inputs.min_score,
            "calibrated": inputs.method.calibrated,
            "complexes_used": len(evidence.complexes or ()),
            "structures_used": len(evidence.structures or ()),
            "aspects": [
                {
                    "aspect": labels.aspect,
                    "evidence": labels.evidence,
                    "terms": len(labels.terms),
                    "trained_on": len(labels.labelled),
                    "predictions": len(outcome.predictions),
                }
                for labels, outcome in zip(found, outcomes, strict=True)
            ],
            "notes": notes,
        }
        return Result(
            nodes=[Nodes("FunctionPrediction", rows.drop(columns="protein").assign(method=inputs.method.name))],
            edges=[
                Edges("Protein", "HAS_PREDICTION", "FunctionPrediction", _ends(rows, "protein", "id")),
                Edges("FunctionPrediction", "OF_TERM", "GOTerm", _ends(of_go, "id", "term")),
            ],
            tables={UNPREDICTED: unpredicted(outcomes, evidence, inputs.min_score)},
            summary=summary,
        )


def _split(keywords: Mapping[str, Any]) -> tuple[Options, dict[str, Any]]:
    """The options, and the rest, which must be parameters of a method."""
    names = {field.name for field in fields(Options)}
    rest = {name.replace("-", "_"): value for name, value in keywords.items() if name not in names}
    return Options(**{name: value for name, value in keywords.items() if name in names}), rest


def _ends(rows: pd.DataFrame, start: str, end: str) -> pd.DataFrame:
    return rows[[start, end]].set_axis(["start", "end"], axis=1)
