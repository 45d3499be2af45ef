"""Hits as proteins of one organism, and their background: what `analyze` and `enrich` both start from."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

import pandas as pd

from kb.api.given_sets import identified
from kb.api.identify import identify, remarks_on_matches, with_notes, with_values
from kb.core import Selection, first_few, sentence
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.enrichment.background import NAMED, Background, choose_background
from kb.errors import KbError
from kb.hits.design import design_of
from kb.loaders.checksum import checksum
from kb.loaders.hits import Given, Hits, given_hits, read_hits
from kb.loaders.options import ReadOptions
from kb.output.files import File
from kb.store import search
from kb.store.snapshot import Snapshot
from kb.store.store import Store

Asked = File | Iterable[str] | None  # as a background: one of NAMED, a file, or identifiers


class HitList:
    """`digest` is the checksum of the hits' file, if they have one."""

    def __init__(self, store: Store, hits: Hits, selection: Selection, digest: str, ranked: bool | None) -> None:
        self.hits, self.digest, self.design, rows = hits, digest, design_of(hits, ranked), hits.table
        table = identify(store, rows["identifier"], selection.taxon, rows["candidates"])
        table = table.assign(value=rows["value"].to_numpy(float), bait=rows["bait"].to_numpy())
        if self.design.by:
            table["group"] = self.design.groups
        if self.design.ranked:
            table["score"] = rows["score"]
        taxa = table.loc[table["status"] == "matched", "taxon"].fillna(0)
        if taxa.empty:
            raise KbError(_why_no_hits(table))
        taxon = int(taxa.mode().iat[0])
        table.loc[taxa.index[taxa != taxon], "status"] = "other organism"
        self.identifiers, self.matched = table, table.assign(score=rows["score"])[table["status"] == "matched"]
        self.notes = [*self.design.with_reading(hits.remarks), *remarks_on_matches(table)]

        # An experiment that was also loaded must not confirm its own interactions, nor be its own background.
        self.snapshot = Snapshot(store, replace(selection, taxon=taxon))
        networks = self.snapshot.network_datasets
        others = tuple(dataset.name for dataset in networks if dataset.sha256 != digest)
        self.has_network = bool(others)
        if len(others) < len(networks):
            self.notes.append("This file is also loaded as a dataset, which was left out of the known interactions.")
            self.snapshot = Snapshot(store, replace(self.snapshot.selection, datasets=others))
        if self.snapshot.within is not None:
            self._keep(self.snapshot.within, f"within {' and '.join(selection.within)}")

    def _keep(self, proteins: pd.Index, what: str) -> None:
        inside = self.matched["id"].isin(proteins)
        if not inside.any():
            raise KbError(f"no hit is {what}")
        if names := sorted(set(self.matched.loc[~inside, "name"])):
            self.notes.append(sentence(f"Not {what}, and so left out ({len(names):,}): {first_few(names, 8)}"))
        self.matched = self.matched[inside]

    @property
    def proteins(self) -> pd.Index:
        return pd.Index(self.matched["id"].unique(), dtype="str")

    def network(self) -> Network | None:
        if not self.has_network:
            return None
        # A few proteins may have no interaction among them, which is no reason not to test them.
        return self.snapshot.network_or_empty if self.snapshot.selection.within else self.snapshot.network

    def rankings(self, asked: Asked) -> dict[str, pd.DataFrame]:
        """As `Design.proteins`. A ranking is its own background, which one that is asked for narrows."""
        if asked is not None:
            background = self.background(asked)
            self._keep(background.proteins, f"among {background}")
        # A table of all genes that has a gene's own symbol means some other gene by that gene's alias.
        rows, by_alias = self.matched, self.matched["alias"].notna()
        if (doubled := by_alias & rows["id"].isin(rows.loc[~by_alias, "id"])).any():
            pairs = (f"{row.alias} of {row.name}" for row in rows[doubled].itertuples())
            remark = f"Not ranked, as they are aliases of genes that have a row of their own ({doubled.sum():,})"
            self.notes.append(sentence(f"{remark}: {first_few(pairs, 5)}"))
        return self.design.proteins(rows[~doubled])

    def background(self, asked: Asked) -> Background:
        measured = None
        if asked is None and (detected := self.hits.detected):
            found = identify(self.snapshot.store, range(len(detected)), self.snapshot.taxon, detected)["id"].dropna()
            measured = self.proteins.union(found.unique())
        background, notes = background_of(self.snapshot, asked, self.network, measured)
        self.notes += notes
        return background


def hits_from(store: Store, source: File | Hits | Given, options: ReadOptions) -> tuple[Hits, str, str]:
    """With a title, and the checksum of their file if they have one."""
    known = partial(search.known, store)
    if isinstance(source, str | PathLike):
        return read_hits(source, options, known), Path(source).name, checksum(Path(source))
    return source if isinstance(source, Hits) else given_hits(source, options, known), "Hit list", ""


def identify_file(store: Store, file: File, taxon: str | int | None, options: ReadOptions) -> pd.DataFrame:
    hits = read_hits(file, options, partial(search.known, store))
    table = identify(store, hits.table["identifier"], taxon, hits.table["candidates"])
    return with_notes(with_values(store, table), hits.remarks)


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
    if snapshot.within is not None:
        kind = f"{background.kind} within {' and '.join(snapshot.selection.within)}"
        background = Background.of(background.proteins.intersection(snapshot.within), kind)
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
