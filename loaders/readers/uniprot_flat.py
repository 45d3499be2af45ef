"""UniProt's flat file (.dat or .txt): accessions, gene names, cross-references and sequences."""

import re
from collections.abc import Iterator

from kb.errors import InputError
from kb.loaders.identity.keys import ORF
from kb.loaders.parsing import ENSEMBL, REFSEQ, Format, Sample, Tally
from kb.loaders.parsing.cells import taxon_of
from kb.loaders.parsing.records import Record, add_records
from kb.loaders.parsing.sequences import with_sequences
from kb.loaders.source import Source

_TAGS = ("ID", "AC", "DE", "GN", "OX", "DR", "  ")  # the lines of the sequence have none
_DATABASES = ("GeneID;", "HGNC;", "MGI;", "SGD;", "Ensembl;", "RefSeq;", "STRING;")
_EVIDENCE = re.compile(r"(?<!\s)\s*\{[^{}]*\}")  # the look-behind keeps a long run of spaces linear
_REFERENCE = re.compile(rf"HGNC:[0-9]+|MGI:[0-9]+|\bS[0-9]{{9}}|(?<=STRING; )[^;]+|{ENSEMBL}|{REFSEQ}")


def recognise(sample: Sample) -> bool:
    return any(re.match(r"ID   \S+ +(?:Reviewed|Unreviewed|STANDARD|PRELIMINARY);", line) for line in sample.lines[:5])


def read(sample: Sample, tally: Tally) -> Source:
    add_records(tally, _records(sample))
    return with_sequences(tally)


def _records(sample: Sample) -> Iterator[Record]:
    start, entry = 0, dict[str, list[str]]()
    for line, text in sample.text.lines():
        tag = text[:2]
        if tag == "ID" and not start:
            start, entry = line, {tag: [] for tag in _TAGS}
        if tag == "//" and start:
            yield _record(start, {tag: _EVIDENCE.sub("", " ".join(lines)) for tag, lines in entry.items()})
            start = 0
        elif start and tag in _TAGS and (tag != "DR" or text.startswith(_DATABASES, 5)):
            entry[tag].append(text[5:])
    if start:
        raise InputError(sample.path, "this entry has no closing //: the file is cut short", start)


def _record(line: int, entry: dict[str, str]) -> Record:
    accessions = entry["AC"].replace(";", " ").split() or [""]
    record = Record(line, accessions[0], taxon_of(entry["OX"]))
    says, record.sequence = record.says, entry["  "]
    says["secondary"], says["synonym"] = accessions[1:], entry["ID"].split()[:1]
    says["description"] = re.findall("Full=([^;]+)", entry["DE"])[:1]
    says["id"] = [f"entrez:{number}" for number in re.findall("GeneID; ([0-9]+)", entry["DR"])]
    says["id"] += _REFERENCE.findall(entry["DR"])
    for key, names in re.findall(r"\b(\w+)=([^;]+)", entry["GN"]):
        for name in re.split(", *", names.strip()):
            is_locus = key == "OrderedLocusNames" and re.fullmatch(ORF, name)
            says["name" if key == "Name" else "id" if is_locus else "synonym"].append(name)
    return record


FORMATS = (Format("uniprot-flat", "UniProt flat file", recognise, read),)
