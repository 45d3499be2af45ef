"""The one door to a knowledge base, for the command line, the dashboard and notebooks."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

from kb.core.progress import Progress, silent
from kb.core.selection import Selection
from kb.errors import KbError
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.server.connection import Connection, default_home, from_environment

if TYPE_CHECKING:
    import pandas as pd

    from kb.api.browse import Browse
    from kb.api.build import Build
    from kb.api.centrality import Centrality
    from kb.api.complexes import Complexes
    from kb.api.datasets import LoadReport
    from kb.api.demo import DemoReport
    from kb.api.export import Export
    from kb.api.folding import Folding
    from kb.api.functions import Functions
    from kb.api.hit_list import Asked
    from kb.api.interactions import Interactions
    from kb.api.lookup import ProteinReport
    from kb.api.queries import Queries
    from kb.api.structures import Structures
    from kb.core.network import Network
    from kb.graph.catalog import Catalog
    from kb.graph.entries import Dataset, Run
    from kb.hits.analysis import Analysis
    from kb.loaders.hits import Given, Hits
    from kb.server.private import PrivateServer
    from kb.store.console import Answer, Limits
    from kb.store.database import Database
    from kb.store.search import Protein
    from kb.store.store import Store

File = str | PathLike[str]


class KnowledgeBase:
    """A knowledge base in `home`, with a private Neo4j that starts on first use, or on the server of a `connection`.

    With neither, PPIKB_NEO4J_URI decides, then PPIKB_HOME, then the user's data directory. Modules are imported
    inside the methods, so that each command pays only for what it uses.
    """

    def __init__(
        self, home: File | None = None, connection: Connection | None = None, progress: Progress = silent
    ) -> None:
        self.connection = connection or (None if home else from_environment())
        self.home = Path(home).expanduser() if home else default_home()
        self.progress = progress
        self._database: Database | None = None
        self._opening = Lock()

    def __repr__(self) -> str:
        return f"<KnowledgeBase at {self.connection.uri if self.connection else self.home}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. A private server stays up."""
        if self._database:
            self._database.close()
            self._database = None

    @cached_property
    def server(self) -> "PrivateServer":
        from kb.server.private import PrivateServer

        if self.connection:
            raise KbError(f"the server at {self.connection.uri} is your own: ppikb manages only its private one")
        return PrivateServer(self.home, self.progress)

    @cached_property
    def store(self) -> "Store":
        """For ppikb's own areas. It connects on first use."""
        from kb.store.store import Store

        own = self.connection and (self.connection.uri, self.connection.database, self.connection.user)
        folder = sha256(repr(own).encode()).hexdigest()[:16] if own else "private"
        return Store(self._connect, self.home / "snapshots" / folder, self.progress)

    def _connect(self) -> "Database":
        """A private server is started, and started again if it has stopped since."""
        from kb.store.database import Database

        with self._opening:
            connection = self.connection or self.server.start()
            if self._database is None or self._database.connection != connection:
                self.close()
                self._database = Database(connection, None if self.connection else self.server.stop_after_failure)
            return self._database

    def check_connection(self) -> None:
        """Fails with the cause if the server cannot be used, and writes nothing."""
        with self.store.database.session():
            pass

    def catalog(self) -> "Catalog":
        """What is loaded and which runs are current."""
        return self.store.catalog()

    def revision(self) -> str:
        """A text that changes whenever any client writes to the graph."""
        return self.store.revision()

    def demo(self, force: bool = False) -> "DemoReport":
        """Load the starter set and predict its complexes. Doing it again changes nothing."""
        from kb.api.demo import demo

        return demo(self.store, force)

    def load(
        self, *files: File, name: str | None = None, replace: bool = False, force: bool = False, **options: Any
    ) -> list["LoadReport"]:
        """Load files in one change. `options` are those of ReadOptions, such as taxon, format and min_score.

        Without `force`, a load that would make rows of other datasets unusable is refused.
        """
        from kb.api import datasets

        if name is not None and len(files) > 1:
            raise KbError("a name can be given to one file at a time")
        requests = [datasets.Request(file, name, ReadOptions(**options)) for file in files]
        return datasets.load(self.store, requests, replace, force=force)

    def drop(self, *names: str) -> list["Dataset | Run"]:
        """Undo loads, or delete runs."""
        from kb.api import datasets

        return datasets.drop(self.store, names)

    def datasets(self) -> list["Dataset"]:
        return list(self.store.catalog().datasets.values())

    def skipped_rows(self, dataset: str) -> "pd.DataFrame":
        from kb.api import datasets

        return datasets.skipped_rows(self.store, dataset)

    def alias_matches(self, dataset: str) -> "pd.DataFrame":
        """The dataset's identifiers that are only an alias of the protein that they were taken as."""
        from kb.api import datasets

        return datasets.alias_matches(self.store, dataset)

    def runs(self, kind: str | None = None) -> list["Run"]:
        """Oldest first; each has its `state` and `notes`."""
        return [run for run in self.store.catalog().runs.values() if kind in (None, run.kind)]

    def rerun(self) -> list[tuple["Run", "Run | KbError"]]:
        """Repeat each stale run; gives it with the new run, or what prevented one."""
        from kb.api.rerun import rerun_stale

        return rerun_stale(self.store, lambda kind: getattr(self, kind))

    def protein(self, identifier: str | int, taxon: str | int | None = None) -> "Protein":
        """The protein that any identifier names; a NotFoundError has the candidates or near matches."""
        from kb.store import search

        return search.one_protein(self.store, identifier, taxon)

    def lookup(
        self, identifier: str | int, taxon: str | int | None = None, partners: int | None = 25
    ) -> "ProteinReport":
        """Annotations, best partners (all, for None), complexes and predictions of a protein."""
        from kb.api import lookup

        return lookup.report(self.store, identifier, taxon, partners)

    def identify(
        self,
        identifiers: Iterable[str | int],
        taxon: str | int | None = None,
        alternatives: Iterable[Sequence[str]] | None = None,
    ) -> "pd.DataFrame":
        """A row for each identifier: matched, perhaps through an `alias`; ambiguous with its candidates; or unmatched.

        `alternatives` gives, for each, the names to try in turn, such as the members of a protein group.
        """
        from kb.api.identify import identify, with_notes

        return with_notes(identify(self.store, identifiers, taxon, alternatives))

    def identify_file(self, file: File, taxon: str | int | None = None, **reading: Any) -> "pd.DataFrame":
        """The same for a list or a table of hits. `reading` sets fields of ReadOptions."""
        from kb.api.identify import identify, remarks_on, with_notes
        from kb.loaders.hits import read_hits

        hits = read_hits(file, ReadOptions(**reading), self.known_names)
        return with_notes(
            identify(self.store, hits.table["identifier"], taxon, hits.table["candidates"]), remarks_on(hits)
        )

    def known_names(self, names: Sequence[str]) -> list[list[str]]:
        """The ids of the proteins that each name is a symbol or identifier of. Readers judge columns by this."""
        from kb.store import search

        return search.known(self.store, names)

    def proteins(self, ids: Iterable[str] | None = None) -> "pd.DataFrame":
        """Name, accession, description and taxon by protein id, as a Network or a result gives them."""
        from kb.store import pull

        table = pull.proteins(self.store, ids).drop(columns="written_as")
        return table.sort_index() if ids is None else table

    def network(self, selection: Selection | None = None) -> "Network":
        from kb.store.snapshot import Snapshot

        return deepcopy(Snapshot(self.store, selection).network)  # the snapshot's own must not be changed

    def analyze(
        self,
        hits: "File | Hits | Given",
        options: ReadOptions = DEFAULTS,
        selection: Selection | None = None,
        bait: str | None = None,
        seed: int = 0,
        corrections: Mapping[str, str] | None = None,
        background: "Asked" = None,
        **reading: Any,
    ) -> "Analysis":
        """A hit list's network, complexes, enrichment and predicted functions. Nothing is stored.

        `hits` is a file, identifiers, a mapping of them to values, or a DataFrame; `reading` sets fields of `options`.
        `corrections` gives, for identifiers as written, the ones that were meant.
        `background` is a file, identifiers, "network" or "annotated"; by default the whole table, else the network.
        """
        from kb.api.analysis import analyze

        options = replace(options, **reading)
        selection = selection or Selection(taxon=options.taxon)
        return analyze(self.store, hits, options, selection, bait, seed, corrections or {}, background)

    def cypher(
        self, query: str, parameters: dict[str, Any] | None = None, write: bool = False, limits: "Limits | None" = None
    ) -> "Answer":
        """Run a query, which may only read unless `write` is set."""
        from kb.store import console

        if write:
            return console.write(self.store, query, parameters or {})
        return console.read(self.store, query, parameters or {}, limits)

    @cached_property
    def browse(self) -> "Browse":
        from kb.api.browse import Browse

        return Browse(self.store)

    @cached_property
    def build(self) -> "Build":
        from kb.api.build import Build

        return Build(self.store)

    @cached_property
    def complexes(self) -> "Complexes":
        from kb.api.complexes import Complexes

        return Complexes(self.store)

    @cached_property
    def functions(self) -> "Functions":
        from kb.api.functions import Functions

        return Functions(self.store)

    @cached_property
    def interactions(self) -> "Interactions":
        from kb.api.interactions import Interactions

        return Interactions(self.store)

    @cached_property
    def structures(self) -> "Structures":
        from kb.api.structures import Structures

        return Structures(self.store)

    @cached_property
    def folding(self) -> "Folding":
        from kb.api.folding import Folding

        return Folding(self.store)

    @cached_property
    def centrality(self) -> "Centrality":
        from kb.api.centrality import Centrality

        return Centrality(self.store)

    @cached_property
    def queries(self) -> "Queries":
        from kb.api.queries import Queries

        return Queries(self.store)

    @cached_property
    def export(self) -> "Export":
        from kb.api.export import Export

        return Export(self.store)
