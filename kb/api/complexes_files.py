"""A network, sets and GO from files, with identifiers resolved as a load would resolve them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from kb.complexes.matching import Reference, go_complexes
from kb.core import Selection
from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.ontology import Ontology
from kb.core.sets import ProteinSets
from kb.core.support import Reports
from kb.enrichment.collection import Collection
from kb.errors import InputError, KbError
from kb.loaders.hits import Hits
from kb.loaders.identity.keys import parse
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.protein_sets import read_set_source, reading_notes, sets_of, unmatched_notes
from kb.loaders.read import read_file, without_options
from kb.loaders.source import Source
from kb.output.files import File

_HITS = "the hits"
_GO_TABLES = ("terms", "annotations")


class Files:
    """A network, files of sets, and GO (an ontology, annotations and any identifier tables), read together.

    Identifiers are resolved across the files as a load would resolve them, and each protein of the network keeps the
    spelling that it has there. `options` are for the network, and `set_options` for single files of sets.
    `network_has_options` says whether a refusal may advise the options for reading an edge list. `hits` are
    resolved with the files.
    """

    def __init__(
        self,
        network: File | None = None,
        sets: Sequence[File | None] = (),
        go: Sequence[File] = (),
        options: ReadOptions = DEFAULTS,
        set_options: Mapping[File, ReadOptions] | None = None,
        selection: Selection | None = None,
        network_has_options: bool = False,
        hits: Hits | None = None,
    ) -> None:
        self.taxon, self.notes = options.taxon, list[str]()
        shared = ReadOptions(taxon=options.taxon)
        self._sources: dict[str, Source] = {}
        self._network_file = None if network is None else f"network {network}"
        self.network: Network | None = None
        self.reports: Reports | None = None
        if network is not None:
            with nullcontext() if network_has_options else without_options():
                source = self._keep(network, read_file(network, options), self._network_file)
            self.network, self.reports = _network_of(network, source, selection or Selection())
        for path in filter(None, sets):
            own = (set_options or {}).get(path)
            with nullcontext() if own else without_options():
                self._keep(path, read_set_source(path, own or shared))
        with without_options():
            for path in go:
                self._keep(path, read_file(path, shared))
        if hits is not None:
            names = dict.fromkeys(chain.from_iterable(hits.detected or hits.table["candidates"]))
            self._sources[_HITS] = Source("list", {"sets": pd.DataFrame({"protein": list(names)}, dtype="str")}, 0)
        self._go = list(dict.fromkeys(map(str, go)))

    def _keep(self, path: File, source: Source, name: str | None = None) -> Source:
        self._sources[name or str(path)] = source
        if "terms" not in source.tables:  # an ontology's obsolete terms are no news
            self.note(path, reading_notes(source))
        return source

    def note(self, origin: File, notes: Iterable[str]) -> None:
        self.notes += [f"{origin}: {note}" for note in notes]

    def sets(self, path: File) -> ProteinSets:
        return sets_of(self._sources[str(path)]).respelled(self._spellings(str(path)))

    def collection(self, path: File, name: str) -> Collection:
        rows = self._sources[str(path)].tables["sets"].drop_duplicates("set")
        return Collection.of_sets(name, rows["set"].tolist(), self.sets(path), next(iter(rows["kind"]), "gene_set"))

    def proteins_of(self, candidates: Iterable[list[str]]) -> pd.Series:
        """For each hit's candidates, the first that another file has too, or else the first; missing if ambiguous."""
        spelled = self._spellings(_HITS)
        known = {
            protein for name, rows in self._mappings.items() if name != _HITS for protein in rows["protein"].tolist()
        }
        named = ([spelled[name] for name in names if name in spelled] for names in candidates)
        return pd.Series([min(its, key=lambda one: one not in known, default=None) for its in named], dtype="str")

    @cached_property
    def annotations(self) -> Annotations | None:
        if not self._go:
            return None
        from kb.graph.datasets import UNKNOWN_TERM

        holding = {table: [name for name in self._go if table in self._sources[name].tables] for table in _GO_TABLES}
        if len(holding["terms"]) != 1 or not holding["annotations"]:
            raise KbError("--go needs one ontology (OBO) and annotations (such as a GAF): give it once for each file")
        ontology = Ontology.from_tables(self._sources[holding["terms"][0]].tables)
        rows = [
            self._sources[name].tables["annotations"].rename(columns={"protein": "written"}).merge(self._mappings[name])
            for name in holding["annotations"]
        ]
        for name, kept in zip(holding["annotations"], rows, strict=True):
            read = self._sources[name].tables["annotations"]
            unclear = read.loc[~read["protein"].isin(kept["written"]), "protein"].unique().tolist()
            self.note(name, unmatched_notes(unclear, "name several genes, and their rows were skipped"))
            if len(unknown := kept["term"][ontology.positions(kept["term"]) < 0]):
                self.note(name, [f"skipped {len(unknown):,}, such as {unknown.iloc[0]}: {UNKNOWN_TERM}"])
        return Annotations.of(pd.concat(rows, ignore_index=True), ontology)

    def reference(self, path: File | None) -> Reference | None:
        """The complexes of a file; with none, GO's complex terms if GO was given."""
        if path is not None:
            found = Reference(self.sets(path), Path(path).name)
        elif self.annotations is not None:
            found = go_complexes(self.annotations)
        else:
            return None
        if self.network is not None and (remark := found.mismatch(self.network.proteins)):
            if path is not None:
                raise InputError(path, remark)
            self.notes.append(f"Among GO's terms, {remark}.")
        return found

    @property
    def symbols(self) -> dict[str, str]:
        """How to show the proteins that the network does not spell."""
        return self._resolved[1] if len(self._sources) > 1 else {}

    def _spellings(self, name: str) -> dict[str, str]:
        rows = self._mappings[name].drop_duplicates("written", keep=False)
        return dict(zip(rows["written"].tolist(), rows["protein"].tolist(), strict=True))

    @property
    def _mappings(self) -> dict[str, pd.DataFrame]:
        return self._resolved[0]

    @cached_property
    def _resolved(self) -> tuple[dict[str, pd.DataFrame], dict[str, str]]:
        """For each file the `protein` that a `written` identifier names, and the symbols."""
        from kb.loaders.identity.mentions import mentions_in
        from kb.loaders.identity.resolve import AMBIGUOUS, UNIQUE, alias_note, resolve

        found = resolve([mentions_in(source, name, self.taxon or 0) for name, source in self._sources.items()])
        own = pd.DataFrame({"written": [], "protein": []}, dtype="str")
        if self.network is not None and self._network_file is not None:
            own = found.mappings[self._network_file]
            own = own[own["written"].isin(self.network.index) & (own["match"] == UNIQUE)]
        spelled = own.drop_duplicates("protein").set_index("protein")["written"]
        mappings, names = {}, found.proteins.set_index("id")["name"]
        for name, rows in found.mappings.items():
            if note := alias_note(found.by_alias[name], names):
                self.note(name, [note])
            verbatim = rows["written"].isin([] if self.network is None else self.network.index)
            proteins = rows["written"].where(
                verbatim, rows["protein"].map(spelled).astype("str").fillna(rows["protein"])
            )
            rows = rows.assign(protein=proteins)[verbatim | (rows["match"] != AMBIGUOUS)]
            mappings[name] = rows[["written", "protein"]].drop_duplicates()
        outside = found.proteins[~found.proteins["id"].isin(spelled.index)]
        return mappings, dict(
            zip(outside["id"].tolist(), outside["written_as"].fillna(outside["name"]).tolist(), strict=True)
        )


def _network_of(path: File, source: Source, selection: Selection) -> tuple[Network, Reports | None]:
    """As a snapshot of this file alone has them.

    Spellings of one identifier, such as another case or an isoform, become the first of them in sorted order.
    """
    if (rows := source.tables.get("interactions")) is None:
        raise InputError(path, f"holds no interactions: it reads as {source.format}")
    if selection.physical and "physical" in rows:
        rows = rows[rows["physical"]]
    if selection.min_weight:
        rows = rows[rows["weight"].to_numpy(np.float32) >= np.float32(selection.min_weight)]
    codes, written = pd.factorize(pd.concat([rows["a"], rows["b"]]), sort=True)
    keys = pd.factorize(pd.Index([parse(text).key for text in written.tolist()], dtype=object))[0]
    names = written[np.unique(keys, return_index=True)[1]]
    a, b = np.split(keys[codes], 2)
    reports = _reports_of(rows, names, a, b) if "publications" in rows else None
    network = Network.by_support(reports) if reports else Network.from_positions(names, a, b, rows["weight"])
    if not network.edge_count:
        raise InputError(path, "has no interactions between two proteins that pass the filters")
    return network, reports


def _reports_of(rows: pd.DataFrame, names: pd.Index, a: np.ndarray, b: np.ndarray) -> Reports:
    from kb.graph.datasets import merge_repeats, unordered_pairs

    rows = rows.filter(["weight", "score", "publications"]).assign(start=a, end=b)
    pairs = merge_repeats(rows.assign(low=np.minimum(a, b), high=np.maximum(a, b)), unordered_pairs(rows), "weight")
    scored = (pairs["weight"] < 1) | (pairs["score"].notna() if "score" in pairs else False)
    cited = (papers if isinstance(papers, list) else [] for papers in pairs["publications"].tolist())
    return Reports.of(names, pairs["low"], pairs["high"], pairs["weight"] * scored, np.zeros(len(pairs)), cited)
