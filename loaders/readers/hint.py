"""HINT's binary and co-complex interactions."""

from functools import partial

from kb.loaders.identity.keys import ORF
from kb.loaders.parsing import UNIPROT, Claims, Format, Sample, Tally, Weights, has_columns
from kb.loaders.parsing.cells import convert_distinct, first_filled, only
from kb.loaders.source import Source

_REQUIRED = {"uniprot_a": "uniprota", "uniprot_b": "uniprotb", "evidence": "pmidmethodquality.*"}
_OPTIONAL = {"taxon": "taxid", **{f"{name}_{side}": name + side for name in ("gene", "orf", "alias") for side in "ab"}}


def read(sample: Sample, tally: Tally) -> Source:
    header = sample.need_header(*_REQUIRED.values())
    for batch in tally.batches(header, header.columns(**_REQUIRED, **_OPTIONAL)):
        batch = tally.of_written_organism(batch)
        for side in "ab":
            orfs = only(batch[f"orf_{side}"], ORF)
            batch = batch.assign(**{side: first_filled(orfs, batch[f"uniprot_{side}"], batch[f"gene_{side}"])})
        batch = tally.identified(batch, "a", "b")
        for side in "ab":
            claims = Claims(batch[side], batch["taxon"]).matching("id", batch[f"uniprot_{side}"], UNIPROT)
            claims.add("name", batch[f"gene_{side}"].where(batch[f"gene_{side}"] != batch[f"uniprot_{side}"], ""), "|")
            claims.add("synonym", batch[f"orf_{side}"], "|").matching("id", batch[f"alias_{side}"], "HGNC:[0-9]+")
            tally.add("identifiers", claims.distinct())
        rows = batch[["a", "b", "taxon"]].assign(
            methods=convert_distinct(batch["evidence"], partial(_numbers, 1, "MI:")),
            publications=convert_distinct(batch["evidence"], partial(_numbers, 0, "pubmed:")),
            databases="HINT",
        )
        tally.add("interactions", rows)
    Weights(tally).finish()
    return tally.source("interactions")


def _numbers(field: int, prefix: str, evidence: str) -> str:
    """One field of each pmid:method:quality."""
    values = (value for entry in evidence.split("|") for value in entry.split(":")[field : field + 1])
    return "|".join(dict.fromkeys(prefix + value for value in values if value.isdecimal()))


FORMATS = (Format("hint", "HINT", has_columns(*_REQUIRED.values()), read),)
