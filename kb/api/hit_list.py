"""Hits as proteins of one organism, and their background: what `analyze` and `enrich` both start from."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from os import PathLike

import pandas as pd

from kb.api.given_sets import identified
from kb.api.identify import identify, remarks_on, remarks_on_matches, with_notes
from kb.core import Selection, first_few
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.enrichment.background import NAMED, Background, choose_background
from kb.errors import KbError
from kb.loaders.hits import Hits, read_hits
from kb.loaders.options import ReadOptions
from kb.output.files import File
from kb.store import search
from kb.store.snapshot import Snapshot
from kb.store.store import Store

Asked = File | Iterable[str] | None  # as a background: one of NAMED, a file, or identifiers


class HitList:
    """`digest` is the checksum of the hits' file, if they have one."""

    def __init__(self, store: Store, hits: Hits, selection: Selection, digest: str) -> None:
        self.hits, rows = hits, hits.table
        table = identify(store, rows["identifier"], selection.taxon, rows["candidates"])
        table = table.assign(value=rows["value"].to_numpy(float), bait=rows["bait"].to_numpy())
        taxa = table.loc[table["status"] == "matched", "taxon"].fillna(0)
        if taxa.empty:
            raise KbError(_why_no_hits(table))
        taxon = int(taxa.mode().iat[0])
        table.loc[taxa.index[taxa != taxon], "status"] = "other organism"
        self.identifiers, self.matched = table, table[table["status"] == "matched"]
        self.values = self.matched.groupby("id")["value"].median()
        self.notes = [*remarks_on(hits), *remarks_on_matches(table)]

        # An experiment that was also loaded must not confirm its own interactions, nor be its own background.
        self.snapshot = Snapshot(store, replace(selection, taxon=taxon))
        networks = self.snapshot.network_datasets
        others = tuple(dataset.name for dataset in networks if dataset.sha256 != digest)
        self.has_network = bool(others)
        if len(others) < len(networks):
            self.notes.append("This file is also loaded as a dataset, which was left out of the known interactions.")
            self.snapshot = Snapshot(store, replace(self.snapshot.selection, datasets=others))

    def network(self) -> Network | None:
        return self.snapshot.network if self.has_network else None

    def background(self, asked: Asked) -> Background:
        measured = None
        if asked is None and (detected := self.hits.detected):
            found = identify(self.snapshot.store, range(len(detected)), self.snapshot.taxon, detected)["id"].dropna()
            measured = self.values.index.union(found.unique())
        background, notes = background_of(self.snapshot, asked, self.network, measured)
        self.notes += notes
        return background


def identify_file(store: Store, file: File, taxon: str | int | None, options: ReadOptions) -> pd.DataFrame:
    hits = read_hits(file, options, partial(search.known, store))
    return with_notes(identify(store, hits.table["identifier"], taxon, hits.table["candidates"]), remarks_on(hits))


def background_of(
    snapshot: Snapshot, asked: Asked, network: Callable[[], Network | None], measured: Collection[str] | None = None
) -> tuple[Background, list[str]]:
    """By the rule of `choose_background`, with notes on the identifiers that were given."""
    chosen: str | Collection[str] | None
    if asked is None or (isinstance(asked, str) and asked in NAMED):
        chosen, notes = asked, []
    else:
        listed = asked if isinstance(asked, str | PathLike) else ProteinSets.of([map(str, asked)])
        given = identified(snapshot.store, listed, snapshot.taxon)
        chosen, notes = set(given.sets.proteins()).difference(given.unmatched), given.notes
    background = choose_background(chosen, measured, network, snapshot.annotations)
    if background is None:
        everything = snapshot.proteins
        background = Background.of(everything.index[everything["taxon"] == snapshot.taxon], "proteins of the organism")
    return background, notes


def _why_no_hits(identifiers: pd.DataFrame) -> str:
    if identifiers.empty:
        return "there are no hits: no row passes the filters"
    examples = first_few(identifiers["identifier"], 3)
    if len(unclear := identifiers[identifiers["status"] == "ambiguous"]):
        name, choices = unclear[["identifier", "candidates"]].iloc[0]
        return (
            f"no hit names one protein ({examples}); {name} could be {first_few(choices, 4)}: "
            "choose with --correct NAME=ID, or the organism with --taxon"
        )
    return (
        f"no hit names a protein of the knowledge base ({examples}): "
        "load this organism, or a table with this kind of identifier, such as its GAF"
    )
