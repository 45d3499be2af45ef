"""The Complex Portal's ComplexTab files."""

import re

import pandas as pd

from kb.errors import InputError
from kb.loaders.identity.keys import ACCESSION
from kb.loaders.parsing import Format, Sample, Tally, add_sets, explode, has_columns
from kb.loaders.source import Source

MAX_PARTS = 2000  # of one complex, at any depth: nesting makes the rows grow with the square of the file
_REQUIRED = {"set": "complexac", "name": "recommendedname", "parts": "identifiersandstoichiometry.*"}
_OPTIONAL = {"taxon": "taxonomyidentifier", "expanded": "expandedparticipantlist"}
# Everything else in a list is a small molecule or an RNA. [P1,P2] are paralogues, either of which may serve.
_PART = re.compile(rf"(?<![\w:-])(?:{ACCESSION}|CPX-[0-9]+)(?!\w)")


def read(sample: Sample, tally: Tally) -> Source:
    header = sample.need_header(*_REQUIRED.values())
    parts: dict[str, list[str]] = {}
    batches = []
    for batch in tally.batches(header, header.columns(**_REQUIRED, **_OPTIONAL)):
        lists = (batch["parts"] + "|" + batch["expanded"]).tolist()
        parts.update(zip(batch["set"].tolist(), map(_PART.findall, lists), strict=True))
        batches.append(tally.of_written_organism(batch[["set", "name", "taxon"]]))
    for batch in batches:  # a complex may be built from one that comes later
        members = [" ".join(_proteins(sample, name, parts)) for name in batch["set"].tolist()]
        add_sets(tally, batch, explode(pd.Series(members, batch.index, "str"), " "), "complex")
    return tally.source("sets")


def _proteins(sample: Sample, complex_id: str, parts: dict[str, list[str]]) -> list[str]:
    """The proteins of a complex and of the complexes inside it."""
    found, waiting = {complex_id: None}, [complex_id]
    while waiting:
        new = [part for part in parts.get(waiting.pop(), ()) if part not in found]
        found.update(dict.fromkeys(new))
        waiting += new
        if len(found) - 1 > MAX_PARTS:
            raise InputError(sample.path, f"{complex_id} has more than the limit of {MAX_PARTS:,} parts")
    return [part for part in list(found)[1:] if not part.startswith("CPX-")]


FORMATS = (Format("complex-portal", "Complex Portal (ComplexTab)", has_columns(*_REQUIRED.values()), read),)
