"""From an identifier as written to the key that all its spellings share."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kb.core import species

MAX_KEY_LENGTH = 200  # far beyond any identifier, and within what Neo4j can index
ACCESSION = r"[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2}"

ORF = r"Y[A-P][LR][0-9]{3}[WC](?:-[A-Z])?|Q0[0-9]{3}|R00[0-9]0[WC]"
SITE = r"p?[STYK][0-9]{1,5}(?:_[A-Za-z]?[0-9]+)*"  # a modified residue, as in P04637_S15
# Each group is a namespace. What follows a group names the same protein: a version, an isoform, a site or a symbol.
_STABLE = re.compile(
    rf"(?P<uniprot>{ACCESSION})(?:-\d+|\.\d+|-PRO_\d+)?(?:[_:-]{SITE}|[_|](?:[A-Z0-9]+_)?[A-Z]{{5}})?"
    rf"|(?P<orf>{ORF})"
    r"|(?P<ensembl_gene>ENS[A-Z]{0,4}G\d{11})(?:\.\d+)?(?:[_|:](?!and_|ENS[A-Z]*G\d)[\w.-]+)?"
    r"|(?P<ensembl_product>ENS[A-Z]{0,4}[PT]\d{11})(?:\.\d+)?"
    r"|(?P<refseq>[ANWXY][MPR]_\d+)(?:\.\d+)?"
    r"|(?P<sgd>S\d{9})"
    r"|(?P<hgnc>HGNC:\d+)"
    r"|(?:MGI:)?(?P<mgi>MGI:\d+)",
    re.IGNORECASE | re.ASCII,
)
_FASTA_HEADER = re.compile(r"(?:sp|tr)\|([^|]+)(?:\|.*)?")
# Gene models such as 29648.m001975 or 1234.t1 have the same shape, but their number is no taxon.
_STRING_ID = re.compile(r"([1-9]\d{2,6})\.(?=.*[^\d.])(?![gmt]\d+$)(.+)", re.ASCII)
_ENTREZ_PREFIXES = {"entrez", "entrez gene/locuslink", "entrezgene", "entrezgene/locuslink", "geneid", "ncbigene"}
# These only repeat what the form of the identifier says.
_PLAIN_PREFIXES = {"uniprot", "uniprotkb", "uniprot/swiss-prot", "swiss-prot", "refseq", "ensembl", "sgd", "string"}
_ORGANISM_OF_NAMESPACE = {"orf": 4932, "sgd": 4932, "hgnc": 9606, "mgi": 10090}
_ORGANISM_OF_ENSEMBL = {"": 9606, "MUS": 10090, "RNO": 10116, "DAR": 7955}
# Human and rodent symbols differ only in case. Some, such as C3, are written alike.
RODENT_SYMBOL = re.compile(r"(?!C\w+orf)[A-Z][a-z0-9-]*")
HUMAN_SYMBOL = re.compile(r"[A-Z][A-Z0-9-]*")


class Rank(IntEnum):
    """How a key belongs to a protein. `precedence` says who wins a key that several have."""

    ID = 0
    NAME = 1
    SECONDARY_ID = 2
    OTHER_NAME = 3  # primary in a source of less authority, or of another year
    PREVIOUS_NAME = 4
    SYNONYM = 5
    NAME_OF_SHARED_PRODUCT = 6
    DISPUTED = 7  # files that only mention proteins give it to several: it is offered in a search, but matches no row


def is_alias(rank: Any) -> Any:
    """Of one rank, or of an array of them."""
    return rank >= Rank.OTHER_NAME


def precedence(rank: ArrayLike, same_case: ArrayLike) -> np.ndarray:
    """The lowest wins. Case decides between symbols, as for the fly's dl and Dl; among aliases nothing does.

    >>> precedence([Rank.NAME, Rank.NAME, Rank.PREVIOUS_NAME, Rank.SYNONYM], [True, False, True, False]).tolist()
    [2, 3, 6, 6]
    """
    rank = np.asarray(rank)
    level = np.where(is_alias(rank) & (rank <= Rank.SYNONYM), Rank.OTHER_NAME, rank)
    return 2 * level + ~(is_alias(rank) | np.asarray(same_case, bool))


def written_as_rodent(names: Iterable[str]) -> bool:
    """Whether more of the names are written as mouse and rat symbols are than as human ones.

    >>> written_as_rodent(["Hc", "C3", "Cfb"]), written_as_rodent(["TP53", "Brg1"])
    (True, False)
    """
    return sum(bool(RODENT_SYMBOL.fullmatch(name)) - bool(HUMAN_SYMBOL.fullmatch(name)) for name in names) > 0


class Identifier(NamedTuple):
    key: str  # lower case: what is matched
    text: str  # what is shown
    namespace: str  # empty for a symbol, a bare number or any other name
    taxon: int  # the organism that the identifier itself gives away, else 0


def parse(written: str) -> Identifier:
    """Strip what does not change the protein: case, a database prefix, an isoform or a version.

    >>> parse("uniprotkb:P05453-2").key, parse("4932.ydr172w")[1:], parse("GeneID:7157").text
    ('p05453', ('YDR172W', 'orf', 4932), '7157')
    """
    text, taxon = written.strip(), 0
    if "|" in text and (header := _FASTA_HEADER.fullmatch(text)):
        text = header[1]
    if ":" in text:
        prefix, _, rest = text.partition(":")
        if prefix.lower() in _ENTREZ_PREFIXES and rest.isdecimal():
            return Identifier(rest, rest, "entrez", 0)
        if prefix.lower() in _PLAIN_PREFIXES and rest:
            text = rest
    if "." in text and (string_id := _STRING_ID.fullmatch(text)):
        taxon, text = species(int(string_id[1])), string_id[2]
    if not (stable := _STABLE.fullmatch(text)):
        return Identifier(text.lower(), text, "", taxon)
    namespace = str(stable.lastgroup)
    text = stable[namespace].upper()
    if namespace.startswith("ensembl"):
        taxon = taxon or _ORGANISM_OF_ENSEMBL.get(text[3:-12], 0)
    return Identifier(text.lower(), text, namespace, taxon or _ORGANISM_OF_NAMESPACE.get(namespace, 0))
