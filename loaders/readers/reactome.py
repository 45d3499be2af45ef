"""Reactome's tables of proteins and pathways, such as UniProt2Reactome_All_Levels.txt."""

import re

from kb.loaders.parsing import Format, Sample, Tally, memberships
from kb.loaders.source import Source

_PATHWAY = re.compile("R-[A-Z]{3}-[0-9]+")


def recognise(sample: Sample) -> bool:
    return sample.mostly(lambda cells: len(cells) == 6 and _PATHWAY.fullmatch(cells[1]) and "reactome.org" in cells[2])


def read(sample: Sample, tally: Tally) -> Source:
    for batch in tally.batches(sample.start(), {"protein": 0, "set": 1, "name": 3, "taxon": 5}):
        batch = tally.identified(tally.of_written_organism(batch), "protein")
        batch = tally.skip(batch, ~batch["set"].str.fullmatch(_PATHWAY.pattern), "no pathway")
        rows = memberships(batch["set"], batch["name"], "gene_set", batch["protein"])
        tally.add("sets", rows.assign(taxon=batch["taxon"]))
    return tally.source("sets")


FORMATS = (Format("reactome", "Reactome's pathways of proteins", recognise, read),)
