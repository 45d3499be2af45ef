"""The one door to a knowledge base, for the command line, the dashboard and notebooks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from kb import api
from kb.core import Progress, Selection, parse_taxon, silent
from kb.errors import KbError
from kb.graph.catalog import Catalog
from kb.graph.entries import Dataset, Run
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.output.files import File
from kb.server.connection import Connection, default_home, from_environment
from kb.server.private import PrivateServer
from kb.store import console, search
from kb.store import values as own_values
from kb.store.database import Database
from kb.store.store import Store

if TYPE_CHECKING:
    from kb.core.network import Network
    from kb.expansion import Expansion
    from kb.hits.analysis import Analysis
    from kb.loaders.hits import Given, Hits


class KnowledgeBase:
    """A knowledge base in `home`, with a private Neo4j that starts on first use, or on the server of a `connection`.

    With neither, PPIKB_NEO4J_URI decides, then PPIKB_HOME, then the user's data directory.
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
    def server(self) -> PrivateServer:
        if self.connection:
            raise KbError(f"the server at {self.connection.uri} is your own: ppikb manages only its private one")
        return PrivateServer(self.home, self.progress)

    @cached_property
    def store(self) -> Store:
        """For ppikb's own areas. It connects on first use."""
        own = self.connection and (self.connection.uri, self.connection.database, self.connection.user)
        folder = sha256(repr(own).encode()).hexdigest()[:16] if own else "private"
        return Store(self._connect, self.home / "snapshots" / folder, self.progress)

    def _connect(self) -> Database:
        """A private server is started, and started again if it has stopped since."""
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

    def catalog(self) -> Catalog:
        """What is loaded and which runs are current."""
        return self.store.catalog()

    def revision(self) -> str:
        """A text that changes whenever any client writes to the graph."""
        return self.store.revision()

    def demo(self, force: bool = False) -> api.demo.DemoReport:
        """Load the starter set and predict its complexes. Doing it again changes nothing."""
        return api.demo.demo(self.store, force)

    def load(
        self, *files: File, name: str | None = None, replace: bool = False, force: bool = False, **options: Any
    ) -> list[api.datasets.LoadReport]:
        """Load files in one change. `options` are those of ReadOptions, such as taxon, format and min_score.

        Without `force`, a load that would make rows of other datasets unusable is refused.
        """
        if name is not None and len(files) > 1:
            raise KbError("a name can be given to one file at a time")
        requests = [api.datasets.Request(file, name, ReadOptions(**options)) for file in files]
        return api.datasets.load(self.store, requests, replace, force=force)

    def drop(self, *names: str) -> list[Dataset | Run]:
        """Undo loads, or delete runs."""
        return api.datasets.drop(self.store, names)

    def datasets(self) -> list[Dataset]:
        return list(self.store.catalog().datasets.values())

    def skipped_rows(self, dataset: str) -> pd.DataFrame:
        return api.datasets.skipped_rows(self.store, dataset)

    def alias_matches(self, dataset: str) -> pd.DataFrame:
        """The dataset's identifiers that are only an alias of the protein that they were taken as."""
        return self.store.consistent(lambda: api.datasets.alias_matches(self.store, dataset))

    def runs(self, kind: str | None = None) -> list[Run]:
        """Oldest first; each has its `state` and `notes`."""
        return [run for run in self.store.catalog().runs.values() if kind in (None, run.kind)]

    def rerun(self) -> list[tuple[Run, Run | KbError]]:
        """Repeat each stale run; gives it with the new run, or what prevented one."""
        return api.rerun.rerun_stale(self.store, lambda kind: getattr(self, kind))

    def protein(self, identifier: str | int, taxon: str | int | None = None) -> search.Protein:
        """The protein that any identifier names; a NotFoundError has the candidates or near matches."""
        return search.one_protein(self.store, identifier, taxon)

    def lookup(
        self, identifier: str | int, taxon: str | int | None = None, partners: int | None = 25, variants: bool = False
    ) -> api.lookup.ProteinReport:
        """Annotations, best partners (all, for None), complexes and predictions of a protein.

        Of each family of predicted complexes it has the best form that holds the protein, or with `variants` all.
        """
        return api.lookup.report(self.store, identifier, taxon, partners, variants)

    def identify(
        self,
        identifiers: Iterable[str | int],
        taxon: str | int | None = None,
        alternatives: Iterable[Sequence[str]] | None = None,
    ) -> pd.DataFrame:
        """A row for each identifier: matched, perhaps through an `alias`; ambiguous with its candidates; or unmatched.

        `alternatives` gives, for each, the names to try in turn, such as the members of a protein group.
        """
        table = api.identify.identify(self.store, identifiers, taxon, alternatives)
        return api.identify.with_notes(api.identify.with_values(self.store, table))

    def identify_file(self, file: File, taxon: str | int | None = None, **reading: Any) -> pd.DataFrame:
        """The same for a list or a table of hits. `reading` sets fields of ReadOptions."""
        return api.hit_list.identify_file(self.store, file, taxon, ReadOptions(**reading))

    def known_names(self, names: Sequence[str]) -> list[list[str]]:
        """The ids of the proteins that each name is a symbol or identifier of. Readers judge columns by this."""
        return search.known(self.store, names)

    def proteins(self, ids: Iterable[str] | None = None) -> pd.DataFrame:
        """Name, accession, description and taxon by protein id, as a Network or a result gives them."""
        from kb.store import pull

        table = pull.proteins(self.store, ids).drop(columns="written_as")
        return table.sort_index() if ids is None else table

    def network(self, selection: Selection | None = None) -> Network:
        """As the methods see it: where several sources report a pair, they add up."""
        from kb.store.snapshot import Snapshot

        return deepcopy(Snapshot(self.store, selection).weighed)  # the snapshot's own must not be changed

    def analyze(
        self,
        hits: File | Hits | Given,
        options: ReadOptions = DEFAULTS,
        selection: Selection | None = None,
        bait: str | None = None,
        seed: int = 0,
        corrections: Mapping[str, str] | None = None,
        background: api.hit_list.Asked = None,
        variants: bool = False,
        ranked: bool | None = None,
        min_size: int | None = None,
        max_size: int | None = None,
        colour: str | None = None,
        **reading: Any,
    ) -> Analysis:
        """An experiment's network, complexes, pathways, GO terms and predicted functions. Nothing is stored.

        `hits` is a file, identifiers, a mapping of them to values, or a DataFrame; `reading` sets fields of `options`.
        `corrections` gives, for identifiers as written, the ones that were meant.
        `background` is a file, identifiers, "network" or "annotated"; by default the whole table, else the network.
        Of each family of predicted complexes, the form that fits the hits best is reported, or with `variants` all.
        A whole table is `ranked` by default, over sets of `min_size` to `max_size`; `by` names a column of groups.
        `colour` is a loaded column, such as "tpm.liver", for the network.
        """
        options = replace(options, **reading)
        selection, sizes = selection or Selection(taxon=options.taxon), api.enrichment.Sizes.of(min_size, max_size)
        wishes = api.analysis.Wishes(selection, bait, seed, background, variants, ranked, sizes, colour)
        return api.analysis.analyze(self.store, hits, options, corrections or {}, wishes)

    def expand(
        self,
        seeds: File | Hits | Given,
        top: int = 100,
        selection: Selection | None = None,
        seed: int = 0,
        **reading: Any,
    ) -> Expansion:
        """Candidates around some proteins, and whether those are more connected than chance. Nothing is stored."""
        options = ReadOptions(**reading)
        return api.expansion.expansion(
            self.store, seeds, options, selection or Selection(taxon=options.taxon), top, seed
        )

    def columns(self, taxon: str | int | None = None) -> list[str]:
        """The user's own, as DATASET.COLUMN."""
        return list(map(str, own_values.own_columns(self.store.catalog(), parse_taxon(taxon))))

    def values(self, ids: Iterable[str] | None = None, columns: Sequence[str] = ()) -> pd.DataFrame:
        """The user's own columns, or some of them, by protein id. Of several rows, the median number or all texts."""
        catalog = self.store.catalog()
        chosen = [own_values.named_column(catalog, name) for name in columns] or own_values.own_columns(catalog)
        return self.store.consistent(lambda: own_values.values_of(self.store, ids, chosen))

    def cypher(
        self,
        query: str,
        parameters: dict[str, Any] | None = None,
        write: bool = False,
        limits: console.Limits | None = None,
    ) -> console.Answer:
        """Run a query, which may only read unless `write` is set."""
        if write:
            return console.write(self.store, query, parameters or {})
        return console.read(self.store, query, parameters or {}, limits)

    @cached_property
    def browse(self) -> api.browse.Browse:
        return api.browse.Browse(self.store)

    @cached_property
    def build(self) -> api.build.Build:
        return api.build.Build(self.store)

    @cached_property
    def complexes(self) -> api.complexes.Complexes:
        return api.complexes.Complexes(self.store)

    @cached_property
    def functions(self) -> api.functions.Functions:
        return api.functions.Functions(self.store)

    @cached_property
    def interactions(self) -> api.interactions.Interactions:
        return api.interactions.Interactions(self.store)

    @cached_property
    def structures(self) -> api.structures.Structures:
        return api.structures.Structures(self.store)

    @cached_property
    def homologues(self) -> api.homologues.Homologues:
        return api.homologues.Homologues(self.store)

    @cached_property
    def folding(self) -> api.folding.Folding:
        return api.folding.Folding(self.store)

    @cached_property
    def centrality(self) -> api.centrality.Centrality:
        return api.centrality.Centrality(self.store)

    @cached_property
    def queries(self) -> api.queries.Queries:
        return api.queries.Queries(self.store)

    @cached_property
    def export(self) -> api.export.Export:
        return api.export.Export(self.store)
