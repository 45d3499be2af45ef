"""A list of proteins, a table of hits or MaxQuant's proteinGroups, loaded as one gene set named after the file.

Each protein keeps its values in the other columns.
"""

import pandas as pd

from kb.loaders.parsing import Format, Sample, Tally, file_stem, layout_of, memberships
from kb.loaders.parsing.groups import leading_member
from kb.loaders.parsing.hits import hits_of
from kb.loaders.parsing.own_columns import keep_values
from kb.loaders.parsing.protein_columns import possible_columns
from kb.loaders.parsing.values import Holds
from kb.loaders.parsing.vocabulary import PROTEIN_COLUMN, is_partner_column
from kb.loaders.source import Source


def recognise(sample: Sample) -> bool:
    layout = layout_of(sample)
    possible = possible_columns(layout)
    if layout.header.names:
        half_an_edge = (
            any(map(is_partner_column, layout.header.keys[:3])) and len(possible) < 2 and len(layout.filled) < 4
        )
        return layout.header.find(PROTEIN_COLUMN) is not None or (bool(possible) and not half_an_edge)
    # Beside names, whole numbers could be Entrez ids, counts or clusters.
    counted = len(layout.filled) == 2 and any(layout.holds(i) is Holds.WHOLE_NUMBERS for i in layout.filled[1:])
    return layout.is_sentence or (bool(possible) and not counted)


def read(sample: Sample, tally: Tally, network: Format | None = None) -> Source:
    hits, name = hits_of(tally, network, repeats=True), file_stem(sample)
    groups = pd.Series([";".join(candidates) for candidates in hits.table["candidates"]], dtype="str")
    rows = memberships(name, name, "gene_set", leading_member(groups))
    rows.insert(0, "line", hits.table["line"])
    # Several names on a line are one row of the file.
    count = hits.rows - int(rows["line"].duplicated().sum())
    source = Source(hits.format, {"sets": rows}, count, hits.skipped, hits.filtered, hits.notes)
    return keep_values(source, layout_of(sample), rows, hits.protein_columns) if hits.protein_columns else source


FORMATS = (Format("list", "list or table of proteins", recognise, read),)
