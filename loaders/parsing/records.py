"""Claims from formats that are parsed a record at a time."""

from collections.abc import Iterator
from itertools import islice

import pandas as pd

from kb.loaders.parsing.claims import Claims
from kb.loaders.parsing.sequences import add_sequences
from kb.loaders.parsing.tally import Tally
from kb.loaders.source import ROLES

_RECORDS_A_BATCH = 50_000


class Record:
    """A subject, and by role the values that name it."""

    def __init__(self, line: int, subject: str = "", taxon: int = 0) -> None:
        self.line, self.subject, self.taxon = line, subject, taxon
        self.sequence = ""
        self.says: dict[str, list[str]] = {role: [] for role in ROLES}


def add_records(tally: Tally, records: Iterator[Record]) -> None:
    while some := list(islice(records, _RECORDS_A_BATCH)):
        tally.rows += len(some)
        text = {"subject": [record.subject for record in some]}
        text |= {role: ["\n".join(record.says[role]) for record in some] for role in ROLES}
        batch = pd.DataFrame(text, [record.line for record in some], dtype="str")
        batch = tally.identified(tally.of_organism(batch.assign(taxon=[record.taxon for record in some])), "subject")
        claims = Claims(batch["subject"], batch["taxon"]).add("id", batch["subject"])
        for role in ROLES:
            claims.add(role, batch[role], "\n")
        tally.add_records(batch, rows := claims.rows())
        add_sequences(tally, rows, pd.Series({record.line: record.sequence for record in some}, dtype="str"))
