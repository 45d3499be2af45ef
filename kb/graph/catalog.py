"""The list of sources that the graph is made from: datasets and runs."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, ClassVar

from kb.errors import KbError, NotFoundError
from kb.organisms import UNKNOWN, organism_label
from kb.selection import ALL_ORGANISMS, Selection


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(kw_only=True)
class Entry:
    """What datasets and runs share."""

    owner_property: ClassVar[str]

    name: str
    time: str = field(default_factory=now)
    tables: dict[str, list[str]] = field(default_factory=dict)  # the stored tables and their columns
    # How it stands in the graph, so that the next change can tell what differs.
    mapping_digest: str = ""
    ontology: str = ""
    labels: list[str] = field(default_factory=list)
    edge_types: dict[str, list[str]] = field(default_factory=dict)  # by the label that they start at

    def to_json(self) -> str:
        return json.dumps({"owner_property": self.owner_property} | asdict(self))


@dataclass(kw_only=True)
class Dataset(Entry):
    """A loaded file. Its rows are accounted for: rows = stored + merged + the sum of skipped."""

    owner_property: ClassVar[str] = "dataset"

    file: str
    sha256: str
    format: str
    rows: int
    options: dict[str, Any] = field(default_factory=dict)  # how it was read
    version: str = ""  # of the ppikb that read it
    release: str = ""
    url: str = ""  # where it was downloaded from
    origin: str = ""  # the command that manages it, such as "build 4932"
    spans_organisms: bool = False
    filtered: dict[str, int] = field(default_factory=dict)  # rows that were counted but not listed
    reading_notes: list[str] = field(default_factory=list)
    contents: list[str] = field(default_factory=list)  # its tables that have rows, and the kinds of its sets
    # Judged again whenever the sources change:
    taxon: int = UNKNOWN  # the organism of most of its proteins
    taxa: list[int] = field(default_factory=list)
    proteins: int = 0
    stored: int = 0
    merged: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    organism_note: str = ""
    alias_note: str = ""
    graph_notes: list[str] = field(default_factory=list)
    grouping_digest: str = ""  # of which identifiers are one protein, whatever its id

    @property
    def read_tables(self) -> list[str]:
        """The tables that its reader gave, as against those worked out from them."""
        return [name for name in self.tables if not name.startswith("_")]

    @property
    def notes(self) -> list[str]:
        return [note for note in (*self.reading_notes, self.organism_note, self.alias_note, *self.graph_notes) if note]

    def describe(self) -> dict[str, Any]:
        """What users are shown of it."""
        fields = ("name", "format", "file", "url", "release", "sha256", "time", "options", "proteins", "rows")
        counts = {"stored": self.stored, "merged": self.merged, "skipped": sum(self.skipped.values())}
        judged = {"skipped_by_reason": self.skipped, "taxon": self.taxon or None, "notes": self.notes}
        return {name: getattr(self, name) for name in fields} | counts | judged


@dataclass(kw_only=True)
class Run(Entry):
    """One use of a method. Its id is its name."""

    owner_property: ClassVar[str] = "run"

    kind: str  # the area that made it, such as "complexes"
    method: str
    parameters: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    selection: Selection = field(default_factory=Selection)
    uses: list[str] = field(default_factory=list)  # the `contents` of datasets that it depends on
    version: str = ""
    number: int = 0  # later runs have higher ones
    datasets: list[str] = field(default_factory=list)
    inputs: str = ""  # a hash of those datasets as they stood
    network_digest: str = ""
    summary: dict[str, Any] = field(default_factory=dict)
    layers: list[list[str]] = field(default_factory=list)  # [label], or [start, type, end], for each stored layer
    stale: bool = False  # worked out on reading

    @property
    def id(self) -> str:
        return self.name

    @property
    def taxon(self) -> int:
        return self.selection.taxon or UNKNOWN

    @property
    def request(self) -> tuple[object, ...]:
        return self.kind, self.method, self.parameters, self.seed, self.selection

    def caveats(self, unasked: bool = False) -> list[str]:
        """What a reader of its results should know. One who did not name the run is also told if it is partial."""
        stale = f"The inputs of {self.id} have changed since; `ppikb runs --rerun` repeats it."
        partial = f"The newest run, {self.id}, covers only part of the network: {self.selection}."
        return [stale] * self.stale + [partial] * bool(unasked and (self.selection.around or self.selection.datasets))

    def describe(self) -> dict[str, Any]:
        """What users are shown of it."""
        fields = ("id", "kind", "method", "parameters", "seed", "datasets", "version", "time", "stale", "summary")
        chosen = {"selection": str(self.selection), "taxon": self.taxon or None}
        return {name: getattr(self, name) for name in fields} | chosen


def entry_from_json(text: str) -> Dataset | Run:
    fields = json.loads(text)
    if fields.pop("owner_property") == Dataset.owner_property:
        return Dataset(**fields)
    return Run(**fields | {"selection": Selection(**fields["selection"])})


class Catalog:
    """Datasets by name, and runs by id from oldest to newest."""

    def __init__(self, entries: Iterable[Dataset | Run]) -> None:
        self.entries = {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.name)}
        self.datasets = {name: entry for name, entry in self.entries.items() if isinstance(entry, Dataset)}
        runs = [entry for entry in self.entries.values() if isinstance(entry, Run)]
        self.runs = {run.id: run for run in sorted(runs, key=lambda run: run.number)}
        for run in runs:
            run.stale = run.inputs != self.inputs_digest(run.selection, run.uses)

    def dataset(self, name: str) -> Dataset:
        if name not in self.datasets:
            raise NotFoundError(f"no dataset is named {name!r}; loaded: {', '.join(self.datasets) or 'none'}")
        return self.datasets[name]

    def run(self, run_id: str) -> Run:
        if run_id not in self.runs:
            raise NotFoundError(f"there is no run {run_id!r}; runs: {', '.join(self.runs) or 'none'}")
        return self.runs[run_id]

    def holding(self, content: str, taxon: int | None = None) -> list[Dataset]:
        """The datasets with some content, such as "annotations" or "complex", on an organism or on none."""
        return [
            dataset
            for dataset in self.datasets.values()
            if content in dataset.contents and (taxon in (None, ALL_ORGANISMS, *dataset.taxa) or not dataset.taxa)
        ]

    @property
    def ontology(self) -> Dataset | None:
        """The active ontology: the latest release, a slim or an excerpt never displacing a whole one."""
        ontologies = self.holding("terms")
        whole = [dataset for dataset in ontologies if 2 * dataset.rows >= max(other.rows for other in ontologies)]
        return max(whole, key=lambda dataset: (dataset.release, dataset.rows, dataset.name), default=None)

    def newest_runs(self, kind: str | None = None, taxon: int | None = None) -> list[Run]:
        """The newest run of each method and organism, newest first."""
        newest = {(run.kind, run.method, run.taxon): run for run in self.runs.values()}
        runs = [run for run in newest.values() if kind in (None, run.kind) and taxon in (None, run.taxon)]
        return sorted(runs, key=lambda run: -run.number)

    def newest_run(self, kind: str, taxon: int | None = None, or_mixed: bool = False) -> Run | None:
        """With `or_mixed`, a run on all organisms together serves where the organism has none of its own."""
        runs = self.newest_runs(kind, taxon) or (self.newest_runs(kind, ALL_ORGANISMS) if or_mixed else [])
        return runs[0] if runs else None

    def is_repeated(self, run: Run) -> bool:
        return any(other.number > run.number and other.request == run.request for other in self.runs.values())

    def used_datasets(self, selection: Selection, uses: Collection[str]) -> list[Dataset]:
        used = {}
        for content in uses:
            for dataset in self.holding(content, selection.taxon):
                unchosen = content == "interactions" and selection.datasets and dataset.name not in selection.datasets
                if not unchosen and (content != "terms" or dataset is self.ontology):
                    used[dataset.name] = dataset
        return [used[name] for name in sorted(used)]

    def inputs_digest(self, selection: Selection, uses: Collection[str]) -> str:
        inputs: list[object] = [
            [dataset.name, dataset.sha256, dataset.options, dataset.grouping_digest]
            for dataset in self.used_datasets(selection, uses)
        ]
        if selection.weights == "confidence":
            inputs += [run.id for run in self.newest_runs("interactions", selection.taxon)[:1]]
        if "similarities" in uses:  # computed ones count as loaded ones do
            inputs += [run.id for run in self.runs.values() if "SIMILAR_TO" in run.edge_types.get("Structure", ())]
        return sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()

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
