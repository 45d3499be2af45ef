"""Lists side by side, as in a spreadsheet with one column for each condition: each is a gene set."""

import pandas as pd

from kb.core import first_few
from kb.loaders.parsing import NO_IDENTIFIER, Format, Sample, Tally, layout_of, memberships, usable_members
from kb.loaders.parsing.groups import leading_member
from kb.loaders.parsing.protein_columns import list_names, side_by_side
from kb.loaders.source import Source


def read(sample: Sample, tally: Tally) -> Source:
    layout = layout_of(sample)
    names = list_names(layout)
    tally.say(f"{len(names)} lists side by side, each a set: {first_few(names.values(), 12)}")
    for batch in tally.batches(layout.header, {str(i): i for i in names}):
        kept = []
        for position, name in names.items():
            cells = batch[str(position)]
            members = usable_members(tally, leading_member(cells[(cells != "") & (cells != "NA")]))  # R pads with NA
            kept.append(memberships(name, name, "gene_set", members))
        rows = pd.concat(kept)
        tally.skip(batch, ~batch.index.to_series().isin(rows.index), NO_IDENTIFIER)
        tally.add("sets", rows)
    return tally.source("sets")


FORMATS = (Format("lists", "lists side by side", lambda sample: side_by_side(layout_of(sample)), read),)
