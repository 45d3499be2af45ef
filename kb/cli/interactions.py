"""score-interactions, pair, and evaluate interactions."""

from typing import TYPE_CHECKING, Annotated

import typer

from kb.cli import options
from kb.cli.output import delivered, note, print_json, print_table, report, say, show_notes
from kb.core import first_few

if TYPE_CHECKING:
    from kb.api.interactions import PairReport

NoGo = Annotated[bool, typer.Option("--no-go", help="Leave GO out, so that results can be judged against it.")]
_SHOWN = 10


def score_interactions(
    context: typer.Context,
    *,
    candidates: Annotated[
        int | None, typer.Option(min=0, help="New pairs to keep; by default a tenth of the known ones, up to 10,000.")
    ] = None,
    no_go: NoGo = False,
    seed: options.Seed = 0,
    selection: options.WholeNetwork,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Give each interaction a confidence, and predict new ones."""
    kb = options.open_kb(context)
    run = kb.interactions.score(selection, candidates, not no_go, seed)
    show_notes(run)
    if output:
        report(kb.interactions.table(run), output=output)
    predicted = kb.interactions.predicted(run)
    if as_json:
        print_json(run.describe() | {"predicted_interactions": predicted})
        return
    from kb.api.interactions import LABELS

    summary = run.summary
    say(f"{run.id}: scored {summary['scored']:,} interactions ({run.selection})")
    say(f"Median confidence {summary['median_confidence']:.2f}. The most that each feature adds to the log-odds:")
    curves = kb.interactions.model(run).curves
    for name, curve in sorted(curves.items(), key=lambda item: -item[1].log_odds[-1]):
        say(f"  {curve.log_odds[-1]:+5.1f}  {LABELS[name]}")
    say(f"\n{len(predicted):,} predicted interactions")
    if len(predicted):
        print_table(predicted.drop(columns=["a", "b"]), _SHOWN, "  ")
    note("`ppikb pair A B` explains a pair; `ppikb complexes --weights confidence` clusters by these confidences.")


def pair(
    context: typer.Context,
    a: Annotated[str, typer.Argument(help="A protein, by any identifier.")],
    b: Annotated[str, typer.Argument(help="The other protein.")],
    taxon: options.Taxon = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Evidence, confidence with its reasons, and the shortest path for any two proteins."""
    found = options.open_kb(context).interactions.pair(a, b, taxon)
    if not delivered(found, found.features, as_json, output):
        _print_pair(found)


def _print_pair(found: "PairReport") -> None:
    say(f"{found.a.name} ({found.a.id}) and {found.b.name} ({found.b.id})")
    if len(found.evidence):
        say("\nReported by")
        print_table(found.evidence, indent="  ")
    elif found.probability is not None:
        say(f"\nNo dataset reports this pair. It is predicted, with probability {found.probability:.2f}.")
    else:
        say("\nNo dataset reports this pair.")

    if found.confidence is not None:
        source = f"the model of {found.run}" if found.run else "a model fitted just now"
        say(f"\nConfidence {found.confidence:.3f}, by {source}: log-odds {found.baseline:+.2f} plus the contributions")
    elif len(found.features):
        say("\nFeatures")
    if len(found.features):
        table = found.features.drop(columns="feature").rename(columns={"label": "feature"})
        print_table(table.round({"contribution": 2}), indent="  ")

    if found.a != found.b:
        say(f"\nShortest path: {' - '.join(found.path['name']) or 'none'}")
    for title, table in (("Shared partners", found.shared_partners), ("Shared complexes", found.shared_complexes)):
        if len(table):
            say(f"{title} ({len(table):,}): {first_few(table['name'].fillna('unnamed'), _SHOWN)}")


def evaluate(
    context: typer.Context,
    *,
    hold_out: Annotated[float, typer.Option(help="The share of edges to remove and look for.")] = 0.1,
    no_go: NoGo = False,
    seed: options.Seed = 0,
    selection: options.WholeNetwork,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """How well the confidence and each feature tell held-out edges from degree-matched non-edges."""
    result = options.open_kb(context).interactions.evaluate(selection, hold_out, not no_go, seed)
    if delivered(result, result.scores, as_json, output):
        return
    say(f"{result.held_out:,} held-out edges against {result.non_edges:,} degree-matched non-edges")
    print_table(result.scores, indent="  ")
    say("\nThe share of held-out edges in each band of confidence")
    print_table(result.calibration, indent="  ")
    if len(result.candidates):
        say("\nThe share of held-out edges among the best predicted pairs")
        print_table(result.candidates, indent="  ")
