"""One complex a line, as mcl writes clusters and as most reference sets are shared."""

import re

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import Format, Header, Layout, Sample, Tally, layout_of
from kb.loaders.parsing.cells import split_names
from kb.loaders.parsing.rows import REST
from kb.loaders.parsing.sets import KIND_IN_WORDS, PREDICTED_MAP, add_sets
from kb.loaders.parsing.values import Holds, looks_like_identifier
from kb.loaders.source import Source

# C1 and C3 are complement proteins, so a bare letter and number is no label.
_LABEL = re.compile(r"(?i)(?:complex|cluster|module|set|cpx|corum)[-_: ]?[0-9]+:?|.*:|.*[^;,] .*")
_FRACTION = r"-?[0-9]*\.[0-9]+(?:[eE][-+]?[0-9]+)?"


def recognise(sample: Sample) -> bool:
    layout = layout_of(sample)
    rows = [row.cells for row in layout.body]
    later = [cell for cells in rows for cell in cells[2:200] if cell]
    if layout.header.names or layout.is_prose or layout.is_matrix or layout.is_pairs or not later:
        return False
    if layout.is_sentence or _is_table(layout):
        return False
    if sum(map(looks_like_identifier, later)) < 0.9 * len(later):
        return False
    leading = {cell for cells in rows for cell in cells[1:2]}
    if sum(map(str.isdecimal, later)) > len(later) / 2:
        # Numbers are members only among numbers, and where the lines differ in length by more than a score.
        return all(map(str.isdecimal, leading)) and len({len(cells) for cells in rows} - {2}) > 1
    if len({len(cells) for cells in rows} - {2}) > 1:
        return True
    # In lines of one length, a column of few words that are no proteins describes an edge.
    words = {cell for cell in later if not re.search("[0-9]", cell) and not cell.isupper()}
    kinds = set(later) - leading - {cells[0] for cells in rows}
    describes = 2 * len(words) > len(set(later)) and not any(cell.islower() for cell in leading)
    return not describes and not (len(later) >= 4 * len(kinds) and 2 * len(kinds) > len(set(later)))


def _is_table(layout: Layout) -> bool:
    """Lines of one length with a column that no protein is in, or that numbers rows of pairs."""
    if len({len(row.cells) for row in layout.body}) > 1:
        return False
    never = (Holds.FLAGS, Holds.MEASUREMENTS, Holds.SEQUENCES)
    return len(layout.filled) < 3 or any(layout.holds(i) in never for i in layout.filled[1:20])


def read(sample: Sample, tally: Tally, kind: str = "") -> Source:
    kind = kind or ("predicted_complex" if PREDICTED_MAP.search(sample.text.name) else "complex")
    header = Header(layout_of(sample).header.line)
    firsts = [row.cells[0] for row in sample.body(header)]
    counted = len(firsts) > 2 and firsts in ([str(n + start) for n in range(len(firsts))] for start in (0, 1))
    labelled = counted or 2 * sum(bool(_LABEL.fullmatch(cell)) for cell in firsts) > len(firsts)
    labelled = labelled and any(len(row.cells) > 1 for row in sample.body(header))
    named = ", named by column 1" if labelled and not counted else ""
    tally.say(f"{KIND_IN_WORDS[kind]}, one a line{named}")
    for batch in tally.batches(header, {"name": 0, "members": REST + labelled}):
        members = split_names(batch["members"], r"[\s,;]+", ",")
        if (scores := members[members.str.fullmatch(_FRACTION)]).size:
            cause = f"{scores.iloc[0]} is a number, not a protein: this is not one complex a line"
            raise InputError(sample.path, cause, int(scores.index[0]))
        numbers = pd.Series(range(tally.rows - len(batch) + 1, tally.rows + 1), batch.index).astype("str")
        names = batch["name"].str.rstrip(":") if labelled and not counted else "complex " + numbers
        add_sets(tally, batch[["members"]].assign(set=numbers, name=names), members, kind)
    return tally.source("sets")


FORMATS = (Format("complexes", "one complex a line", recognise, read),)
