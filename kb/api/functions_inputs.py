"""What a function predictor is given, pulled from the knowledge base."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pandas as pd

from kb.annotations import Annotations
from kb.api.complexes_inputs import symbols
from kb.aspects import ASPECTS
from kb.errors import KbError
from kb.function.evidence import Evidence
from kb.function.funcat import CODE, FUNCAT, funcat_labels
from kb.function.labels import MIN_PROTEINS, Labels, flat_labels, go_labels
from kb.function.methods import MIN_LABELLED, Method
from kb.function.options import Options
from kb.graph.catalog import Run
from kb.network import Network
from kb.ontology import Ontology
from kb.organisms import organism_label
from kb.selection import ALL_ORGANISMS, Selection
from kb.sets import ProteinSets
from kb.store import pull

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase

YEAST = 4932
ROUGH_BELOW = 300  # labelled proteins
GO, SLIM, LABELS = "go", "slim", "labels"


@dataclass(frozen=True)
class Inputs:
    """A method and its options on one organism."""

    kb: "KnowledgeBase"
    method: Method
    selection: Selection
    options: Options

    @classmethod
    def settled(cls, kb: "KnowledgeBase", method: Method, selection: Selection | None, options: Options) -> "Inputs":
        """With the organism decided, and the run of complexes if one is needed."""
        selection, catalog = selection or Selection(), kb.store.catalog()
        if options.complexes and "complexes" not in method.reads:
            raise KbError(f"{method.name} uses no complexes; ensemble and module do")
        if options.network_only and method.reads[0] != "network":
            raise KbError(f"{method.name} works on {method.reads[0]}, which --network-only leaves out")
        run = kb.complexes.run(options.complexes) if options.complexes else None
        if selection.taxon is None and not selection.datasets and not selection.around:
            if run:
                selection = replace(selection, taxon=run.taxon)
            elif method.reads[0] != "network" and not catalog.holding("interactions"):
                selection = replace(selection, taxon=catalog.organism_of(content="annotations"))
        selection = pull.settle(kb.store, selection)
        if run and selection.taxon not in (run.taxon, ALL_ORGANISMS):
            raise KbError(f"the run {run.id} is about another organism: {run.selection}")
        if not run and method.reads[0] == "complexes" and (made := catalog.newest_runs("complexes", selection.taxon)):
            options = replace(options, complexes=made[0].id)
        return cls(kb, method, selection, options)

    @property
    def taxon(self) -> int:
        return self.selection.taxon or 0

    @property
    def reads(self) -> tuple[str, ...]:
        return ("network",) if self.options.network_only else self.method.reads

    @property
    def min_score(self) -> float:
        return self.method.min_score if self.options.min_score is None else self.options.min_score

    def uses(self) -> list[str]:
        """The contents of datasets that the result depends on."""
        contents = {"network": ["interactions"], "complexes": ["complex"], "structures": self.kb.structures.USES}
        of_labels = ["label"] if self._vocabulary() in (FUNCAT, LABELS) else ["annotations", "terms"]
        chooses = ["label"] * (self.method.small_vocabulary and not self.options.labels)
        return sorted({*of_labels, *chooses, *(content for kind in self.reads for content in contents[kind])})

    def evidence(self, like: Evidence | None = None) -> Evidence:
        """For a comparison, over the proteins of another method's evidence; then a network is not insisted on."""
        store, needed, network = self.kb.store, self.reads[0], Network.from_edges([], [])
        loaded = "network" in self.reads and store.catalog().holding("interactions", self.taxon)
        if like and len(like.network):
            network = like.network
        elif loaded or (needed == "network" and not like):
            network = pull.network(store, self.selection)
        complexes = self._complexes() if "complexes" in self.reads else None
        structures = self._structures() if "structures" in self.reads else None
        if needed == "complexes" and not complexes:
            raise KbError(f"{self._organism()} has no complexes: run `ppikb complexes`, or load curated ones")
        if needed == "structures" and not structures:
            raise KbError(f"no structures of {self._organism()} are similar: load some, then run `ppikb similarity`")
        near = network.index if self.selection.around and len(network) else None  # nothing further was asked for
        return Evidence(network, complexes, structures, symbols(self.kb), like.proteins if like else near)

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
        return usable, notes + self._circularity()

    def _vocabulary(self) -> str:
        asked, catalog = self.options.labels, self.kb.store.catalog()
        if asked:
            return asked
        has_go = catalog.holding("annotations", self.taxon) and catalog.ontology
        if (self.method.small_vocabulary and not self.options.aspects) or not has_go:
            coded = self._label_rows()["term"].str.fullmatch(CODE)
            if len(coded) and (coded.any() or not has_go):
                return FUNCAT if coded.any() else LABELS
        return SLIM if self.method.small_vocabulary else GO

    def _label_rows(self) -> pd.DataFrame:
        def read() -> pd.DataFrame:
            rows = pull.set_table(self.kb.store, "label", self.taxon).explode("members")
            columns = {"protein": rows["members"], "term": rows["accession"], "name": rows["name"]}
            return pd.DataFrame(columns, dtype="str").reset_index(drop=True)

        return self.kb.store.remember(("label rows", self.taxon), read)

    def _loaded_labels(self, vocabulary: str, evidence: Evidence) -> Labels:
        if self.options.aspects:
            raise KbError(f"only GO has aspects, and the labels are {vocabulary}")
        if (rows := self._label_rows()).empty:
            raise KbError(f"no table of proteins and their {vocabulary} is loaded for {self._organism()}")
        if vocabulary == FUNCAT:
            return funcat_labels(rows, evidence.proteins)
        return flat_labels(rows, evidence.proteins, "label")

    def _go_labels(self, vocabulary: str, evidence: Evidence, min_proteins: int) -> list[Labels]:
        store = self.kb.store
        if (ontology := pull.ontology(store)) is None:
            raise KbError("no ontology is loaded: load go-basic.obo and a file of annotations, or try `ppikb demo`")
        slim = None if vocabulary == GO else self._slim(ontology, vocabulary)
        if (annotations := pull.annotations(store, self.taxon)) is None:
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
            preferred = ["goslim_yeast"] * (self.taxon == YEAST) + ["goslim_generic"]
            return next((ontology.subset(name) for name in preferred if name in slims), None)
        if asked not in slims:
            raise KbError(f"{asked!r} names no labels: choose from {', '.join([GO, SLIM, FUNCAT, LABELS, *slims])}")
        return ontology.subset(asked)

    def _complexes(self) -> ProteinSets:
        """The module method judges one collection; for the ensemble, a run adds to the curated complexes."""
        run = self.kb.complexes.sets(self.options.complexes) if self.options.complexes else ProteinSets([], [])
        if self.options.complexes and self.reads[0] == "complexes":
            return run
        curated = pull.sets(self.kb.store, "complex", self.taxon)
        return ProteinSets.of([*curated, *run], [*(curated.names or ()), *(run.names or ())])

    def _structures(self) -> Network:
        pairs = self.kb.structures.protein_similarities(self.taxon, scaled=True)
        pairs = pairs[pairs["score"] > 0]
        return Network.from_edges(pairs["a"], pairs["b"], pairs["score"])

    def _circularity(self) -> list[str]:
        runs: list[Run] = self.kb.store.catalog().newest_runs("interactions", self.taxon)
        weighted = self.selection.weights == "confidence" and runs and set(ASPECTS) & set(runs[0].summary["features"])
        if weighted or (self.options.complexes and self.kb.complexes.caution(self.options.complexes)):
            return [
                "the network is weighted by confidences that use GO, so scores and their evaluation are circular; "
                "`ppikb score-interactions --no-go` gives weights that are free of it"
            ]
        return []

    def _organism(self) -> str:
        return organism_label(self.taxon) if self.taxon > 0 else "the selected proteins"
