"""Every feature through the command line, Python and the dashboard, from small to ten times the usual size.

The parts are the inputs: yeast and human are real, usual is generated with 20,000 proteins, and tenfold with 200,000.
Commands, and then pages and queries, run on each. The Python calls that the commands wrap are timed on a second
knowledge base, by default for all but tenfold. A process that passes the memory cap is killed, and reported.
"""

import logging
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import get_context
from multiprocessing.queues import SimpleQueue
from pathlib import Path

import psutil

from benchmarks import pages, worlds
from benchmarks.feature_list import FIRST_TO_UNDO, features
from benchmarks.harness import (
    PPIKB,
    Failed,
    call_cost,
    capped,
    header,
    parse_arguments,
    process_cost,
    report,
    scratch_kb,
)
from benchmarks.worlds import World
from kb import KbError, KnowledgeBase

WORLDS = {
    "yeast": worlds.yeast,
    "human": worlds.human,
    "usual": partial(worlds.generated, 20_000),
    "tenfold": partial(worlds.generated, 200_000),
}
CAP_MB, HEAP = 6144, "2g"

Figure = tuple[str, str, str, str]  # table, row, column, text
Work = Callable[[World, KnowledgeBase], Iterator[Figure]]


def through_commands(world: World) -> Iterator[Figure]:
    with scratch_kb() as kb:
        for name, feature in features(world, kb).items():
            if name == FIRST_TO_UNDO:
                yield from _in_one_process(_browse, world, kb.home)
            try:
                cost = process_cost(PPIKB, "--home", kb.home, *feature.command, cap_mb=CAP_MB)
                text = f"{seconds(cost.wall)}, {cost.peak_mb / 1024:.1f} GB"
            except Failed as failure:
                text = str(failure)
            yield "feature", name, "command", text


def through_python(world: World) -> Iterator[Figure]:
    with scratch_kb() as kb:
        yield from _in_one_process(_call, world, kb.home)


def _browse(world: World, kb: KnowledgeBase) -> Iterator[Figure]:
    logging.disable(logging.WARNING)  # Streamlit's, about running without a server
    for table, timed in (("page", pages.pages), ("query", pages.queries)):
        for label, call in timed(world, kb).items():
            yield table, label, "first, again", f"{_timed(call)}, {_timed(call)}"


def _call(world: World, kb: KnowledgeBase) -> Iterator[Figure]:
    for name, feature in features(world, kb).items():
        yield "feature", name, "Python", _timed(feature.call)


def _in_one_process(work: Work, world: World, home: Path) -> Iterator[Figure]:
    """As in a notebook or a dashboard, so that all that it keeps counts towards the cap."""
    context = get_context("spawn")
    figures = context.SimpleQueue()
    process = context.Process(target=_send, args=(work, world, home, figures))
    process.start()
    threading.Thread(target=lambda: (process.join(), figures.put(None))).start()
    with capped(lambda: [psutil.Process(process.pid)], CAP_MB):
        yield from iter(figures.get, None)
    if process.exitcode:
        raise Failed(f"the Python process ended with {process.exitcode}")


def _send(work: Work, world: World, home: Path, figures: SimpleQueue) -> None:
    with KnowledgeBase(home) as kb:
        for figure in work(world, kb):
            figures.put(figure)


def _timed(call: Callable[[], object]) -> str:
    try:
        return seconds(call_cost(call).wall)
    except (KbError, RuntimeError) as error:
        return str(error)


def seconds(wall: float) -> str:
    return f"{wall:.0f} s" if wall >= 9.95 else f"{wall:.1f} s" if wall >= 0.095 else f"{wall:.2f} s"


def main() -> None:
    python = {
        "nargs": "*",
        "default": ["yeast", "human", "usual"],
        "metavar": "PART",
        "help": "those to time in Python too",
    }
    arguments = parse_arguments(__doc__, list(WORLDS), options={"--python": python})
    os.environ["PPIKB_HEAP"] = HEAP
    tables: dict[str, dict[str, dict[str, str]]] = {}
    for part in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            world = WORLDS[part](Path(folder))
            for interface in [through_commands, *[through_python] * (part in arguments.python)]:
                for table, row, column, text in interface(world):
                    print(f"{part}, {column}, {row}: {text}", file=sys.stderr, flush=True)
                    tables.setdefault(table, {}).setdefault(row, {})[f"{part}: {column}"] = text
    for title, rows in tables.items():
        header(title, *next(iter(rows.values())))
        for row, cells in rows.items():
            report(row, *cells.values())


if __name__ == "__main__":
    main()
