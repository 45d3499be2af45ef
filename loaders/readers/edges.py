"""Edge lists: two columns of proteins and perhaps a score, with any separator, with or without a header."""

import re
from functools import partial

import pandas as pd

from kb.errors import InputError
from kb.loaders.options import ReadOptions
from kb.loaders.parsing import UNIPROT, Claims, Format, Sample, Tally, Weights, entrez_ids, has_columns, named_score
from kb.loaders.parsing.cells import first_filled, to_numbers, to_taxa, undashed
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.groups import flag_columns, with_leading_members
from kb.loaders.parsing.layout import STRAY_SHARE, Layout, layout_of
from kb.loaders.parsing.links import KNOWN_LINK, note_not_physical, protein_links, protein_methods
from kb.loaders.parsing.protein_columns import could_be_lists, partner_columns
from kb.loaders.parsing.values import counts_up
from kb.loaders.parsing.vocabulary import NOT_A_SCORE, PLACEHOLDERS, SCORE_COLUMN, TAXON_COLUMN, paired_columns
from kb.loaders.source import Source

_EVIDENCE = {
    "methods": "(?:interaction)?(?:detection)?methods? experimentalsystem",
    "publications": "pmids? pubmed(?:ids?)? publications?",
    "databases": "(?:source)?databases? sourcedb",
}
_TYPE_COLUMN = "(?:interaction|edge|experimentalsystem)?type interaction"
_PREDICTED_COLUMN = "(?:is)?predicted"
_BIOPLEX = ("genea baitgeneid", "symbola baitsymbol", "pint pinteraction")


def recognise(sample: Sample) -> bool:
    layout = layout_of(sample)
    return layout.is_matrix or (not layout.is_sentence and bool(partner_columns(layout)))


def read(sample: Sample, tally: Tally, taxon: int = 0) -> Source:
    layout, options = layout_of(sample), tally.options
    header = layout.header
    if layout.is_matrix:
        raise InputError(sample.path, "is a matrix of proteins by proteins: write it as one pair a row", header.line)
    pairs = partner_columns(layout) or _any_two_columns(layout)
    kind, (a, b) = next(iter(pairs.items()))
    if not options.format:
        _ask_at_a_close_call(layout, a, b)
    others = {other: pair for other, pair in list(pairs.items())[1:] if other in ("uniprot", "symbol")}
    score, scoring = _score_column(layout, options, {position for pair in pairs.values() for position in pair})
    extras = header.columns(**_EVIDENCE, taxon=TAXON_COLUMN, link=_TYPE_COLUMN, predicted=_PREDICTED_COLUMN)
    if not header.names:
        later = [i for i in layout.filled[:6] if i not in (a, b)]
        extras["link"] = next((i for i in later if layout.share(i, _is_link) > 0.8), None)
    columns = {"a": a, "b": b, "score": score, **extras, **flag_columns(sample, header)}
    columns |= {f"{other} {side}": i for other, pair in others.items() for side, i in zip("ab", pair, strict=True)}
    if layout.is_pairs and options.weight_column is None:
        columns, scoring = columns | {"score": None, "link": None, "stray": 2}, "unweighted"
    tally.say(f"an edge list: {layout.label(a)} and {layout.label(b)}, {scoring}")
    all_predicted = score is not None and "predict" in layout.key(score)
    weights, strays = Weights(tally), list[int]()
    for batch in tally.batches(header, {name: i for name, i in columns.items() if i is not None}):
        strays += batch.index[batch["stray"] != ""].tolist() if "stray" in batch else []
        batch = with_leading_members(tally, batch, "a", "b")
        if kind == "entrez":
            batch = batch.assign(**{side: first_filled(entrez_ids(batch[side]), batch[side]) for side in "ab"})
        batch = tally.identified(batch, "a", "b")
        if all_predicted or "predicted" in batch:
            flags = batch["predicted"].str.lower() if "predicted" in batch else pd.Series("true", batch.index)
            batch = batch.assign(physical=~flags.isin(["true", "yes", "1", "+"]))
        batch = protein_links(tally, batch) if "link" in batch else batch
        batch = protein_methods(tally, batch) if "methods" in batch else batch
        batch = weights.scored(batch) if "score" in batch else batch
        if taxon or "taxon" in batch:
            batch = tally.of_organism(batch.assign(taxon=taxon or to_taxa(batch["taxon"])))
        if others:
            _add_other_names(tally, batch)
        evidence = {name: undashed(batch[name]).str.replace(";", "|") for name in _EVIDENCE if name in batch}
        tally.add("interactions", batch.filter(["a", "b", "score", "taxon", "physical"]).assign(**evidence))
    _account_for_strays(tally, strays)
    weights.finish()
    note_not_physical(tally)
    return tally.source("interactions")


def _add_other_names(tally: Tally, batch: pd.DataFrame) -> None:
    for side in "ab":
        claims = Claims(batch[side], batch.get("taxon"))
        if f"uniprot {side}" in batch:
            claims.matching("id", batch[f"uniprot {side}"], UNIPROT)
        if f"symbol {side}" in batch:
            claims.add("name", batch[f"symbol {side}"])
        tally.add("identifiers", claims.distinct())


def _account_for_strays(tally: Tally, lines: list[int]) -> None:
    """A file of complexes that is sorted by size starts as an edge list does."""
    if len(lines) > STRAY_SHARE * tally.rows and not tally.options.format:
        cause = "has a third column that the first lines lack: add a header, or say --format complexes or edges"
        raise InputError(tally.sample.path, cause, lines[0])
    if lines:
        tally.notes.append(f"Stray third columns ({len(lines):,}, the first on line {lines[0]}) were not read.")


def _is_link(cell: str) -> object:
    return KNOWN_LINK.fullmatch(cell.lower())


def _any_two_columns(layout: Layout) -> dict[str, tuple[int, int]]:
    """For a file that the user calls an edge list."""
    if not layout.body:
        raise InputError(layout.sample.path, "has no data rows")
    names = [position for position in layout.filled[:20] if layout.holds_names(position)]
    names = [position for position in names if layout.namespace(position) != "number"][:2] or names
    names = names if len(names) > 1 else layout.filled
    if len(names) < 2:
        raise InputError(layout.sample.path, "an edge list needs two columns of proteins", layout.body[0].line)
    return {"": (names[0], names[1])}


def _ask_at_a_close_call(layout: Layout, a: int, b: int) -> None:
    """Two columns that no header calls partners, and in which nothing shows a network."""
    if paired_columns(layout.header.keys):
        return
    both, line = f"{layout.label(a)} and {layout.label(b)}", layout.header.line or layout.body[0].line
    if layout.header.names and layout.key(a) + layout.key(b) not in PLACEHOLDERS and could_be_lists(layout):
        cause = f"{both} could be pairs that interact, or two lists: say --format edges or --format lists"
        raise InputError(layout.sample.path, cause, line)
    for label, proteins in ((a, b), (b, a)):
        few = len(set(layout.column(label))) > 1 and layout.variety(label) <= 1 / 3 and len(layout.filled) == 2
        if few and layout.known_share(proteins) > 0.5 and not layout.known_share(label):
            cause = (
                f"{layout.label(label)} has a few names that are no known proteins, which could be baits or sets: "
                f"say --format edges, or --format labels --value {label + 1}"
            )
            raise InputError(layout.sample.path, cause, line)


def _score_column(layout: Layout, options: ReadOptions, partners: set[int]) -> tuple[int | None, str]:
    """The column, and the choice in words."""
    header, chosen = layout.header, options.weight_column
    if chosen and chosen.lower() == "none":
        return None, "unweighted"
    if chosen:
        return (position := named_column(layout.sample, header, chosen)), f"scored by {layout.label(position)}"
    numeric = [i for i in layout.filled[:200] if i not in partners and layout.is_numeric(i)]
    if (named := named_score(layout.sample, header, SCORE_COLUMN, lambda i: i in numeric)) is not None:
        return named, f"scored by {layout.label(named)}"
    if header.names:
        usable = [i for i in numeric if not (re.fullmatch(NOT_A_SCORE, layout.key(i)) or counts_up(layout.column(i)))]
        usable = [i for i in usable if i or layout.key(i)]  # an unnamed first column has the rows' names
        usable = usable if len(usable) == 1 and (len(layout.filled) == 3 or _are_fractions(layout, usable[0])) else []
    else:  # whole numbers of six digits or more are publications or database ids
        usable = [i for i in numeric if layout.share(i, lambda cell: cell.isdecimal() and len(cell) > 5) < 0.9]
    if usable:
        return usable[0], f"scored by {layout.label(usable[0])} (--weight-column chooses another, or none)"
    if numeric:
        return None, "unweighted, as no column is named as a score (--weight-column chooses one)"
    return None, "unweighted"


def _are_fractions(layout: Layout, position: int) -> bool:
    return bool(to_numbers(pd.Series(layout.values(position), dtype="str")).dropna().between(0, 1).all())


FORMATS = (
    Format("bioplex", "BioPlex", has_columns(*_BIOPLEX), partial(read, taxon=9606)),
    Format("huri", "HuRI", has_columns("ensemblgeneida", "inscreen1"), partial(read, taxon=9606)),
    Format("edges", "edge list", recognise, read),
)
