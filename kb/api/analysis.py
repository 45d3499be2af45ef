"""Analyse a hit list against the knowledge base."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kb import __version__
from kb.api.complexes_inputs import curated, symbols
from kb.api.datasets import checksum
from kb.api.identify import remarks_on, remarks_on_matches
from kb.complexes.description import renamed
from kb.enrichment import Enricher
from kb.errors import KbError
from kb.graph.catalog import Catalog, Dataset, Run
from kb.loaders.hits import Given, Hits, given_hits, read_hits
from kb.loaders.options import ReadOptions
from kb.network import Network
from kb.organisms import organism_label
from kb.report.analysis import BAIT_KNOWN, BAIT_NEW, KNOWN, Analysis
from kb.report.complexes import MAX_FDR, found_complexes, groups_of
from kb.report.layout import layout
from kb.report.methods import choice_of_hits
from kb.selection import Selection
from kb.sets import ProteinSets
from kb.store import pull
from kb.wording import first_few

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase

ENRICHMENT_COLUMNS = ["term", "name", "aspect", "count", "term_size", "fold", "p", "fdr", "similar", "proteins"]


def analyze(
    kb: "KnowledgeBase",
    source: str | PathLike[str] | Hits | Given,
    options: ReadOptions,
    selection: Selection,
    bait: str | None,
    seed: int,
    corrections: Mapping[str, str],
) -> Analysis:
    known = kb.known_names
    if isinstance(source, str | PathLike):
        hits, title, digest = read_hits(source, options, known), Path(source).name, checksum(Path(source))
    else:
        hits, title, digest = source if isinstance(source, Hits) else given_hits(source, options, known), "Hit list", ""
    hits = hits.corrected(corrections)

    def work() -> Analysis:
        own, chosen = _of_bait(kb, hits, bait, selection.taxon)
        return _Analyst(kb, own, selection, digest).analysis(title, chosen, seed)

    return kb.store.consistent(work)


def _of_bait(kb: "KnowledgeBase", hits: Hits, bait: str | None, taxon: int | None) -> tuple[Hits, str | None]:
    """Where a table names each row's bait, the hits of the chosen one; and the bait, unless the rows name it."""
    labels = hits.table["bait"][hits.table["bait"] != ""].unique().tolist()
    if not bait or not labels:
        return hits, bait
    chosen = [label for label in labels if label.lower() == bait.strip().lower()]
    if not chosen:
        wanted, *named = kb.identify([bait, *labels], taxon)["id"].fillna("")
        chosen = [label for label, protein in zip(labels, named, strict=True) if wanted and protein == wanted]
    if not chosen:
        raise KbError(f"no hit has the bait {bait!r}; the baits with hits are {first_few(sorted(labels), 50)}")
    own = hits.table["bait"].isin(chosen)
    others = {"prey of another bait": int((~own).sum())} if not own.all() else {}
    return replace(hits, table=hits.table[own].reset_index(drop=True), filtered=hits.filtered | others), None


class _Analyst:
    def __init__(self, kb: "KnowledgeBase", hits: Hits, selection: Selection, digest: str) -> None:
        self.kb, self.hits, self.catalog = kb, hits, kb.store.catalog()
        self.notes, self.baits = remarks_on(hits), list[str]()
        self.identifiers = self._identify(selection.taxon)
        self.matched = self.identifiers[self.identifiers["status"] == "matched"]
        self.taxon = int(self.matched["taxon"].fillna(0).iloc[0])
        self.selection = self._without_own_file(replace(selection, taxon=self.taxon), digest)
        self.network = self._network()
        self.values = self.matched.groupby("id")["value"].median()
        self.background, self.background_text = self._background()

    def analysis(self, title: str, bait: str | None, seed: int) -> Analysis:
        names = symbols(self.kb)
        complex_run, function_run = (self.catalog.newest_run(kind, self.taxon) for kind in ("complexes", "functions"))
        self.notes += [caveat for run in (complex_run, function_run) if run for caveat in run.caveats(unasked=True)]
        candidates, reference = self.kb.store.remember(("hit complexes", self.taxon), lambda: self._known(complex_run))
        complexes = found_complexes(candidates, self.values, self.background)

        pairs = self._bait_prey_pairs(bait)
        ids = self.values.index.union(pairs["a"].unique())
        edges = _edges(self.network.subnetwork(ids), pairs)
        nodes = pd.DataFrame({"id": ids, "name": ids.map(names), "value": self.values.reindex(ids).to_numpy()})
        nodes = nodes.assign(bait=ids.isin(pairs["a"]), group=nodes["id"].map(groups_of(complexes)).astype("str"))
        nodes = nodes.join(layout(nodes, edges, seed), on="id")
        if (drawn := nodes["x"].count()) < len(nodes):
            self.notes.append(
                f"The figure shows {drawn} of {len(nodes):,} proteins: complexes, then the strongest hits."
            )
        for column in ("members", "missing"):
            complexes[column] = complexes[column].map(lambda proteins: sorted(names[p] for p in proteins))

        predictions = self.kb.store.frame(
            "analysis.predictions", ids=self.values.index.tolist(), run=function_run and function_run.id
        )
        methods = self._methods(reference, complex_run, function_run if len(predictions) else None, seed)
        return Analysis(
            title,
            self.identifiers,
            nodes,
            edges,
            complexes,
            renamed(self._enrichment(), names),
            predictions,
            self.hits.value_column,
            self.background_text,
            self.notes,
            methods,
        )

    def _identify(self, taxon: int | None) -> pd.DataFrame:
        rows = self.hits.table
        table = self.kb.identify(rows["identifier"], taxon, rows["candidates"])
        table = table.assign(value=rows["value"].to_numpy(float), bait=rows["bait"].to_numpy())
        taxa = table.loc[table["status"] == "matched", "taxon"].fillna(0)
        if taxa.empty:
            raise KbError(_why_no_hits(table))
        table.loc[taxa.index[taxa != taxa.mode().iloc[0]], "status"] = "other organism"
        self.notes += remarks_on_matches(table)
        return table

    def _without_own_file(self, selection: Selection, digest: str) -> Selection:
        """An experiment that was also loaded must not confirm its own interactions."""
        loaded = self.catalog.used_datasets(selection, ["interactions"])
        others = [dataset.name for dataset in loaded if dataset.sha256 != digest]
        self.has_network = bool(others)
        if len(others) == len(loaded):
            return selection
        self.notes.append("This file is also loaded as a dataset, which was left out of the known interactions.")
        return replace(selection, datasets=tuple(others))

    def _network(self) -> Network:
        if not self.has_network:
            self.notes.append("No interactions are loaded for this organism.")
            return Network.from_edges([], [])
        return self.kb.store.remember(("network", self.selection), lambda: self.kb.network(self.selection))

    def _background(self) -> tuple[list[str], str]:
        if detected := self.hits.detected:
            found = self.kb.identify(range(len(detected)), self.taxon, detected)["id"].dropna()
            proteins, text = self.values.index.union(found.unique()), "proteins detected in the experiment"
        elif len(self.network):
            # Only the network's hits are tested: adding the others would put hits alone into the background.
            proteins, text = self.network.index, "proteins of the network"
            if outside := len(self.values.index.difference(proteins)):
                self.notes.append(f"Not in the network, and so not in the tests: {outside:,} of the hits.")
        else:
            everything = pull.proteins(self.kb.store)
            proteins, text = everything.index[everything["taxon"] == self.taxon], "proteins of the organism"
        return proteins.tolist(), f"the {len(proteins):,} {text}"

    def _known(self, run: Run | None) -> tuple[pd.DataFrame, str]:
        """Curated complexes, or GO's in their place, and those of the newest run; and what the former are."""
        tables, source = [pd.DataFrame(columns=["id", "name", "source", "status", "members"])], ""
        if reference := curated(self.kb, self.taxon):
            source, sets = reference.source, reference.sets
            columns = {"id": reference.ids, "name": sets.names, "members": sets.members}
            tables.append(pd.DataFrame(columns).assign(source=source, status="curated"))
        if run:
            table = self.kb.complexes.table(run)
            table = table.assign(source=run.id, status=table["status"].fillna("predicted"), members=table["member_ids"])
            tables.append(table[tables[0].columns])
        return pd.concat(tables, ignore_index=True), source

    def _bait_prey_pairs(self, bait: str | None) -> pd.DataFrame:
        pairs = self.matched[["bait", "id"]].rename(columns={"id": "b"})
        if bait:
            protein = self.kb.protein(bait, self.taxon)
            pairs["a"], self.baits = protein.id, [protein.name]
            self.notes += [protein.remark] if protein.remark else []
        else:
            baits = self.kb.identify(pairs.loc[pairs["bait"] != "", "bait"].unique(), self.taxon)
            if unknown := baits.loc[baits["id"].isna(), "identifier"].tolist():
                self.notes.append(f"These baits name no single protein, and have no edges: {', '.join(unknown)}.")
            self.baits = baits["identifier"].tolist()
            self.notes += [
                f"The bait {row.alias} was taken as {row.name}." for row in baits.dropna(subset="alias").itertuples()
            ]
            pairs["a"] = pairs["bait"].map(baits.set_index("identifier")["id"])
        return pairs.dropna(subset="a")[["a", "b"]].astype("str")

    def _enrichment(self) -> pd.DataFrame:
        if (annotations := pull.annotations(self.kb.store, self.taxon)) is None:
            self.notes.append("No GO annotations with an ontology are loaded for this organism.")
            return pd.DataFrame(columns=ENRICHMENT_COLUMNS)
        if self.hits.detected:
            enricher = Enricher(annotations, self.background)
        else:
            key = ("hit enricher", self.selection, self.has_network)
            enricher = self.kb.store.remember(key, lambda: Enricher(annotations, self.background))
        return enricher(ProteinSets.of([self.values.index]), MAX_FDR).terms()[ENRICHMENT_COLUMNS]

    def _methods(self, reference: str, complex_run: Run | None, function_run: Run | None, seed: int) -> str:
        sentences = [
            f"Hits were analysed with ppikb {__version__}: {len(self.matched):,} of {len(self.identifiers):,} mapped "
            f"to {len(self.values):,} proteins of {organism_label(self.taxon)}.",
            *choice_of_hits(self.hits, self.identifiers, self.baits),
        ]
        if self.has_network:
            chosen = replace(self.selection, datasets=(), taxon=None)
            limits = str(chosen).partition(", ")[2]
            sources = _cited(self.catalog, self.selection, "interactions")
            sentences.append(
                f"Known interactions came from {sources} ({limits})."
                if limits
                else f"Known interactions came from {sources}."
            )
        tested = [f"complexes from {_cited(self.catalog, self.selection, 'complex') or reference}"] * bool(reference)
        if complex_run:
            tested.append(f"complexes predicted by {_run_text(complex_run)}")
        if self.catalog.ontology and (annotations := _cited(self.catalog, self.selection, "annotations")):
            ontology = _dataset_text(self.catalog.ontology)
            tested.append(
                f"GO terms of {ontology}, with annotations from {annotations} propagated over is_a and part_of"
            )
        if tested:
            sentences.append(
                f"Over-representation against {self.background_text} was tested by the hypergeometric test with "
                f"Benjamini-Hochberg correction (FDR {MAX_FDR}) for: {'; '.join(tested)}."
            )
            if untested := len(self.values.index.difference(self.background)):
                sentences.append(f"Hits outside that background ({untested:,}) were not tested.")
        if function_run:
            sentences.append(f"Functions were predicted by {_run_text(function_run)}.")
        return " ".join([*sentences, f"The network was laid out with seed {seed}."])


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
    settings = [f"{name} {value}" for name, value in run.parameters.items() if value is not None]
    settings += [f"seed {run.seed}"] * (run.seed is not None)
    details = [f"ppikb {run.version}", f"run {run.id} on {run.selection}", *settings]
    return f"the {run.method} method ({', '.join(details)})"
