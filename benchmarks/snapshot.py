"""Whole commands that read the snapshot, beside `lookup`.

million   the starter set with three more human networks: 960,000 interactions
tenfold   a generated organism of 200,000 proteins and 5 million interactions
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks import worlds
from benchmarks.harness import PPIKB, header, parse_arguments, process_cost, report, scratch_kb
from kb import KnowledgeBase
from tests.data import DATA

ROUNDS = 9
BAF = ["SMARCA4", "SMARCB1", "SMARCC1", "SMARCC2", "SMARCD1", "SMARCE1", "ARID1A", "ACTL6A"]


def million(kb: KnowledgeBase, folder: Path) -> tuple[list[str], tuple[str, str]]:
    kb.demo()
    kb.load(*(DATA / f"networks/human_{name}.tsv.gz" for name in ("scnet", "biogrid", "humap1")), taxon="human")
    return BAF, ("TP53", "MDM2")


def tenfold(kb: KnowledgeBase, folder: Path) -> tuple[list[str], tuple[str, str]]:
    world = worlds.generated(200_000, folder)
    kb.load(world.network, *world.knowledge)
    kb.complexes.predict()
    return [f"gene{number}" for number in range(8)], world.hubs


def measure(home: Path, genes: list[str], hubs: tuple[str, str]) -> None:
    (listed := home / "genes.txt").write_text("\n".join(genes))
    commands: dict[str, list[str | Path]] = {
        "lookup, a hub": ["lookup", hubs[0]],
        "lookup, one of the eight": ["lookup", genes[1]],
        "enrich, eight genes": ["enrich", listed],
        "analyze, eight genes": ["analyze", listed],
        "pair, two hubs": ["pair", *hubs],
        "pair, two of the eight": ["pair", *genes[:2]],
    }
    # The commands take turns, so that a slow minute of the machine falls on all alike.
    rounds = [[process_cost(PPIKB, "--home", home, *words) for words in commands.values()] for _ in range(ROUNDS + 1)]
    medians = [statistics.median(costs[place].wall for costs in rounds[1:]) for place in range(len(commands))]
    header("command", "first", "then", "over a hub's lookup", "over the other", "MB")
    for name, first, then, last in zip(commands, rounds[0], medians, rounds[-1], strict=True):
        ratios = (f"{then / lookup:.1f}" for lookup in medians[:2])
        report(name, f"{first.wall:.1f}", f"{then:.2f}", *ratios, f"{last.peak_mb:.0f}")
    print(f"\nThe snapshot takes {sum(file.stat().st_size for file in home.glob('snapshots/*/*')) / 1e6:.0f} MB.")


def main() -> None:
    fillers = {"million": million, "tenfold": tenfold}
    for part in parse_arguments(__doc__, list(fillers)).parts:
        with scratch_kb() as kb, tempfile.TemporaryDirectory() as folder:
            measure(kb.home, *fillers[part](kb, Path(folder)))


if __name__ == "__main__":
    main()
