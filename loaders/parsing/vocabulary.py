"""What people and databases call their columns. Patterns match column keys: lower-case letters and digits."""

import re
from itertools import pairwise

_IDS = r"(?:ids?|identifiers?|accessions?|acc?s?|numbers?)?"
# Kinds of identifier, in the order in which they are preferred as the subject of a row.
IDENTIFIER_COLUMNS = {
    "hgnc": r"hgncids?",
    "entrez": rf"(?:entrez(?:gene)?|ncbigene|ncbi){_IDS}(?:suppliedbyncbi|formerlyentrezgeneid)?"
    r"|ncbigeneformerlyentrezgeneid|(?:crossreference)?geneid",
    "orf": rf"(?:orf|locustag|systematic|orderedlocus)(?:names?|ids?)?|genenamesorderedlocus|locus{_IDS}",
    "sgd": rf"(?:crossreference|primary)?sgd{_IDS}",
    "mgi": rf"(?:crossreference)?mgi(?:marker)?(?:accession)?{_IDS}",
    "ensembl": rf"(?:crossreference)?(?:ensembl|ensg|ensp)(?:gene|protein|peptide|transcript)?{_IDS}"
    r"|ensemblidsuppliedbyensembl|(?:gene|protein|transcript)stableid(?:version)?",
    "uniprot": rf"(?:uniprot(?:kb)?(?:swissprot|trembl)?|swissprot|trembl)(?:entry)?{_IDS}(?:suppliedbyuniprot)?"
    r"|entry|(?:protein|primary)?accessions?(?:number)?",
    "string": rf"(?:crossreference)?string(?:protein)?{_IDS}",
    "refseq": rf"(?:crossreference)?refseq(?:protein|peptide|mrna)?{_IDS}(?:suppliedbyncbi)?",
    "symbol": r"(?:approved|official|hgnc|mgi|marker)?(?:gene)?symbols?|genenamesprimary|genename|genes?"
    r"|(?:standard|preferred|externalgene)name",
    "names": r"genenames",  # UniProt's: the symbol, then all others
    "previous": r"prev(?:ious)?symbols?|oldsymbols?",
    "synonym": r"alias(?:es|symbols?)?|(?:gene|external)?synonyms?|genenames(?:synonym|orf)|(?:uniprot)?entryname",
    "description": r"approvedname|(?:gene|protein)?description|proteinnames?|fullname|name",
}
ALIAS_KINDS = ("previous", "synonym", "description")
# A column that names the protein of a row, whatever the kind of identifier; best first.
PROTEIN_COLUMN = " ".join(
    [
        rf"majorityproteinids? (?:pg)?proteingroups? (?:pg)?protein{_IDS}",
        *(pattern for kind, pattern in IDENTIFIER_COLUMNS.items() if kind not in ALIAS_KINDS),
        r"(?:pg|t|prey|essential|hit|my)(?:gene|protein)(?:name)?s? preys? members? subunits? hits? query(?:name|id)?",
        r"ids? identifiers? names? (?:gene|protein|hit)list",
    ]
)
TAXON_COLUMN = r"(?:ncbi)?tax(?:on|onomy)?(?:id|identifier)? organismid species(?:id)? organism"
SCORE_COLUMN = (
    r"combinedscore (?:edge)?weights? scores? confidence(?:score|value)? prob(?:ability)? pinteraction pint"
    r" .*(?:score|weight|confidence|probability) strength similarity reliability w"
)
# Numbers that are no strength of an interaction: lower is better, or they only label something.
NOT_A_SCORE = (
    r"(?:adj|adjusted)?[pqe](?:val|value|adj|adjust)?|.*(?:fdr|pvalue|qvalue)|distance|rank|year|date|taxon|organism"
    r"|.*(?:pmid|pubmed|publication|taxid).*|(?:interaction|edge|row)?ids?|index|row"
    r"|(?:k[di]|[ie]c50)(?:[fpnuµμm]?m)?"
)
_OTHER_COLUMNS = (
    r"go(?:id|term)?s? terms? evidence funcat labels? category (?:complex|cluster|module|set)(?:id|name)? pathway"
    r" log2?(?:fc|foldchange|ratio) foldchange p(?:val|value|adj) adjpval fdr interaction(?:type)? proteins components"
)
COLUMN_WORD = re.compile(
    "|".join([PROTEIN_COLUMN, SCORE_COLUMN, TAXON_COLUMN, _OTHER_COLUMNS, *IDENTIFIER_COLUMNS.values()]).replace(
        " ", "|"
    )
)
_OF_INTEREST = r"(?:query|bait|source)?(?:protein|gene|node|interactor)?(?:id|name|symbol)?s?|tf|kinase|ligand"
_ITS_PARTNER = (
    r"(?:interact(?:ing|ion)|binding)?(?:partner|interactor|neighbou?r|target|prey|substrate|receptor)"
    r"(?:protein|gene)?(?:id|name|symbol)?s?|interactswith"
)
_PARTNER = r"(?:protein|prot|gene|node|interactor|partner|vertex|item|uid|id|name|symbol|official|molecule)+s?"


def identifier_kind(key: str) -> str | None:
    return next((kind for kind, pattern in IDENTIFIER_COLUMNS.items() if re.fullmatch(pattern, key)), None)


def paired_columns(keys: list[str]) -> dict[str, tuple[int, int]]:
    """Columns that say the same of the two partners of an interaction, by what they say.

    >>> paired_columns(["score", "symbolb", "symbola", "bait", "prey", "rep1", "rep2"])
    {'symbol': (2, 1), '': (3, 4)}
    """
    sides: dict[str, dict[int, int]] = {}
    for position, key in enumerate(keys):
        for stem, side in _sides(key):
            sides.setdefault(stem, {}).setdefault(side, position)
    pairs = {stem: (found[0], found[1]) for stem, found in sides.items() if len(found) == 2}
    for first, second in pairwise(keys[:4]):  # gene and partner, or the same name twice
        if (
            first
            and not pairs
            and re.fullmatch(_OF_INTEREST, first)
            and (first == second or re.fullmatch(_ITS_PARTNER, second))
        ):
            pairs[""] = (keys.index(first), keys.index(first) + 1)
    return pairs


def is_partner_column(key: str) -> bool:
    """Whether a column is named as one side of an interaction, as protein_b is."""
    return any(stem for stem, _ in _sides(key))


def _sides(key: str) -> list[tuple[str, int]]:
    key = key.replace("interactor", "") if len(key) > len("interactora") else key
    readings = [(key[:i] + key[i + 1 :], mark in "b2") for i, mark in enumerate(key[:60]) if mark in "ab12"]
    for side, words in enumerate(("source|from|bait|first", "target|to|prey|second")):
        if found := re.fullmatch(f"(?:{words})(.*)|(.*)(?:{words})", key):
            readings.append((found[1] or found[2] or "", bool(side)))
    return [(stem, int(side)) for stem, side in readings if _names_partner(stem)]


def _names_partner(stem: str) -> bool:
    return stem in ("", "p") or bool(re.fullmatch(_PARTNER, stem)) or identifier_kind(stem) not in (None, *ALIAS_KINDS)
