"""SAINTexpress results: bait-prey interactions, weighted by SaintScore."""

from kb.loaders.identity.keys import parse
from kb.loaders.parsing import Claims, Format, Sample, Tally, Weights, named_column
from kb.loaders.parsing.cells import convert_distinct, first_filled, to_numbers, undashed
from kb.loaders.parsing.groups import flag_columns, leading_member, without_artefacts
from kb.loaders.parsing.saint import COLUMNS, accepted, recognise
from kb.loaders.source import Source


def read(sample: Sample, tally: Tally) -> Source:
    header = sample.need_header(*COLUMNS.values())
    columns, weights = header.columns(**COLUMNS, gene="preygene"), Weights(tally)
    if tally.options.weight_column:
        columns["score"] = named_column(sample, header, tally.options.weight_column)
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
    return tally.source("interactions")


FORMATS = (Format("saint", "SAINTexpress results", recognise, read),)
