"""What a function predictor is given, pulled from the knowledge base."""

from dataclasses import dataclass, replace

import pandas as pd

from kb.api.structures import Structures
from kb.core import ALL_ORGANISMS, ASPECTS, Selection, organism_label
from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.ontology import Ontology
from kb.core.sets import ProteinSets
from kb.errors import KbError
from kb.function.evidence import Evidence
from kb.function.funcat import CODE, FUNCAT, funcat_labels
from kb.function.labels import MIN_PROTEINS, Labels, flat_labels, go_labels
from kb.function.methods import MIN_LABELLED, FunctionMethod
from kb.function.options import Options
from kb.graph.catalog import OF_STRUCTURES
from kb.store.snapshot import Snapshot
from kb.store.store import Store

YEAST = 4932
ROUGH_BELOW = 300  # labelled proteins
GO, SLIM, LABELS = "go", "slim", "labels"


@dataclass(frozen=True)
class Inputs:
    """A method and its options on one organism."""

    snapshot: Snapshot
    method: FunctionMethod
    options: Options

    @classmethod
    def settled(cls, store: Store, method: FunctionMethod, selection: Selection | None, options: Options) -> "Inputs":
        """With the organism decided, and the run of complexes if one is needed."""
        selection, catalog = selection or Selection(), store.catalog()
        if options.complexes and "complexes" not in method.reads:
            raise KbError(f"{method.name} uses no complexes; ensemble and module do")
        if options.network_only and method.reads[0] != "network":
            raise KbError(f"{method.name} works on {method.reads[0]}, which --network-only leaves out")
        run = catalog.run("complexes", options.complexes) if options.complexes else None
        if selection.taxon is None and not selection.datasets and not selection.around:
            if run:
                selection = replace(selection, taxon=run.taxon)
            elif method.reads[0] != "network" and not catalog.holding("interactions"):
                selection = replace(selection, taxon=catalog.organism_of(content="annotations"))
        snapshot = Snapshot(store, selection)
        if run and snapshot.taxon not in (run.taxon, ALL_ORGANISMS):
            raise KbError(f"the run {run.id} is about another organism: {run.selection}")
        if not run and method.reads[0] == "complexes":
            run = snapshot.current("complexes")
        return cls(snapshot, method, replace(options, complexes=run.id if run else None))

    @property
    def taxon(self) -> int:
        return self.snapshot.taxon

    @property
    def reads(self) -> tuple[str, ...]:
        return ("network",) if self.options.network_only else self.method.reads

    @property
    def min_score(self) -> float:
        return self.method.min_score if self.options.min_score is None else self.options.min_score

    def uses(self) -> list[str]:
        """The contents of datasets that the result depends on."""
        curated = [] if self._only_a_run_of_complexes else ["complex"]
        contents = {"network": ["interactions"], "complexes": curated, "structures": list(OF_STRUCTURES)}
        uses = {content for kind in self.reads for content in contents[kind]}
        uses |= {"label"} if self._vocabulary() in (FUNCAT, LABELS) else {"annotations", "terms"}
        if self.method.small_vocabulary and not self.options.labels:  # loaded labels would be preferred
            uses.add("label")
        return sorted(uses)

    @property
    def _only_a_run_of_complexes(self) -> bool:
        """The module method judges one collection; for the ensemble, a run adds to the curated complexes."""
        return bool(self.options.complexes) and self.reads[0] == "complexes"

    def evidence(self, like: Evidence | None = None) -> Evidence:
        """For a comparison, over the proteins of another method's evidence; then a network is not insisted on."""
        snapshot, needed, network = self.snapshot, self.reads[0], Network.from_edges([], [])
        loaded = "network" in self.reads and snapshot.network_datasets
        if like and len(like.network):
            network = like.network
        elif loaded or (needed == "network" and not like):
            network = snapshot.weighed
        complexes = self._complexes() if "complexes" in self.reads else None
        structures = self._structures() if "structures" in self.reads else None
        if needed == "complexes" and not complexes:
            raise KbError(f"{self._organism()} has no complexes: run `ppikb complexes`, or load curated ones")
        if needed == "structures" and not structures:
            raise KbError(f"no structures of {self._organism()} are similar: load some, then run `ppikb similarity`")
        # Nothing further was asked for.
        near = network.index if snapshot.selection.is_local and len(network) else snapshot.within
        return Evidence(network, complexes, structures, snapshot.symbols, like.proteins if like else near)

    def labels(self, evidence: Evidence, testing: bool = False) -> tuple[list[Labels], list[str]]:
        """One for each aspect that can be learnt, and what the user should be told about them."""
        vocabulary, demanding = self._vocabulary(), testing or self.method.calibrated
        least = self.options.min_proteins or (MIN_PROTEINS if demanding else 1)
        if vocabulary in (FUNCAT, LABELS):
            found, lack = [self._loaded_labels(vocabulary, evidence)], "labels"
        else:
            found, lack = self._go_labels(vocabulary, evidence, least), f"terms that {least} or more of them share"
        usable, notes = [], []
        for labels in found:
            aspect, count = labels.aspect.replace("_", " "), len(labels.labelled)
            if count < (needed := MIN_LABELLED if demanding else 1):
                notes.append(
                    f"{aspect}: {count} of the {len(evidence.proteins):,} proteins have {lack}; it takes {needed}"
                )
                continue
            usable.append(labels)
            if self.method.calibrated and count < ROUGH_BELOW:
                notes.append(f"{aspect}: only {count} proteins have {lack}, so the probabilities are rough")
            if labels.aspect in ASPECTS and labels.evidence == "all" and self.options.evidence == "auto":
                notes.append(
                    f"{aspect}: too few proteins have experimental evidence, so electronic annotations are used too"
                )
        if not usable:
            raise KbError(f"there is too little to learn from ({'; '.join(notes)})")
        return usable, [f"{note[0].upper()}{note[1:]}." for note in notes]

    def _vocabulary(self) -> str:
        asked, catalog = self.options.labels, self.snapshot.catalog
        if asked:
            return asked
        has_go = catalog.holding("annotations", self.taxon) and catalog.ontology
        if (self.method.small_vocabulary and not self.options.aspects) or not has_go:
            coded = self._label_rows()["term"].str.fullmatch(CODE)
            if len(coded) and (coded.any() or not has_go):
                return FUNCAT if coded.any() else LABELS
        return SLIM if self.method.small_vocabulary else GO

    def _label_rows(self) -> pd.DataFrame:
        rows = self.snapshot.set_table("label").explode("members")
        columns = {"protein": rows["members"], "term": rows["accession"], "name": rows["name"]}
        return pd.DataFrame(columns, dtype="str").reset_index(drop=True)

    def _loaded_labels(self, vocabulary: str, evidence: Evidence) -> Labels:
        if self.options.aspects:
            raise KbError(f"only GO has aspects, and the labels are {vocabulary}")
        if (rows := self._label_rows()).empty:
            raise KbError(f"no table of proteins and their {vocabulary} is loaded for {self._organism()}")
        if vocabulary == FUNCAT:
            return funcat_labels(rows, evidence.proteins)
        return flat_labels(rows, evidence.proteins, "label")

    def _go_labels(self, vocabulary: str, evidence: Evidence, min_proteins: int) -> list[Labels]:
        store = self.snapshot.store
        if (ontology := self.snapshot.ontology) is None:
            raise KbError("no ontology is loaded: load go-basic.obo and a file of annotations, or try `ppikb demo`")
        slim = None if vocabulary == GO else self._slim(ontology, vocabulary)
        if (annotations := self.snapshot.annotations) is None:
            raise KbError(f"no GO annotations are loaded for {self._organism()}: load its GAF or gene2go file")
        negations = Annotations.of(store.frame("functions.negations", taxon=self.taxon).astype("str"), ontology)
        return [
            go_labels(
                annotations,
                evidence.proteins,
                aspect,
                evidence=self.options.evidence,
                slim=slim,
                negations=negations,
                min_proteins=min_proteins,
            )
            for aspect in self.options.aspects or ASPECTS
        ]

    def _slim(self, ontology: Ontology, asked: str) -> list[str] | None:
        """None where the ontology names no slims: it may be one itself."""
        slims = sorted({name for names in ontology.terms.get("subsets", ()) for name in names if "slim" in name})
        if asked == SLIM:
            preferred = ["goslim_yeast", "goslim_generic"] if self.taxon == YEAST else ["goslim_generic"]
            return next((ontology.subset(name) for name in preferred if name in slims), None)
        if asked not in slims:
            raise KbError(f"{asked!r} names no labels: choose from {', '.join([GO, SLIM, FUNCAT, LABELS, *slims])}")
        return ontology.subset(asked)

    def _complexes(self) -> ProteinSets:
        snapshot, run_id = self.snapshot, self.options.complexes
        run = snapshot.complexes_of(snapshot.catalog.runs[run_id]) if run_id else ProteinSets([], [])
        if self._only_a_run_of_complexes:
            return run
        curated = snapshot.sets("complex")
        return ProteinSets.of([*curated, *run], [*(curated.names or ()), *(run.names or ())])

    def _structures(self) -> Network:
        pairs = Structures(self.snapshot.store).protein_similarities(self.taxon, scaled=True)
        pairs = pairs[pairs["score"] > 0]
        return Network.from_edges(pairs["a"], pairs["b"], pairs["score"])

    def _organism(self) -> str:
        return organism_label(self.taxon) if self.taxon > 0 else "the selected proteins"
