"""Reading a file shaped like STRING's human links, beside pyarrow parsing it and nothing more."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.harness import Cost, header, parse_arguments, process_cost, report

PROTEINS, MIN_SCORE, REPEATS = 19_500, 0.7, 3
# Each side runs in a process of its own, for its peak memory, and times the call alone.
TIMED = """
import sys, time
{imports}
wall, cpu = time.perf_counter(), time.process_time()
{call}
open(sys.argv[2], "w").write(f"{{time.perf_counter() - wall}} {{time.process_time() - cpu}}")
"""
OURS = TIMED.format(
    imports="from kb.loaders.read import ReadOptions, read_file",
    call=f"read_file(sys.argv[1], ReadOptions(min_score={MIN_SCORE}))",
)
PYARROW = TIMED.format(
    imports="from pyarrow import csv",
    call="csv.read_csv(sys.argv[1], parse_options=csv.ParseOptions(delimiter=' '))",
)


def write_links(path: Path, rows: int) -> None:
    """Sorted by first protein, with scores from 150 of which about 3.5% reach 700, as in the real file."""
    random = np.random.default_rng(0)
    names = pa.array([f"9606.ENSP{number:011}" for number in np.sort(random.choice(500_000, PROTEINS, replace=False))])
    first = np.sort(random.integers(PROTEINS, size=rows, dtype=np.int32))
    options = csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none")
    with pa.output_stream(path) as file:
        file.write(b"protein1 protein2 combined_score\n")
        for part in np.array_split(first, 50):
            scores = np.minimum(150 + random.exponential(165, len(part)), 999).astype(int)
            second = random.integers(PROTEINS, size=len(part))
            csv.write_csv(pa.table([names.take(part), names.take(second), scores], ["a", "b", "score"]), file, options)


def cost_of(script: str, path: Path) -> Cost:
    times, costs = path.with_name("times"), []
    for _ in range(REPEATS):
        peak = process_cost(sys.executable, "-c", script, path, times).peak_mb
        wall, cpu = map(float, times.read_text().split())
        costs.append(Cost(wall, cpu, peak))
    return sorted(costs, key=lambda cost: cost.wall)[REPEATS // 2]


def main() -> None:
    arguments = parse_arguments(__doc__, ["plain", "gz"], options={"--rows": {"type": int, "default": 13_000_000}})
    header("file", "read and filter to 0.7", "pyarrow, parse only", "ratio (wall; CPU)", "target")
    for part in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "9606.protein.links.v12.0.txt" + ".gz" * (part == "gz"))
            write_links(path, arguments.rows)
            ours, theirs = cost_of(OURS, path), cost_of(PYARROW, path)
        ratios = f"{ours.wall / theirs.wall:.2f}; {ours.cpu / theirs.cpu:.2f}"
        report(f"{arguments.rows:,} rows, {part}", ours, theirs, ratios, "at most 2, under 2 GB")


if __name__ == "__main__":
    main()
