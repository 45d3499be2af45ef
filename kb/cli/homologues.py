"""homologues."""

from pathlib import Path
from typing import Annotated

import typer

from kb import KbError
from kb.cli import options
from kb.cli.output import note, report, show_notes, show_progress
from kb.core import counted

SHOWN = 25


def homologues(
    context: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="With no database: a FASTA file to search against itself, or the queries and the targets."),
    ] = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Find the proteins that are related by sequence, within and across organisms. `lookup` then shows them."""
    if files:
        from kb.api.files_homologues import find_homologues

        if len(files) > 2:
            raise KbError(f"give one FASTA file or two, not {len(files)}")
        table = find_homologues(files[0], files[1] if files[1:] else None, show_progress)
        report(table, as_json, output, SHOWN)
        show_notes(table)
        return
    kb = options.open_kb(context)
    if kb.catalog().holding("sequences") or not kb.catalog().holding("homologues"):
        run = kb.homologues.find()
        pairs, sequences = counted(run.summary["pairs"], "pair"), counted(run.summary["sequences"], "sequence")
        note(f"{pairs} of homologues among {sequences} (run {run.id}); `ppikb lookup PROTEIN` shows a protein's.")
        if not (as_json or output):
            show_notes(run)
            return
    table = kb.homologues.table()
    report(table, as_json, output, SHOWN)
    show_notes(table)
