"""export."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kb import KbError, Selection
from kb.cli import options
from kb.cli.output import note, say, show_notes


def export(
    context: typer.Context,
    *,
    what: Annotated[
        str,
        typer.Argument(
            help="network, proteins, complexes, functions, interactions, predicted-interactions, centrality,"
            " or a run's id."
        ),
    ] = "network",
    run: Annotated[
        str | None,
        typer.Option(help="The run, if not the current one. With network: exactly the network that it used."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .tsv, .csv, .json, .xlsx, .graphml, .gmt or .txt file.")
    ] = None,
    file_format: Annotated[str | None, typer.Option("--format", help="The format, if not the extension's.")] = None,
    names: Annotated[
        str | None,
        typer.Option(help="Call proteins by symbol, id, accession, or as written in the network's file (for txt)."),
    ] = None,
    variants: options.Variants = False,
    as_json: options.Json = False,
    selection: options.Network,
) -> None:
    """Write a network, complexes or predictions for Cytoscape, a spreadsheet or another tool."""
    from kb.api.export.formats import export_format

    file_format = export_format(output, "json" if as_json else file_format)
    if file_format == "xlsx" and not output:
        raise KbError("a workbook needs a file: add -o FILE.xlsx")
    if run and what == "proteins":
        raise KbError(
            "for the proteins of a run, export its network as GraphML: `ppikb export --run ID -o FILE.graphml`"
        )
    if (run or what not in ("network", "proteins")) and selection != Selection(taxon=None if run else selection.taxon):
        raise KbError("a run has its network already: choose among runs with --run, and see them with `ppikb runs`")
    names = names or ("written" if file_format == "txt" else "symbol")

    kb = options.open_kb(context)
    options.check_outputs({"output": output, "loaded": [dataset.file for dataset in kb.datasets()]})
    exports = kb.export
    if what == "proteins":
        content = exports.proteins(selection, names)
    elif what != "network":
        content = exports.result(what, run, names, selection.taxon, variants)
    else:
        content = exports.run_network(run, names) if run else exports.network(selection, names)
    show_notes(content)
    if output:
        content.write(output, file_format)
        note(f"Wrote {content.title} ({len(content.table):,} rows) to {output}")
    elif sys.stdout.isatty():
        say(content.to_bytes(file_format).decode().rstrip("\n"))
    else:
        sys.stdout.buffer.writelines(content.parts(file_format))
