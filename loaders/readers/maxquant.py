"""MaxQuant's proteinGroups.txt, which is a table of hits with known columns."""

from kb.loaders.parsing import Format, has_columns
from kb.loaders.parsing.groups import MAXQUANT_COLUMNS
from kb.loaders.readers.hit_list import read

FORMATS = (Format("maxquant", "MaxQuant proteinGroups", has_columns(*MAXQUANT_COLUMNS), read),)
