"""A folding analysis as files: a folder of tables and pictures, or one table, workbook or picture."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from kb.api.folding import FoldingAnalysis
from kb.folding.results import FoldingResult
from kb.output.files import Formats, format_of, make_folder, save, write_bytes
from kb.output.tables import json_bytes, table_parts, workbook_bytes


def write_analysis(analysis: FoldingAnalysis, path: Path, frames: Sequence[int] = ()) -> None:
    """Write what the extension asks for, with the contact maps of `frames`; with no such extension, a folder."""
    result = analysis.result
    maps = {"contact_maps": result.contacts(frames)} if frames else {}
    table = maps.get("contact_maps", result.events)
    formats: Formats = {
        **{kind: partial(timeline_picture, result, kind) for kind in ("png", "svg", "pdf")},
        **{kind: partial(table_parts, table, kind) for kind in ("tsv", "csv", "txt")},
        "json": lambda: json_bytes(analysis.to_dict() | maps),
        "xlsx": lambda: workbook_bytes(dict(result.tables()) | maps),
    }
    if not path.is_dir() and format_of(path, formats, "folder") in formats:
        save(formats, path)
        return
    make_folder(path)
    for name, table in chain(result.tables(), maps.items()):
        write_bytes(table_parts(table), path / f"{name}.tsv")
    write_bytes(timeline_picture(result), path / "timeline.png")
    for name, run in result.runs.items():
        stem = re.sub(r"[^\w.-]", "_", name)
        for frame in (frame for frame in frames if frame in run.frame_numbers):
            write_bytes(contact_picture(result, name, frame), path / f"contacts_{stem}_{frame}.png")


def timeline_picture(result: FoldingResult, kind: str = "png") -> bytes:
    from kb.folding.picture import timeline_figure
    from kb.output.pictures import picture_bytes

    return picture_bytes(partial(timeline_figure, result.timelines, result.pathway), kind)


def contact_picture(result: FoldingResult, name: str, frame: int) -> bytes:
    from kb.folding.picture import contact_figure
    from kb.output.pictures import picture_bytes

    run = result.runs[name]
    return picture_bytes(
        partial(contact_figure, run.contact_map(frame), run.timeline.numbers, f"{name}, frame {frame:,}")
    )
