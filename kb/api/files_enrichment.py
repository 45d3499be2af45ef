"""Enrichment from files alone, with no database."""

from collections.abc import Sequence
from pathlib import Path

from kb.api.complexes_files import Files
from kb.core import Selection
from kb.enrichment.background import NAMED, Background, choose_background
from kb.enrichment.collection import Collection
from kb.enrichment.report import EnrichmentReport, Wanted, ranked_report, report
from kb.enrichment.sizes import Sizes
from kb.errors import KbError
from kb.hits.design import NOT_A_RANKING, as_sets, design_of
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.protein_sets import labels, one_list
from kb.output.files import File


def enrich_files(
    sets: File,
    go: Sequence[File] = (),
    network: File | None = None,
    background: File | None = None,
    max_fdr: float | None = None,
    every: bool = False,
    options: ReadOptions = DEFAULTS,
    selection: Selection | None = None,
    gene_sets: Sequence[File] = (),
    ranked: bool | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    seed: int = 0,
) -> EnrichmentReport:
    """As kb.complexes.enrich. `go` is the ontology, the annotations and any identifier tables; `gene_sets` are GMTs."""
    wanted = Wanted(max_fdr, every, ranked, Sizes.of(min_size, max_size), seed)
    listed, gmts = None if background in NAMED else background, list(dict.fromkeys(map(str, gene_sets)))
    name, hits = one_list(sets, options) or ("", None)
    design = design_of(hits, ranked) if hits else None
    if ranked and not design:
        raise KbError(NOT_A_RANKING)
    paths = [listed, *gmts, None if hits is not None else sets]
    files = Files(network, paths, go, ReadOptions(taxon=options.taxon), {sets: options}, selection, hits=hits)
    collections = [] if files.annotations is None else [Collection.of_go(files.annotations)]
    collections += map(files.collection, gmts, labels(gmts))
    if not collections:
        raise KbError("give GO's files with --go, or gene sets with --sets")

    def chosen_background(measured: list[str] | None) -> Background:
        asked = files.sets(listed).proteins() if listed else background and str(background)
        in_sets = (protein for collection in collections for protein in collection.members.proteins)
        chosen = choose_background(asked or None, measured, lambda: files.network, files.annotations)
        return chosen or Background.of(in_sets, "proteins of the gene sets")

    if hits is None or design is None:
        return report(files.sets(sets), collections, chosen_background(None), files.symbols, files.notes, wanted)
    rows = hits.table.assign(id=files.proteins_of(hits.table["candidates"])).dropna(subset="id")
    notes = [f"{Path(sets)}: {note}" for note in design.with_reading(hits.remarks)] + files.notes
    if design.ranked:
        rows = rows[rows["id"].isin(chosen_background(None).proteins)] if background else rows
        rankings = {group or name: its_rows["score"] for group, its_rows in design.proteins(rows).items()}
        return ranked_report(rankings, collections, files.symbols, notes, wanted)
    measured = files.proteins_of(hits.detected).dropna().tolist() if hits.detected else None
    tested = as_sets(design.proteins(rows), name)
    return report(tested, collections, chosen_background(measured), files.symbols, notes, wanted)
