"""Predicting, storing, reading and judging protein functions. `lookup` imports this, so heavy imports wait."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from kb.api.run_choice import run_of_kind
from kb.errors import KbError
from kb.function.methods import BASELINES, DEFAULT_METHOD, METHODS, method_named
from kb.function.options import Options
from kb.graph.catalog import Run
from kb.selection import ALL_ORGANISMS, Selection

if TYPE_CHECKING:
    import pandas as pd

    from kb.api.functions_inputs import Inputs
    from kb.function.evaluation import Evaluation
    from kb.function.evidence import Evidence
    from kb.graph.runs import Result
    from kb.knowledge_base import KnowledgeBase

KIND = "functions"
UNPREDICTED = "unpredicted"


class Functions:
    """`kb.functions`. A run is given by itself or by its id; None means the newest.

    `predict` and `evaluate` take the fields of kb.function.options.Options and the method's parameters as keywords.
    """

    methods = METHODS

    def __init__(self, kb: "KnowledgeBase") -> None:
        self.kb = kb

    def predict(
        self, method: str = DEFAULT_METHOD, selection: Selection | None = None, seed: int = 0, **keywords: Any
    ) -> Run:
        """Predict and store new terms with their reasons. The same request on the same inputs gives the stored run."""
        from kb.api.functions_inputs import Inputs
        from kb.store import runs

        chosen, (options, given) = method_named(method), _split(keywords)
        settings, inputs = chosen.settings(given), Inputs.settled(self.kb, chosen, selection, options)
        evidence = inputs.evidence()
        return runs.perform(
            self.kb.store,
            lambda: self._result(inputs, evidence, settings, seed),
            kind=KIND,
            method=chosen.name,
            selection=inputs.selection,
            uses=inputs.uses(),
            parameters=settings | inputs.options.changed(),
            seed=seed if chosen.calibrated else None,
            network=evidence.network or None,
        )

    def repeat(self, run: Run) -> Run:
        parameters, catalog = dict(run.parameters), self.kb.store.catalog()
        if used := catalog.runs.get(parameters.get("complexes", "")):  # which may have been repeated too
            alike = (other for other in catalog.newest_runs(used.kind, used.taxon) if other.method == used.method)
            parameters["complexes"] = next(alike).id
        return self.predict(run.method, run.selection, run.seed or 0, **parameters)

    def evaluate(
        self,
        methods: str | Sequence[str] = (DEFAULT_METHOD, *BASELINES),
        selection: Selection | None = None,
        seed: int = 0,
        folds: int = 5,
        shuffle: bool = False,
        **keywords: Any,
    ) -> "Evaluation":
        """Cross-validate methods on the same folds. The first decides the labels and the proteins; nothing is stored.

        `shuffle` deals the labels out at random first, which must bring every method down to `naive`.
        """
        import numpy as np

        from kb.api.functions_inputs import Inputs
        from kb.function.evaluation import Evaluation, cross_validate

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
            everyone.append(Inputs.settled(self.kb, method, everyone[0].selection if everyone else selection, own))
        shared = everyone[0].evidence()
        found, notes = everyone[0].labels(shared, testing=True)
        if shuffle:
            found = [labels.shuffled(np.random.default_rng(seed)) for labels in found]
        parts = []
        for inputs, parameters in zip(everyone, settings, strict=True):
            evidence = shared if inputs is everyone[0] else inputs.evidence(like=shared)
            how: dict[str, Any] = {
                "folds": folds,
                "min_score": inputs.min_score,
                "seed": seed,
                "progress": self.kb.progress,
            }
            parts += [cross_validate(inputs.method, evidence, labels, parameters, **how) for labels in found]
        return Evaluation.joined(parts, notes)

    def runs(self) -> list[Run]:
        """Newest first."""
        return self.kb.runs(KIND)[::-1]

    def run(self, run: Run | str | None = None) -> Run:
        return run_of_kind(self.kb.store.catalog(), KIND, run)

    def table(self, run: Run | str | None = None, protein: str | None = None) -> "pd.DataFrame":
        """A run's predictions, or those for one protein, best first: protein (its symbol), id, aspect, term, name,
        score, known (what was known of the protein in that aspect) and reasons."""
        run = self.run(run)
        if protein is None:
            return self.kb.store.frame("functions.of_run", run=run.id)
        found = self.kb.protein(protein, run.taxon if run.taxon > 0 else None)
        return self.kb.store.frame("functions.of_protein", run=run.id, id=found.id)

    def why_none(self, protein_id: str) -> str:
        """The sentence for a protein that has no prediction, judged by its organism's newest run."""
        store = self.kb.store

        def read() -> str:
            catalog, found = store.catalog(), store.rows("functions.standing", id=protein_id)
            taxon, interacts = (found[0]["taxon"], found[0]["interacts"]) if found else (0, False)
            made = [run for run in catalog.newest_runs(KIND) if run.taxon in (taxon, ALL_ORGANISMS)]
            if not made:
                if catalog.holding("annotations", taxon) or catalog.holding("label", taxon):
                    return "No functions have been predicted for its organism yet: run `ppikb functions`."
                return "No functions can be predicted until GO annotations of its organism are loaded."
            run = made[0]
            why = self._unpredicted(run, False).get(protein_id)
            if not why and interacts:  # its id may have changed since, which takes slower imports to follow
                why = self._unpredicted(run, True).get(protein_id)
            why = why or _left_out(run, interacts)
            outdated = " Its inputs have changed since; `ppikb runs --rerun` repeats it." * run.stale
            return f"The run {run.id} predicts no function for this protein: {why}.{outdated}"

        return store.consistent(read)

    def _unpredicted(self, run: Run, by_todays_ids: bool) -> dict[str, str]:
        def read() -> dict[str, str]:
            if by_todays_ids:
                from kb.store import runs

                rows = runs.table(self.kb.store, run, UNPREDICTED, ["protein"])
            else:
                rows = self.kb.store.table(run.id, UNPREDICTED)
            return dict(zip(rows["protein"].tolist(), rows["why"].tolist(), strict=True))

        return self.kb.store.remember((UNPREDICTED, run.id, by_todays_ids), read)

    def _result(self, inputs: "Inputs", evidence: "Evidence", settings: Mapping[str, Any], seed: int) -> "Result":
        import numpy as np
        import pandas as pd

        from kb.aspects import ASPECTS
        from kb.function.outcome import Outcome, unpredicted
        from kb.graph.layers import Edges, Nodes
        from kb.graph.runs import Result

        found, notes = inputs.labels(evidence)
        targets, outcomes = np.arange(len(evidence.proteins)), []
        for labels in found:
            prediction = inputs.method(evidence, labels, targets, settings, seed, self.kb.progress)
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


def _ends(rows: "pd.DataFrame", start: str, end: str) -> "pd.DataFrame":
    return rows[[start, end]].set_axis(["start", "end"], axis=1)


def _left_out(run: Run, interacts: bool) -> str:
    """Why a run did not consider a protein at all."""
    needed = METHODS[run.method].reads[0]
    if needed == "structures":
        return "no structure of it is similar to another protein's"
    if needed == "complexes":
        return "it is in none of the complexes"
    return (
        f"it has no partner in the network that was used ({run.selection})" if interacts else "it has no interactions"
    )
