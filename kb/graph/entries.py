"""Datasets and runs. Their fields are the stored format."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, ClassVar

from kb.core import ALL_ORGANISMS, UNKNOWN, Selection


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
    # The highest weight within each organism, and of its physical pairs: {"9606": 0.9, "9606 physical": 0.7}.
    strongest: dict[str, float] | None = None

    def has_edges_in(self, selection: Selection) -> bool:
        if selection.datasets and self.name not in selection.datasets:
            return False
        if self.strongest is None or selection.taxon in (None, ALL_ORGANISMS):
            return True
        least = selection.min_weight if selection.weights == "loaded" else 0
        strongest = self.strongest.get(
            f"{selection.taxon} physical" if selection.physical else str(selection.taxon), -1
        )
        return strongest >= least - 1e-6  # networks hold their weights in single precision

    @property
    def read_tables(self) -> list[str]:
        """The tables that its reader gave, as against those worked out from them."""
        return [name for name in self.tables if not name.startswith("_")]

    @property
    def columns(self) -> list[str]:
        """The user's own, whose values its proteins keep."""
        return [name for name in self.tables.get("values", ()) if name not in ("line", "protein", "taxon")]

    @property
    def notes(self) -> list[str]:
        return [note for note in (*self.reading_notes, self.organism_note, self.alias_note, *self.graph_notes) if note]

    def describe(self) -> dict[str, Any]:
        """What users are shown of it."""
        fields = ("name", "format", "file", "url", "release", "sha256", "time", "options", "proteins", "rows")
        counts = {"stored": self.stored, "merged": self.merged, "skipped": sum(self.skipped.values())}
        judged = {"skipped_by_reason": self.skipped, "taxon": self.taxon or None, "notes": self.notes}
        return {name: getattr(self, name) for name in fields} | counts | judged | {"columns": self.columns}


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
    stale: bool = False  # worked out on reading: it is outdated, and not superseded

    def __post_init__(self) -> None:
        # The catalog works these out too; they are not stored.
        self.outdated = False  # something that it used has changed
        self.successor = self.name  # the run that did the same, later or on today's data, and supersedes it
        self.current = False  # it serves wherever no run is named
        self.circularity: list[str] = []  # the warning, if judging it by GO is circular
        self.caveats: list[str] = []  # what anyone who is shown its results should know
        self.notes: list[str] = []  # those, and what there is to say of the run itself

    @property
    def id(self) -> str:
        return self.name

    @property
    def taxon(self) -> int:
        return self.selection.taxon or UNKNOWN

    @property
    def state(self) -> str:
        if self.successor != self.id:
            return "superseded"
        if self.stale:
            return "stale"
        return "current" if self.current else "other"

    def describe(self) -> dict[str, Any]:
        """What users are shown of it."""
        fields = ("id", "kind", "method", "parameters", "seed", "datasets", "version", "time", "stale", "summary")
        chosen = {"selection": str(self.selection), "taxon": self.taxon or None}
        return {name: getattr(self, name) for name in (*fields, "state", "current", "notes")} | chosen


def entry_from_json(text: str) -> Dataset | Run:
    fields = json.loads(text)
    if fields.pop("owner_property") == Dataset.owner_property:
        return Dataset(**fields)
    return Run(**fields | {"selection": Selection(**fields["selection"])})
