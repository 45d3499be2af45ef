"""Names as people type them: in a run with any separators, in a sentence, or with something added."""

import re

import pandas as pd

from kb.loaders.identity.keys import parse
from kb.loaders.parsing.cells import split_names

_SYMBOL = re.compile(r"[A-Z][A-Z0-9-]+|(?=.*[0-9])[A-Za-z][A-Za-z0-9.-]{1,14}")
# A symbol with its Entrez id or a modified site: SMARCC1|6599, SMARCC2 (6601), TP53_S15. Not fig|562 or Contig|12.
_WITH_ADDITION = re.compile(
    r"(?P<name>[A-Z][A-Z0-9-]+|[A-Z][a-z]*[0-9][\w-]*?)"
    r"(?:\|[0-9]+|[|_]ENS[A-Z]*G[0-9.]+| ?\([^()]+\)|_p?[STYK][0-9]+(?:_[A-Za-z]?[0-9]+)*)"
)
_BULLET = r"^\s*(?:[-*•]|[0-9]+[.)])\s+"
_BETWEEN_ITEMS = r"[\t,，、；]+|;\s+|(?:^|\s+)(?:and|or|&|\+)\s+"  # noqa: RUF001 (as typed with a Chinese keyboard)
_LITTLE_WORDS = {"a", "an", "and", "are", "as", "by", "for", "from", "in", "is", "of", "or", "the", "to", "we", "with"}
_PRODUCTS = ("uniprot", "ensembl_product", "refseq")
_HELD = "\ue002"  # stands for a space that parts nothing


def is_symbol(name: str) -> bool:
    return _SYMBOL.fullmatch(name) is not None


def bare_name(name: str) -> str:
    """
    >>> [bare_name(name) for name in ("SMARCC1|6599", "SMARCC2 (6601)", "TP53_S15", "6597.0", "fig|562.1.peg.1")]
    ['SMARCC1', 'SMARCC2', 'TP53', '6597', 'fig|562.1.peg.1']
    """
    if found := _WITH_ADDITION.fullmatch(name):
        return found["name"]
    return name.removesuffix(".0") if name.removesuffix(".0").isdecimal() else name


def leading_name(cell: str) -> str:
    """The first name of a cell that may hold a protein group."""
    return bare_name(re.split(r";| /// ", cell[:300], maxsplit=1)[0].strip() or cell)


def is_sentence(line: str) -> bool:
    words = re.findall(r"[\w-]+", line[:2000])
    return any(word in _LITTLE_WORDS and len(word) > 1 for word in words) and sum(map(is_symbol, words)) > 1


def typed_names(lines: pd.Series, headed: bool = False) -> pd.DataFrame:
    """Every `identifier` in lines of text, under its line's index, and whether it is only a `word` of a sentence.

    Accessions joined by semicolons stay one protein group; under a heading, so do symbols.

    >>> typed_names(pd.Series(["MCM2; MCM3/MCM4, Cyclin D1 and RFC5.", "P04637;K7PPA8"]))["identifier"].tolist()
    ['MCM2', 'MCM3', 'MCM4', 'Cyclin D1', 'RFC5', 'P04637;K7PPA8']
    """
    lines = lines.str.replace(_BULLET, "", regex=True).str.replace("\xa0", " ").str.replace(": ", ":, ")
    only_semicolons = len(lines) == 1 and not re.search(r"[^;][\s,]", lines.iloc[0].strip())
    text = lines.str.replace(" /// ", f"{_HELD}///{_HELD}").str.replace(r" (\([^()]*\))", rf"{_HELD}\1", regex=True)
    items = split_names(text, f"{_BETWEEN_ITEMS}|;" if only_semicolons else _BETWEEN_ITEMS)
    # Where few items have a space, it is part of a name, as in "Cyclin D1".
    spaced = items.str.contains(r"\s")
    worded = [line for line, item in items[spaced].items() if _has_little_word(item) and is_sentence(lines[line])]
    if spaced.mean() >= 0.5 or worded:
        items = split_names(items, r"\s+")
    items = items.str.strip("\"';[]").str.replace(r"([^.])\.$", r"\1", regex=True)
    if items.str.contains(r"[\s;|/+]").any():
        items = items.map(lambda item: _parts(item, headed)).explode().astype("str")
    items = items[items != ""].str.replace(_HELD, " ")
    in_sentence = items.index.isin(worded) & (items.str.fullmatch("[a-z-]+") | items.str.lower().isin(_LITTLE_WORDS))
    return pd.DataFrame({"identifier": items, "word": in_sentence | items.str.endswith(":")})


def _has_little_word(item: str) -> bool:
    return any(word.lower() in _LITTLE_WORDS for word in item.split() if len(word) > 1)


def _parts(item: str, headed: bool) -> list[str]:
    """Marks that also occur within names part only what is plainly several of them."""
    if ";" in item:
        members = [member for member in item.split(";") if member]
        grouped = headed or all(parse(member.rpartition("__")[2]).namespace in _PRODUCTS for member in members)
        return [item] if grouped else [part for member in members for part in _parts(member, headed)]
    if _HELD in item or parse(item).namespace or bare_name(item) != item:
        return [item]
    parts = re.split(r"[\s|/+]+", item)
    return parts if all(len(part) > 2 and is_symbol(part) for part in parts) else [item]
