"""Kill the client, and separately the server, at random moments of a load, a drop and a write-back.

Half the tries write in one transaction, and half in batches, which are made small so that there are many.
"""

import random
import sys
from collections import Counter

from benchmarks.harness import header, parse_arguments, report, scratch_kb
from kb import KnowledgeBase
from tests.data import DATA
from tests.kills import Target

NETWORK, COMPLEXES = DATA / "networks/yeast_krogan_core.tsv", DATA / "formats/cyc2008_complex.tab"
BATCHES = (0, 500)


def target(change: str, kb: KnowledgeBase, victim: str, batch: int) -> Target:
    if victim == "server":  # each try meets a server that has just started, so the rehearsal does too
        kb.server.stop()
    other = DATA / "networks/yeast_dip_core.tsv"
    if change == "load":
        return Target(kb, ["load", other], lambda: kb.drop(other.stem), victim, batch)
    if change == "drop":
        return Target(kb, ["drop", NETWORK.stem], lambda: kb.load(NETWORK), victim, batch)
    return Target(kb, ["complexes"], lambda: kb.drop(kb.runs()[-1].id), victim, batch)


def main() -> None:
    arguments = parse_arguments(__doc__, ["client", "server"], options={"--kills": {"type": int, "default": 20}})
    moments, outcomes, damaged = random.Random(0), ("before", "after", "damaged"), 0
    header("change", "killed", *outcomes)
    with scratch_kb() as kb:
        kb.load(NETWORK, COMPLEXES)
        kb.complexes.predict("mcl")
        kb.cypher("MATCH (p:Protein {id: 'YOR290C'}) CREATE (:Note {id: 'mine'})-[:ABOUT]->(p)", write=True)
        for change in ("load", "drop", "write-back"):
            for victim in arguments.parts:
                found: Counter[str] = Counter()
                for batch in BATCHES:
                    doomed = target(change, kb, victim, batch)
                    found.update(doomed.kill(moments) for _ in range(arguments.kills // len(BATCHES)))
                report(change, victim, *(found[outcome] for outcome in outcomes))
                damaged += found["damaged"]
    sys.exit(damaged > 0)


if __name__ == "__main__":
    main()
