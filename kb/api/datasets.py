"""Loading and dropping datasets."""

import json
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path

import pandas as pd

from kb.core import first_few, organism_label
from kb.errors import InputError, KbError, NotFoundError
from kb.graph.catalog import Catalog
from kb.graph.datasets import REASONS
from kb.graph.entries import Dataset, Run
from kb.graph.losses import Loss
from kb.graph.sources import BY_ALIAS, LEFT_OUT, MAPPING, UNREADABLE, digest_tables
from kb.loaders.checksum import checksum
from kb.loaders.identity.resolve import AMBIGUOUS, SHARED, UNIQUE
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.read import read_file
from kb.store import pull, search
from kb.store.planner import NewSource
from kb.store.runs import check_name
from kb.store.store import Store
from kb.version import __version__

_SUFFIXES = {".gz", ".zip", ".tsv", ".csv", ".txt", ".tab", ".xlsx", ".obo", ".gaf", ".gpad", ".gmt", ".sif", ".mitab"}
_SUFFIXES |= {".fasta", ".m8", ".dat", ".pdb", ".cif", ".ent"}
_SUFFIXES |= {".graphml", ".cyjs", ".cx", ".cx2"}
EXAMPLES = 5
MAX_CANDIDATES_SHOWN = 15


@dataclass(frozen=True)
class Request:
    """A file to load, how to read it, and where it came from."""

    path: str | PathLike[str]
    name: str | None = None  # by default the file's name without its extensions
    options: ReadOptions = DEFAULTS
    release: str = ""  # where the file does not state one
    url: str = ""
    origin: str = ""


@dataclass(frozen=True)
class LoadReport:
    dataset: Dataset
    outcome: str  # "loaded", "replaced" or "unchanged"
    examples: list[str]  # the first few of the rows that were left out
    costs: list[str] = field(default_factory=list)  # to other datasets, in the last report of a load that had any
    stale: list[str] = field(default_factory=list)  # likewise, the note on the runs that are now stale
    advice: list[str] = field(default_factory=list)  # on older datasets that it may replace

    @property
    def notes(self) -> list[str]:
        return [*self.dataset.notes, *self.costs, *self.advice, *self.stale]

    def __str__(self) -> str:
        dataset = self.dataset
        if self.outcome == "unchanged":
            return f"{dataset.name}: already loaded, so nothing changed"
        about = f", {dataset.proteins:,} proteins, {organism_label(dataset.taxon)}" if dataset.proteins else ""
        counts = f"{dataset.stored:,} stored + {dataset.merged:,} merged + {sum(dataset.skipped.values()):,} skipped"
        lines = [f"{dataset.rows:,} rows read = {counts}"]
        lines += [f"skipped {count:,}: {reason}" for reason, count in dataset.skipped.items()]
        lines += [f"  {example}" for example in self.examples] + dataset.notes + self.costs + self.advice
        return "\n  ".join([f"{dataset.name}: {self.outcome} ({dataset.format}{about})", *lines])


def load(
    store: Store, requests: Sequence[Request], replace: bool = False, drop: Collection[str] = (), force: bool = False
) -> list[LoadReport]:
    """Load all the files, and drop some datasets, in one change: if any file is refused, nothing changes.

    A load that would make rows of other datasets unusable needs `force`.
    """
    digests = [checksum(Path(request.path)) for request in requests]
    parsed: dict[int, NewSource] = {}
    costs: list[str] = []

    def review(losses: list[Loss]) -> None:
        if not force:
            _refuse_harm(requests, losses, store.catalog())
        costs.extend(f"This load leaves out {loss}." for loss in losses)

    def place(catalog: Catalog) -> list[tuple[Dataset, str]]:
        """Each request's dataset and outcome, reading the files that are not loaded yet."""
        known, placed = {name: entry for name, entry in catalog.entries.items() if name not in drop}, []
        for position, (request, digest) in enumerate(zip(requests, digests, strict=True)):
            if same := _already_loaded(request, digest, known.values(), replace):
                placed.append((same, "unchanged"))
                continue
            if position not in parsed:
                store.progress(f"Reading {Path(request.path).name}", None)
                parsed[position] = _read(store, request, digest)
            dataset = parsed[position].entry
            assert isinstance(dataset, Dataset)
            dataset.name = _name(request, dataset, known, [other for other, _ in placed], replace)
            placed.append((dataset, "replaced" if dataset.name in known else "loaded"))
            known[dataset.name] = dataset
        return placed

    # Reading comes before the lease, so that other writers do not wait for it.
    placed = place(catalog := store.catalog())
    if parsed or drop:
        with store.writing() as lease:
            placed = place(store.catalog())
            added = [source for position, source in parsed.items() if placed[position][1] != "unchanged"]
            store.progress("Resolving identifiers", None)
            catalog = store.change(lease, added, drop, review=review) if added or drop else store.catalog()
    reports = [_report(store, catalog.dataset(dataset.name), outcome) for dataset, outcome in placed]
    new = [report for report in reports if report.outcome != "unchanged"]
    for report in new:
        report.advice.extend(_on_older_annotations(report.dataset, catalog, [dataset.name for dataset, _ in placed]))
    for report in new[-1:]:
        report.costs.extend(costs)
        report.stale.extend(catalog.stale_notes)
    return reports


def _on_older_annotations(dataset: Dataset, catalog: Catalog, together: Collection[str]) -> list[str]:
    def is_annotations(one: Dataset) -> bool:
        return one.read_tables[:1] == ["annotations"]

    def is_newer(other: Dataset) -> bool:
        dates = [re.search("[0-9]{4}-[0-9]{2}-[0-9]{2}", one.release) for one in (other, dataset)]
        return bool(dates[0] and dates[1] and dates[0][0] > dates[1][0])

    others = [other for other in catalog.holding("annotations", dataset.taxon) if other.taxon == dataset.taxon]
    older = [other for other in others if is_annotations(other) and other.name not in together and not is_newer(other)]
    if not is_annotations(dataset) or not older:
        return []
    named = ", ".join(f"{other.name} ({other.release})" if other.release else other.name for other in older)
    return [
        f"These annotations add to those of {named}, including any that were withdrawn since. If they replace them, "
        f"run `ppikb drop {shlex.join(other.name for other in older)}`."
    ]


def _refuse_harm(requests: Sequence[Request], losses: list[Loss], before: Catalog) -> None:
    # The public sources that `demo` and `build` manage may correct each other.
    managed = all(request.origin for request in requests)
    harm = [loss for loss in losses if loss.needs_consent(before) and not (managed and loss.dataset.origin)]
    if harm:
        files = first_few((Path(request.path).name for request in requests), 3)
        raise KbError(
            f"loading {files} would make rows of other datasets unusable: {'; '.join(map(str, harm))}. "
            "Nothing was changed. Check the organism and the columns, or add --force to load it all the same."
        )


def drop(store: Store, names: Sequence[str]) -> list[Dataset | Run]:
    """Remove datasets and runs, leaving the graph as if they had never been there."""
    with store.writing() as lease:
        entries = store.catalog().entries
        for name in names:
            if name not in entries:
                raise NotFoundError(f"no dataset or run is named {name!r}; there are: {', '.join(entries) or 'none'}")
        store.change(lease, dropped=names)
    return [entries[name] for name in dict.fromkeys(names)]


def skipped_rows(store: Store, name: str) -> pd.DataFrame:
    """Line, reason and text of each row, or part of a row, that the graph does not hold."""
    return store.consistent(lambda: _with_candidates(store, name, _left_out(store, name)))


def alias_matches(store: Store, name: str) -> pd.DataFrame:
    """The identifiers that found their protein only through an alias: written, id, name and description."""
    rows = store.table(store.catalog().dataset(name).name, BY_ALIAS).rename(columns={"protein": "id"})
    return rows.join(pull.proteins(store, rows["id"])[["name", "description"]], on="id")


def _left_out(store: Store, name: str) -> pd.DataFrame:
    store.catalog().dataset(name)
    rows = pd.concat([store.table(name, UNREADABLE), store.table(name, LEFT_OUT)])
    return rows.sort_values("line", kind="stable", ignore_index=True)[["line", "reason", "text"]]


def _with_candidates(store: Store, name: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Say which genes each ambiguous name could be, the best studied first."""
    unclear = rows["reason"].isin([REASONS[AMBIGUOUS], REASONS[SHARED]])
    if not unclear.any():
        return rows
    rivals = store.table(name, MAPPING)
    rivals = rivals[(rivals["match"] != UNIQUE) & rivals["written"].isin(rows.loc[unclear, "text"])]
    ranked = pd.DataFrame(
        [(protein.id, str(protein)) for protein in search.best_studied(store, rivals["protein"].unique().tolist())],
        columns=["protein", "label"],
    )
    labels = ranked.merge(rivals).groupby("written")["label"].agg(first_few, MAX_CANDIDATES_SHOWN)
    return rows.assign(text=rows["text"].mask(unclear, rows["text"] + " could be " + rows["text"].map(labels)))


def _report(store: Store, dataset: Dataset, outcome: str) -> LoadReport:
    if outcome == "unchanged":
        return LoadReport(dataset, outcome, [])
    rows = _left_out(store, dataset.name).drop_duplicates(["reason", "text"])
    # Every reason gets an example before any gets a second.
    rows = rows.iloc[rows.groupby("reason").cumcount().argsort(kind="stable")[:EXAMPLES]].sort_values("line")
    rows = _with_candidates(store, dataset.name, rows)
    examples = [f"line {line}: {str(text)[:120]} ({reason})" for line, reason, text in rows.itertuples(index=False)]
    return LoadReport(dataset, outcome, examples)


def _chosen(options: ReadOptions) -> dict[str, object]:
    defaults = asdict(DEFAULTS)
    return json.loads(json.dumps({name: value for name, value in asdict(options).items() if value != defaults[name]}))


def _already_loaded(request: Request, digest: str, entries: Collection[Dataset | Run], replace: bool) -> Dataset | None:
    for entry in entries:
        if isinstance(entry, Dataset) and request.name in (None, entry.name) and entry.sha256 == digest:
            if replace and not request.origin and entry.version != __version__:  # it may be read better today
                continue
            # Naming the format that was recognised anyway reads the file in the same way.
            same_format = {"format": entry.format}
            if same_format | entry.options == same_format | _chosen(request.options):
                return entry
    return None


def _read(store: Store, request: Request, digest: str) -> NewSource:
    source = read_file(request.path, request.options, partial(search.known, store))
    contents = [name for name, table in source.tables.items() if len(table)]
    if "sets" in contents:
        contents += sorted(source.tables["sets"]["kind"].unique())
    dataset = Dataset(
        name="",
        file=str(Path(request.path).absolute()),
        sha256=digest,
        format=source.format,
        rows=int(source.rows),
        options=_chosen(request.options),
        version=__version__,
        release=source.release or request.release,
        url=request.url,
        origin=request.origin,
        spans_organisms=source.spans_organisms,
        filtered={reason: int(count) for reason, count in source.filtered.items()},
        reading_notes=source.notes,
        contents=contents,
    )
    return NewSource(dataset, source.tables | digest_tables(source.tables) | {UNREADABLE: source.skipped})


def _name(
    request: Request, dataset: Dataset, known: dict[str, Dataset | Run], loading: list[Dataset], replace: bool
) -> str:
    file = stem = Path(Path(dataset.file).name)
    while stem.suffix.lower() in _SUFFIXES:
        stem = Path(stem.stem)
    name = stem.name if request.name is None else request.name
    other = known.get(name)
    # yeast.fasta does not compete with yeast.gaf.
    if request.name is None and isinstance(other, Dataset) and other.format != dataset.format:
        name = file.name if Path(other.file).name != file.name else name
    check_name(name)
    other = known.get(name)
    if isinstance(other, Run):
        raise KbError(f"{name!r} is the name of a run; choose another with --name")
    if any(other is sibling for sibling in loading):
        raise InputError(request.path, f"another of these files is also named {name!r}; load it apart, with --name")
    if other and not replace:
        what = "with other options" if other.sha256 == dataset.sha256 else "with other content"
        cause = f"a dataset named {name!r} is already loaded {what}; add --replace, or keep both with --name"
        raise InputError(request.path, cause)
    return name
