"""Tables that put proteins in named sets: CYC2008, FunCat labels, clusters, pathways or domains."""

import re
from functools import partial

from kb.errors import InputError
from kb.loaders.options import ReadOptions
from kb.loaders.parsing.cells import explode, first_filled, is_number, split_names, to_taxa, undashed
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.format import Format
from kb.loaders.parsing.identifier_columns import IdentifierColumns
from kb.loaders.parsing.layout import Layout, layout_of
from kb.loaders.parsing.sample import Sample
from kb.loaders.parsing.sets import add_sets, memberships
from kb.loaders.parsing.tally import Tally
from kb.loaders.parsing.vocabulary import TAXON_COLUMN, paired_columns
from kb.loaders.source import Source

# By kind of set, the column that identifies it.
_SET_COLUMNS = {
    "complex": "(?:complex|cluster|module)(?:id|ac|number)? (?:complex|cluster|module)name",
    "label": "(?:mips)?funcat(?:ids?|codes?)? labels? (?:functional)?(?:category|categories|class) function",
    "gene_set": "(?:pathway|geneset|set|signature|term)(?:id)? (?:pathway|geneset|set|gs)name",
    "domain": "(?:pfam|interpro|domain)(?:s|ids?)?",
}
_SET_NAME = "(?:complex|cluster|module|pathway|geneset|set|term|funcat|category|label)(?:name|description)"
_MEMBER_LIST = "members subunits proteins genes genelist components"
_FUNCAT = re.compile(r"0[0-9](?:\.[0-9]{2})*|[0-9]{2}(?:\.[0-9]{2}){2,}")


def recognise(sample: Sample) -> bool:
    layout = layout_of(sample)
    if layout.header.names:
        measured = layout.header.find("log2?(?:fc|foldchange) padj adjpval pvalue") is not None
        listed = _member_list(layout) is not None
        return not paired_columns(layout.header.keys) and (listed or (_set_column(layout) is not None and not measured))
    if len(layout.filled) != 2 or not layout.holds_names(layout.filled[0]):
        return False
    labels, proteins = layout.column(layout.filled[1]), layout.column(layout.filled[0])
    worded = all(not is_number(label) and (" " in label or (label.islower() and label.isalpha())) for label in labels)
    shared = worded and len(set(labels)) < len(labels) and not any(map(str.islower, proteins))
    return shared or layout.share(layout.filled[1], _FUNCAT.fullmatch) > 0.2


def read(sample: Sample, options: ReadOptions, format_name: str = "labels") -> Source:
    layout, tally = layout_of(sample), Tally(sample, options, "sets", "identifiers")
    header, members = layout.header, _member_list(layout)
    kind, column = _set_column(layout) or ("label", None)
    if options.value:
        column = named_column(sample, header, options.value)
    elif column is None and members is not None:
        kind, column = "complex", next((i for i in layout.filled if i != members), None)
    elif column is None and len(layout.filled) == 2:
        column = layout.filled[1]
    if column is None:
        raise InputError(sample.path, "no column is named as the label or set: choose it with --value", header.line)
    facts = {"set": column, "name": header.find(_SET_NAME), "taxon": header.find(TAXON_COLUMN)}
    if members is not None:
        facts["name"] = header.find(f"{_SET_NAME} name description")
    names = None if members is not None else IdentifierColumns(tally, layout, facts.values())
    for batch in tally.batches(header, {**(names.columns if names else {"members": members}), **facts}):
        batch = tally.of_organism(batch.assign(taxon=to_taxa(batch["taxon"])))
        batch = tally.skip(batch, batch["set"].str.fullmatch(r"[-;|\s]*|NA|#N/A"), "no label or set")
        if not names:
            batch = batch.assign(name=first_filled(undashed(batch["name"]), batch["set"]))
            add_sets(tally, batch, split_names(batch["members"], r"[\s,;|]+", ","), kind)
            continue
        batch, claims = names.identify(batch)
        # A complex's name may hold a semicolon; codes come in lists.
        sets = batch["set"] if kind == "complex" or facts["name"] is not None else explode(batch["set"], "[;|]")
        rows = memberships("", batch["name"], kind, batch["protein"].loc[sets.index]).assign(set=sets.array)
        tally.add(
            "sets",
            rows.assign(name=first_filled(rows["name"], rows["set"]), taxon=batch["taxon"].loc[sets.index].array),
        )
        names.add_claims(claims)
    return tally.source(format_name)


def _set_column(layout: Layout) -> tuple[str, int] | None:
    found = ((kind, layout.header.find(pattern)) for kind, pattern in _SET_COLUMNS.items())
    return next(((kind, i) for kind, i in found if i is not None and len(layout.filled) > 1), None)


def _member_list(layout: Layout) -> int | None:
    """The column that lists the proteins of a set. One of protein groups has no set beside it."""
    for pattern in _MEMBER_LIST.split():
        column = layout.header.find(pattern)
        named = pattern not in ("proteins", "genes") or _set_column(layout) or layout.header.find("size") is not None
        if column is not None and named and layout.share(column, re.compile(r"[\s,;|]").search) > 0.5:
            return column
    return None


FORMATS = (
    Format(
        "cyc2008",
        "CYC2008 complexes",
        lambda sample: sample.header_with("orf", "complex", "pubmedid"),
        partial(read, format_name="cyc2008"),
    ),
    Format("labels", "table of proteins and their labels or sets", recognise, read),
)
