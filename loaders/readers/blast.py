"""Homologues from the tables of BLAST, DIAMOND and MMseqs2."""

import re

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import Format, Header, Sample, Tally, to_numbers
from kb.loaders.source import Source
from kb.sequence.limits import MAX_EVALUE

_NAMED = {
    "a": "qseqid qaccver qacc query",
    "b": "sseqid saccver sacc target",
    "bits": "bitscore bits",
    "evalue": "evalue",
    "identity": "pident fident",
}
_STANDARD = {"a": 0, "b": 1, "identity": 2, "evalue": 10, "bits": 11}
# Identity; length, mismatches and gaps; four positions; E-value or probability; bits or E-value.
_NUMBERS = re.compile(r"(?:\d+\.\d+|100) [1-9]\d* \d+ \d+(?: [1-9]\d*){4} (?:\d[.eE]\S+|\d+\.\d+|[01]) -?\d")


def has_blast_columns(sample: Sample) -> bool:
    """The standard twelve, which Foldseek writes too."""
    return sample.mostly(lambda cells: _NUMBERS.match(" ".join(cells[2:13])))


def _header(sample: Sample) -> Header | None:
    return sample.header_with(*(_NAMED[name] for name in ("a", "b", "bits", "evalue")))


def recognise(sample: Sample) -> bool:
    return bool(has_blast_columns(sample) or _header(sample))


def read(sample: Sample, tally: Tally) -> Source:
    if not (header := _header(sample)) and not has_blast_columns(sample):
        cause = "lacks BLAST's twelve standard columns, or a header that names qseqid, sseqid, evalue and bitscore"
        raise InputError(sample.path, cause, sample.rows[0].line if sample.rows else 1)
    tally.say("homologues from a sequence search", "if Foldseek wrote it, add --format foldseek")
    for batch in tally.batches(header or Header(), header.columns(**_NAMED) if header else _STANDARD):
        batch = tally.identified(batch, "a", "b")
        batch = batch.assign(**{name: to_numbers(batch[name]) for name in ("bits", "evalue", "identity")})
        batch = tally.skip(batch, ~((batch["bits"] > 0) & (batch["evalue"] >= 0)), "score is not a number")
        batch = tally.filter(batch, batch["a"] == batch["b"], "a protein with itself")
        tally.add("homologues", tally.filter(batch, batch["evalue"] > MAX_EVALUE, f"E-value above {MAX_EVALUE}"))
    rows = tally.take("homologues")
    tally.add("homologues", rows.assign(identity=_percent(rows["identity"].astype(float))))
    source = tally.source("homologues")
    source.spans_organisms = True
    return source


def _percent(identity: pd.Series) -> pd.Series:
    """MMseqs2 writes fractions."""
    return (100 * identity).round(1) if identity.max() <= 1 else identity


FORMATS = (Format("blast", "homologues (BLAST, DIAMOND, MMseqs2)", recognise, read),)
