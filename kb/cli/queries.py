"""query and centrality."""

from typing import Annotated

import typer

from kb import query_library
from kb.cli import options
from kb.cli.output import note, print_json, report, say

commands = typer.Typer()

_ROWS_PRINTED = 50


@commands.command()
def query(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="A query of the library; leave it out to list them.")] = None,
    values: Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Its parameters.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print the Cypher instead of running it.")] = False,
    taxon: options.Taxon = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Answer a common question with a named query, such as `partners protein=TP53`."""
    if name is None:
        _list_queries(as_json)
        return
    chosen, given = (
        query_library.named(name),
        ({"taxon": taxon} if taxon else {}) | query_library.assignments(values or []),
    )
    if show and not given:
        say(chosen.cypher.rstrip())
        return
    chosen.check(given)
    queries = options.open_kb(context).queries
    if show:
        say(queries.text(name, **given).rstrip())
        return
    answer = queries.run(name, **given)
    report(answer, as_json, output, None if "limit" in given else _ROWS_PRINTED)
    if answer.empty:
        lacking = "curated complex" in chosen.question and not queries.kb.store.catalog().holding("complex")
        note("Nothing in the knowledge base matches." + " No curated complexes are loaded." * lacking)


def _list_queries(as_json: bool) -> None:
    queries = list(query_library.library().values())
    if as_json:
        print_json(queries)
        return
    for listed in queries:
        say(f"{listed.name} {listed.usage}".rstrip())
        say(f"    {listed.question}")


@commands.command()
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
    proteins, starts = run.summary["proteins"], run.summary["betweenness_samples"]
    estimate = f"; betweenness is estimated from {starts:,} of them" * (starts < proteins)
    note(f"{run.id}: {proteins:,} proteins ({run.selection}){estimate}")
    report(kb.centrality.table(run, by), as_json, output, 20)
