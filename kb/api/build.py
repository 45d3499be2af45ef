"""Building an organism's knowledge base from the public sources, and keeping it current."""

from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kb import starter
from kb.api.datasets import LoadReport, Request, load
from kb.core import parse_organism
from kb.download.transfer import DownloadError
from kb.errors import InputError, KbError
from kb.graph.entries import Dataset
from kb.loaders.downloads import SOURCES, Fetched, Organism, organism_of
from kb.loaders.downloads.cache import Downloads, NotCovered
from kb.loaders.options import ReadOptions
from kb.store.store import Store

ORIGIN = "build"  # a dataset's origin is "build TAXON SOURCE"
IN_EVERY_SOURCE = (9606, 10090, 4932)  # a missing file of theirs is a fault


@dataclass(frozen=True)
class DatasetChange:
    """A dataset as it is now, and as it was if it has been replaced."""

    report: LoadReport
    before: Dataset | None

    def __str__(self) -> str:
        old, new = self.before, self.report.dataset
        if self.report.outcome == "unchanged":
            return f"{new.name}: up to date" + (f" (release {new.release})" if new.release else "")
        if old is None:
            return str(self.report)
        facts = [f"{new.stored:,} rows stored ({new.stored - old.stored:+,})"]
        if new.proteins:
            facts.append(f"{new.proteins:,} proteins ({new.proteins - old.proteins:+,})")
        if new.release != old.release:
            facts.insert(0, f"release {old.release or 'unknown'} -> {new.release or 'unknown'}")
        return "\n  ".join([f"{new.name}: updated; {', '.join(facts)}", *self.report.costs])

    def describe(self) -> dict[str, Any]:
        before = self.before.describe() if self.before and self.report.outcome != "unchanged" else None
        return self.report.dataset.describe() | {"outcome": self.report.outcome, "before": before}


@dataclass(frozen=True)
class BuildReport:
    changes: list[DatasetChange]
    stale_runs: list[str]  # those that this change made stale
    dropped: list[str]  # parts of the starter set that it superseded
    not_covered: list[str] = field(default_factory=list)  # sources that have nothing on the organism


@dataclass(frozen=True)
class _Wanted:
    organism: Organism
    source: str
    file: Fetched

    def request(self) -> Request:
        file = self.file
        options = ReadOptions(file.format, self.organism.taxon if file.of_organism else None, file.min_score)
        origin = f"{ORIGIN} {self.organism.strain} {self.source}"
        return Request(file.path, file.name, options, file.release, file.url, origin)


class Build:
    """Everything is downloaded first and then loaded in one change, so a failure leaves the graph as it was."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def organism(
        self, organism: str | int, skip: Collection[str] = (), replace: bool = False, force: bool = False
    ) -> BuildReport:
        """Download and load every source but those in `skip`.

        `replace` allows overwriting datasets of the user's, and `force` making some of their rows unusable.
        """
        chosen, sources = organism_of(parse_organism(organism)), _without(skip)
        if not chosen.taxon:
            raise KbError("0 is no organism's taxon")
        loaded = self.store.catalog().datasets
        wanted, not_covered = [], []
        with closing(Downloads(progress=self.store.progress)) as downloads:
            for source in sources:
                optional = source == "reactome" or (source != "uniprot" and chosen.taxon not in IN_EVERY_SOURCE)
                if not (files := _fetch(source, chosen, downloads, optional)):
                    not_covered.append(source)
                for file in files:
                    if not replace and file.file.name in loaded:
                        _require_ours(loaded[file.file.name], source)
                wanted += files
            return self._load(wanted, downloads, not_covered, force)

    def update(self, skip: Collection[str] = (), force: bool = False) -> BuildReport:
        """Ask the sites for newer releases of the datasets that `organism` loaded, and load those."""
        sources = _without(skip)
        loaded = self.store.catalog().datasets.values()
        built = {dataset.name: dataset.origin.split()[1:] for dataset in loaded if _is_built(dataset)}
        if not built:
            raise KbError("nothing here was downloaded by `ppikb build`; refresh your own files with `load --replace`")
        wanted = []
        with closing(Downloads(trust_for=0, progress=self.store.progress)) as downloads:
            for taxon, source in sorted({(int(taxon), source) for taxon, source in built.values()}):
                if source in sources:
                    wanted += _fetch(source, organism_of(taxon), downloads, optional=False)
            # What the user has dropped stays dropped, and organisms share the ontology.
            once = {one.file.name: one for one in wanted if one.file.name in built}
            return self._load(list(once.values()), downloads, [], force)

    def _load(self, wanted: list[_Wanted], downloads: Downloads, not_covered: list[str], force: bool) -> BuildReport:
        before = self.store.catalog()
        names = {one.file.name for one in wanted}
        superseded = [file.name for file in starter.FILES if file.superseded_by in names]
        dropped = [
            dataset.name
            for dataset in before.datasets.values()
            if dataset.name in superseded and dataset.origin == starter.ORIGIN
        ]
        try:
            reports = load(self.store, [one.request() for one in wanted], replace=True, drop=dropped, force=force)
        except InputError as error:
            for one in wanted:
                if Path(error.file) == one.file.path:
                    downloads.forget(one.file.url)
                    raise _failure(f"what {one.file.url} sent cannot be read: {error}", one.source) from error
            raise
        changes = [DatasetChange(report, before.datasets.get(report.dataset.name)) for report in reports]
        runs = self.store.catalog().runs.values()
        stale = [run.id for run in runs if run.stale and not before.runs.get(run.id, run).stale]
        return BuildReport(changes, stale, dropped, not_covered)


def _without(skip: Iterable[str]) -> list[str]:
    skipped = {name.strip().lower() for names in skip for name in names.split(",")}
    if unknown := sorted(skipped - SOURCES.keys()):
        raise KbError(f"{unknown[0]!r} is not a source: choose from {', '.join(SOURCES)}")
    if skipped == SOURCES.keys():
        raise KbError("every source is skipped")
    return [source for source in SOURCES if source not in skipped]


def _fetch(source: str, organism: Organism, downloads: Downloads, optional: bool) -> list[_Wanted]:
    try:
        return [_Wanted(organism, source, file) for file in SOURCES[source](organism, downloads)]
    except DownloadError as error:
        if optional and isinstance(error, NotCovered):
            return []
        raise _failure(str(error), source) from error


def _failure(cause: str, source: str) -> KbError:
    return KbError(f"{cause}. Nothing was loaded; finished downloads are kept. Try again, or add --skip {source}.")


def _is_built(dataset: Dataset) -> bool:
    return dataset.origin.startswith(f"{ORIGIN} ")


def _require_ours(dataset: Dataset, source: str) -> None:
    if not _is_built(dataset):
        raise KbError(
            f"a dataset named {dataset.name!r} is already loaded, from {dataset.file}; "
            f"add --replace to overwrite it, or --skip {source} to keep it"
        )
