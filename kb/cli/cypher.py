"""cypher."""

import sys
from typing import Annotated

import typer

from kb.cli import options
from kb.cli.output import note, print_json, report


def cypher(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="A Cypher query, or - to read it from standard input.")],
    write: Annotated[bool, typer.Option("--write", help="Let the query change the graph.")] = False,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Run a Cypher query; read-only without --write."""
    answer = options.open_kb(context).cypher(sys.stdin.read() if query == "-" else query, write=write)
    if answer.changes:
        note(", ".join(f"{count:,} {change.replace('_', ' ')}" for change, count in answer.changes.items()))
    if output or (answer.columns and not as_json):
        report(answer.to_frame(), output=output)
    if as_json:
        print_json(answer.records())
