"""Analyse an experiment against the knowledge base."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd

from kb.api.hit_list import Asked, HitList, hits_from
from kb.api.identify import identify
from kb.core import Selection, first_few, organism_label
from kb.enrichment.background import untested_notes
from kb.enrichment.collection import Collection
from kb.enrichment.sizes import Sizes
from kb.errors import KbError
from kb.hits import BAIT_KNOWN, BAIT_NEW, findings, methods
from kb.hits.analysis import Analysis
from kb.hits.complexes import KnownComplexes
from kb.hits.experiment import Experiment, shown_proteins
from kb.loaders.hits import Given, Hits
from kb.loaders.options import ReadOptions
from kb.output.files import File
from kb.store import search, values
from kb.store.store import Store
from kb.version import __version__

__all__ = ["BAIT_KNOWN", "BAIT_NEW", "Wishes", "analyze"]


@dataclass(frozen=True)
class Wishes:
    """The arguments of `kb.analyze` that do not say how to read the hits."""

    selection: Selection
    bait: str | None
    seed: int
    background: Asked
    variants: bool
    ranked: bool | None
    sizes: Sizes
    colour: str | None


def analyze(
    store: Store, source: File | Hits | Given, options: ReadOptions, corrections: Mapping[str, str], wishes: Wishes
) -> Analysis:
    hits, title, digest = hits_from(store, source, options)
    hits = hits.corrected(corrections)

    def work() -> Experiment:
        own, bait = _of_bait(store, hits, wishes.bait, wishes.selection.taxon)
        found = HitList(store, own, wishes.selection, digest, wishes.ranked)
        return _Analyst(found, replace(wishes, bait=bait)).experiment(title)

    return store.consistent(work).analysis()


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
    def __init__(self, found: HitList, wishes: Wishes) -> None:
        self.found, self.wishes, self.snapshot, self.notes = found, wishes, found.snapshot, found.notes
        self.store, self.taxon, self.design = found.snapshot.store, found.snapshot.taxon, found.design
        self.complex_run, self.function_run = self.snapshot.current("complexes"), self.snapshot.current("functions")
        self.baits, self.untested = list[str](), list[str]()

    def experiment(self, title: str) -> Experiment:
        found, wishes, snapshot = self.found, self.wishes, self.snapshot
        colour = values.named_column(snapshot.catalog, wishes.colour, self.taxon) if wishes.colour else None
        network = found.network()
        self.notes += snapshot.notes if network else ["No interactions are loaded for this organism."]
        self.notes += [caveat for run in (self.complex_run, self.function_run) if run for caveat in run.caveats]
        known, reference = self.store.keep(("hit complexes", self.taxon), self._known)
        collections = self._collections()
        groups, results, background = self._test(KnownComplexes(known, wishes.variants), collections)

        shown = {name: shown_proteins(groups[name], results[name], self.design.ranked) for name in groups}
        ids, pairs = sorted(set().union(*shown.values())), self._bait_prey_pairs()
        predictions = self.store.frame("analysis.predictions", ids=ids, run=self.function_run and self.function_run.id)
        own = values.values_of(self.store, [*ids, *pairs["a"]], values.own_columns(snapshot.catalog, self.taxon))
        if colour and (str(colour) not in own or own[str(colour)].dtype.kind not in "iuf"):
            raise KbError(f"{colour} has no numbers for these proteins, so it cannot colour them")
        return Experiment(
            title=title,
            identifiers=found.identifiers,
            design=self.design,
            groups=groups,
            findings=results,
            shown=shown,
            network=network,
            weighed=lambda: snapshot.weighed,
            pairs=pairs,
            symbols=snapshot.symbols,
            predictions=predictions,
            own_values=own,
            value_label=found.hits.value_column,
            ranked_by=found.hits.ranked_by,
            colour=str(colour or ""),
            background=background,
            notes=self.notes,
            methods=self._methods(reference, collections, background, len(predictions) > 0),
            seed=wishes.seed,
        )

    def _collections(self) -> list[Collection]:
        if self.snapshot.annotations is None:
            self.notes.append("No GO annotations with an ontology are loaded for this organism.")
        return self.snapshot.collections(but=self.found.digest)

    def _test(
        self, complexes: KnownComplexes, collections: list[Collection]
    ) -> tuple[findings.Groups, dict[str, findings.Findings], str]:
        """Each group's proteins and findings, and what they were tested against."""
        found, wishes = self.found, self.wishes
        if self.design.ranked:
            groups = found.rankings(wishes.background)
            results = findings.of_rankings(groups, complexes, collections, wishes.sizes, wishes.seed, self.notes)
            return (
                groups,
                results,
                f"the {len(set().union(*(rows.index for rows in groups.values()))):,} ranked proteins",
            )
        groups, background = self.design.proteins(found.matched), found.background(wishes.background)
        self.untested = background.untested(found.proteins, self.snapshot.symbols)
        self.notes += untested_notes(self.untested)
        return groups, findings.of_lists(groups, complexes, collections, background.proteins), str(background)

    def _known(self) -> tuple[pd.DataFrame, str]:
        """Curated complexes, or GO's in their place, and those of the current run; and what the former are."""
        from kb.api.complexes.reference import curated_or_go

        tables, source = [pd.DataFrame(columns=["id", "name", "source", "status", "members", "family"])], ""
        if reference := curated_or_go(self.snapshot):
            source, sets = reference.source, reference.sets
            columns = {"id": reference.ids, "name": sets.names, "members": sets.members, "family": reference.ids}
            tables.append(pd.DataFrame(columns).assign(source=source, status="curated"))
        if run := self.complex_run:
            table = self.store.frame("complexes.of_run", run=run.id, variants=True)
            table["family"] = table["variant_of"].fillna(table["id"])
            table = table.assign(source=run.id, status=table["status"].fillna("predicted"), members=table["member_ids"])
            tables.append(table[tables[0].columns])
        return pd.concat(tables, ignore_index=True), source

    def _bait_prey_pairs(self) -> pd.DataFrame:
        pairs = self.found.matched[["bait", "id"]].rename(columns={"id": "b"})
        if self.wishes.bait:
            protein = search.one_protein(self.store, self.wishes.bait, self.taxon)
            pairs["a"], self.baits = protein.id, [protein.name]
            self.notes += search.remarks(protein)
        else:
            baits = identify(self.store, pairs.loc[pairs["bait"] != "", "bait"].unique(), self.taxon)
            if unknown := baits.loc[baits["id"].isna(), "identifier"].tolist():
                self.notes.append(f"These baits name no single protein, and have no edges: {', '.join(unknown)}.")
            self.baits = baits["identifier"].tolist()
            if len(aliases := baits.dropna(subset="alias")):
                taken = (f"{row.alias} was taken as {row.name}" for row in aliases.itertuples())
                self.notes.append(f"The bait {', '.join(taken)}.")
            pairs["a"] = pairs["bait"].map(baits.set_index("identifier")["id"])
        pairs = (
            pairs.assign(group=self.design.groups[pairs.index]).dropna(subset="a")[["a", "b", "group"]].astype("str")
        )
        # Of a ranking, the proteins that are shown are no preys.
        return pairs.head(0) if self.design.ranked else pairs

    def _methods(self, reference: str, collections: list[Collection], background: str, has_predictions: bool) -> str:
        found, catalog, selection, wishes = self.found, self.snapshot.catalog, self.snapshot.selection, self.wishes
        sentences = [
            f"Hits were analysed with ppikb {__version__}: {len(found.matched):,} of {len(found.identifiers):,} mapped "
            f"to {len(found.proteins):,} proteins of {organism_label(self.taxon)}.",
            *methods.choice_of_hits(found.hits, found.identifiers, self.baits),
            *methods.limits_of(selection),
        ]
        if self.design.by:
            sentences.append(
                f"Hits were grouped by {self.design.by}, and each group was tested and corrected by itself."
            )
        if found.has_network:
            sentences.append(methods.network_sources(catalog, selection))
        names = dict.fromkeys(collection.name for collection in collections if not collection.is_go)
        if tested := methods.what_was_tested(catalog, selection, reference, self.complex_run, list(names)):
            sentences.append(
                methods.ranked_test(found.hits.ranked_by, wishes.sizes, wishes.seed, tested)
                if self.design.ranked
                else methods.list_test(background, tested)
            )
            if self.untested:
                sentences.append(f"Hits outside that background ({len(self.untested):,}) were not tested.")
        if self.function_run and has_predictions:
            sentences.append(f"Functions were predicted by {methods.run_text(self.function_run)}.")
        return " ".join([*sentences, f"The network was laid out with seed {wishes.seed}."])
