"""functions and evaluate functions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb.cli import options
from kb.cli.groups import Group
from kb.cli.options import option
from kb.cli.output import delivered, note, print_table, report, say, show_notes
from kb.function.methods import BASELINES, DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from kb import Run

SHOWN = 20
_LABELS, _PARAMETERS = "Choosing the labels and the evidence", "Parameters of single methods"
_KEYWORDS = Group(
    dict,
    {
        "min_score": option(float | None, None, "Store predictions from this score up; 0.3 for ensemble.", None),
        "labels": option(
            str | None, None, "go, slim, a slim such as goslim_yeast, funcat, or labels for other categories.", _LABELS
        ),
        "aspects": option(list[str] | None, None, "process, function or component; repeatable.", _LABELS, "--aspect"),
        "evidence": option(
            str, "auto", "Train on experimental or all evidence, never IPI; auto prefers the first.", _LABELS
        ),
        "min_proteins": option(int | None, None, "Only GO terms that this many proteins have.", _LABELS),
        "complexes": option(str | None, None, "A run of complexes, for module or ensemble.", _LABELS),
        "network_only": option(bool, False, "Leave out loaded complexes and structures.", _LABELS, "--network-only"),
        "depth": option(int | None, None, "gap: the depth of a protein's tree, up to 5.", _PARAMETERS),
        "max_gap": option(int | None, None, "gap: the labels that a pattern may skip.", _PARAMETERS),
        "support": option(
            float | None, None, "gap: the paths that must hold a pattern; under 1, a share.", _PARAMETERS
        ),
        "threshold": option(float | None, None, "stm: the merge threshold.", _PARAMETERS),
        "max_fdr": option(float | None, None, "module: the highest false discovery rate.", _PARAMETERS, "--fdr"),
    },
)
Keywords = Annotated[dict[str, Any], _KEYWORDS]


def functions(
    context: typer.Context,
    *,
    method: Annotated[str, typer.Option(help=f"{', '.join(METHODS)}.")] = DEFAULT_METHOD,
    run: Annotated[str | None, typer.Option(help="Show this stored run, and predict nothing.")] = None,
    seed: options.Seed = 0,
    keywords: Keywords,
    selection: options.Network,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Predict what proteins do, and store each new term with its score and reasons."""
    area = options.open_kb(context).functions
    made = area.run(run) if run else area.predict(method, selection, seed, **keywords)
    table = area.table(made)
    if run:
        table = table[table["score"] >= keywords.get("min_score", 0)]
    show_notes(made)
    _describe(made, note if as_json or output else say)
    if as_json or output:
        report(table, as_json, output)
    elif len(table):
        brief = table[["protein", "term", "name", "score"]].assign(reason=table["reasons"].str[0])
        say()
        print_table(brief, SHOWN)


def evaluate(
    context: typer.Context,
    *,
    methods: Annotated[
        list[str] | None, typer.Option("--method", help=f"Repeatable; {' and '.join(BASELINES)} are always added.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, help="Parts to split the annotated proteins into.")] = 5,
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Deal the labels out at random, as a control.")] = False,
    seed: options.Seed = 0,
    keywords: Keywords,
    selection: options.Network,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Cross-validate function prediction: Fmax, AUPR, coverage, subset accuracy and calibration."""
    compared = [*(methods or [DEFAULT_METHOD]), *BASELINES]
    result = options.open_kb(context).functions.evaluate(compared, selection, seed, folds, shuffle, **keywords)
    if not delivered(result, result.summary, as_json, output) and not output:
        print_table(result.summary)
        if len(bands := result.pooled_calibration()):
            say("\nHeld-out precision of what would be stored, by what was known of the protein and by score")
            print_table(bands)


def _describe(run: "Run", tell: Callable[[str], None]) -> None:
    summary = run.summary
    covered = f"{summary['proteins']:,} of {summary['considered']:,} proteins"
    tell(f"Run {run.id} ({run.selection}): {summary['predictions']:,} new terms for {covered}")
    for part in summary["aspects"]:
        source = f"{part['terms']:,} terms of {part['trained_on']:,} proteins"
        tell(f"  {part['aspect'].replace('_', ' ')}: {part['predictions']:,}, learnt from {source}")
    used = {"complexes": summary["complexes_used"], "proteins with structures": summary["structures_used"]}
    if further := [f"{count:,} {what}" for what, count in used.items() if count]:
        tell(f"The evidence includes {' and '.join(further)}.")
    tell(
        "Scores are probabilities." if summary["calibrated"] else "Scores rank predictions; they are not probabilities."
    )
