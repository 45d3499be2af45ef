"""`build` and `update`: the public sources."""

from typing import TYPE_CHECKING, Annotated

import typer

from kb.cli import options
from kb.cli.output import print_json, say

if TYPE_CHECKING:
    from kb.api.build import BuildReport

Skip = Annotated[
    list[str] | None,
    typer.Option(
        help="Leave out a source: uniprot, string, biogrid, go, complexportal, reactome or sifts; repeatable."
    ),
]


def build(
    context: typer.Context,
    organism: Annotated[str, typer.Argument(help="yeast, human, mouse, another common name, or an NCBI taxon.")],
    skip: Skip = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite your datasets of the same names.")] = False,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Download and load an organism: UniProt, STRING, BioGRID, GO, Complex Portal, Reactome and SIFTS."""
    _print_report(options.open_kb(context).build.organism(organism, skip or (), replace, force), as_json)


def update(
    context: typer.Context, skip: Skip = None, force: options.Force = False, as_json: options.Json = False
) -> None:
    """Load newer releases of what `build` downloaded, and say what changed."""
    _print_report(options.open_kb(context).build.update(skip or (), force), as_json)


def _print_report(report: "BuildReport", as_json: bool) -> None:
    if as_json:
        datasets = [change.describe() for change in report.changes]
        others = {"stale_runs": report.stale_runs, "dropped": report.dropped, "not_covered": report.not_covered}
        print_json({"datasets": datasets} | others)
        return
    for change in report.changes:
        say(change)
    for source in report.not_covered:
        say(f"{source}: has nothing on this organism")
    for name in report.dropped:
        say(f"{name}: dropped, since its full and current form is now loaded")
    if report.stale_runs:
        say(f"Now stale: {', '.join(report.stale_runs)}. `ppikb runs --rerun` repeats them.")
