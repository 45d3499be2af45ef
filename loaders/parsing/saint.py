"""The columns of SAINTexpress results, and their cut-off."""

import pandas as pd

from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.parsing.cells import to_numbers
from kb.loaders.parsing.conditions import Condition, named_column
from kb.loaders.parsing.sample import Header, Sample
from kb.loaders.parsing.tally import Tally

COLUMNS = {"bait": "bait", "prey": "prey", "score": "saintscore avgp", "bfdr": "bfdr fdr"}


def recognise(sample: Sample) -> object:
    return sample.header_with(*COLUMNS.values())


def cut_off(sample: Sample, header: Header, options: ReadOptions) -> float | None:
    """The highest BFDR that is kept. The user's own condition on that column replaces the default."""
    tested = [named_column(sample, header, Condition.parse(text).column) for text in options.where]
    replaced = header.find(COLUMNS["bfdr"]) in tested and options.max_bfdr == DEFAULTS.max_bfdr
    return None if replaced else options.max_bfdr


def accepted(tally: Tally, header: Header, batch: pd.DataFrame) -> pd.DataFrame:
    """The preys that SAINT did not reject."""
    if (limit := cut_off(tally.sample, header, tally.options)) is None:
        return batch
    note = f"Preys with a BFDR above {limit:g} were left out; --max-bfdr changes this."
    if note not in tally.notes:
        tally.notes.append(note)
    batch = tally.skip(batch, to_numbers(batch["bfdr"]).isna(), "no BFDR")
    return tally.filter(batch, to_numbers(batch["bfdr"]) > limit, f"BFDR above {limit:g}")
