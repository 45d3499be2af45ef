"""GO enrichment of a user's sets, from the knowledge base or from files alone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from kb.api.complexes_files import File, Files
from kb.complexes.description import renamed
from kb.enrichment import Enricher
from kb.errors import KbError
from kb.graph.catalog import Run
from kb.loaders.hits import hits_of
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.parsing.sample import Known, Sample
from kb.loaders.parsing.text import Text
from kb.loaders.protein_sets import format_for_sets
from kb.loaders.readers import saint
from kb.progress import Progress, silent
from kb.selection import Selection
from kb.sets import ProteinSets

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase

Sets = File | ProteinSets | Mapping[str, Iterable[str]] | Iterable[str]
_DETECTED = "the proteins of the whole table"
ANNOTATED = "annotated"  # as a background: every protein with a GO annotation


@dataclass(frozen=True, eq=False, repr=False)
class EnrichmentReport:
    """`terms` is Enrichment.terms, with `set` counted from 1, `set_name`, `background_size`, and proteins by symbol."""

    terms: pd.DataFrame
    sets: pd.DataFrame  # set, set_name, size, tested (its members in the background), best_term
    background: str  # in words
    background_size: int
    terms_tested: int
    outside: list[str]  # members that the background lacks, and that were left out
    caution: str = ""
    notes: list[str] = field(default_factory=list)  # how the files were read, and what was left out of them

    def __repr__(self) -> str:
        return f"<EnrichmentReport: {len(self.terms):,} terms for {len(self.sets):,} sets, against {self.background}>"


def enrich_files(
    sets: File,
    go: Sequence[File],
    network: File | None = None,
    background: File | None = None,
    max_fdr: float = 0.05,
    every: bool = False,
    options: ReadOptions = DEFAULTS,
    selection: Selection | None = None,
    progress: Progress = silent,
) -> EnrichmentReport:
    """With no database: `go` is the ontology, the annotations and any identifier tables. The background is a file of
    proteins, else the network's, else every annotated one."""
    listed = None if background in (None, ANNOTATED) else background
    remarks = _Remarks(progress)
    whole = _whole_table(sets, background, options)
    reading = {sets: whole or options}
    files = Files(network, [sets, listed], go, ReadOptions(taxon=options.taxon), remarks, reading, selection)
    assert files.annotations is not None
    if whole:
        proteins, described = files.sets(sets).proteins(), _DETECTED
    elif listed is not None:
        proteins, described = files.sets(listed).proteins(), f"the proteins of {Path(listed).name}"
    elif files.network is not None and background is None:
        proteins, described = list(files.network.proteins), "the network's proteins"
    else:
        proteins, described = files.annotations.table["protein"].unique().tolist(), "all annotated proteins"
    tested = files.sets(sets, options if whole else None)
    report = _report(tested, Enricher(files.annotations, proteins), described, files.symbols, max_fdr, every)
    return replace(report, notes=remarks.said)


def enrichment_report(
    kb: "KnowledgeBase",
    sets: Sets,
    selection: Selection | None,
    background: File | Sequence[str] | None,
    max_fdr: float,
    every: bool,
    options: ReadOptions,
) -> EnrichmentReport:
    from kb.api import complexes_inputs as inputs
    from kb.store import pull

    store, catalog = kb.store, kb.store.catalog()
    if catalog.ontology is None or not catalog.holding("annotations"):
        raise KbError("enrichment needs GO: load an OBO and a GAF file, try `ppikb demo`, or give the files with --go")
    if isinstance(sets, Mapping):
        sets = ProteinSets.of(sets.values(), sets)
    elif not isinstance(sets, str | PathLike | ProteinSets | Run):
        sets = ProteinSets.of([sets])
    run = None if isinstance(sets, ProteinSets) else inputs.named_run(kb, sets)
    selection = selection or Selection()
    if run and selection == Selection():
        taxon = run.taxon
    elif selection.taxon is None and not catalog.holding("interactions"):
        taxon = catalog.organism_of(content="annotations")
    else:
        taxon = pull.settle(store, selection).taxon or 0
    if (annotations := pull.annotations(store, taxon)) is None:
        raise KbError("no GO annotations are loaded for this organism")

    remarks = _Remarks(kb.progress)
    if whole := not run and _whole_table(sets, background, options, kb.known_names):
        proteins, unmatched = inputs.identified(kb, sets, taxon, options=whole, progress=silent)
        enricher, described = Enricher(annotations, set(proteins.proteins()) - set(unmatched)), _DETECTED
    elif background is None and run and selection == Selection():
        enricher, described = Enricher(annotations, inputs.network_of(kb, run).proteins), "the network's proteins"
    elif background is None and catalog.holding("interactions", taxon):
        key, described = ("enricher", selection), "the network's proteins"
        enricher = store.remember(key, lambda: Enricher(annotations, pull.network(store, selection).proteins))
    elif background is None or (isinstance(background, str) and background == ANNOTATED):
        enricher, described = Enricher(annotations, annotations.table["protein"].unique()), "all annotated proteins"
    else:
        listed = background if isinstance(background, str | PathLike) else ProteinSets.of([background])
        proteins, unmatched = inputs.identified(kb, listed, taxon, progress=remarks)
        enricher, described = Enricher(annotations, set(proteins.proteins()) - set(unmatched)), "the given proteins"

    tested = kb.complexes.sets(run) if run else inputs.identified(kb, sets, taxon, options=options, progress=remarks)[0]
    caution = kb.complexes.caution(run) if run else ""
    return replace(
        _report(tested, enricher, described, inputs.symbols(kb), max_fdr, every, caution), notes=remarks.said
    )


class _Remarks:
    """Passes remarks on as progress, and keeps them for the report."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self.said = progress, list[str]()

    def __call__(self, message: str, fraction: float | None = None) -> None:
        self.said.append(message)
        self._progress(message, fraction)


def _whole_table(
    sets: File | ProteinSets, background: object, options: ReadOptions, known: Known | None = None
) -> ReadOptions | None:
    """How to read all of a table in which a condition chooses the hits, if `analyze` takes it as the background."""
    if background is not None or isinstance(sets, ProteinSets):
        return None
    sample = Sample(Text.open(sets, options.sheet), known)
    if not (options.where or saint.recognise(sample)) or format_for_sets(sample, options) not in ("list", "maxquant"):
        return None
    hits = hits_of(sample, options)
    return None if hits.detected is None else replace(options, where=(), max_bfdr=1)


def _report(
    sets: ProteinSets,
    enricher: Enricher,
    background: str,
    symbols: Mapping[str, str],
    max_fdr: float,
    every: bool,
    caution: str = "",
) -> EnrichmentReport:
    inside: Collection[str] = set(enricher.background)
    tested = [sum(protein in inside for protein in members) for members in sets]
    if not any(tested):
        raise KbError(f"no member of any set is among {background}: check the organism and the kind of identifier")
    if not enricher.matrix.nnz:
        raise KbError(f"none of {background} has a GO annotation: check the organism and the kind of identifier")
    found = enricher(sets, max_fdr)
    names = pd.Series(sets.names or [f"set {number + 1}" for number in range(len(sets))], dtype="str")
    overview = pd.DataFrame({"set": names.index + 1, "set_name": names, "size": sets.sizes, "tested": tested})

    terms = renamed(found.terms(every), symbols).drop(columns=["log_p", "depth", "is_complex"])
    terms.insert(1, "set_name", names.array[terms["set"]])
    terms.insert(terms.columns.get_loc("fold"), "background_size", len(inside))
    return EnrichmentReport(
        terms.assign(set=terms["set"] + 1),
        overview.assign(best_term=found.names()),
        background,
        len(inside),
        found.terms_tested,
        sorted(symbols.get(protein, protein) for protein in sets.proteins() if protein not in inside),
        caution,
    )
