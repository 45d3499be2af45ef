"""The Gene Ontology in OBO format."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

import pandas as pd

from kb.core import ASPECTS
from kb.errors import InputError
from kb.loaders.parsing import Format, Sample, Tally
from kb.loaders.source import Source

MAX_DEPTH = 100  # links from a term to its root; every term is later paired with all its ancestors
_MAX_REPLACEMENTS = 20
_TAGS = "id|name|namespace|alt_id|is_a|relationship|subset|is_obsolete|replaced_by"
_WANTED_LINE = re.compile(rf"\n(?:(\[)(\w+)\]|({_TAGS}): *(.*))")
Stanza = dict[str, list[str]]


def recognise(sample: Sample) -> bool:
    return any(line.startswith(("format-version:", "[Term]")) for line in sample.lines[:60])


def read(sample: Sample, tally: Tally) -> Source:
    if not recognise(sample):
        raise InputError(sample.path, "is not an OBO file: it has no format-version line and no [Term]", 1)
    terms, links, redirects = {}, [], dict[str, str]()
    for line, stanza in _stanzas(sample):
        if "id" not in stanza or "name" not in stanza:
            raise InputError(sample.path, "this term lacks an id or a name: the file may be cut short", line)
        term, obsolete = _word(stanza["id"][0]), stanza.get("is_obsolete", [""])[0].startswith("true")
        name = re.sub(r"\\(.)", r"\1", stanza["name"][0].strip())
        subsets = [_word(subset) for subset in stanza.get("subset", ())]
        terms[line] = (term, name, _word(stanza.get("namespace", [""])[0]), subsets, obsolete)
        redirects.update((_word(old), term) for old in stanza.get("alt_id", ()))
        if obsolete:
            redirects.update((term, _word(new)) for new in stanza.get("replaced_by", ())[:1])
            continue
        links += [(term, _word(parent), "is_a") for parent in stanza.get("is_a", ())]
        parts = (link[8:] for link in stanza.get("relationship", ()) if link.startswith("part_of "))
        links += [(term, _word(whole), "part_of") for whole in parts]

    tally.rows = len(terms)
    rows = pd.DataFrame(terms.values(), list(terms), ["id", "name", "aspect", "subsets", "obsolete"])
    rows = rows.astype({"id": "str", "name": "str", "aspect": "str", "obsolete": "bool"})
    if len(rows) and not rows["id"].str.startswith("GO:").any():
        raise InputError(sample.path, f"{rows['id'].iloc[0]} is no GO term: this is another ontology", rows.index[0])
    rows = tally.filter(rows, rows["obsolete"], "obsolete term")
    rows = tally.skip(rows, ~rows["id"].str.startswith("GO:") | ~rows["aspect"].isin(ASPECTS), "not a GO term")
    rows = tally.skip(rows, rows["id"].duplicated(), "repeats an earlier term")
    tally.add("terms", rows.drop(columns="obsolete"))

    live = set(rows["id"].tolist())
    links = [link for link in dict.fromkeys(links) if link[0] in live]
    whole = [link for link in links if link[1] in live]
    _refuse_cycles_and_depth(sample, whole, dict(zip(rows["id"].tolist(), rows.index.tolist(), strict=True)))
    if len(whole) < len(links):
        tally.notes.append(f"Links to a parent that the file lacks ({len(links) - len(whole):,}) were left out.")
    source = tally.source("terms", sample.stated(r"data-version: *(?:.*releases/)?([^/]+)"))
    source.tables["links"] = pd.DataFrame(whole, columns=["child", "parent", "relation"], dtype="str")
    source.tables["redirects"] = pd.DataFrame(_to_live_terms(redirects, live), columns=["old", "new"], dtype="str")
    return source


def _stanzas(sample: Sample) -> Iterator[tuple[int, Stanza]]:
    """Each [Term] and its line. One search passes over definitions and synonyms, which are most of the file."""
    start, stanza = 0, Stanza()
    for first, block in sample.text.blocks():
        text, line, counted = "\n" + block.decode(), first - 1, 0
        for found in _WANTED_LINE.finditer(text):
            opens, kind, tag, value = found.groups()
            if not opens:
                stanza.setdefault(tag, []).append(value)
                continue
            if start:
                yield start, stanza
            line, counted = line + text.count("\n", counted, found.end()), found.end()
            start, stanza = line if kind == "Term" else 0, {}
    if start:
        yield start, stanza


def _word(value: str) -> str:
    return value.strip().partition(" ")[0]


def _refuse_cycles_and_depth(sample: Sample, links: list[tuple[str, str, str]], lines: dict[str, int]) -> None:
    parents: dict[str, list[str]] = {term: [] for term in lines}
    for child, parent, _ in links:
        parents[child].append(parent)
    try:
        from_the_roots = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        term = error.args[1][0]
        raise InputError(sample.path, f"{term} is its own ancestor through is_a or part_of", lines[term]) from None
    depths: dict[str, int] = {}
    for term in from_the_roots:
        depths[term] = max((depths[parent] + 1 for parent in parents[term]), default=0)
        if depths[term] > MAX_DEPTH:
            raise InputError(sample.path, f"{term} lies deeper than the limit of {MAX_DEPTH} links", lines[term])


def _to_live_terms(redirects: dict[str, str], live: set[str]) -> Iterator[tuple[str, str]]:
    """A replacement may itself have been replaced."""
    for old, new in redirects.items():
        for _ in range(_MAX_REPLACEMENTS):
            new = new if new in live else redirects.get(new, new)
        if new in live and old not in live:
            yield old, new


FORMATS = (Format("obo", "Gene Ontology (OBO)", recognise, read),)
