"""SGD_features.tab: the genes of budding yeast, among all other features of its genome."""

import re

from kb.loaders.parsing import Claims, Format, Sample, Tally
from kb.loaders.parsing.tally import NOT_CODING
from kb.loaders.source import Source

_COLUMNS = {"sgd": 0, "type": 1, "orf": 3, "symbol": 4, "aliases": 5, "secondary": 7, "about": 15}
_CODING = ["ORF", "transposable_element_gene", "blocked_reading_frame"]


def recognise(sample: Sample) -> bool:
    return sample.mostly(lambda cells: len(cells) > 11 and re.fullmatch("S[0-9]{9}", cells[0])) and any(
        row.cells[1:2] == ["ORF"] for row in sample.rows
    )


def read(sample: Sample, tally: Tally) -> Source:
    for batch in tally.batches(sample.start(), _COLUMNS):
        batch = tally.of_organism(batch.assign(taxon=4932))
        batch = tally.identified(tally.filter(batch, ~batch["type"].isin(_CODING), NOT_CODING), "orf")
        claims = Claims(batch["orf"], batch["taxon"]).add("id", batch["orf"]).add("id", batch["sgd"])
        claims.add("name", batch["symbol"]).add("synonym", batch["aliases"], "|")
        claims.matching("secondary", batch["secondary"], "S[0-9]{9}")
        tally.add_records(batch, claims.add("description", batch["about"].str.replace(";.*", "", regex=True)).rows())
    return tally.source("identifiers")


FORMATS = (Format("sgd-features", "SGD_features.tab", recognise, read),)
