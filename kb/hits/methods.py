"""The sentences of a methods paragraph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from kb.core import Selection, counted, first_few
from kb.enrichment.sizes import Sizes
from kb.graph.catalog import Catalog
from kb.graph.entries import Dataset, Run
from kb.hits.complexes import MAX_FDR
from kb.loaders.hits import Hits

_NAMED = 20


def choice_of_hits(hits: Hits, identifiers: pd.DataFrame, baits: list[str]) -> list[str]:
    """Sentences on every filter, cut-off, bait, removal and correction."""
    sentences = [f"The input was read as {hits.reading}."]
    if hits.conditions:
        sentences.append(f"Rows were kept if {' and '.join(hits.conditions)}.")
    if baits:
        sentences.append(f"The {'bait was' if len(baits) == 1 else 'baits were'} {', '.join(baits)}.")
    if removed := Counter(hits.filtered) + Counter(hits.skipped["reason"]):
        reasons = "; ".join(f"{reason}, {count:,}" for reason, count in removed.items())
        sentences.append(f"Of {counted(hits.rows, 'entry', 'entries')}, {removed.total():,} were removed ({reasons}).")
    if hits.corrections:
        pairs = (f"{written} to {meant}" for written, meant in hits.corrections.items())
        sentences.append(f"Identifiers were corrected: {', '.join(pairs)}.")
    if len(aliases := identifiers[identifiers["status"] == "matched"].dropna(subset="alias").drop_duplicates("alias")):
        pairs = (f"{row.alias} as {row.name}" for row in aliases.itertuples())
        sentences.append(f"{counted(len(aliases), 'name')} matched through an alias ({first_few(pairs, _NAMED)}).")
    if len(unused := identifiers.loc[identifiers["status"] != "matched", "status"].value_counts()):
        by_status = "; ".join(f"{status}, {count:,}" for status, count in unused.items())
        sentences.append(f"Hits that named no single protein were left out ({by_status}).")
    return sentences


def network_sources(catalog: Catalog, selection: Selection) -> str:
    sources = _cited(catalog, selection, "interactions")
    if limits := str(replace(selection, datasets=(), taxon=None, within=())).partition(", ")[2]:
        sources += f" ({limits})"
    return f"Known interactions came from {sources}."


def limits_of(selection: Selection) -> list[str]:
    return [f"Only proteins within {' and '.join(selection.within)} were considered."] if selection.within else []


def what_was_tested(
    catalog: Catalog, selection: Selection, reference: str, complex_run: Run | None, collections: Sequence[str]
) -> str:
    """`reference` says which the known complexes are, and `collections` names datasets of sets."""
    tested = [f"complexes from {_cited(catalog, selection, 'complex') or reference}"] if reference else []
    if complex_run:
        tested.append(f"complexes predicted by {run_text(complex_run)}")
    tested += [f"the sets of {_dataset_text(catalog.dataset(name))}" for name in collections]
    if catalog.ontology and (annotations := _cited(catalog, selection, "annotations")):
        ontology = _dataset_text(catalog.ontology)
        tested.append(f"GO terms of {ontology}, with annotations from {annotations} propagated over is_a and part_of")
    return "; ".join(tested)


def list_test(background: str, tested: str) -> str:
    return (
        f"Over-representation against {background} was tested by the hypergeometric test with "
        f"Benjamini-Hochberg correction (FDR {MAX_FDR}), for complexes and within each collection, for: {tested}."
    )


def ranked_test(ranked_by: str, sizes: Sizes, seed: int, tested: str) -> str:
    from kb.enrichment.ranked.null import DRAWS

    return (
        f"Proteins were ranked by {ranked_by}, with no threshold and with ties as one step. Sets of "
        f"{sizes.least_of(False):,} to {sizes.most:,} ranked members, and complexes of {sizes.least_of(True):,} or "
        f"more, were tested by the weighted running sum of Subramanian and others (2005) against {DRAWS:,} random sets "
        f"(seed {seed}), extended by a large-deviation approximation for small p-values, with Benjamini-Hochberg "
        f"correction (FDR {MAX_FDR}), for complexes and within each collection, for: {tested}."
    )


def run_text(run: Run) -> str:
    settings = [f"{name} {value}" for name, value in (run.parameters | {"seed": run.seed}).items() if value is not None]
    details = [f"ppikb {run.version}", f"run {run.id} on {run.selection}", *settings]
    return f"the {run.method} method ({', '.join(details)})"


def _cited(catalog: Catalog, selection: Selection, content: str) -> str:
    return ", ".join(map(_dataset_text, catalog.used_datasets(selection, [content])))


def _dataset_text(dataset: Dataset) -> str:
    version = f"release {dataset.release}" if dataset.release else f"loaded {dataset.time[:10]}"
    return f"{dataset.name} ({version})"
