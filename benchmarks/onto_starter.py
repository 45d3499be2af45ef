"""Load each file of the real data folder onto the starter set, and count the interactions that this costs it."""

import sys
from pathlib import Path

from benchmarks.harness import header, parse_arguments, report, scratch_kb
from kb import KbError, KnowledgeBase
from kb.api.demo import load_starter
from tests.data import DATA

PAIRS = "MATCH ()-[r:INTERACTS_WITH]->() WHERE r.dataset IN ['starter_string', 'starter_scnet'] RETURN count(r)"
# Their hundreds of chains load as one dataset.
WHOLE_FOLDERS = ("structures/ca", "structures/backbone")


def inputs(folder: str) -> list[Path]:
    whole = [DATA / name for name in WHOLE_FOLDERS if name.startswith(f"{folder}/")]
    return whole + sorted(path for path in (DATA / folder).rglob("*") if path.is_file() and path.parent not in whole)


def try_loading(kb: KnowledgeBase, path: Path, pairs: int) -> tuple[str, int]:
    """What became of the file, and the interactions lost."""
    try:
        (loaded,) = kb.load(path, name="trial")
    except KbError as error:
        return "refused: " + str(error).removeprefix(str(path)).lstrip(":, ")[:100], 0
    lost = pairs - kb.cypher(PAIRS).rows[0][0]
    kb.drop("trial")
    return loaded.dataset.format, lost


def main() -> None:
    folders = parse_arguments(__doc__, sorted(path.name for path in DATA.iterdir() if path.is_dir())).parts
    outcomes = []
    header("file", "read as", "interactions lost")
    with scratch_kb() as kb:
        load_starter(kb.store)
        pairs = kb.cypher(PAIRS).rows[0][0]
        for path in (path for folder in folders for path in inputs(folder)):
            outcomes.append(try_loading(kb, path, pairs))
            report(path.relative_to(DATA), *outcomes[-1])
        left = kb.cypher(PAIRS).rows[0][0]
    refused, lost = sum(what.startswith("refused") for what, _ in outcomes), sum(count for _, count in outcomes)
    print(f"\n{len(outcomes) - refused} loaded, {refused} refused; {lost} of {pairs:,} interactions lost")
    sys.exit(lost != 0 or left != pairs)


if __name__ == "__main__":
    main()
