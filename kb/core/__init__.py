"""What every part shares. The names here are quick to import; the types that need pandas have modules of their own."""

from kb.core.aspects import ASPECTS, parse_aspect
from kb.core.organisms import HUMAN, UNIDENTIFIED, UNKNOWN, organism_label, parse_organism, species
from kb.core.progress import Progress, silent
from kb.core.selection import ALL_ORGANISMS, Selection, parse_taxon
from kb.core.wording import counted, first_few, sentence
