"""What is loaded, and from where."""

from pathlib import Path

import pandas as pd
import streamlit as st

from kb import Dataset, KnowledgeBase
from kb.core import organism_label
from kb.dashboard.parts import jobs, table, text
from kb.dashboard.parts.table import Column
from kb.dashboard.site import Site

COUNTED = {
    "proteins": "proteins",
    "interactions": "interaction records",
    "annotations": "GO annotations",
    "complexes": "complexes",
    "predictions": "predicted functions",
    "structures": "structures",
}
DATASET_COLUMNS: dict[str, Column | str] = {
    "name": "Dataset",
    "holds": "Holds",
    "organism": "Organism",
    "stored": "Rows stored",
    "skipped": "Skipped",
    "release": "Release",
    "source": Column("From", "quiet"),
    "loaded": "Loaded",
}


def show(site: Site) -> None:
    catalog = site.catalog
    if not catalog.datasets:
        _welcome(site)
        return
    taxa = sorted({dataset.taxon for dataset in catalog.datasets.values() if dataset.taxon})
    text.heading("Overview", ", ".join(map(organism_label, taxa)))
    counts = site.recall(site.kb.browse.counts)
    text.tiles({label: counts[name] for name, label in COUNTED.items()})
    text.cards(
        [
            (
                text.link("Analyse a hit list", "hits"),
                "A list, a ranked table or several baits: complexes and pathways, with figures and methods.",
            ),
            (text.link("Browse complexes", "complexes"), "Ranked, named, and marked as known, extended or novel."),
            (text.link("Ask a question", "cypher"), "Ready-made queries, or Cypher of your own."),
        ]
    )
    text.section("Datasets")
    table.show(pd.DataFrame(map(_describe, catalog.datasets.values())), "datasets", DATASET_COLUMNS)
    text.notes(catalog.stale_notes)
    columns = {"name": table.PROTEIN, "description": table.DESCRIPTION}
    if runs := catalog.current_runs("centrality"):
        text.section("The most central proteins", f"by PageRank, from {runs[0].id}")
        central = site.recall(site.kb.centrality.table, runs[0].id).head(100).rename(columns={"protein": "id"})
        measures = {"degree": "Partners", "pagerank": "PageRank", "betweenness": "Betweenness", "core": "k-core"}
        table.show(central, "central proteins", columns | {name: Column(label) for name, label in measures.items()})
    elif counts["interactions"]:
        text.section("Hubs", text.link("Rank by PageRank and betweenness too", "runs", start="centrality"))
        table.show(site.recall(site.kb.browse.hubs), "hubs", {**columns, "partners": "Partners"})


def _describe(dataset: Dataset) -> dict[str, object]:
    return {
        "name": dataset.name,
        "holds": text.words(", ".join(dataset.contents)),
        "format": dataset.format,
        "organism": organism_label(dataset.taxon) if dataset.taxon else "",
        "stored": dataset.stored,
        "skipped": sum(dataset.skipped.values()),
        "release": dataset.release,
        "source": dataset.url or ("the starter set" if dataset.origin == "demo" else Path(dataset.file).name),
        "sha256": dataset.sha256,
        "loaded": dataset.time[:10],
    }


def _welcome(site: Site) -> None:
    text.heading("Overview", "The knowledge base is empty")
    text.notice("`ppikb demo` loads the human starter set, and `ppikb build human` downloads the current sources.")
    if not site.read_only:
        if st.button("Load the human starter set", type="primary"):
            jobs.start(site, "demo", KnowledgeBase.demo)
        jobs.outcome("demo")
        text.paragraph("Or", text.link("upload your own files", "upload") + ".")
