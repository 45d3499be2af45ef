"""FASTA files of proteins, with the headers of UniProt, Ensembl, SGD or NCBI, or a user's own."""

import re
from collections.abc import Iterator
from os import PathLike

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import Format, Sample, Tally, Text
from kb.loaders.parsing.cells import taxon_of
from kb.loaders.parsing.records import Record, add_records
from kb.loaders.parsing.sequences import usable_sequences, with_sequences
from kb.loaders.source import Source

_UNIPROT = re.compile(r"(?:sp|tr)\|([^|]+)\|(\S+)")
_SYMBOL = re.compile(r" GN=(\S+)| gene_symbol:(\S+)|\[gene=([^]\s]+)\]|^ (\S+) SGDID:")
_GENE = re.compile(r" gene:(\S+)| SGDID:(S[0-9]{9})")
_ORGANISM = re.compile(r" OX=([0-9]+)| OS=(?!.* OX=)(.*)|\[([A-Z][a-z]+ [a-z][^][=]*)\]$")
_AFTER_DESCRIPTION = re.compile(r" [A-Z]{2}=.*| \[(?:Source:.*|[^][]*\])$")


def recognise(sample: Sample) -> bool:
    lines = [line.strip() for line in sample.lines[:60] if line.strip() and line[0] not in "#;"]
    return (
        bool(lines)
        and lines[0].startswith(">")
        and all(re.fullmatch(r">.*|[A-Za-z0-9*. -]+", line) for line in lines[:3])
    )


def read(sample: Sample, tally: Tally) -> Source:
    add_records(tally, _records(sample))
    return with_sequences(tally)


def read_sequences(path: str | PathLike[str]) -> tuple[pd.Series, list[str]]:
    """By the first word of each header, as other search programs name them; and notes on those left out."""
    sample = Sample(Text.open(path))
    if not recognise(sample):
        raise InputError(sample.path, "is not a FASTA file, which starts with a line such as >name", 1)
    rows = {line: ("".join(header.split()[:1]), sequence) for line, header, sequence in _entries(sample.text)}
    entries = pd.DataFrame(rows.values(), list(rows), ["name", "sequence"], dtype="str")
    entries["sequence"], notes = usable_sequences(entries["sequence"])
    entries = entries.dropna().drop_duplicates()
    if entries.empty:
        raise InputError(sample.path, " ".join(["has no protein sequence.", *notes]))
    for line, name in entries.loc[entries["name"].duplicated() | (entries["name"] == ""), "name"].items():
        cause = f"two sequences are named {name!r}: make the first word of each header unique"
        raise InputError(sample.path, cause if name else "this sequence has no name", int(line))
    return entries.set_index("name")["sequence"], [f"{sample.path.name}: {note}" for note in notes]


def _entries(text: Text) -> Iterator[tuple[int, str, str]]:
    """Line, header and sequence."""
    start, header, parts = 0, "", list[str]()
    for line, content in text.lines():
        if content.startswith(">"):
            if start:
                yield start, header, "".join(parts)
            start, header, parts = line, content[1:2000], []
        elif not content.startswith((";", "#")):
            parts.append(content)
    if start:
        yield start, header, "".join(parts)


def _records(sample: Sample) -> Iterator[Record]:
    for line, header, sequence in _entries(sample.text):
        subject, *rest = header.split(maxsplit=1) or [""]
        about, record = " " + "".join(rest).strip(), Record(line, subject)
        record.sequence = sequence
        if entry := _UNIPROT.fullmatch(subject):
            record.subject = entry[1]
            record.says["synonym"].append(entry[2])
        record.says["name"], record.says["id"] = _groups(_SYMBOL, about), _groups(_GENE, about)
        record.taxon = taxon_of("".join(_groups(_ORGANISM, about)))
        if not record.says["id"] or " description:" in about:  # else the rest gives a place in the genome
            record.says["description"] = [_AFTER_DESCRIPTION.sub("", about.rpartition(" description:")[2])]
        yield record


def _groups(pattern: re.Pattern[str], text: str) -> list[str]:
    found = pattern.search(text)
    return [group for group in found.groups() if group] if found else []


FORMATS = (Format("fasta", "FASTA", recognise, read),)
