"""Numbers, lists and organisms in columns of text."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kb.core import UNIDENTIFIED, parse_organism
from kb.core.formulas import SPREADSHEET_ERROR
from kb.errors import KbError

NUMBER = r"[-+]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity))"
NO_NUMBER = rf"(?i:|-+|\.|\?|na|n/a|n\.a\.|nan|nd|null|none|{SPREADSHEET_ERROR})"
# How a name ends before each joint, and a private character that hides the joint while cells are split.
_BEFORE_JOINT = {",": ("[A-Za-z][0-9]+", "\ue000"), " ": ("[A-Za-z]", "\ue001")}
_WRITTEN_NUMBER = re.compile(
    r"[-+\u2212]?(?:\d[\d.,' \u00a0\u202f]*|[.,]\d+)(?:e[-+]?\d+)? ?%?|[-+]?inf(?:inity)?|\(\d[\d.,]*\)", re.I
)
_SCIENTIFIC_NAMES = {
    "homo sapiens": 9606,
    "mus musculus": 10090,
    "rattus norvegicus": 10116,
    "saccharomyces cerevisiae": 4932,
    "schizosaccharomyces pombe": 4896,
    "drosophila melanogaster": 7227,
    "caenorhabditis elegans": 6239,
    "danio rerio": 7955,
    "arabidopsis thaliana": 3702,
    "escherichia coli": 562,
    "bovine": 9913,
    "bos taurus": 9913,
    "pig": 9823,
    "sus scrofa": 9823,
    "dog": 9615,
    "canis lupus": 9615,
    "rabbit": 9986,
    "oryctolagus cuniculus": 9986,
    "hamster": 10029,
    "cricetulus griseus": 10029,
    "gallus gallus": 9031,
    "xenopus laevis": 8355,
    "dictyostelium discoideum": 44689,
    "bacillus subtilis": 1423,
    "mycobacterium tuberculosis": 1773,
    "pseudomonas aeruginosa": 287,
    "candida albicans": 5476,
    "plasmodium falciparum": 5833,
    "oryza sativa": 4530,
}
NAMED_SPECIES = frozenset(_SCIENTIFIC_NAMES.values())
# H. sapiens, hsapiens and KEGG's hsa.
_SHORT_NAMES = {
    short: taxon
    for name, taxon in _SCIENTIFIC_NAMES.items()
    for epithet in name.split()[1:]
    for short in (f"{name[0]} {epithet}", name[0] + epithet, name[0] + epithet[:2])
}


def is_number(cell: str) -> bool:
    return _WRITTEN_NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return re.fullmatch(NO_NUMBER, cell) is not None


def to_numbers(cells: pd.Series) -> pd.Series:
    """Floats, NaN where a cell is no number. A lone comma is a decimal mark.

    >>> to_numbers(pd.Series(["0,5", "1,234.5", "50%", "NA"])).tolist()
    [0.5, 1234.5, 0.5, nan]
    """
    try:
        return pd.Series(pc.cast(pa.array(cells), pa.float64()).to_numpy(zero_copy_only=False), cells.index)
    except pa.ArrowInvalid:
        text = cells.str.normalize("NFKC").str.replace("\u2212", "-")
    text = text.str.replace(r"^\(([0-9.,]+)\)$|^([0-9.,]+)-$", r"-\1\2", regex=True)  # as accountants write negatives
    percent = text.str.endswith("%")
    text = text.str.replace(r" ?%$", "", regex=True).str.replace(r"([0-9])[ ']([0-9]{3})", r"\1\2", regex=True)
    comma_groups = text.str.fullmatch(r"[-+]?[0-9]{1,3}(?:(?:,[0-9]{3})+\.[0-9]*|(?:,[0-9]{3}){2,})")
    point_groups = text.str.fullmatch(r"[-+]?[0-9]{1,3}(?:(?:\.[0-9]{3})+,[0-9]*|(?:\.[0-9]{3}){2,})")
    text = text.mask(comma_groups, text.str.replace(",", "")).mask(point_groups, text.str.replace(".", ""))
    text = text.str.replace(",", ".")
    numbers = pc.cast(pa.array(text.where(text.str.fullmatch(NUMBER), "nan")), pa.float64())
    return pd.Series(numbers.to_numpy(zero_copy_only=False) / np.where(percent, 100, 1), cells.index)


def split_names(cells: pd.Series, separators: str, joints: str = ", ") -> pd.Series:
    """As `explode`, but a short number stays with the name before it, as alone it would be some gene's Entrez id.

    >>> split_names(pd.Series(["DUR1,2,PARP 1 7157, 25"]), "[ ,]+").tolist()
    ['DUR1,2', 'PARP 1', '7157', '25']
    """
    for joint in joints:
        name, stand_in = _BEFORE_JOINT[joint]
        cells = cells.str.replace(rf"({name}){joint}([0-9]{{1,2}})([\s,;|]|$)", rf"\1{stand_in}\2\3", regex=True)
    items = explode(cells, separators)
    for joint in joints:
        items = items.str.replace(_BEFORE_JOINT[joint][1], joint)
    return items


def explode(cells: pd.Series, separators: str) -> pd.Series:
    """The trimmed, non-empty items of lists, each under the index of its cell. `separators` is a regular expression.

    >>> explode(pd.Series(["a; b;", "", "c"]), ";").to_dict()
    {0: 'b', 2: 'c'}
    """
    split = pc.split_pattern if len(separators) == 1 else pc.split_pattern_regex
    lists = split(pa.array(cells, pa.large_string()), separators)
    owners = np.repeat(cells.index.to_numpy(), pc.list_value_length(lists).to_numpy(zero_copy_only=False))
    items = pd.Series(pd.array(pc.utf8_trim_whitespace(pc.list_flatten(lists)), dtype="str"), owners)
    return items[items != ""]


def convert_distinct(cells: pd.Series, convert: Callable[[str], object], dtype: str = "str") -> pd.Series:
    """Apply a Python function once to each distinct cell."""
    codes, distinct = pd.factorize(cells)
    converted = pd.Series([convert(cell) for cell in distinct.tolist()], dtype=dtype)
    return converted.take(codes).set_axis(cells.index)


def to_taxa(cells: pd.Series) -> pd.Series:
    """NCBI taxon numbers: 0 where a cell gives none, UNIDENTIFIED for a species that has no number here.

    >>> to_taxa(pd.Series(["taxon:559292|taxon:1", "taxid:-1(in vitro)", "Homo sapiens (Human)", "Rat"])).tolist()
    [559292, 0, 9606, 10116]
    >>> to_taxa(pd.Series(["H. sapiens", "NA", "Macaca mulatta (Rhesus macaque)"])).tolist()
    [9606, 0, 32644]
    """
    return convert_distinct(cells, taxon_of, "int64")


def taxon_of(cell: str) -> int:
    if number := re.match(r"(?:[A-Za-z_]+[:=])?([0-9]{1,9})(?![0-9])", cell):
        return int(number[1])
    words = re.findall("[a-z]+", cell.lower())
    if not words or is_missing(cell) or words[0] in ("taxid", "taxon", "unknown"):
        return 0
    name = " ".join(words[:2])
    if taxon := _SCIENTIFIC_NAMES.get(name) or _SHORT_NAMES.get(name):
        return taxon
    with suppress(KbError):
        return parse_organism(cell.partition("(")[0])
    return UNIDENTIFIED


def first_filled(*columns: pd.Series) -> pd.Series:
    """Row by row, the first cell that is not empty."""
    chosen = columns[0]
    for column in columns[1:]:
        chosen = chosen.where(chosen != "", column)
    return chosen


def only(cells: pd.Series, pattern: str, prefix: str = "") -> pd.Series:
    """The cells that match, with a prefix; the others become empty."""
    return (prefix + cells if prefix else cells).where(cells.str.fullmatch(pattern), "")


def undashed(cells: pd.Series) -> pd.Series:
    """Databases write a dash for nothing."""
    return cells.where(cells != "-", "")
