"""analyze and expand."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb import KbError
from kb.cli import options
from kb.cli.output import brief, note, print_json, print_table, report, say, show_notes
from kb.core import first_few
from kb.output.files import format_of

if TYPE_CHECKING:
    import pandas as pd

    from kb import Analysis

SHOWN, CANDIDATES_SHOWN = 10, 25


def analyze(
    context: typer.Context,
    *,
    hits: Annotated[
        Path, typer.Argument(help="A list of proteins, or a table such as DESeq2's, MAGeCK's, MaxQuant's or SAINT's.")
    ],
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output", "-o", help="The report (.html), figure (.svg, .pdf, .png) or tables (.xlsx, .json); repeatable."
        ),
    ] = None,
    figure: Annotated[
        str | None, typer.Option(help="The figure for -o: network, complexes, running-sums or comparison.")
    ] = None,
    colour: Annotated[
        str | None, typer.Option("--colour", "--color", help="A loaded column, such as tpm.liver, for the network.")
    ] = None,
    bait: Annotated[
        str | None,
        typer.Option(help="The protein that pulled the hits down; in a table of several baits, the one to take."),
    ] = None,
    background: options.Background = None,
    variants: options.Variants = False,
    seed: options.Seed = 0,
    design: Annotated[dict, options.DESIGN],
    reading: Annotated[dict, options.READING.only("id_column", "value", "where", "max_bfdr", "correct", "sheet")],
    selection: options.WholeNetwork,
    as_json: options.Json = False,
) -> None:
    """Report on a list, a ranked table or several groups: complexes, pathways, GO and more. Stores nothing."""
    wishes: dict = {"bait": bait, "seed": seed, "background": background, "variants": variants, "colour": colour}
    analysis = options.open_kb(context).analyze(hits, selection=selection, **wishes, **design, **reading)
    formats = analysis.formats(figure)
    for file in output or ():
        format_of(file, formats)  # before any is written
    if as_json:
        print_json(analysis.to_dict())
    else:
        _print_results(analysis, variants)
        note("")
    show_notes(analysis)
    for file in output or ():
        analysis.save(file, figure)
        note(f"Wrote {file}")


def _print_results(analysis: "Analysis", variants: bool) -> None:
    say(analysis.summary)
    if analysis.has_many_groups:
        _print_groups(analysis)
    else:
        _print_findings(analysis, variants)
    if analysis.comparison:
        for status, rows in analysis.comparison.sets.groupby("status"):
            _section(str(status).capitalize(), rows[["kind", "name", "fdr", "groups"]])
    _section("Predicted functions", analysis.predictions[["protein", "name", "score"]])
    for status, rows in analysis.identifiers.groupby("status"):
        if status != "matched":
            say(f"\n{len(rows):,} {status}: {first_few(rows['identifier'].unique(), 20)}")


def _print_groups(analysis: "Analysis") -> None:
    assert analysis.comparison
    best = analysis.complexes[analysis.complexes["fdr"] <= 0.05].drop_duplicates("group")
    best = best[["group", "found", "subunits", "fdr"]].astype({"found": "Int64", "subunits": "Int64"})
    rows = analysis.comparison.groups.merge(best, how="left")
    _section("Groups", rows[["group", "proteins", "specific", "complex", "found", "subunits", "fdr"]], None)


def _print_findings(analysis: "Analysis", variants: bool) -> None:
    ranked = analysis.ranked is not None
    distinct = analysis.complexes[analysis.complexes["like"].isna() | variants]  # others repeat a stronger one's hits
    figures = ["size", "nes", "fdr"] if ranked else ["count", "term_size", "fdr"]
    sections = {
        "Complexes": (distinct, ["name", "status", "found", "subunits", *["nes"] * ranked, "fdr", "median_value"]),
        "Pathways": (analysis.pathways, ["term", "name", "collection", *figures]),
        "GO enrichment": (analysis.enrichment, ["term", "name", *figures]),
    }
    for title, (table, columns) in sections.items():
        parts = [(f"{title}: {name}", table[table["group"] == name]) for name in analysis.groups] or [(title, table)]
        if ranked:
            ways = {"up": 1, "down": -1}
            parts = [(f"{name}, {way}", rows[rows["nes"] * ways[way] > 0]) for name, rows in parts for way in ways]
        for name, rows in parts:
            _section(name, rows[columns], SHOWN if len(parts) == 1 else SHOWN // 2)


def _section(title: str, table: "pd.DataFrame", limit: int | None = SHOWN) -> None:
    if len(table):
        say(f"\n{title}")
        print_table(brief(table.dropna(axis="columns", how="all")), limit, indent="  ")


def expand(
    context: typer.Context,
    *,
    seeds: Annotated[list[str], typer.Argument(help="Symbols or other ids; or one file of them.")],
    top: Annotated[int, typer.Option(min=1, help="How many candidates.")] = 100,
    seed: options.Seed = 0,
    reading: Annotated[dict, options.READING.only("id_column", "where", "max_bfdr", "correct", "sheet")],
    selection: options.WholeNetwork,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Rank the candidates around a few genes, and say whether those are more connected than chance."""
    from kb import ReadOptions, parse_hits

    kb = options.open_kb(context)
    if len(seeds) == 1 and options.is_file(Path(seeds[0])):
        found = kb.expand(seeds[0], top, selection, seed, **reading)
    elif reading.keys() - {"correct"}:
        raise KbError(f"--{min(reading.keys() - {'correct'}).replace('_', '-')} is for a file of seeds")
    else:
        found = kb.expand(parse_hits("\n".join(seeds), ReadOptions(**reading), kb.known_names), top, selection, seed)
    (note if as_json or output else say)(found.connectivity)
    if as_json or output:
        report(found.candidates, as_json, output)
    else:
        print_table(
            brief(found.candidates[["name", "score", "p", "degree", "through", "description"]]), CANDIDATES_SHOWN
        )
    show_notes(found)
    note(found.methods)
