"""The parts that readers are made of. Those that most of them need are offered here."""

from kb.loaders.parsing.cells import convert_distinct, explode, first_filled, only, to_numbers, to_taxa, undashed
from kb.loaders.parsing.claims import ENSEMBL, ENTRY_NAME, REFSEQ, UNIPROT, Claims, entrez_ids
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.format import Format, has_columns
from kb.loaders.parsing.layout import Layout, layout_of
from kb.loaders.parsing.links import KNOWN_LINK
from kb.loaders.parsing.sample import Header, Known, Sample
from kb.loaders.parsing.sets import add_sets, file_stem, memberships, usable_members
from kb.loaders.parsing.tally import NO_IDENTIFIER, NOT_A_PROTEIN, NOT_AN_IDENTIFIER, Tally
from kb.loaders.parsing.text import MAX_LINE_BYTES, MEGABYTE, Text, split_lines
from kb.loaders.parsing.weights import Weights, named_score
