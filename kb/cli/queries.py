"""query and centrality."""

from typing import Annotated

import typer

from kb import Query
from kb.cli import options
from kb.cli.output import note, print_json, report, say, show_notes

_ROWS_PRINTED = 50


def query(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="A query of the library; leave it out to list them.")] = None,
    values: Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE", help="Its parameters.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print the Cypher instead of running it.")] = False,
    taxon: options.Taxon = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Answer a common question with a named query, such as `partners protein=TP53`."""
    queries = options.open_kb(context).queries
    if name is None:
        _list_queries(queries.all(), as_json)
        return
    given = ({"taxon": taxon} if taxon else {}) | options.assignments(values or [])
    if show:
        say((queries.text(name, **given) if given else queries.named(name).cypher).rstrip())
        note(*(queries.notes(name, **given) if given else ()))
        return
    answer = queries.run(name, **given)
    report(answer, as_json, output, None if "limit" in given else _ROWS_PRINTED)
    if answer.empty:
        note("Nothing in the knowledge base matches.")
    show_notes(answer)


def _list_queries(queries: list[Query], as_json: bool) -> None:
    if as_json:
        print_json(queries)
        return
    for listed in queries:
        say(f"{listed.name} {listed.usage}".rstrip())
        say(f"    {listed.question}")


def centrality(
    context: typer.Context,
    *,
    by: Annotated[str, typer.Option(help="Rank by degree, pagerank, betweenness or core.")] = "pagerank",
    samples: Annotated[
        int | None, typer.Option(min=1, help="Proteins that betweenness starts from; all, in a small network.")
    ] = None,
    seed: options.Seed = 0,
    selection: options.Network,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Store each protein's degree, PageRank, betweenness and k-core."""
    from kb.api.centrality import check_measure

    check_measure(by)
    kb = options.open_kb(context)
    run = kb.centrality.compute(selection, samples, seed)
    note(f"{run.id}: {run.summary['proteins']:,} proteins ({run.selection})")
    show_notes(run)
    report(kb.centrality.table(run, by), as_json, output, 20)
