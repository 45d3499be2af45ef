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
        r"(?:gene|protein|hit)list seq(?:uence)?(?:name|id) ids? identifiers? names?",
    ]
)
FOLD_CHANGE = r"(?:avg)?log2?(?:fc|foldchanges?|ratio)|foldchange|lfc"
MEASURED = f"{FOLD_CHANGE} padj adjpval pvalue"  # the columns of an experiment
VAGUE_COLUMN = "ids?|identifiers?|names?"  # which may as well be of samples, guides or sets
CLUSTER_COLUMN = "(?:seurat)?(?:cluster|module)s?(?:id|number|name)?|celltype|leiden|louvain"
# What programs call two columns that have no name.
PLACEHOLDERS = {"ab", "uv", "xy", "ij", "p1p2", "papb", "v1v2", "x1x2", "g1g2", "n1n2", "01", "column1column2"}
LIST_NAME = (
    "(?:up|down)(?:regulated|genes)?|(?:en|de)(?:riched|pleted)|(?:un)?treated|treatment|control|ctrl|wt|ko|kd|mutant"
    "|mock|tumou?r|normal|(?:list|set|group|sample|condition|day|rep|exp)[0-9a-d]{1,2}"
)
_COUNTS = (
    "n|num|.*counts?|(?:n|num|numberof|unique|razor|total)?(?:peptides|psms?|spectra|reads)|length|size|rank|replicates?"
    "|.*(?:site|position|residue|pos)[12ab]?|start|end|charge|year"
)
NOT_A_PROTEIN_NUMBER = f"{_COUNTS}|{CLUSTER_COLUMN}|(?:complex|pathway|set|term|taxon|tax|pubmed|pm)(?:id)?|organism"
NOT_A_PROTEIN_NUMBER += "|.*(?:score|confidence|weight)"
TAXON_COLUMN = r"(?:ncbi)?tax(?:on|onomy)?(?:id|identifier)? organismid species(?:id)? organism"
SCORE_COLUMN = (
    r"combinedscore (?:edge)?weights? scores? confidence(?:score|value)? prob(?:ability)? pinteraction pint"
    r" .*(?:score|weight|confidence|probability) strength similarity reliability w"
)
# Numbers that are no strength of an interaction: lower is better, or they only label something.
NOT_A_SCORE = (
    r"(?:adj|adjusted)?[pqe](?:val|value|adj|adjust)?|.*(?:fdr|pvalue|qvalue)|distance|rank|year|date|taxon|organism"
    r"|.*(?:pmid|pubmed|publication|taxid).*|(?:interaction|edge|row)?ids?|index|row|source|target"
    r"|(?:k[di]|[ie]c50)(?:[fpnuµμm]?m)?"
    rf"|{_COUNTS}|.*(?:intensity|lfq|ibaq|abundance|mass|tpm|fpkm|mean|foldchange|log2?fc|decoy[12]?|flag|significant)"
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
_SIDES = (
    *(("bait", "prey"), ("source", "target"), ("from", "to"), ("first", "second")),
    *(("source|from|bait", "target|to|prey"), ("a", "b"), ("1", "2")),
)
_PARTNER = r"(?:protein|prot|gene|node|interactor|partner|vertex|item|uid|id|name|symbol|official|molecule)+s?"


def identifier_kind(key: str) -> str | None:
    return next((kind for kind, pattern in IDENTIFIER_COLUMNS.items() if re.fullmatch(pattern, key)), None)


def paired_columns(keys: list[str]) -> dict[str, tuple[int, int]]:
    """Columns that say the same of the two partners of an interaction, by what they say.

    >>> sorted(paired_columns(["score", "symbolb", "symbola", "bait", "prey", "rep1", "rep2"]).items())
    [('', (3, 4)), ('symbol', (2, 1))]
    """
    return dict(reversed(all_pairs(keys)))


def all_pairs(keys: list[str]) -> list[tuple[str, tuple[int, int]]]:
    """As `paired_columns`, but with all that say the same, as bait and prey do beside A and B; likeliest first."""
    sides: dict[tuple[int, str], dict[int, int]] = {}
    for position, key in enumerate(keys):
        for style, stem, side in _sides(key):
            sides.setdefault((style, stem), {}).setdefault(side, position)
    by_style = sorted(sides.items(), key=lambda item: item[0][0])
    pairs = [(stem, (found[0], found[1])) for (_, stem), found in by_style if len(found) == 2]
    for position, (first, second) in enumerate(pairwise(keys[:4])):
        if first and first == second and re.fullmatch(_OF_INTEREST, first):
            pairs.append(("", (position, position + 1)))
    own = [i for i, key in enumerate(keys[:200]) if key and re.fullmatch(_OF_INTEREST, key)]
    partners = [i for i, key in enumerate(keys[:200]) if re.fullmatch(_ITS_PARTNER, key) and i not in own]
    own.sort(key=lambda i: bool(re.fullmatch(VAGUE_COLUMN, keys[i])))
    return pairs + [("", (i, partner)) for i in own[:3] for partner in partners[:3]]  # gene and partner


def is_partner_column(key: str) -> bool:
    """Whether a column is named as one side of an interaction, as protein_b is."""
    return any(stem not in ("", "p") for _, stem, _ in _sides(key))


def _sides(key: str) -> list[tuple[int, str, int]]:
    """Each way to read a name as one side: the style of marking the sides, the rest of the name, and the side."""
    if key.isdecimal():  # a fraction or a time point
        return []
    key = key.replace("interactor", "") if len(key) > len("interactora") else key
    readings = []
    for style, marks in enumerate(_SIDES):
        for side, mark in enumerate(marks):
            if len(mark) == 1:
                readings += [(style, key[:i] + key[i + 1 :], side) for i, one in enumerate(key[:60]) if one == mark]
            elif found := re.fullmatch(f"(?:{mark})(.*)|(.*)(?:{mark})", key):
                readings.append((style, found[1] or found[2] or "", side))
    return [reading for reading in readings if _names_partner(reading[1])]


def _names_partner(stem: str) -> bool:
    return stem in ("", "p") or bool(re.fullmatch(_PARTNER, stem)) or identifier_kind(stem) not in (None, *ALIAS_KINDS)
