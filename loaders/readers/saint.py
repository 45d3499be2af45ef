"""SAINTexpress results: bait-prey interactions, weighted by SaintScore."""

import pandas as pd

from kb.loaders.identity.keys import parse
from kb.loaders.options import DEFAULTS, ReadOptions
from kb.loaders.parsing.cells import convert_distinct, first_filled, to_numbers, undashed
from kb.loaders.parsing.claims import Claims
from kb.loaders.parsing.conditions import Condition, named_column
from kb.loaders.parsing.format import Format
from kb.loaders.parsing.groups import flag_columns, leading_member, without_artefacts
from kb.loaders.parsing.sample import Header, Sample
from kb.loaders.parsing.tally import Tally
from kb.loaders.parsing.weights import Weights
from kb.loaders.source import Source

COLUMNS = {"bait": "bait", "prey": "prey", "score": "saintscore avgp", "bfdr": "bfdr fdr"}


def recognise(sample: Sample) -> object:
    return sample.header_with(*COLUMNS.values())


def read(sample: Sample, options: ReadOptions) -> Source:
    header = sample.need_header(*COLUMNS.values())
    tally = Tally(sample, options, "interactions", "identifiers")
    columns, weights = header.columns(**COLUMNS, gene="preygene"), Weights(tally)
    if options.weight_column:
        columns["score"] = named_column(sample, header, options.weight_column)
    for batch in tally.batches(header, columns | flag_columns(sample, header)):
        batch = accepted(tally, header, without_artefacts(tally, batch, "prey"))
        prey, gene = leading_member(batch["prey"]), undashed(batch["gene"])
        # Preys are often a search engine's own numbers, and baits are named by symbol.
        stable = convert_distinct(prey, lambda name: bool(parse(name).namespace), "bool")
        batch = batch.assign(a=batch["bait"], b=prey.where(stable, first_filled(leading_member(gene), prey)))
        batch = weights.scored(tally.identified(batch, "a", "b"))
        named = batch[
            (batch["b"] != batch["gene"]) & ~batch["gene"].str.contains(";") & (batch["gene"] != batch["prey"])
        ]
        tally.add("identifiers", Claims(named["b"]).add("name", named["gene"]).distinct())
        rows = batch[["a", "b", "score"]].assign(
            bfdr=to_numbers(batch["bfdr"]), methods="affinity purification (SAINT)"
        )
        tally.add("interactions", rows)
    weights.finish()
    return tally.source("saint")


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


FORMATS = (Format("saint", "SAINTexpress results", recognise, read),)
