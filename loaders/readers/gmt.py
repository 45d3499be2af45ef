"""Gene sets in GMT: a name, a description and the members on each line."""

from collections import Counter

import pandas as pd

from kb.loaders.parsing import Format, Sample, Tally, add_sets, explode, layout_of
from kb.loaders.parsing.cells import is_missing
from kb.loaders.parsing.rows import REST
from kb.loaders.source import Source


def recognise(sample: Sample) -> bool:
    if sample.separator != "\t" or not sample.mostly(lambda cells: len(cells) > 2):
        return False
    if ".gmt" in sample.text.name.lower() or sample.mostly(lambda cells: "".join(cells[1:2]).startswith("http")):
        return True
    ragged = len({len(row.cells) for row in sample.rows}) > 1
    described = sample.mostly(lambda cells: len(cells) > 2 and (" " in cells[1] or is_missing(cells[1])))
    return ragged and described and not layout_of(sample).header.names and layout_of(sample).holds_names(2)


def read(sample: Sample, tally: Tally) -> Source:
    seen = Counter[str]()
    for batch in tally.batches(sample.start(), {"name": 0, "members": REST + 2}):
        batch = tally.skip(batch, batch["name"] == "", "no name for the set")
        unique = []
        for name in batch["name"].tolist():
            seen[name] += 1
            unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        members = explode(batch["members"], "\t").str.replace(r",[0-9.]+$", "", regex=True)  # Enrichr adds weights
        add_sets(tally, batch.assign(set=pd.array(unique, dtype="str")), members, "gene_set")
    return tally.source("sets", sample.named_release(r"\.(v[0-9]+\.[0-9]+)\."))


FORMATS = (Format("gmt", "gene sets (GMT)", recognise, read),)
