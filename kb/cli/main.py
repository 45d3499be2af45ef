"""The ppikb command: its global options, and how errors end it."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from kb.cli import db
from kb.cli.groups import expanded
from kb.cli.help import PlainCommand, PlainGroup
from kb.cli.options import check_outputs
from kb.cli.output import note
from kb.errors import KbError, ServerError
from kb.version import __version__

# Modules of kb.cli. Each has `commands`, and may have `evaluations`.
AREAS: tuple[str, ...] = (
    "demo",
    "build",
    "datasets",
    "lookup",
    "analyze",
    "complexes",
    "functions",
    "interactions",
    "structures",
)
AREAS += ("folding", "cypher", "queries", "export", "dashboard")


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
            metavar="ADDRESS", help="Run EE-MC, cohesion, cross-validation and structure pairs on this Dask cluster."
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
    parts = [(server, db.commands)]
    for module in (import_module(f"kb.cli.{area}") for area in AREAS):
        parts += [(app, module.commands), (evaluate, getattr(module, "evaluations", typer.Typer()))]
    for group, own in parts:
        for command in own.registered_commands:
            assert command.callback
            group.command(command.name, cls=PlainCommand)(expanded(command.callback, check_outputs))
    app.add_typer(evaluate, name="evaluate")
    app.add_typer(server, name="db")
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
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        application()(with_globals_first(arguments), prog_name="ppikb")
    except KbError as error:
        note(f"error: {error}")
        sys.exit(1 if isinstance(error, ServerError) else 2)
