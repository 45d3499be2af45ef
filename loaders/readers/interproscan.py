"""InterProScan's TSV output: the domains of each sequence, and GO terms where it was run with --goterms."""

import re

from kb.loaders.parsing import Format, Sample, Tally, first_filled, memberships, undashed
from kb.loaders.parsing.annotations import listed_terms
from kb.loaders.source import Source

_COLUMNS = {"protein": 0, "analysis": 3, "signature": 4, "about": 5, "entry_about": 12, "terms": 13}
_NOT_DOMAINS = "(?i)coils|mobidb|phobius|signalp|tmhmm|tmbed|deeptmhmm"


def recognise(sample: Sample) -> bool:
    return sample.mostly(lambda cells: len(cells) >= 11 and re.fullmatch("(?i)[0-9a-f]{32}", cells[1]))


def read(sample: Sample, tally: Tally) -> Source:
    for batch in tally.batches(sample.start(), _COLUMNS):
        batch = tally.filter(batch, batch["analysis"].str.match(_NOT_DOMAINS), "not a domain or family")
        batch = tally.identified(batch, "protein", "signature")
        names = first_filled(undashed(batch["about"]), undashed(batch["entry_about"]), batch["signature"])
        tally.add("sets", memberships(batch["signature"], names, "domain", batch["protein"]))
        tally.add("annotations", listed_terms(batch, batch["terms"], "IEA").drop_duplicates())
    return tally.source("sets")


FORMATS = (Format("interproscan", "InterProScan TSV", recognise, read),)
