"""Timing, memory caps and reporting, shared by the benchmarks."""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from kb import KnowledgeBase

PPIKB = str(Path(sys.executable).with_name("ppikb"))
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(code)
"""


class Failed(Exception):
    """Work that ended in an error, or passed its memory cap."""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_mb: float | None = None

    def __str__(self) -> str:
        memory = f", {self.peak_mb:,.0f} MB" if self.peak_mb else ""
        return f"{self.wall:.3g} s wall, {self.cpu:.3g} s CPU{memory}"


def process_cost(*command: str | Path, cap_mb: float = float("inf")) -> Cost:
    """The cost of a whole process, start-up included."""
    # Linux counts a parent's memory into its child's peak, so a small process stands between.
    measuring = [sys.executable, "-S", "-c", _MEASURE, *command]
    with psutil.Popen(measuring, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as between:
        with capped(between.children, cap_mb):
            figures, errors = between.communicate()
        if between.returncode:
            raise Failed(errors.strip().rpartition("\n")[2])
    return Cost(*map(float, figures.split()))


@contextmanager
def capped(processes: Callable[[], Sequence[psutil.Process]], cap_mb: float) -> Iterator[None]:
    """Kill any of the processes whose resident memory passes the cap, as a full machine would."""
    done, killed = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                for process in processes():
                    if process.memory_info().rss > cap_mb * 2**20:
                        killed.set()
                        process.kill()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        if killed.is_set():
            raise Failed(f"over {cap_mb:,.0f} MB")


def call_cost(work: Callable[[], object], repeats: int = 1) -> Cost:
    """The cost of a call in this process; of several repeats, the one with the median wall time."""
    costs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        costs.append(Cost(time.perf_counter() - wall, time.process_time() - cpu))
    return sorted(costs, key=lambda cost: cost.wall)[repeats // 2]


@contextmanager
def scratch_kb(started: bool = True) -> Iterator[KnowledgeBase]:
    """An empty knowledge base on a new server."""
    with tempfile.TemporaryDirectory() as home, KnowledgeBase(home) as kb:
        try:
            if started:
                kb.datasets()
            yield kb
        finally:
            kb.server.stop()


def report(*cells: object) -> None:
    """Print one row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    report(*cells)
    report(*["---"] * len(cells))


def parse_arguments(
    description: str | None,
    parts: Sequence[str],
    default: Sequence[str] = (),
    options: Mapping[str, dict] | None = None,
) -> argparse.Namespace:
    """The command line of a benchmark: some of its `parts`, by default those or all, and its own options."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts), default=list(default or parts))
    for name, settings in (options or {}).items():
        parser.add_argument(name, **settings)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"{min(unknown)} is not a part: choose from {', '.join(parts)}")
    return arguments
