"""Analyse a hit list against the knowledge base."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from kb.api.hit_list import Asked, HitList
from kb.api.identify import identify
from kb.core import Selection, first_few, organism_label
from kb.core.network import Network
from kb.core.sets import ProteinSets, renamed
from kb.enrichment import Enricher
from kb.enrichment.background import untested_notes
from kb.errors import KbError
from kb.graph.catalog import Catalog
from kb.graph.entries import Dataset, Run
from kb.hits import BAIT_KNOWN, BAIT_NEW, KNOWN
from kb.hits.analysis import Analysis
from kb.hits.complexes import MAX_FDR, found_complexes, groups_of
from kb.hits.methods import choice_of_hits
from kb.loaders.checksum import checksum
from kb.loaders.hits import Given, Hits, given_hits, read_hits
from kb.loaders.options import ReadOptions
from kb.output.files import File
from kb.output.layout import layout
from kb.store import search
from kb.store.store import Store
from kb.version import __version__

ENRICHMENT_COLUMNS = ["term", "name", "aspect", "count", "term_size", "fold", "p", "fdr", "similar", "proteins"]


def analyze(
    store: Store,
    source: File | Hits | Given,
    options: ReadOptions,
    selection: Selection,
    bait: str | None,
    seed: int,
    corrections: Mapping[str, str],
    background: Asked,
    variants: bool,
) -> Analysis:
    known = partial(search.known, store)
    if isinstance(source, str | PathLike):
        hits, title, digest = read_hits(source, options, known), Path(source).name, checksum(Path(source))
    else:
        hits, title, digest = source if isinstance(source, Hits) else given_hits(source, options, known), "Hit list", ""
    hits = hits.corrected(corrections)

    def work() -> Analysis:
        own, chosen = _of_bait(store, hits, bait, selection.taxon)
        return _Analyst(HitList(store, own, selection, digest), background).analysis(title, chosen, seed, variants)

    return store.consistent(work)


def _of_bait(store: Store, hits: Hits, bait: str | None, taxon: int | None) -> tuple[Hits, str | None]:
    """Where a table names each row's bait, the hits of the chosen one; and the bait, unless the rows name it."""
    labels = hits.table["bait"][hits.table["bait"] != ""].unique().tolist()
    if not bait or not labels:
        return hits, bait
    chosen = [label for label in labels if label.lower() == bait.strip().lower()]
    if not chosen:
        wanted, *named = identify(store, [bait, *labels], taxon)["id"].fillna("")
        chosen = [label for label, protein in zip(labels, named, strict=True) if wanted and protein == wanted]
    if not chosen:
        raise KbError(f"no hit has the bait {bait!r}; the baits with hits are {first_few(sorted(labels), 50)}")
    own = hits.table["bait"].isin(chosen)
    others = {"prey of another bait": int((~own).sum())} if not own.all() else {}
    return replace(hits, table=hits.table[own].reset_index(drop=True), filtered=hits.filtered | others), None


class _Analyst:
    def __init__(self, found: HitList, background: Asked) -> None:
        self.found, self.snapshot, self.notes = found, found.snapshot, found.notes
        self.store, self.taxon, self.values = found.snapshot.store, found.snapshot.taxon, found.values
        self.background, self.baits = found.background(background), list[str]()
        self.untested = self.background.untested(self.values.index, self.snapshot.symbols)
        self.notes += untested_notes(self.untested)

    def analysis(self, title: str, bait: str | None, seed: int, variants: bool) -> Analysis:
        names, network = self.snapshot.symbols, self.found.network()
        self.notes += self.snapshot.notes if network else ["No interactions are loaded for this organism."]
        complex_run, function_run = self.snapshot.current("complexes"), self.snapshot.current("functions")
        self.notes += [caveat for run in (complex_run, function_run) if run for caveat in run.caveats]
        candidates, reference = self.store.keep(("hit complexes", self.taxon), lambda: self._known(complex_run))
        complexes = found_complexes(candidates, self.values, self.background.proteins, variants)

        pairs = self._bait_prey_pairs(bait)
        ids = self.values.index.union(pairs["a"].unique())
        edges = _edges(network.subnetwork(ids) if network else Network.from_edges([], []), pairs)
        nodes = pd.DataFrame({"id": ids, "name": ids.map(names), "value": self.values.reindex(ids).to_numpy()})
        nodes = nodes.assign(bait=ids.isin(pairs["a"]), group=nodes["id"].map(groups_of(complexes)).astype("str"))
        nodes = nodes.join(layout(nodes, edges, seed), on="id")
        if (drawn := nodes["x"].count()) < len(nodes):
            self.notes.append(
                f"The figure shows {drawn} of {len(nodes):,} proteins: complexes, then the strongest hits."
            )

        predictions = self.store.frame(
            "analysis.predictions", ids=self.values.index.tolist(), run=function_run and function_run.id
        )
        methods = self._methods(reference, complex_run, function_run if len(predictions) else None, seed)
        return Analysis(
            title,
            self.found.identifiers,
            nodes,
            edges,
            renamed(complexes, names),
            renamed(self._enrichment(), names),
            predictions,
            self.found.hits.value_column,
            str(self.background),
            self.notes,
            methods,
        )

    def _known(self, run: Run | None) -> tuple[pd.DataFrame, str]:
        """Curated complexes, or GO's in their place, and those of the current run; and what the former are."""
        from kb.api.complexes.reference import curated_or_go

        tables, source = [pd.DataFrame(columns=["id", "name", "source", "status", "members", "family"])], ""
        if reference := curated_or_go(self.snapshot):
            source, sets = reference.source, reference.sets
            columns = {"id": reference.ids, "name": sets.names, "members": sets.members, "family": reference.ids}
            tables.append(pd.DataFrame(columns).assign(source=source, status="curated"))
        if run:
            table = self.store.frame("complexes.of_run", run=run.id, variants=True)
            table["family"] = table["variant_of"].fillna(table["id"])
            table = table.assign(source=run.id, status=table["status"].fillna("predicted"), members=table["member_ids"])
            tables.append(table[tables[0].columns])
        return pd.concat(tables, ignore_index=True), source

    def _bait_prey_pairs(self, bait: str | None) -> pd.DataFrame:
        pairs = self.found.matched[["bait", "id"]].rename(columns={"id": "b"})
        if bait:
            protein = search.one_protein(self.store, bait, self.taxon)
            pairs["a"], self.baits = protein.id, [protein.name]
            self.notes += search.remarks(protein)
        else:
            baits = identify(self.store, pairs.loc[pairs["bait"] != "", "bait"].unique(), self.taxon)
            if unknown := baits.loc[baits["id"].isna(), "identifier"].tolist():
                self.notes.append(f"These baits name no single protein, and have no edges: {', '.join(unknown)}.")
            self.baits = baits["identifier"].tolist()
            self.notes += [
                f"The bait {row.alias} was taken as {row.name}." for row in baits.dropna(subset="alias").itertuples()
            ]
            pairs["a"] = pairs["bait"].map(baits.set_index("identifier")["id"])
        return pairs.dropna(subset="a")[["a", "b"]].astype("str")

    def _enrichment(self) -> pd.DataFrame:
        if (annotations := self.snapshot.annotations) is None:
            self.notes.append("No GO annotations with an ontology are loaded for this organism.")
            return pd.DataFrame(columns=ENRICHMENT_COLUMNS)
        enricher = Enricher(annotations, self.background.proteins)
        return enricher(ProteinSets.of([self.values.index]), MAX_FDR).terms()[ENRICHMENT_COLUMNS]

    def _methods(self, reference: str, complex_run: Run | None, function_run: Run | None, seed: int) -> str:
        found, catalog, selection = self.found, self.snapshot.catalog, self.snapshot.selection
        sentences = [
            f"Hits were analysed with ppikb {__version__}: {len(found.matched):,} of {len(found.identifiers):,} mapped "
            f"to {len(self.values):,} proteins of {organism_label(self.taxon)}.",
            *choice_of_hits(found.hits, found.identifiers, self.baits),
        ]
        if found.has_network:
            sources = _cited(catalog, selection, "interactions")
            if limits := str(replace(selection, datasets=(), taxon=None)).partition(", ")[2]:
                sources += f" ({limits})"
            sentences.append(f"Known interactions came from {sources}.")
        tested = [f"complexes from {_cited(catalog, selection, 'complex') or reference}"] if reference else []
        if complex_run:
            tested.append(f"complexes predicted by {_run_text(complex_run)}")
        if catalog.ontology and (annotations := _cited(catalog, selection, "annotations")):
            ontology = _dataset_text(catalog.ontology)
            tested.append(
                f"GO terms of {ontology}, with annotations from {annotations} propagated over is_a and part_of"
            )
        if tested:
            sentences.append(
                f"Over-representation against {self.background} was tested by the hypergeometric test with "
                f"Benjamini-Hochberg correction (FDR {MAX_FDR}) for: {'; '.join(tested)}."
            )
            if self.untested:
                sentences.append(f"Hits outside that background ({len(self.untested):,}) were not tested.")
        if function_run:
            sentences.append(f"Functions were predicted by {_run_text(function_run)}.")
        return " ".join([*sentences, f"The network was laid out with seed {seed}."])


def _edges(known: Network, pairs: pd.DataFrame) -> pd.DataFrame:
    """The known interactions, and the experiment's pairs, bait first, marked by whether they are among them."""
    pairs = pairs[pairs["a"] != pairs["b"]]
    ends = np.sort(pairs[["a", "b"]].to_numpy(object), axis=1)
    pairs = pairs.rename(columns={"a": "bait", "b": "prey"}).assign(a=ends[:, 0], b=ends[:, 1]).astype("str")
    edges = known.to_frame().merge(pairs.drop_duplicates(["a", "b"]), how="outer", on=["a", "b"], indicator="status")
    return pd.DataFrame(
        {
            "a": edges["bait"].fillna(edges["a"]),
            "b": edges["prey"].fillna(edges["b"]),
            "weight": edges["weight"].astype(np.float64).round(6),
            "status": edges["status"].map({"left_only": KNOWN, "both": BAIT_KNOWN, "right_only": BAIT_NEW}),
        }
    ).astype({"status": "str"})


def _cited(catalog: Catalog, selection: Selection, content: str) -> str:
    return ", ".join(map(_dataset_text, catalog.used_datasets(selection, [content])))


def _dataset_text(dataset: Dataset) -> str:
    version = f"release {dataset.release}" if dataset.release else f"loaded {dataset.time[:10]}"
    return f"{dataset.name} ({version})"


def _run_text(run: Run) -> str:
    settings = [f"{name} {value}" for name, value in (run.parameters | {"seed": run.seed}).items() if value is not None]
    details = [f"ppikb {run.version}", f"run {run.id} on {run.selection}", *settings]
    return f"the {run.method} method ({', '.join(details)})"
