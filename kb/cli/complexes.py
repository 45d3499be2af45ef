"""complexes, enrich and evaluate complexes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb import KbError, ReadOptions, Selection
from kb.cli import options
from kb.cli.output import note, print_json, print_table, report, say, show_notes, show_progress
from kb.complexes.methods import DEFAULT_METHOD, METHODS, method_named
from kb.core import counted, first_few
from kb.output.files import make_folder, save, write_bytes

if TYPE_CHECKING:
    import pandas as pd

    from kb import Comparison

SHOWN, MEMBERS_SHOWN = 20, 8
_FILES = "With no database"
_PARAMETERS = "; ".join(
    f"{method.name}: {', '.join(parameter.name for parameter in method.parameters)}"
    for method in METHODS.values()
    if method.parameters
)
Go = Annotated[
    list[Path] | None,
    typer.Option(help="The OBO, the annotations, any identifier table; once for each.", rich_help_panel=_FILES),
]
NetworkFile = Annotated[Path | None, typer.Option("--network", help="The network's file.", rich_help_panel=_FILES)]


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
    reference: Annotated[Path | None, typer.Option(help="Curated complexes to match.", rich_help_panel=_FILES)] = None,
    go: Go = None,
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
        _refuse_database_options(selection, run=run)
        from kb.api.files import Files, predict_complexes

        read = ReadOptions(taxon=selection.taxon, **reading)
        files = Files(network_file, [reference], go or (), read, selection=selection, network_has_options=True)
        found = predict_complexes(files, method, settings, seed, reference, show_progress, variants)
        table, summary, title, members = found.table, found.summary, chosen.name, found.table["members"]
        show_notes(found)
    if output:
        save(complex_formats(table, members.tolist()), output, otherwise="txt")
    _show(table, summary, title, as_json, output)


def _refuse_database_options(selection: Selection, **others: object) -> None:
    asked = {"dataset": selection.datasets, "around": selection.around, "weights": selection.weights != "loaded"}
    if names := [name for name, value in (asked | others).items() if value]:
        raise KbError(f"--{names[0]} chooses from the knowledge base, which is not used with these files")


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
        print_table(_brief(table[[*columns, "members"]]), SHOWN)


def _brief(table: "pd.DataFrame") -> "pd.DataFrame":
    """For the screen: long names and lists cut short."""

    def cut(value: Any) -> Any:
        if isinstance(value, list):
            return first_few(value, MEMBERS_SHOWN, " ")
        return value[:49] + "…" if isinstance(value, str) and len(value) > 50 else value

    return table.assign(**{name: table[name].map(cut) for name in table if table[name].dtype.kind == "O"})


def enrich(
    context: typer.Context,
    *,
    sets: Annotated[str, typer.Argument(help="A list or table of proteins, lists side by side, sets, or a run.")],
    background: options.Background = None,
    fdr: Annotated[float, typer.Option(help="The highest false discovery rate to report.")] = 0.05,
    every: Annotated[bool, typer.Option("--all", help="Every term, not one of each group.")] = False,
    selection: options.WholeNetwork,
    go: Go = None,
    network: NetworkFile = None,
    reading: Annotated[
        dict, options.READING.only("format", "id_column", "value", "where", "max_bfdr", "correct", "sheet")
    ],
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Find the GO terms that sets of proteins are enriched for."""
    if go:
        from kb.api.files import enrich_files

        _refuse_database_options(selection)
        read = ReadOptions(taxon=selection.taxon, **reading)
        found = enrich_files(sets, go, network, background, fdr, every, read, selection)
    elif network:
        raise KbError("--network goes with --go; the knowledge base has its own, which --dataset narrows")
    else:
        found = options.open_kb(context).complexes.enrich(
            sets, selection, background, fdr, every, ReadOptions(**reading)
        )

    show_notes(found)
    tell = note if as_json or output else say
    enriched = f"{found.terms['set'].nunique():,} of {len(found.sets):,} sets are enriched at FDR {fdr:g}"
    tell(f"{enriched}; background: {found.background}; {found.terms_tested:,} terms tested")
    if as_json or output:
        report(found.terms, as_json, output)
    elif len(found.terms):
        columns = ["set_name", "term", "name", "count", "set_size", "term_size", "p", "fdr", "similar", "proteins"]
        print_table(_brief(found.terms[columns]), None if every else 3 * SHOWN)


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
    network: NetworkFile = None,
    go: Go = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Score predicted complexes against curated ones, side by side."""
    from kb.api.files import Files, compare_files

    wanted = predictions or []
    only_files = reference and wanted and all(Path(name).exists() for name in [*wanted, reference])
    if network or go or (only_files and not methods and selection == Selection(taxon=selection.taxon)):
        _refuse_database_options(selection)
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
        print_table(_brief(rows), 5 * SHOWN)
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
