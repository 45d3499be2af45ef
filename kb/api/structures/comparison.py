"""Computing TM-scores for the pairs of loaded chains that have none yet.

One run holds all the computed scores, with a list of the chains that they cover. Each new run takes over the last.
"""

import time
from dataclasses import dataclass
from hashlib import sha256

import pandas as pd

from kb.core import ALL_ORGANISMS, Selection, first_few
from kb.errors import KbError
from kb.graph.entries import Run
from kb.graph.layers import Edges
from kb.graph.runs import Result
from kb.store import runs
from kb.store.snapshot import Snapshot
from kb.store.store import Store
from kb.structure.chain import MAX_RESIDUES, MIN_RESIDUES, Chain
from kb.structure.measures import COMPUTED

KIND = "structures"
MAX_CHAINS = 50_000  # all their pairs take days of CPU
SAVE_EVERY = 600  # seconds, so that an interrupted comparison loses little
_Score = tuple[str, str, float]


@dataclass(frozen=True)
class ChainComparison:
    run: Run
    chains: int
    compared: int  # pairs scored this time
    reused: int  # pairs that an earlier run had scored
    stored: int  # pairs at or above the floor
    left_out: list[str]  # chains too short or too long

    def __str__(self) -> str:
        text = (
            f"{self.chains:,} chains: {self.compared:,} pairs compared, {self.reused:,} compared before. "
            f"{self.stored:,} have a TM-score of {COMPUTED.floor} or more and are stored (run {self.run.id})."
        )
        if self.left_out:
            names = first_few(self.left_out, 5)
            text += f"\nLeft out, with under {MIN_RESIDUES} or over {MAX_RESIDUES:,} residues: {names}"
        return text


def compare(store: Store) -> ChainComparison:
    inputs, loaded, previous, covered, scores = store.consistent(lambda: _read(store))
    chains = [chain for chain in loaded if chain.comparable]
    left_out = [chain.id for chain in loaded if not chain.comparable]
    if not 2 <= len(chains) <= MAX_CHAINS:
        advice = "load PDB or mmCIF files with `ppikb load`" if len(chains) < 2 else "load Foldseek's results instead"
        raise KbError(
            f"comparing needs 2 to {MAX_CHAINS:,} chains of at least {MIN_RESIDUES} residues, "
            f"and {len(chains):,} are loaded: {advice}"
        )
    # A chain whose coordinates were replaced counts as new.
    known = {chain.id for chain in chains if covered.get(chain.id) == _digest(chain)}
    chains.sort(key=lambda chain: chain.id not in known)
    scores = [score for score in scores if score[0] in known and score[1] in known]
    reused, total = _pairs(len(known)), _pairs(len(chains))
    if previous and not previous.stale and len(known) == len(chains) == len(covered):
        return ChainComparison(previous, len(chains), 0, reused, len(scores), left_out)

    from kb.structure.tmscore import compare_each

    saved_at = time.monotonic()
    for done, found in enumerate(compare_each(chains, start=len(known)), len(known) + 1):
        scores += found
        store.progress(f"Comparing {total - reused:,} pairs", (_pairs(done) - reused) / (total - reused))
        if time.monotonic() > saved_at + SAVE_EVERY and done < len(chains):
            _save(store, chains[:done], scores)
            saved_at = time.monotonic()
    run = _save(store, chains, scores)
    if run.inputs != inputs:
        # Other structures were loaded meanwhile. What was just saved is reused.
        return compare(store)
    return ChainComparison(run, len(chains), total - reused, reused, len(scores), left_out)


def _read(store: Store) -> tuple[str, list[Chain], Run | None, dict[str, str], list[_Score]]:
    inputs = store.catalog().inputs_digest(Selection(taxon=ALL_ORGANISMS), ["structures"])
    chains = [Chain.unpack(*row.values()) for row in store.rows("structures.coordinates")]
    if not (earlier := store.catalog().computed_scores):
        return inputs, chains, None, {}, []
    covered, scores = (store.table(earlier[-1].id, name) for name in ("chains", "scores"))
    digests = dict(zip(covered["id"], covered["digest"], strict=True))
    return inputs, chains, earlier[-1], digests, list(scores.itertuples(index=False, name=None))


def _save(store: Store, chains: list[Chain], scores: list[_Score]) -> Run:
    ordered = sorted((min(a, b), max(a, b), score) for a, b, score in scores)
    pairs = pd.DataFrame(ordered, columns=["start", "end", "score"]).astype(
        {"start": "str", "end": "str", "score": float}
    )
    covered = pd.DataFrame({"id": [chain.id for chain in chains], "digest": [_digest(chain) for chain in chains]})
    result = Result(
        edges=[Edges("Structure", "SIMILAR_TO", "Structure", pairs.assign(measure=COMPUTED.name))],
        tables={"chains": covered, "scores": pairs},
        summary={"chains": len(chains), "pairs": len(pairs)},
    )
    earlier = [run.id for run in store.catalog().computed_scores]
    return runs.perform(
        Snapshot.of(store),
        lambda: result,
        kind=KIND,
        method=COMPUTED.name,
        parameters={"floor": COMPUTED.floor},
        uses=["structures"],
        reuse=False,
        replaces=earlier,
    )


def _digest(chain: Chain) -> str:
    return sha256(chain.pack()).hexdigest()[:16]


def _pairs(chains: int) -> int:
    return chains * (chains - 1) // 2
