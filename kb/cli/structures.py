"""similarity, structure-classes and evaluate structures."""

from typing import TYPE_CHECKING, Annotated

import typer

from kb import KbError
from kb.cli import options
from kb.cli.output import note, print_json, print_table, report, say, show_notes
from kb.output.files import save
from kb.structure.measures import COMPUTED, MEASURES

if TYPE_CHECKING:
    from kb import StructureEvaluation

SHOWN = 25
MeasureName = Annotated[
    str | None, typer.Option(help=f"One of {', '.join(MEASURES)}; by default the first with scores.")
]
_TITLES = {
    "prediction": "Predicted terms: Fmax on the covered proteins",
    "thresholds": "Classes by threshold",
    "spectral": "Spectral classes",
    "curves": "Function against structural similarity: pairs at or above each threshold",
    "components": "Groups of terms within each distance in GO",
}


def similarity(
    context: typer.Context,
    like: Annotated[
        str | None, typer.Option(help="Compute nothing; list the chains like this protein or chain.")
    ] = None,
    measure: MeasureName = None,
    taxon: options.Taxon = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Compute TM-scores between the loaded chains that have not been compared yet. -o writes all stored scores."""
    structures = options.open_kb(context).structures
    if like:
        similar = structures.similar(like, taxon, measure)
        show_notes(similar)
        if similar.empty and structures.measures():
            note(f"No stored score links {like} to another chain: none of its structures is loaded, or none is alike.")
        elif similar.empty:
            note(f"No stored score links {like} to another chain. `ppikb similarity` compares the loaded chains.")
        report(similar, as_json, output, SHOWN)
        return
    if taxon:
        raise KbError("all loaded chains are compared, whatever their organism; --taxon goes with --like")
    if measure and measure.lower() != COMPUTED.name:
        report(structures.scores(measure), as_json, output, SHOWN)
        return
    comparison = structures.compare()
    if as_json:
        print_json(vars(comparison) | {"run": comparison.run.id, "measure": COMPUTED.name})
    else:
        say(comparison)
    if output:
        report(structures.scores(COMPUTED.name), output=output)


def structure_classes(
    context: typer.Context,
    threshold: Annotated[float | None, typer.Option(help="Join proteins this alike; TM-score 0.5 by default.")] = None,
    k: Annotated[int | None, typer.Option("--k", help="Make this many classes by spectral clustering.")] = None,
    measure: MeasureName = None,
    taxon: options.Taxon = None,
    within: options.Within = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Group proteins by structure, name each class by its typical GO terms, and store the classes."""
    structures = options.open_kb(context).structures
    run = structures.classify(taxon, measure, threshold, k, seed, within or ())
    show_notes(run)
    classes, terms = structures.table(run), structures.class_terms(run)
    measured = run.parameters["measure"]
    note(f"{len(classes):,} classes of {run.summary['proteins']:,} proteins by {measured} (run {run.id})")
    table = classes[["rank", "name", "size", "members"]]
    if as_json or output:
        table = table.assign(id=classes["id"], terms=classes["id"].map(terms.groupby("class")["term"].agg(list)))
    report(table, as_json, output, SHOWN)


def evaluate(
    context: typer.Context,
    aspect: Annotated[str, typer.Option(help="function, process, component or all.")] = "function",
    threshold: Annotated[list[float] | None, typer.Option(help="A threshold to try; repeatable.")] = None,
    k: Annotated[list[int] | None, typer.Option("--k", help="A number of classes to try; repeatable.")] = None,
    folds: Annotated[int, typer.Option(help="Folds of the cross-validation.")] = 10,
    sigma: Annotated[float, typer.Option(help="Steps in GO over which the likeness of two terms fades.")] = 2.0,
    measure: MeasureName = None,
    taxon: options.Taxon = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Cross-validate function from structure: R1, R2 and R3 by threshold and k, beside shuffled functions."""
    result = options.open_kb(context).structures.evaluate(
        taxon,
        measure,
        aspect=aspect,
        thresholds=threshold or (),
        class_counts=k or (),
        folds=folds,
        sigma=sigma,
        seed=seed,
    )
    show_notes(result)
    tables = result.tables()
    if output:
        from kb.output.tables import sheet_formats

        save(sheet_formats(tables), output, otherwise="tsv")
        note(f"Wrote {len(tables)} tables to {output}")
    if as_json:
        print_json(vars(result) | {"headline": result.headline})
        return
    say(_headline(result))
    for name, table in {} if output else tables.items():
        say(f"\n{_TITLES[name]}")
        print_table(table, indent="  ")


def _headline(result: "StructureEvaluation") -> str:
    best = result.headline
    opening = (
        f"{result.proteins:,} proteins with {result.terms:,} terms ({result.aspect}). "
        f"At {result.measure} {best['threshold']:g}, {best['coverage']:.0%} of them get a class"
    )
    rates = (
        f"\n  {r.upper()} {best[r]:.3f}, shuffled {best[f'{r}_shuffled']:.3f}, margin {best[f'{r}_margin']:+.3f}"
        for r in ("r1", "r2", "r3")
    )
    return f"{opening}:{''.join(rates)}" if best["covered"] else f"{opening}."
