"""lookup."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb import InputError, KbError, NotFoundError
from kb.cli import options
from kb.cli.output import note, print_json, print_table, report, say, show_notes
from kb.core import first_few, organism_label

if TYPE_CHECKING:
    import pandas as pd

    from kb.api.lookup import ProteinReport

SHOWN = 25
_FILE_SUFFIXES = (".txt", ".tsv", ".csv", ".xlsx", ".gz")


def lookup(
    context: typer.Context,
    *,
    identifiers: Annotated[list[str], typer.Argument(help="Symbols, accessions or other ids; or one file of them.")],
    taxon: options.Taxon = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every partner, variant, annotation and prediction.")
    ] = False,
    reading: Annotated[dict, options.READING.only("id_column", "where", "max_bfdr", "correct", "sheet")],
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Show what is known about proteins. A file of identifiers, or -o, gives a table with a row for each."""
    kb = options.open_kb(context)
    file = Path(identifiers[0])
    if len(identifiers) == 1 and _is_file(file):
        _tabulate(kb.identify_file(file, taxon, **reading), as_json, output)
        return
    if reading:
        raise KbError(f"--{next(iter(reading)).replace('_', '-')} is for a file of identifiers")
    if output:
        _tabulate(kb.identify(identifiers, taxon), as_json, output)
        return

    reports, missing = [], []
    for identifier in identifiers:
        try:
            reports.append(kb.lookup(identifier, taxon, None if everything or as_json else SHOWN, everything))
        except NotFoundError as error:
            missing.append(str(error))
    if as_json and reports:
        print_json([protein.to_dict() for protein in reports])
    for position, protein in enumerate(() if as_json else reports):
        say(f"\n{_heading(protein)}" if position else _heading(protein))
        _print_sections(protein, None if everything else SHOWN)
    note(*dict.fromkeys(text for protein in reports for text in protein.notes))
    if missing:
        raise NotFoundError("\n".join(missing))


def _is_file(path: Path) -> bool:
    try:
        if path.is_file():
            return True
    except OSError:  # too long for a file name
        return False
    if path.suffix.lower() in _FILE_SUFFIXES:
        raise InputError(path, "no such file or directory")
    return False


def _tabulate(table: "pd.DataFrame", as_json: bool, output: Path | None) -> None:
    columns = ["identifier", "status", "alias", "name", "id", "accession", "taxon", "description", "candidates"]
    report(table if as_json or output else table[columns].dropna(axis="columns", how="all"), as_json, output)
    note(f"{(table['status'] == 'matched').sum():,} of {len(table):,} identifiers matched")
    show_notes(table)


def _heading(protein: "ProteinReport") -> str:
    ids = dict.fromkeys(name for name in (protein.accession, protein.id) if name and name != protein.name)
    lines = ["  ".join([protein.name, *ids, organism_label(protein.taxon)]), protein.description]
    if others := [alias for alias in protein.aliases if alias not in (protein.name, *ids)]:
        lines.append(f"Also known as: {first_few(others, 12)}")
    return "\n".join(filter(None, lines))


def _print_sections(protein: "ProteinReport", limit: int | None) -> None:
    def section(title: str, rows: list[dict[str, Any]], columns: list[str], total: int = 0) -> None:
        import pandas as pd

        shown, total = rows[:limit], total or len(rows)
        if rows:
            cut_short = f"; the first {len(shown)}, --all for the rest" if len(shown) < total else ""
            say(f"\n{title} ({total:,}{cut_short})")
            print_table(pd.DataFrame(shown)[columns], indent="  ")

    section(
        "Partners",
        protein.partners,
        ["name", "score", "support", "shared_neighbours", "sources"],
        protein.partner_count,
    )
    if not protein.partner_count:
        say("\nNo interactions are loaded for it.")
    complexes = [
        row | {"size": len(row["members"]), "members": _few(row["members"], limit)} for row in protein.complexes
    ]
    section("Complexes", complexes, ["id", "name", "predicted", "size", "members"])
    for aspect in dict.fromkeys(row["aspect"] for row in protein.annotations):
        rows = [_annotation(row) for row in protein.annotations if row["aspect"] == aspect]
        section(f"Annotations: {(aspect or 'GO').replace('_', ' ')}", rows, ["term", "name", "evidence"])
    section("Gene sets, categories and domains", protein.gene_sets, ["name", "kind", "source"])
    predictions = [row | {"reasons": (row["reasons"] or [""])[0]} for row in protein.predictions]
    section("Predicted functions, not curated", predictions, ["term", "name", "score", "run", "reasons"])
    if protein.no_prediction:
        say(f"\n{protein.no_prediction}")
    if protein.structures:
        say(f"\nStructures ({len(protein.structures):,}): {_few(protein.structures, limit)}")


def _annotation(row: dict[str, Any]) -> dict[str, Any]:
    remark = " (of an accession that several genes share)" if row["shared"] else ""
    name = f"NOT {row['name']}" if row["negated"] else row["name"]
    return row | {"name": name, "evidence": ", ".join(row["evidence"]) + remark}


def _few(names: list[str], limit: int | None) -> str:
    return first_few(names, limit and 10)
