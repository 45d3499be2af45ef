"""complexes and evaluate complexes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb import KbError, ReadOptions, Selection
from kb.cli import options
from kb.cli.output import brief, note, print_json, print_table, report, say, show_notes, show_progress
from kb.complexes.methods import DEFAULT_METHOD, METHODS, method_named
from kb.core import counted
from kb.output.files import make_folder, save, write_bytes

if TYPE_CHECKING:
    import pandas as pd

    from kb import Comparison

SHOWN = 20
_PARAMETERS = "; ".join(
    f"{method.name}: {', '.join(parameter.name for parameter in method.parameters)}"
    for method in METHODS.values()
    if method.parameters
)


def complexes(
    context: typer.Context,
    *,
    network_file: Annotated[Path | None, typer.Argument(help="Work on this file, with no database.")] = None,
    method: Annotated[str, typer.Option(help=f"{', '.join(METHODS)}.")] = DEFAULT_METHOD,
    inflation: Annotated[float | None, typer.Option("--inflation", "-I", help="For mcl and eemc.")] = None,
    param: Annotated[list[str] | None, typer.Option(help=f"NAME=VALUE; repeatable. {_PARAMETERS}.")] = None,
    seed: options.Seed = 0,
    run: Annotated[str | None, typer.Option(help="Show this stored run, and predict nothing.")] = None,
    variants: options.Variants = False,
    selection: options.Network,
    reference: Annotated[
        Path | None, typer.Option(help="Curated complexes to match.", rich_help_panel=options.NO_DATABASE)
    ] = None,
    go: options.Go = None,
    reading: Annotated[
        dict,
        options.READING.only(
            "format", "min_score", "weight_column", "id_column", "value", "where", "max_bfdr", "sheet"
        ),
    ],
    as_json: options.Json = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A table (.tsv, .csv, .json, .xlsx), .gmt, or one complex a line (.txt)."),
    ] = None,
) -> None:
    """Predict protein complexes, name them, and mark them as known, extended or novel."""
    chosen = method_named(method)
    settings = chosen.settings(
        options.assignments(param or []) | ({} if inflation is None else {"inflation": inflation})
    )
    from kb.output.exchange import complex_formats

    if network_file is None:
        if reading or reference or go:
            raise KbError("options for reading files need a NETWORK_FILE; the knowledge base uses what is loaded")
        area = options.open_kb(context).complexes
        made = area.run(run) if run else area.predict(method, selection, seed, **settings)
        table, summary, title = area.table(made, variants), made.summary, f"Run {made.id} ({made.selection})"
        members = table["written_as"].map(sorted)
        show_notes(made)
    else:
        options.refuse_database_options(selection, run=run)
        from kb.api.files import Files, predict_complexes

        read = ReadOptions(taxon=selection.taxon, **reading)
        files = Files(network_file, [reference], go or (), read, selection=selection, network_has_options=True)
        found = predict_complexes(files, method, settings, seed, reference, show_progress, variants)
        table, summary, title, members = found.table, found.summary, chosen.name, found.table["members"]
        show_notes(found)
    if output:
        save(complex_formats(table, members.tolist()), output, otherwise="txt")
    _show(table, summary, title, as_json, output)


def _show(table: "pd.DataFrame", summary: dict[str, Any], title: str, as_json: bool, output: Path | None) -> None:
    tell = note if as_json or output else say
    covered = f"{summary['proteins']:,} of the network's {summary['network_proteins']:,} proteins"
    found = counted(summary["complexes"], "complex", "complexes")
    tell(f"{title}: {found}, holding {covered}")
    if "matched_against" in summary:
        counts = ", ".join(f"{summary[status]:,} {status}" for status in ("known", "extended", "novel"))
        tell(f"{counts}, against {summary['matched_against']}")
    if "enriched" in summary:
        tell(f"{summary['enriched']:,} enriched for a GO term (FDR 0.05, against the network's proteins)")
    if summary.get("variants"):
        advice = "" if len(table) > summary["complexes"] else ", which --all lists too"
        tell(f"They have {counted(summary['variants'], 'variant')}{advice}")
    if "fitness" in summary:
        fitted = (f"{name.removeprefix('fitted_')}={value:g}" for name, value in summary.items() if "fitted_" in name)
        tell(f"Fitness {summary['fitness']:.4f} at {' '.join(fitted)}")
    if output:
        note(f"Wrote {counted(len(table), 'complex', 'complexes')} to {output}")
    if as_json:
        print_json(table)
    elif not output and summary["complexes"]:
        columns = ["id" if "id" in table else "rank", "name", "size", "score"]
        columns += ["variant_of"] if table["variant_of"].notna().any() else []
        columns += [source for source in ("datasets", "publications") if (table[source] > 1).any()]
        columns += ["status", "new_members"] if "matched_against" in summary else []
        print_table(brief(table[[*columns, "members"]]), SHOWN)


def evaluate(
    context: typer.Context,
    *,
    predictions: Annotated[
        list[str] | None, typer.Argument(help="Runs, or files of clusters; by default each method's best run.")
    ] = None,
    reference: Annotated[
        str | None,
        typer.Option(help="A file, a dataset, or GO for its complex terms; by default the loaded complexes, else GO."),
    ] = None,
    methods: Annotated[list[str] | None, typer.Option("--method", help="Run this method too; repeatable.")] = None,
    table: Annotated[
        str, typer.Option(help="scores, matches, or the STM paper's modules, methods, categories, network, essential.")
    ] = "scores",
    categories: Annotated[
        str | None, typer.Option(help="Function classes, a file or a dataset; by default GO.")
    ] = None,
    essential: Annotated[str | None, typer.Option(help="Essential proteins, a file or a dataset.")] = None,
    figures: Annotated[Path | None, typer.Option(help="Draw what the inputs allow into this folder.")] = None,
    variants: options.Variants = False,
    seed: options.Seed = 0,
    selection: options.WholeNetwork,
    network: options.NetworkFile = None,
    go: options.Go = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Score predicted complexes against curated ones, side by side."""
    from kb.api.files import Files, compare_files

    wanted = predictions or []
    only_files = reference and wanted and all(Path(name).exists() for name in [*wanted, reference])
    if network or go or (only_files and not methods and selection == Selection(taxon=selection.taxon)):
        options.refuse_database_options(selection)
        read = ReadOptions(taxon=selection.taxon)
        if go and str(reference).upper() == "GO":
            reference = None
        files = Files(network, [*wanted, reference, categories, essential], go or (), read, selection=selection)
        comparison = compare_files(
            files, wanted, methods or (), reference, categories, essential, seed, show_progress, variants
        )
    else:
        area = options.open_kb(context).complexes
        made = [
            area.predict(method.name, selection, seed) for method in dict.fromkeys(map(method_named, methods or ()))
        ]
        comparison = area.evaluate([*wanted, *made], reference, selection, categories, essential, variants)

    show_notes(comparison)
    rows = comparison.table(table)
    if table in ("scores", "matches") and comparison.reference:
        whole = comparison.predictions[0].network is None
        cut = "whole, as no --network was given" if whole else "cut down to the network's proteins"
        note(f"Reference: {comparison.reference.source}; {cut}")
    if as_json or output:
        report(rows, as_json, output)
    elif table == "scores":
        _print_scores(rows)
    else:
        print_table(brief(rows), 5 * SHOWN)
    if figures:
        _write_figures(comparison, figures)


def _print_scores(scores: "pd.DataFrame") -> None:
    """A column a run, as there are more measures than a line holds."""
    measures = scores.drop(columns="circular").dropna(axis=1, how="all").set_index("run")
    texts = measures.apply(lambda column: column.map(("{:,}" if column.dtype.kind == "i" else "{:.3f}").format))
    print_table(texts.T.reset_index(names="", allow_duplicates=True))


def _write_figures(comparison: "Comparison", folder: Path) -> None:
    from kb import comparison_pictures

    if not (drawn := comparison_pictures(comparison)):
        raise KbError("there is nothing to draw without GO, --categories, --essential or an eemc run")
    make_folder(folder)
    for name, content in drawn.items():
        write_bytes(content, folder / name)
    note(f"Drew {', '.join(drawn)} in {folder}")
