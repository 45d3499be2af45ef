"""The headers of a FASTA file: UniProt's, Ensembl's, SGD's, NCBI's or a user's own. Sequences are not kept."""

import re
from collections.abc import Iterator

from kb.loaders.parsing import Format, Sample, Tally
from kb.loaders.parsing.cells import taxon_of
from kb.loaders.parsing.records import Record, add_records
from kb.loaders.source import Source

_UNIPROT = re.compile(r"(?:sp|tr)\|([^|]+)\|(\S+)")
_SYMBOL = re.compile(r" GN=(\S+)| gene_symbol:(\S+)|\[gene=([^]\s]+)\]|^ (\S+) SGDID:")
_GENE = re.compile(r" gene:(\S+)| SGDID:(S[0-9]{9})")
_ORGANISM = re.compile(r" OX=([0-9]+)| OS=(?!.* OX=)(.*)|\[([A-Z][a-z]+ [a-z][^][=]*)\]$")
_AFTER_DESCRIPTION = re.compile(r" [A-Z]{2}=.*| \[(?:Source:.*|[^][]*\])$")


def recognise(sample: Sample) -> bool:
    lines = [line.strip() for line in sample.lines[:60] if line.strip() and line[0] not in "#;"]
    return (
        bool(lines) and lines[0].startswith(">") and all(re.fullmatch(r">.*|[A-Za-z*. -]+", line) for line in lines[:3])
    )


def read(sample: Sample, tally: Tally) -> Source:
    add_records(tally, _records(sample))
    return tally.source("identifiers")


def _records(sample: Sample) -> Iterator[Record]:
    for line, text in sample.text.lines():
        if not text.startswith(">"):
            continue
        subject, *rest = text[1:2000].split(maxsplit=1) or [""]
        about, record = " " + "".join(rest).strip(), Record(line, subject)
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
