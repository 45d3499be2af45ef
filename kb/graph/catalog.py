"""The sources that the graph is made from, and the one answer to "which run?"."""

import json
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from hashlib import sha256

from kb.complexes import methods as complex_methods
from kb.core import ALL_ORGANISMS, ASPECTS, UNKNOWN, Selection, organism_label
from kb.errors import KbError, NotFoundError
from kb.function import methods as function_methods
from kb.graph.entries import Dataset, Run

_METHOD_RANK = {complex_methods.DEFAULT_METHOD: 1, function_methods.DEFAULT_METHOD: 1, "neighbours": -1, "naive": -2}
_COMMANDS = {"interactions": "score-interactions", "structures": "structure-classes"}
OF_STRUCTURES = ("structures", "structure_proteins", "similarities")
_CIRCULAR = (
    "The network was weighted by confidences that use GO, so judging the result against GO is circular; "
    "`ppikb score-interactions --no-go` gives weights that are free of it."
)


class Catalog:
    """Datasets by name, and runs by id from oldest to newest."""

    def __init__(self, entries: Iterable[Dataset | Run]) -> None:
        self.entries = {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.name)}
        self.datasets = {name: entry for name, entry in self.entries.items() if isinstance(entry, Dataset)}
        runs = [entry for entry in self.entries.values() if isinstance(entry, Run)]
        self.runs = {run.id: run for run in sorted(runs, key=lambda run: run.number)}
        self.computed_scores = [
            run for run in self.runs.values() if "SIMILAR_TO" in run.edge_types.get("Structure", ())
        ]
        self._judge_runs()

    def dataset(self, name: str) -> Dataset:
        if name not in self.datasets:
            raise NotFoundError(f"no dataset is named {name!r}; loaded: {', '.join(self.datasets) or 'none'}")
        return self.datasets[name]

    def holding(self, content: str, taxon: int | None = None) -> list[Dataset]:
        """The datasets with some content, such as "annotations" or "complex", on an organism or on none."""
        return [
            dataset
            for dataset in self.datasets.values()
            if content in dataset.contents and (taxon in (None, ALL_ORGANISMS, *dataset.taxa) or not dataset.taxa)
        ]

    @property
    def bare_tables(self) -> list[str]:
        """The tables whose one set is only all that they have values for, and so says nothing of its members."""
        tables = [dataset for dataset in self.holding("values") if dataset.format in ("list", "maxquant")]
        return [dataset.name for dataset in tables if not dataset.options.get("where")]

    @property
    def ontology(self) -> Dataset | None:
        """The active ontology: the latest release, a slim or an excerpt never displacing a whole one."""
        ontologies = self.holding("terms")
        whole = [dataset for dataset in ontologies if 2 * dataset.rows >= max(other.rows for other in ontologies)]
        return max(whole, key=lambda dataset: (dataset.release, dataset.rows, dataset.name), default=None)

    def organism_of(self, datasets: Collection[str] = (), content: str = "interactions") -> int:
        """The one organism that the named datasets, or all with that content, are about."""
        chosen = [self.dataset(name) for name in datasets] or self.holding(content)
        if not chosen:
            raise KbError(f"no {content} are loaded; load some with `ppikb load FILE`, or try `ppikb demo`")
        if empty := [dataset.name for dataset in chosen if content not in dataset.contents]:
            raise KbError(f"the dataset {empty[0]!r} holds no {content}")
        taxa = sorted({dataset.taxon for dataset in chosen if dataset.taxa}) or [UNKNOWN]
        if len(taxa) > 1:
            choices = ", ".join(organism_label(taxon) if taxon else "unknown organism (0)" for taxon in taxa)
            raise KbError(f"{content} of several organisms are loaded: {choices}. Choose with --taxon or --dataset.")
        return taxa[0]

    def run(self, kind: str | None, named: Run | str | None = None, taxon: int | None = None) -> Run:
        """The named run, or else the current one."""
        if named is None:
            assert kind
            if current := self.current(kind, taxon):
                return current
            raise NotFoundError(f"there is no run of {kind} yet: make one with `ppikb {_COMMANDS.get(kind, kind)}`")
        if (run := self.runs.get(named if isinstance(named, str) else named.id)) is None:
            raise NotFoundError(
                f"there is no run {getattr(named, 'id', named)!r}; runs: {', '.join(self.runs) or 'none'}"
            )
        if kind not in (None, run.kind):
            raise KbError(f"{run.id} is a run of {run.kind}, not of {kind}")
        return run

    def current(self, kind: str, taxon: int | None = None) -> Run | None:
        """The run that serves wherever none is named."""
        return next(iter(self.ranked(kind, taxon)), None)

    def current_runs(self, kind: str | None = None) -> list[Run]:
        """Of every organism, newest first."""
        return [run for run in reversed(self.runs.values()) if run.current and kind in (None, run.kind)]

    def ranked(self, kind: str, taxon: int | None = None) -> list[Run]:
        """An organism's runs, the one that speaks best for it first. With no organism, those of the newest run's."""
        runs = [run for run in self.runs.values() if run.kind == kind and run not in self.computed_scores]
        if taxon is None and runs:
            taxon = self.selection_today(runs[-1]).taxon or UNKNOWN

        def merit(run: Run) -> tuple[int, ...]:
            filtered = run.selection.min_weight or run.selection.physical or "aspects" in run.parameters
            by_method, own_organism = _METHOD_RANK.get(run.method, 0), run.taxon != ALL_ORGANISMS
            return not self._is_partial(run), by_method, not filtered, own_organism, not run.outdated, run.number

        own = [run for run in runs if (self.selection_today(run).taxon or UNKNOWN) in (taxon, ALL_ORGANISMS)]
        return sorted(own, key=merit, reverse=True)

    def best_of_each_method(self, kind: str, taxon: int | None = None) -> dict[str, Run]:
        best: dict[str, Run] = {}
        for run in self.ranked(kind, taxon):
            best.setdefault(run.method, run)
        return best

    def selection_today(self, run: Run) -> Selection:
        """Proteins of no known organism may have been given one since the run."""
        if run.selection.taxon != UNKNOWN:
            return run.selection
        taxa = {dataset.taxon for name in run.datasets if (dataset := self.datasets.get(name)) and dataset.taxa}
        return replace(run.selection, taxon=taxa.pop()) if len(taxa) == 1 else run.selection

    def circularity(self, selection: Selection, complexes: str | None = None, outdated: bool = False) -> list[str]:
        """The warning, if judging by GO is circular for a result on this network and on this run of complexes."""
        if (source := self.runs.get(complexes or "")) and self.circularity(source.selection, None, source.outdated):
            return [_CIRCULAR]
        if selection.weights != "confidence":
            return []
        scored = self.current("interactions", selection.taxon)
        # An outdated run may have had other confidences than today's.
        return [_CIRCULAR] if outdated or not scored or set(ASPECTS) & set(scored.summary["features"]) else []

    @property
    def stale_notes(self) -> list[str]:
        stale = ", ".join(run.id for run in self.runs.values() if run.stale)
        return [f"The inputs of {stale} have changed; `ppikb runs --rerun` repeats them."] if stale else []

    def used_datasets(self, selection: Selection, uses: Collection[str]) -> list[Dataset]:
        """Those that can have a part in a result that reads these contents."""
        taxon = selection.taxon
        used = [dataset for content in uses if content != "terms" for dataset in self._giving(content, selection, uses)]
        if "terms" in uses and self.ontology and self.holding("annotations", taxon):
            used.append(self.ontology)
        return [self.datasets[name] for name in sorted({dataset.name for dataset in used})]

    def _giving(self, content: str, selection: Selection, uses: Collection[str]) -> list[Dataset]:
        holding = self.holding(content, selection.taxon)
        if content == "interactions":
            return [dataset for dataset in holding if dataset.has_edges_in(selection)]
        if content not in OF_STRUCTURES or "similarities" not in uses:
            return holding
        # Structures take part only through their scores.
        if not self._has_scores(selection):
            return []
        compared = {name for run in self.computed_scores for name in run.datasets}
        waiting = {dataset.name for dataset in self.holding("structures")} - compared
        return (
            holding if self.holding("similarities") else [dataset for dataset in holding if dataset.name not in waiting]
        )

    def _has_scores(self, selection: Selection) -> bool:
        scored = self.computed_scores or self.holding("similarities")
        return bool(scored and self.holding("structure_proteins", selection.taxon))

    def inputs_digest(self, selection: Selection, uses: Collection[str], also: Collection[str] = ()) -> str:
        """Of the used datasets, of those in `also`, and of the runs that give weights or scores, as they stand."""
        names = {dataset.name for dataset in self.used_datasets(selection, uses)}.union(also)
        inputs: list[object] = [
            [name, dataset.sha256, dataset.options, dataset.grouping_digest]
            for name, dataset in self.datasets.items()
            if name in names
        ]
        if selection.weights == "confidence" and (scored := self.current("interactions", selection.taxon)):
            inputs.append(scored.id)
        if "similarities" in uses and self._has_scores(selection):
            inputs += [run.id for run in self.computed_scores]
        return sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()

    def _is_partial(self, run: Run) -> bool:
        chosen = run.selection.datasets
        everything = self.used_datasets(Selection(taxon=run.taxon), ["interactions"]) if chosen else []
        return run.selection.is_local or any(dataset.name not in chosen for dataset in everything)

    def _request(self, run: Run) -> str:
        """The same for a run and its repeat."""
        source = self.runs.get(str(run.parameters.get("complexes")))
        parameters = run.parameters | ({"complexes": self._request(source)} if source else {})
        return repr((run.kind, run.method, sorted(parameters.items()), run.seed, self.selection_today(run)))

    def _judge_runs(self) -> None:
        runs = list(self.runs.values())
        # Confidences come first, as the runs that they weight depend on which of them is current.
        for run in sorted(runs, key=lambda run: run.selection.weights == "confidence"):
            run.outdated = run.inputs != self.inputs_digest(run.selection, run.uses, run.datasets)
        best = {self._request(run): run for run in sorted(runs, key=lambda run: not run.outdated)}
        current = cache(self.current)
        organisms = sorted({dataset.taxon for dataset in self.holding("interactions")})
        for run in runs:
            taxon = self.selection_today(run).taxon or UNKNOWN
            serving = [
                current(run.kind, one) for one in (organisms if taxon == ALL_ORGANISMS and organisms else [taxon])
            ]
            run.current = run in serving or run in self.computed_scores
            run.successor = best[self._request(run)].id
            run.stale = run.outdated and run.successor == run.id
            self._write_notes(run, serving[0])

    def _write_notes(self, run: Run, current: Run | None) -> None:
        run.caveats = []
        if run.successor != run.id:
            run.caveats.append(f"{run.id} is superseded by {run.successor}.")
        if run.stale:
            run.caveats.append(f"The inputs of {run.id} have changed since; `ppikb runs --rerun` repeats it.")
        if run.current and self._is_partial(run):
            run.caveats.append(f"The current run, {run.id}, covers only part of the network: {run.selection}.")
        if run.kind in ("complexes", "functions"):
            run.circularity = self.circularity(run.selection, run.parameters.get("complexes"), run.outdated)
        run.notes = [*run.summary.get("notes", ()), *run.circularity, *run.caveats]
        if current and not run.current and run.successor == run.id and run.kind != "folding":
            run.notes.append(f"Lookups and reports use {current.id}, the current run; {run.id} is shown when named.")
