"""lookup."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb import KbError, NotFoundError
from kb.cli import options
from kb.cli.output import note, print_json, print_table, report, say, show_notes
from kb.core import first_few, organism_label

if TYPE_CHECKING:
    import pandas as pd

    from kb.api.lookup import ProteinReport

SHOWN, OWN_COLUMNS_SHOWN, RESIDUES_SHOWN = 25, 6, 60


def lookup(
    context: typer.Context,
    *,
    identifiers: Annotated[list[str], typer.Argument(help="Symbols, accessions, gene sets or other ids; or one file.")],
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
    if len(identifiers) == 1 and options.is_file(file):
        _tabulate(kb.identify_file(file, taxon, **reading), as_json, output)
        return
    if reading:
        raise KbError(f"--{next(iter(reading)).replace('_', '-')} is for a file of identifiers")
    if output:
        _tabulate(kb.identify(identifiers, taxon), as_json, output)
        return

    reports, gene_sets, missing = [], [], []
    for identifier in identifiers:
        try:
            reports.append(kb.lookup(identifier, taxon, None if everything or as_json else SHOWN, everything))
        except NotFoundError as error:
            try:
                gene_sets.append(kb.browse.gene_set(identifier))
            except NotFoundError as second:
                missing.append(str(second if second.candidates else error))
    if as_json and (reports or gene_sets):
        print_json([*(protein.to_dict() for protein in reports), *gene_sets])
    for position, protein in enumerate(() if as_json else reports):
        say(f"\n{_heading(protein)}" if position else _heading(protein))
        _print_sections(protein, None if everything else SHOWN)
    for found in () if as_json else gene_sets:
        say(f"{found.name}  {found.accession}  {found.collection}\n\nMembers ({len(found.members):,})")
        print_table(found.members[["name", "description"]], None if everything else SHOWN, indent="  ")
    note(*dict.fromkeys(text for protein in reports for text in protein.notes))
    if missing:
        raise NotFoundError("\n".join(missing))


def _tabulate(table: "pd.DataFrame", as_json: bool, output: Path | None) -> None:
    columns = ["identifier", "status", "alias", "name", "id", "accession", "taxon", "description", "candidates"]
    columns += [name for name in table if name not in columns][:OWN_COLUMNS_SHOWN]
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
    from kb.output.tables import cell_shown

    def section(title: str, rows: list[dict[str, Any]], columns: list[str], total: int = 0) -> None:
        import pandas as pd

        shown, total = rows[:limit], total or len(rows)
        if rows:
            cut_short = f"; the first {len(shown)}, --all for the rest" if len(shown) < total else ""
            say(f"\n{title} ({total:,}{cut_short})")
            print_table(pd.DataFrame(shown, columns=columns), indent="  ")

    section(
        "Partners",
        protein.partners,
        ["name", "score", "support", "shared_neighbours", "sources"],
        protein.partner_count,
    )
    if not protein.partner_count:
        say("\nNo interactions are loaded for it.")
    for dataset in dict.fromkeys(row["dataset"] for row in protein.values):
        rows = [row["values"] for row in protein.values if row["dataset"] == dataset]
        if len(rows) == 1:
            rows = [{"column": name, "value": cell_shown(value)} for name, value in rows[0].items()]
        section(f"Values in {dataset}", rows, list(dict.fromkeys(name for row in rows for name in row)))
    complexes = [
        row | {"size": len(row["members"]), "members": _few(row["members"], limit)} for row in protein.complexes
    ]
    section("Complexes", complexes, ["id", "name", "predicted", "size", "members"])
    for aspect in dict.fromkeys(row["aspect"] for row in protein.annotations):
        rows = [_annotation(row) for row in protein.annotations if row["aspect"] == aspect]
        section(f"Annotations: {(aspect or 'GO').replace('_', ' ')}", rows, ["term", "name", "evidence"])
    sets = [row | {"id": "" if row["accession"] == row["name"] else row["accession"]} for row in protein.gene_sets]
    section("Gene sets, categories and domains", sets, ["id", "name", "size", "source"])
    predictions = [row | {"reasons": (row["reasons"] or [""])[0]} for row in protein.predictions]
    section("Predicted functions, not curated", predictions, ["term", "name", "score", "run", "reasons"])
    if protein.no_prediction:
        say(f"\n{protein.no_prediction}")
    homologues = [row | {"organism": organism_label(row["taxon"])} for row in protein.homologues]
    section("Homologues", homologues, ["name", "organism", "identity", "bits", "evalue"])
    if protein.sequence:
        say(f"\nSequence ({len(protein.sequence):,} residues): {_start_of(protein.sequence, limit)}")
    if protein.structures:
        say(f"\nStructures ({len(protein.structures):,}): {_few(protein.structures, limit)}")


def _annotation(row: dict[str, Any]) -> dict[str, Any]:
    remark = " (of an accession that several genes share)" if row["shared"] else ""
    name = f"NOT {row['name']}" if row["negated"] else row["name"]
    return row | {"name": name, "evidence": ", ".join(row["evidence"]) + remark}


def _start_of(sequence: str, limit: int | None) -> str:
    return f"{sequence[:RESIDUES_SHOWN]}…" if limit and len(sequence) > RESIDUES_SHOWN else sequence


def _few(names: list[str], limit: int | None) -> str:
    return first_few(names, limit and 10)
