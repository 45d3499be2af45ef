"""A folding analysis as files: a folder of tables and pictures, or one table, workbook or picture."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kb.files import make_folder, write_bytes
from kb.folding.results import FoldingResult
from kb.tables import to_json, workbook_bytes, write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from kb.api.folding import Analysis

PICTURES = ("png", "svg", "pdf")


def write_analysis(analysis: "Analysis", path: Path, frames: Sequence[int] = ()) -> str:
    """Write what the extension asks for, with the contact maps of `frames`, and say what that was."""
    result = analysis.result
    kind = "" if path.is_dir() else path.suffix.lower().removeprefix(".")
    maps = {"contact_maps": result.contacts(frames)} if frames else {}
    if kind in PICTURES:
        from kb.folding.picture import timeline_figure

        write_bytes(picture_bytes(timeline_figure(result.timelines, result.pathway), kind), path)
        return "the timeline"
    if kind == "json":
        write_bytes((to_json(analysis.to_dict() | maps) + "\n").encode(), path)
        return "the short tables"
    if kind == "xlsx":
        write_bytes(workbook_bytes(dict(result.tables()) | maps), path)
        return "the tables"
    if kind in ("tsv", "csv", "txt"):
        write_table(maps.get("contact_maps", result.events), path)
        return "the contact maps" if maps else "the events"
    _write_folder(result, path, frames)
    return "the tables and timeline.png"


def picture_bytes(figure: "Figure", kind: str = "png") -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind)
    return content.getvalue()


def _write_folder(result: FoldingResult, folder: Path, frames: Sequence[int]) -> None:
    from kb.folding.picture import contact_figure, timeline_figure

    make_folder(folder)
    for name, table in result.tables():
        write_table(table, folder / f"{name}.tsv")
    write_bytes(picture_bytes(timeline_figure(result.timelines, result.pathway)), folder / "timeline.png")
    if frames:
        write_table(result.contacts(frames), folder / "contact_maps.tsv")
    for name, run in result.runs.items():
        for frame in (frame for frame in frames if frame in run.frame_numbers):
            figure = contact_figure(run.contact_map(frame), run.timeline.numbers, f"{name}, frame {frame:,}")
            stem = re.sub(r"[^\w.-]", "_", name)
            write_bytes(picture_bytes(figure), folder / f"contacts_{stem}_{frame}.png")
