"""ppikb folding"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb import KbError
from kb.cli import options
from kb.cli.groups import Group
from kb.cli.options import option
from kb.cli.output import note, print_json, print_table, say, show_notes

if TYPE_CHECKING:
    from kb.api.folding import FoldingAnalysis

_FILES, _METHOD, _STORE = "Reading the files", "The method", "Storing"
_READING = Group(
    dict,
    {
        "topology": option(
            Path | None, None, "A PDB, mmCIF, GRO or PSF file for XTC and DCD files.", _FILES, "--topology", "--top"
        ),
        "chain": option(str | None, None, "The chain; by default the longest.", _FILES),
        "stride": option(int, 1, "Take every n-th frame.", _FILES),
        "join": option(bool, False, "The files are successive parts of one run.", _FILES, "--join"),
    },
)
_SETTINGS = Group(
    dict,
    {
        "native": option(Path | None, None, "The native structure, to find native-like frames.", _METHOD),
        "fragment": option(list[str] | None, None, "A part of the chain, such as hairpin=1-10; repeatable.", _METHOD),
        "types": option(int | None, None, "Types of bit-pattern; by default from the entropy curve.", _METHOD),
        "min_support": option(float, 0.05, "The share of frames that makes a SOAP frequent.", _METHOD),
        "hold": option(int | None, None, "Frames that a motif must last; 5, or fewer in a short run.", _METHOD),
    },
)
_STORING = Group(
    dict,
    {
        "protein": option(str | None, None, "Link to this protein; by default to the one in the files.", _STORE),
        "taxon": (options.Taxon, None),
        "name": option(str | None, None, "A name for the stored run.", _STORE),
    },
)


def folding(
    context: typer.Context,
    *,
    trajectories: Annotated[
        list[Path] | None,
        typer.Argument(metavar="TRAJECTORY", help="Runs of one protein: multi-model PDB or mmCIF, XTC or DCD."),
    ] = None,
    reading: Annotated[dict, _READING],
    method: Annotated[dict, _SETTINGS],
    seed: options.Seed = 0,
    storing: Annotated[dict, _STORING],
    no_store: Annotated[bool, typer.Option("--no-store", help="Use no database.", rich_help_panel=_STORE)] = False,
    run: Annotated[
        str | None, typer.Option(help="Show a stored run, and read no files.", rich_help_panel=_STORE)
    ] = None,
    frame: Annotated[list[int] | None, typer.Option(help="Also this frame's contact map, from 0; repeatable.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A folder for all; or a .png, .svg, .pdf, .xlsx, .json or .tsv."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Find the events of folding trajectories, and the pathway that they share."""
    if bool(trajectories) == (run is not None):
        raise KbError("give trajectory files to analyse, or --run to show a stored analysis (`ppikb runs` lists them)")
    from kb import Settings, TrajectoryOptions, named_ranges
    from kb.api.folding.files import write_analysis

    area = options.open_kb(context).folding
    if trajectories:
        native, fragments = method.pop("native", None), named_ranges(method.pop("fragment", ()))
        how: dict[str, Any] = {
            "reading": TrajectoryOptions(**reading),
            "settings": Settings(**method, fragments=fragments, seed=seed),
        }
        analysis = area.analyze(*trajectories, **how, native=native, store=not no_store, **storing)
    else:
        analysis = area.stored(run)
    maps = {"contact_maps": analysis.result.contacts(frame)} if frame else {}
    show_notes(analysis)
    if as_json:
        print_json(analysis.to_dict() | maps)
    else:
        _show(analysis)
        if frame and not output:
            say("\nContacts")
            print_table(maps["contact_maps"], indent="  ")
    if output:
        write_analysis(analysis, output, frame or [])
        note(f"Wrote {output}")
    elif not as_json:
        again = f"`ppikb folding --run {analysis.run.id} -o FOLDER`" if analysis.run else "-o FOLDER"
        note(f"{again} writes all the tables and the timeline picture.")


def _show(analysis: "FoldingAnalysis") -> None:
    result, pathway = analysis.result, analysis.result.pathway
    print_table(result.overview)
    say(f"The bit-patterns are of {len(result.types)} types.")
    soaps = result.soaps.query("size > 1").groupby("trajectory", observed=True).head(3)
    if len(soaps):
        say("\nThe commonest SOAPs of two or more types")
        print_table(soaps.drop(columns=["size", "longest"]), 30, "  ")

    events, later = result.events, result.later_events
    initial = f", besides {len(events) - len(later)} motifs there from the start" if len(later) < len(events) else ""
    say(f"\n{'Events' if len(later) else 'No events'}{initial}")
    if len(later):
        print_table(later.dropna(axis="columns", how="all"), 40, "  ")
    if len(pathway.agreement):
        say("\nConsensus pathway: its length in frames, beside that of shuffled frames")
        print_table(pathway.agreement, indent="  ")
        say()
        print_table(pathway.stages()[["state", "steps", "frames", pathway.telling_column]], indent="  ")
    if analysis.run:
        linked = (
            f"linked to {', '.join(analysis.proteins)}"
            if analysis.proteins
            else "linked to no protein (--protein names one)"
        )
        say(f"\nStored as {analysis.run.id}, {linked}.")
