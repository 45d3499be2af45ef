"""HIPPIE's scored human interactions."""

import re

import pandas as pd

from kb.loaders.parsing import Claims, Format, Sample, Tally, Weights, entrez_ids, first_filled
from kb.loaders.parsing.cells import is_number
from kb.loaders.source import Source

_COLUMNS = {"names_a": 0, "names_b": 2, "score": 4, "entrez_a": 1, "entrez_b": 3, "evidence": 5}


def recognise(sample: Sample) -> bool:
    return sample.mostly(
        lambda cells: len(cells) == 6 and is_number(cells[4]) and re.match("experiments:|pmids:|sources:", cells[5])
    )


def read(sample: Sample, tally: Tally) -> Source:
    weights = Weights(tally)
    for batch in tally.batches(sample.start(), _COLUMNS):
        named = {s: batch[f"names_{s}"].str.replace(",.*", "", regex=True) for s in "ab"}
        batch = batch.assign(taxon=9606, **{s: first_filled(entrez_ids(batch[f"entrez_{s}"]), named[s]) for s in "ab"})
        batch = weights.scored(tally.identified(tally.of_organism(batch), "a", "b"))
        for side in "ab":
            claims = Claims(batch[side], batch["taxon"]).add("synonym", batch[f"names_{side}"], ",")
            tally.add("identifiers", claims.distinct())
        rows = batch[["a", "b", "score", "taxon"]].assign(
            methods=_listed(batch, "experiments"),
            publications=_listed(batch, "pmids").str.replace("([0-9]+)", r"pubmed:\1", regex=True),
            databases=_listed(batch, "sources"),
        )
        tally.add("interactions", rows)
    weights.finish()
    return tally.source("interactions")


def _listed(batch: pd.DataFrame, key: str) -> pd.Series:
    return batch["evidence"].str.replace(f"^(?:.*{key}:([^;]*))?.*$", r"\1", regex=True).str.replace(",", "|")


FORMATS = (Format("hippie", "HIPPIE", recognise, read),)
