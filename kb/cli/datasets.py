"""load, datasets, runs and drop."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb import KbError, Selection
from kb.cli import options
from kb.cli.output import note, print_json, report, say, show_notes

if TYPE_CHECKING:
    from kb import KnowledgeBase
    from kb.api.datasets import LoadReport


def load(
    context: typer.Context,
    *,
    files: Annotated[
        list[Path], typer.Argument(help="Files as downloaded, plain or compressed, or structure folders.")
    ],
    name: Annotated[str | None, typer.Option(help="The dataset's name; by default the file's.")] = None,
    taxon: options.Taxon = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a dataset of the same name.")] = False,
    force: options.Force = False,
    as_run: Annotated[str | None, typer.Option(help="Store another tool's clusters as a run of this name.")] = None,
    reading: Annotated[dict, options.READING],
    as_json: options.Json = False,
) -> None:
    """Load interactions, identifiers, GO, complexes or structures. The format is recognised from the content."""
    kb = options.open_kb(context)
    if as_run is not None:
        _load_as_run(kb, files, as_run, taxon, as_json)
        return
    reports = kb.load(*files, name=name, replace=replace, force=force, taxon=taxon, **reading)
    _print_load_reports(reports, as_json)
    note(*(text for loaded in reports for text in loaded.stale))


def _load_as_run(kb: "KnowledgeBase", files: list[Path], name: str, taxon: str | None, as_json: bool) -> None:
    if len(files) > 1:
        raise KbError("--as-run takes one file of clusters")
    run = kb.complexes.import_run(files[0], name, Selection(taxon=taxon))
    show_notes(run)
    if as_json:
        print_json({"id": run.id} | run.summary)
    else:
        say(f"Stored {files[0]} as the run {run.id}: {_summary_text(run.summary)}")


def _print_load_reports(reports: Sequence["LoadReport"], as_json: bool = False) -> None:
    if as_json:
        print_json([loaded.dataset.describe() | {"outcome": loaded.outcome} for loaded in reports])
        note(*(cost for loaded in reports for cost in loaded.costs))
        return
    for loaded in reports:
        say(loaded)
        listing = f"ppikb datasets {shlex.quote(loaded.dataset.name)}"
        if loaded.examples:
            say(f"  To list the skipped rows: {listing} --skipped")
        if loaded.dataset.alias_note and loaded.outcome != "unchanged":
            say(f"  To list the aliases: {listing} --aliases. To change one, load with --replace --correct NAME=ID")


def datasets(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Show this dataset in full.")] = None,
    skipped: Annotated[bool, typer.Option("--skipped", help="List its rows that were left out, and why.")] = False,
    aliases: Annotated[bool, typer.Option("--aliases", help="List its names that matched through an alias.")] = False,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """List what is loaded, and from where."""
    import pandas as pd

    from kb.core.organisms import organism_label

    kb = options.open_kb(context)
    if skipped or aliases:
        if name is None or (skipped and aliases):
            raise KbError("give the name of a dataset, and either --skipped or --aliases")
        report(kb.skipped_rows(name) if skipped else kb.alias_matches(name), as_json, output)
        return
    chosen = kb.datasets() if name is None else [kb.catalog().dataset(name)]
    table = pd.DataFrame([dataset.describe() for dataset in chosen])
    if as_json or output:
        report(table, as_json, output)
    elif name is not None:
        for field, value in chosen[0].describe().items():
            if value not in (None, "", [], {}):
                say(f"{field:<16}{' '.join(value) if isinstance(value, list) else value}")
    elif chosen:
        table["organism"] = [organism_label(dataset.taxon) if dataset.proteins else "" for dataset in chosen]
        report(table[["name", "format", "organism", "proteins", "rows", "stored", "merged", "skipped", "release"]])
    else:
        say("Nothing is loaded. Try `ppikb demo`, `ppikb build yeast` or `ppikb load FILE`.")


def runs(
    context: typer.Context,
    rerun: Annotated[bool, typer.Option("--rerun", help="Repeat the runs whose inputs have changed.")] = False,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """List the stored results of methods."""
    import pandas as pd

    kb = options.open_kb(context)
    outcomes = kb.rerun() if rerun else []
    for old, new in outcomes:
        note(f"{old.id} could not be repeated: {new}" if isinstance(new, KbError) else f"{old.id} is now {new.id}")
    if rerun and not outcomes:
        note("No run needs repeating.")
    table = pd.DataFrame([run.describe() for run in kb.runs()])
    if as_json or output:
        report(table, as_json, output)
    elif len(table):
        table["result"] = table["summary"].map(_summary_text)
        report(table[["id", "kind", "state", "time", "selection", "result"]])
    else:
        say("There are no runs yet. Try `ppikb complexes` or `ppikb functions`.")
    if any(isinstance(new, KbError) for _, new in outcomes):
        raise typer.Exit(2)


def _summary_text(summary: dict[str, object]) -> str:
    counts = [f"{value:,} {name.replace('_', ' ')}" for name, value in summary.items() if type(value) is int]
    return ", ".join(counts[:4])


def drop(context: typer.Context, names: Annotated[list[str], typer.Argument(help="Datasets or runs.")]) -> None:
    """Undo a load, or delete a run."""
    kb = options.open_kb(context)
    for entry in kb.drop(*names):
        say(f"Dropped the {entry.owner_property} {entry.name}")
    note(*kb.catalog().stale_notes)
