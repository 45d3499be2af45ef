"""analyze."""

from pathlib import Path
from typing import Annotated

import typer

from kb.cli import options
from kb.cli.output import note, print_json, print_table, say, show_notes
from kb.core import first_few
from kb.output.files import format_of


def analyze(
    context: typer.Context,
    *,
    hits: Annotated[Path, typer.Argument(help="A list of proteins, or a table such as MaxQuant's or SAINT's.")],
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output", "-o", help="The report (.html), figure (.svg, .pdf, .png) or tables (.xlsx, .json); repeatable."
        ),
    ] = None,
    bait: Annotated[
        str | None,
        typer.Option(help="The protein that pulled the hits down; in a table of several baits, the one to take."),
    ] = None,
    background: options.Background = None,
    variants: options.Variants = False,
    seed: options.Seed = 0,
    reading: Annotated[dict, options.READING.only("id_column", "value", "where", "max_bfdr", "correct", "sheet")],
    selection: options.WholeNetwork,
    as_json: options.Json = False,
) -> None:
    """Report on a hit list: its network, complexes, enrichment and predicted functions. Stores nothing."""
    analysis = options.open_kb(context).analyze(
        hits, selection=selection, bait=bait, seed=seed, background=background, variants=variants, **reading
    )
    for file in output or ():
        format_of(file, analysis.formats())  # before any is written
    show_notes(analysis)
    for file in output or ():
        analysis.save(file)
        note(f"Wrote {file}")
    if as_json:
        print_json(analysis.to_dict())
        return

    say(analysis.summary)
    for status, rows in analysis.identifiers.groupby("status"):
        if status != "matched":
            say(f"{len(rows):,} {status}: {first_few(rows['identifier'], 20)}")
    distinct = analysis.complexes[analysis.complexes["like"].isna() | variants]  # others repeat a stronger one's hits
    shown = {
        "Complexes": distinct[["name", "status", "found", "subunits", "fdr", "median_value"]],
        "GO enrichment": analysis.enrichment[["term", "name", "count", "term_size", "fdr"]],
        "Predicted functions": analysis.predictions[["protein", "name", "score"]],
    }
    for title, table in shown.items():
        if len(table):
            say(f"\n{title}")
            print_table(table.dropna(axis="columns", how="all"), limit=10, indent="  ")
