"""GO annotation files, GAF 1.0 to 2.2."""

import re

from kb.loaders.parsing import Claims, Format, Sample, Tally, only
from kb.loaders.parsing.annotations import GO_TERM, add_annotations, stated_date
from kb.loaders.source import Source

_COLUMNS = {
    "id": 1,
    "symbol": 2,
    "term": 4,
    "type": 11,
    "database": 0,
    "qualifier": 3,
    "evidence": 6,
    "description": 9,
    "synonyms": 10,
    "taxon": 12,
}


def recognise(sample: Sample) -> object:
    return sample.stated(r"!\s*gaf-version:(.*)") or sample.mostly(
        lambda cells: len(cells) >= 13 and re.fullmatch(GO_TERM, cells[4]) and cells[8] in ("P", "F", "C")
    )


def read(sample: Sample, tally: Tally) -> Source:
    for batch in tally.batches(sample.start(), _COLUMNS):
        batch = tally.of_written_organism(batch)
        other = batch["type"].str.contains("(?i)rna|complex") & (batch["type"] != "mRNA")  # a transcript may be coding
        batch = add_annotations(tally, batch, no_protein=other)

        genes = batch.drop_duplicates(["protein", "symbol", "synonyms", "taxon"])
        claims = Claims(genes["protein"], genes["taxon"])
        claims.add("name", genes["symbol"].where(genes["symbol"] != genes["protein"], ""))
        claims.add("synonym", only(genes["id"], ".*[A-Za-z].*"))  # FBgn0000490, as other files write it
        claims.add("synonym", genes["synonyms"], "|").add("description", genes["description"])
        tally.add("identifiers", claims.distinct())
    return tally.source("annotations", stated_date(sample))


FORMATS = (Format("gaf", "GO annotations (GAF)", recognise, read),)
