"""Options that several commands share, and the knowledge base that they work on."""

from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb import InputError, KbError, Selection
from kb.cli.groups import Group
from kb.cli.output import show_progress

if TYPE_CHECKING:
    from kb import KnowledgeBase

_FILE_SUFFIXES = (".txt", ".tsv", ".csv", ".xlsx", ".gz")

Force = Annotated[bool, typer.Option("--force", help="Load even if rows of other datasets become unusable.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file: .tsv, .csv, .json or .xlsx.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of the random numbers.")]
Variants = Annotated[
    bool, typer.Option("--all", "--variants", help="Every form of a predicted complex, and not one for each family.")
]
Taxon = Annotated[str | None, typer.Option(help="Organism: an NCBI taxon, or a name such as yeast, human or mouse.")]
Within = Annotated[
    list[str] | None,
    typer.Option(help="Only the proteins of a loaded set, or that pass a test such as 'tpm.liver>10'; repeatable."),
]
Background = Annotated[
    str | None,
    typer.Option(help="A file of proteins, 'network' or 'annotated'. By default a whole table, else the network."),
]
NO_DATABASE = "With no database"
Go = Annotated[
    list[Path] | None,
    typer.Option(help="The OBO, the annotations, any identifier table; once for each.", rich_help_panel=NO_DATABASE),
]
NetworkFile = Annotated[Path | None, typer.Option("--network", help="The network's file.", rich_help_panel=NO_DATABASE)]


def option(kind: Any, default: Any, text: str, panel: str | None, *names: str) -> tuple[Any, Any]:
    """A member of a Group."""
    return Annotated[kind, typer.Option(*names, help=text, rich_help_panel=panel)], default


_NETWORK, _FILE = "Choosing the network", "Reading the file"
_SELECTION = Group(
    Selection,
    {
        "taxon": (Taxon, None),
        "datasets": option(list[str] | None, None, "Only this dataset; repeatable.", _NETWORK, "--dataset"),
        "min_weight": option(float, 0.0, "Only edges this strong, from 0 to 1.", _NETWORK),
        "physical": option(bool, False, "Only physical interactions.", _NETWORK, "--physical"),
        "within": (Within, None),
        "around": option(list[str] | None, None, "Only this protein's neighbourhood; repeatable.", _NETWORK),
        "hops": option(int, 1, "How far the neighbourhood reaches.", _NETWORK),
        "weights": option(str, "loaded", "loaded, or confidence (from score-interactions).", _NETWORK),
    },
)
Network = Annotated[Selection, _SELECTION]
WholeNetwork = Annotated[Selection, _SELECTION.only("taxon", "datasets", "min_weight", "physical", "within")]

# Gives the fields of ReadOptions that were set.
READING = Group(
    dict,
    {
        "format": option(str | None, None, "The file's format, if it is not recognised.", _FILE),
        "min_score": option(float | None, None, "Leave out weaker interactions: 0.7, or STRING's 700.", _FILE),
        "weight_column": option(str | None, None, "An edge list's column of weights.", _FILE),
        "id_column": option(str | None, None, "The column of identifiers in a table of hits.", _FILE),
        "value": option(str | None, None, "Its column of values, such as a fold change.", _FILE),
        "where": option(list[str] | None, None, "Keep rows that pass a test such as 'p<0.05'; repeatable.", _FILE),
        "max_bfdr": option(float | None, None, "Keep SAINT's preys up to this BFDR.", _FILE),
        "correct": option(list[str] | None, None, "NAME=ID: read a name as that protein; repeatable.", _FILE),
        "sheet": option(str | None, None, "The worksheet of an xlsx, or the file in a zip.", _FILE),
    },
)

_DESIGN = "A whole experiment"
# Gives the keywords of `analyze` and `enrich` that were set.
DESIGN = Group(
    dict,
    {
        "ranked": option(
            bool | None,
            None,
            "Test the whole ranking; the default for thousands of rows.",
            _DESIGN,
            "--ranked/--no-ranked",
        ),
        "by": option(str | None, None, "Compare the groups of this column; 'none' pools all hits.", _DESIGN),
        "min_size": option(int | None, None, "The fewest ranked members of a set: 15, or 3 of a complex.", _DESIGN),
        "max_size": option(int | None, None, "And the most: 500.", _DESIGN),
    },
)


def open_kb(context: typer.Context) -> "KnowledgeBase":
    """The knowledge base that --home or the environment names. It connects on first use."""
    from kb import KnowledgeBase

    return context.with_resource(KnowledgeBase(context.find_root().params.get("home"), progress=show_progress))


def refuse_database_options(selection: Selection, **others: object) -> None:
    asked = {"dataset": selection.datasets, "around": selection.around, "within": selection.within}
    if names := [
        name for name, value in (asked | {"weights": selection.weights != "loaded"} | others).items() if value
    ]:
        raise KbError(f"--{names[0]} chooses from the knowledge base, which is not used with these files")


def is_file(path: Path) -> bool:
    """For an argument that is a file or an identifier."""
    try:
        if path.is_file():
            return True
    except OSError:  # too long for a file name
        return False
    if path.suffix.lower() in _FILE_SUFFIXES:
        raise InputError(path, "no such file or directory")
    return False


def check_outputs(values: dict[str, Any]) -> None:
    """Before the work, refuse an `-o` that cannot be written, or that would replace one of the command's inputs."""
    named = {name: value if isinstance(value, list) else [value] for name, value in values.items() if value}
    outputs: list[Path] = named.pop("output", [])
    texts = [item for items in named.values() for item in items if isinstance(item, str | Path)]
    inputs = list(filter(isfile, texts))  # Path.is_file would raise on a long query
    for output in outputs:
        if not output.parent.is_dir():
            raise InputError(output, "cannot be written: its folder does not exist")
        if output.is_file() and any(map(output.samefile, inputs)):
            raise InputError(output, "is an input of this command; write to another file")


def assignments(items: list[str]) -> dict[str, str]:
    """
    >>> assignments(["term=DNA repair", "min-weight=0.5"])
    {'term': 'DNA repair', 'min_weight': '0.5'}
    """
    values = {}
    for item in items:
        name, equals, value = item.partition("=")
        name = name.strip().replace("-", "_")
        if not equals or not name:
            raise KbError(f"{item!r} is not NAME=VALUE; put a value with spaces in quotes, as in term='DNA repair'")
        if name in values:
            raise KbError(f"{name} is given twice; separate several proteins with commas")
        values[name] = value
    return values
