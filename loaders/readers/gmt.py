"""Gene sets in GMT: a name, a description and the members on each line."""

import re
from collections import Counter

import pandas as pd

from kb.loaders.parsing import Format, Sample, Tally, add_sets, explode, layout_of
from kb.loaders.parsing.cells import is_missing
from kb.loaders.parsing.rows import REST
from kb.loaders.source import Source

_ID = re.compile(r"[\w.:-]*[0-9]{2}[\w.:-]*|WP[0-9]")
_JOINED = re.compile(r"([^%]+)%[^%]+%([^%]+)(?:%.*)?")  # name%source%id, as WikiPathways and the Bader lab write


def recognise(sample: Sample) -> bool:
    if sample.separator != "\t" or not sample.mostly(lambda cells: len(cells) > 2):
        return False
    if ".gmt" in sample.text.name.lower() or sample.mostly(lambda cells: "".join(cells[1:2]).startswith("http")):
        return True
    ragged = len({len(row.cells) for row in sample.rows}) > 1
    described = sample.mostly(lambda cells: len(cells) > 2 and (" " in cells[1] or is_missing(cells[1])))
    return ragged and described and not layout_of(sample).header.names and layout_of(sample).holds_names(2)


def read(sample: Sample, tally: Tally) -> Source:
    seen, id_column = Counter[str](), _id_column(sample)
    for batch in tally.batches(sample.start(), {"name": 0, "about": 1, "members": REST + 2}):
        batch = tally.skip(batch, batch["name"] == "", "no name for the set")
        unique, names = [], []
        for first, second in zip(batch["name"].tolist(), batch["about"].tolist(), strict=True):
            identifier, name = _id_and_name(first, second, id_column)
            seen[identifier] += 1
            unique.append(identifier if seen[identifier] == 1 else f"{identifier} ({seen[identifier]})")
            names.append(name)
        members = explode(batch["members"], "\t").str.replace(r",[0-9.]+$", "", regex=True)  # Enrichr adds weights
        batch = batch.assign(set=pd.array(unique, dtype="str"), name=pd.array(names, dtype="str"))
        add_sets(tally, batch, members, "gene_set")
    return tally.source("sets", sample.named_release(r"\.(v[0-9]+\.[0-9]+)\."))


def _id_column(sample: Sample) -> int | None:
    """Reactome writes a name and then an id, and g:Profiler an id and then a name."""
    rows = [row.cells for row in sample.rows if len(row.cells) > 2]
    if all(_ID.fullmatch(cells[0]) for cells in rows) and sample.mostly(lambda cells: " " in "".join(cells[1:2])):
        return 0
    ids = {cells[1] for cells in rows if _ID.fullmatch(cells[1]) and not re.fullmatch(r"[0-9]*\.[0-9]+", cells[1])}
    return 1 if len(ids) >= 0.9 * len(rows) else None


def _id_and_name(first: str, second: str, id_column: int | None) -> tuple[str, str]:
    if joined := _JOINED.fullmatch(first):
        return joined[2].strip(), joined[1].strip()
    if id_column is None or is_missing(second):
        return first, first
    return (first, second) if id_column == 0 else (second, first)


FORMATS = (Format("gmt", "gene sets (GMT)", recognise, read),)
