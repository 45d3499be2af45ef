"""`demo`: from nothing to a dashboard."""

import shlex
import shutil
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from kb.cli import options
from kb.cli.dashboard import dashboard as open_dashboard
from kb.cli.output import print_json, print_table, say, show_notes
from kb.core import first_few

if TYPE_CHECKING:
    from kb.api.demo import DemoReport

SHOWN, MEMBERS_SHOWN = 10, 5
CONTENTS = {
    "identifiers": "genes",
    "sequences": "sequences",
    "terms": "GO terms",
    "annotations": "GO annotations",
    "gene_set": "pathways",
    "structures": "PDB chains",
}
NEXT_STEPS = {
    "lookup TP53": "a protein's partners, complexes and functions",
    "complexes -o complexes.xlsx": "all of these complexes",
    "analyze TABLE -o report.html": "an experiment's complexes and pathways",
    "functions": "predict GO terms",
    "similarity": "compare the structures",
    "load FILE": "add your own data",
    "build human": "download the full, current sources",
}


def demo(
    context: typer.Context,
    dashboard: Annotated[bool, typer.Option(help="Open the dashboard afterwards.")] = True,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Load the human starter set, predict its complexes and open the dashboard."""
    report = options.open_kb(context).demo(force)
    show_notes(report)
    if as_json:
        print_json({"datasets": [dataset.describe() for dataset in report.datasets], "run": report.run.describe()})
        return
    _print_findings(report)
    opening = dashboard and sys.stdout.isatty()
    _print_next_steps(context, NEXT_STEPS if opening else {"dashboard": "browse it all"} | NEXT_STEPS)
    if opening:
        say()
        open_dashboard(context)


def _print_findings(report: "DemoReport") -> None:
    summary = report.run.summary
    counts = [f"{count:,} {what}" for content, what in CONTENTS.items() if (count := report.stored(content))]
    say(f"The human starter set is loaded: {', '.join(counts)}.")
    say(f"The network has {summary['network_edges']:,} interactions among {summary['network_proteins']:,} proteins.")
    say()
    say(f"Run {report.run.id} predicts {summary['complexes']:,} complexes.")
    if "matched_against" in summary:
        statuses = ", ".join(f"{summary[status]:,} {status}" for status in ("known", "extended", "novel"))
        say(f"{statuses}, against {summary['matched_against']}.")
    best = report.complexes.head(SHOWN)
    members = [first_few(names, MEMBERS_SHOWN, " ") for names in best["members"]]
    say()
    print_table(best[["name", "size", "status"]].assign(members=members), indent="  ")


def _print_next_steps(context: typer.Context, steps: dict[str, str]) -> None:
    # After `make demo` the command is in .venv, which is not on the PATH.
    program = "ppikb" if shutil.which("ppikb") or not sys.argv[0].endswith("ppikb") else shlex.quote(sys.argv[0])
    if home := context.find_root().params.get("home"):
        program += f" --home {shlex.quote(str(home))}"
    say()
    say("Try next:")
    for arguments, purpose in steps.items():
        say(f"  {program} {arguments:<{max(map(len, steps))}}  # {purpose}")
