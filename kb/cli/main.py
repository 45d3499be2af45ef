"""The ppikb command: its global options, and how errors end it."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from kb import KbError, ServerError
from kb.cli import (
    analyze,
    build,
    complexes,
    cypher,
    dashboard,
    datasets,
    db,
    demo,
    enrich,
    export,
    folding,
    functions,
    homologues,
    interactions,
    lookup,
    queries,
    structures,
)
from kb.cli.groups import expanded
from kb.cli.help import PlainCommand, PlainGroup
from kb.cli.options import check_outputs
from kb.cli.output import note
from kb.version import __version__

# A command is a function of its name. The help lists them in this order.
TASKS: dict[str, list[Callable[..., None]]] = {
    "Start": [demo.demo, dashboard.dashboard],
    "Load data": [build.build, build.update, datasets.load, datasets.datasets, datasets.drop],
    "Look up": [lookup.lookup, interactions.pair, queries.query, cypher.cypher],
    "Analyse an experiment": [analyze.analyze, enrich.enrich, analyze.expand],
    "Predict from the network": [
        complexes.complexes,
        functions.functions,
        interactions.score_interactions,
        queries.centrality,
    ],
    "Work with sequences and structures": [
        homologues.homologues,
        structures.similarity,
        structures.structure_classes,
        folding.folding,
    ],
    "Manage results and the server": [datasets.runs, export.export],
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ppikb {__version__}")
        raise typer.Exit


def _global_options(
    context: typer.Context,
    home: Annotated[
        Path | None, typer.Option(help="The folder of a knowledge base and its private server; or set PPIKB_HOME.")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Run EE-MC, cohesion, cross-validation, homologues and structure pairs on this Dask cluster.",
        ),
    ] = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A protein knowledge base on Neo4j. Start with `ppikb demo`."""
    if scheduler is not None:
        from kb.parallel import cluster

        context.with_resource(cluster(scheduler))


def application() -> typer.Typer:
    app = typer.Typer(
        cls=PlainGroup,
        callback=_global_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    evaluate = typer.Typer(cls=PlainGroup, no_args_is_help=True, help="Measure how good predictions are.")
    server = typer.Typer(
        cls=PlainGroup, no_args_is_help=True, help="Start, stop, back up or restore the private Neo4j."
    )
    for task, commands in TASKS.items():
        for command in commands:
            app.command(cls=PlainCommand, rich_help_panel=task)(expanded(command, check_outputs))
    for area in (complexes, functions, interactions, structures):
        evaluate.command(area.__name__.rpartition(".")[2], cls=PlainCommand)(expanded(area.evaluate, check_outputs))
    for command in (db.start, db.stop, db.status, db.backup, db.restore, db.salvage):
        server.command(cls=PlainCommand)(command)
    app.add_typer(evaluate, name="evaluate", rich_help_panel=task)
    app.add_typer(server, name="db", rich_help_panel=task)
    return app


def _moved_first(option: str, arguments: list[str]) -> list[str]:
    """People write a global option after the command as often as before it."""
    for position, argument in enumerate(arguments):
        if argument == "--":
            break
        if argument.partition("=")[0] == option:
            end = position + (1 if "=" in argument else 2)
            if end > len(arguments):
                raise KbError(f"{option} needs a value")
            return arguments[position:end] + arguments[:position] + arguments[end:]
    return arguments


def with_globals_first(arguments: list[str]) -> list[str]:
    return _moved_first("--home", _moved_first("--scheduler", arguments))


def main(arguments: list[str] | None = None) -> None:
    # OpenBLAS's idle threads would otherwise spin through much of a short command.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # So would the collector, which walks all that the libraries define, again and again and then at the exit.
    gc.set_threshold(10_000, 20, 20)
    atexit.register(gc.freeze)
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        application()(with_globals_first(arguments), prog_name="ppikb")
    except KbError as error:
        note(f"error: {error}")
        sys.exit(1 if isinstance(error, ServerError) else 2)
