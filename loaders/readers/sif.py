"""Cytoscape's simple interaction format: a node, the kind of link, and one or more partners."""

from kb.loaders.parsing import NO_IDENTIFIER, Format, Sample, Tally, Weights, explode, layout_of, usable_members
from kb.loaders.parsing.links import KNOWN_LINK, note_not_physical, protein_links
from kb.loaders.parsing.rows import REST
from kb.loaders.source import Source


def recognise(sample: Sample) -> bool:
    links = [row.cells[1] for row in sample.rows if len(row.cells) > 2]
    if ".sif" in sample.text.name.lower():
        return bool(links) and 2 * len(links) > sum(len(row.cells) == 2 for row in sample.rows)
    known = sum(bool(KNOWN_LINK.fullmatch(link)) for link in links)
    return 2 * known > len(links) and not layout_of(sample).header.names


def read(sample: Sample, tally: Tally) -> Source:
    for batch in tally.batches(sample.start(), {"a": 0, "link": 1, "partners": REST + 2}):
        batch = protein_links(tally, tally.skip(batch, batch["partners"] == "", "node without a partner"))
        batch = tally.identified(batch, "a")
        partners = usable_members(tally, explode(batch["partners"], "\t"))
        batch = tally.skip(batch, ~batch.index.to_series().isin(partners.index), NO_IDENTIFIER)
        rows = batch[["a", "physical"]].loc[partners.index]
        tally.add("interactions", rows.assign(b=partners.array))
    Weights(tally).finish()
    note_not_physical(tally)
    return tally.source("interactions")


FORMATS = (Format("sif", "Cytoscape SIF", recognise, read),)
