"""ppikb folding"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb.cli import options
from kb.cli.output import note, print_json, print_table, say, show_notes
from kb.errors import KbError

if TYPE_CHECKING:
    from kb.api.folding import FoldingAnalysis

commands = typer.Typer()

_FILES = "Reading the files"
_METHOD = "The method"
_STORE = "Storing"


@commands.command()
def folding(
    context: typer.Context,
    trajectories: Annotated[
        list[Path] | None,
        typer.Argument(metavar="TRAJECTORY...", help="Runs of one protein: multi-model PDB or mmCIF, XTC or DCD."),
    ] = None,
    topology: Annotated[
        Path | None,
        typer.Option(
            "--topology",
            "--top",
            help="A PDB, mmCIF, GRO or PSF file that names the atoms of XTC and DCD files.",
            rich_help_panel=_FILES,
        ),
    ] = None,
    chain: Annotated[
        str | None, typer.Option(help="The chain; by default the longest.", rich_help_panel=_FILES)
    ] = None,
    stride: Annotated[int, typer.Option(help="Take every n-th frame.", rich_help_panel=_FILES)] = 1,
    join: Annotated[
        bool, typer.Option("--join", help="The files are successive parts of one run.", rich_help_panel=_FILES)
    ] = False,
    native: Annotated[
        Path | None, typer.Option(help="The native structure, to find native-like frames.", rich_help_panel=_METHOD)
    ] = None,
    fragment: Annotated[
        list[str] | None,
        typer.Option(help="A part of the chain, such as hairpin=1-10; repeatable.", rich_help_panel=_METHOD),
    ] = None,
    types: Annotated[
        int | None,
        typer.Option(help="Types of bit-pattern; by default from the entropy curve.", rich_help_panel=_METHOD),
    ] = None,
    min_support: Annotated[
        float, typer.Option(help="The share of frames that makes a SOAP frequent.", rich_help_panel=_METHOD)
    ] = 0.05,
    hold: Annotated[
        int | None,
        typer.Option(
            help="Frames that a motif must last to be an event; 5, or fewer in a short run.", rich_help_panel=_METHOD
        ),
    ] = None,
    seed: options.Seed = 0,
    protein: Annotated[
        str | None,
        typer.Option(
            help="Link to this protein; by default to the one that the files refer to.", rich_help_panel=_STORE
        ),
    ] = None,
    taxon: options.Taxon = None,
    name: Annotated[str | None, typer.Option(help="A name for the stored run.", rich_help_panel=_STORE)] = None,
    no_store: Annotated[
        bool, typer.Option("--no-store", help="File to file, with no database.", rich_help_panel=_STORE)
    ] = False,
    run: Annotated[
        str | None, typer.Option(help="Show a stored run, in place of reading files.", rich_help_panel=_STORE)
    ] = None,
    frame: Annotated[
        list[int] | None, typer.Option(help="Also give this frame's contact map, from 0; repeatable.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A folder for all tables and the timeline; or one .png, .svg, .pdf, .xlsx, .json or .tsv.",
        ),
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
        analysis = area.analyze(
            *trajectories,
            reading=TrajectoryOptions(topology, chain, stride, join),
            settings=Settings(types, min_support, hold, named_ranges(fragment or []), seed),
            native=native,
            protein=protein,
            taxon=taxon,
            name=name,
            store=not no_store,
        )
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
