"""`db`: the private Neo4j."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb.cli import options
from kb.cli.output import print_json, say

if TYPE_CHECKING:
    from kb import KnowledgeBase


def start(context: typer.Context, as_json: options.Json = False) -> None:
    """Start the server, installing it if need be. Any command that needs it does this too."""
    kb = options.open_kb(context)
    kb.server.start()
    _print_status(kb, as_json)


def stop(context: typer.Context) -> None:
    """Stop the server. The data stays."""
    say("Neo4j is stopped." if options.open_kb(context).server.stop() else "Neo4j was not running.")


def status(context: typer.Context, as_json: options.Json = False) -> None:
    """Say whether the server runs, and how to connect another client."""
    kb = options.open_kb(context)
    if kb.connection:
        _print_own_server(kb, as_json)
    else:
        _print_status(kb, as_json)


def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The file to write, such as kb.dump.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file.")] = False,
) -> None:
    """Write the whole knowledge base to one file. The server pauses for some seconds."""
    from kb.api import backups

    written = backups.backup(options.open_kb(context), file, replace)
    say(f"Wrote {written} ({written.stat().st_size / 1e6:.1f} MB).")


def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file from `ppikb db backup`.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a knowledge base that is not empty.")] = False,
) -> None:
    """Make the knowledge base equal to a backup."""
    from kb.api import backups

    kb = options.open_kb(context)
    backups.restore(kb, file, replace)
    say(f"Restored {file}. Datasets: {len(kb.datasets())}, runs: {len(kb.runs())}.")


def salvage(context: typer.Context) -> None:
    """Start a server whose log is damaged, and give up the changes from the damage on."""
    kb = options.open_kb(context)
    if not kb.server.salvage():
        say("No damaged part was found that could be set aside. Nothing was changed.")
        return
    say(f"The damaged part of the log is now in {kb.server.set_aside}.")
    say(f"Datasets: {', '.join(dataset.name for dataset in kb.datasets()) or 'none'}. Runs: {len(kb.runs())}.")
    say("Load again what is missing.")


def _print_status(kb: "KnowledgeBase", as_json: bool) -> None:
    state = kb.server.status()
    if as_json:
        print_json({name: str(value) if isinstance(value, Path) else value for name, value in asdict(state).items()})
    elif not state.running:
        say(f"Neo4j is not running for {state.home}. The next command that needs it starts it.")
    else:
        say(f"Neo4j is running for {state.home} (process {state.pid}).")
        say("To connect another client, such as cypher-shell, Neo4j Desktop, Cytoscape or a driver:")
        say(f"  address   {state.uri}")
        say(f"  user      {state.user}")
        say(f"  password  in {shlex.quote(str(state.password_file))}")
        say(f"  database  {state.database}")
        say(f"Its log is {state.log_file}")


def _print_own_server(kb: "KnowledgeBase", as_json: bool) -> None:
    assert kb.connection
    kb.check_connection()
    uri, user, database = kb.connection.uri, kb.connection.user, kb.connection.database
    if as_json:
        print_json({"running": True, "uri": uri, "user": user, "database": database})
    else:
        say(f"Your own Neo4j at {uri} answers to user {user}. It is named by PPIKB_NEO4J_URI.")
