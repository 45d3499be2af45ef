"""enrich."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb import KbError, ReadOptions
from kb.cli import options
from kb.cli.output import brief, note, print_table, report, say, show_notes
from kb.core import counted

if TYPE_CHECKING:
    from kb import EnrichmentReport

SHOWN, FEWEST_OF_EACH = 60, 10


def enrich(
    context: typer.Context,
    *,
    sets: Annotated[str, typer.Argument(help="A list or table of proteins, lists side by side, sets, or a run.")],
    background: options.Background = None,
    fdr: Annotated[float | None, typer.Option(help="The highest false discovery rate to report; 0.05.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every term, not one of each group.")] = False,
    seed: options.Seed = 0,
    design: Annotated[dict, options.DESIGN],
    selection: options.WholeNetwork,
    gene_sets: Annotated[
        list[Path] | None,
        typer.Option("--sets", help="A file of gene sets to test; repeatable.", rich_help_panel=options.NO_DATABASE),
    ] = None,
    go: options.Go = None,
    network: options.NetworkFile = None,
    reading: Annotated[
        dict, options.READING.only("format", "id_column", "value", "where", "max_bfdr", "correct", "sheet")
    ],
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Find the GO terms, pathways and other sets that lists of proteins, or a whole ranking, are enriched for."""
    reading["by"] = design.pop("by", None)
    if go or gene_sets:
        from kb.api.files import enrich_files

        options.refuse_database_options(selection)
        read = ReadOptions(taxon=selection.taxon, **reading)
        found = enrich_files(
            sets, go or (), network, background, fdr, every, read, selection, gene_sets or (), seed=seed, **design
        )
    elif network:
        raise KbError("--network goes with --go or --sets; the knowledge base has its own, which --dataset narrows")
    else:
        area = options.open_kb(context).complexes
        found = area.enrich(sets, selection, background, fdr, every, ReadOptions(**reading), seed=seed, **design)

    tell, significant = note if as_json or output else say, found.significant(every=True)
    enriched = f"{significant['set'].nunique():,} of {len(found.sets):,} sets are enriched"
    if found.ranked:
        enriched = f"{counted(len(significant), 'set moves', 'sets move')} up or down"
    tell(f"{enriched} at FDR {found.max_fdr:g}; background: {found.background}; {found.terms_tested:,} terms tested")
    if as_json or output:
        report(found.terms, as_json, output)
    else:
        _print_terms(found, every)
    show_notes(found)


def _print_terms(found: "EnrichmentReport", every: bool) -> None:
    figures = ["size", "es", "nes"] if found.ranked else ["count", "set_size", "term_size"]
    columns = ["set_name", "term", "name", *figures, "p", "fdr", "similar", "proteins"]
    columns = columns[1:] if found.ranked and len(found.sets) == 1 else columns
    collections = found.significant(every).groupby("collection", sort=False)
    for name, terms in collections:
        if len(collections) > 1:
            say(f"\n{name}")
        print_table(brief(terms[columns]), None if every else max(SHOWN // len(collections), FEWEST_OF_EACH))
