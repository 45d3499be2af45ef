"""What an interaction's type or detection method says it is: in SIF's words, BioGRID's and the PSI-MI ontology's."""

import re
from enum import IntEnum
from functools import partial

import pandas as pd

from kb.loaders.parsing.cells import convert_distinct
from kb.loaders.parsing.tally import GENETIC, NOT_A_PROTEIN, Tally


class Kind(IntEnum):
    """From the weakest evidence that two proteins touch to the strongest."""

    GENETIC = 0
    OTHER_MOLECULE = 1
    FUNCTIONAL = 2  # or predicted
    PHYSICAL = 3


_GENETIC_TERMS = (
    *(208, *range(794, 803), *range(931, 936), *range(1271, 1296), *range(2366, 2403)),  # below phenotype result
    *(79, *range(261, 276)),  # the obsolete terms for suppression and synthetic phenotypes
    *(254, 439, 441),  # genetic interference and below
)
_FUNCTIONAL_TERMS = (
    *(63, 24, 26, 35, 36, 37, 46, 57, 58, 64, 85, 87, 100, 101, 105, 110, 1176, 1177, 1178),  # prediction and below
    *(1110, 2286, 2231),  # predicted interaction, functional association, coexpression
    *(403, 2364, 21, 22, 23),  # colocalization, proximity below it, and the obsolete terms for it
    *(255, 256, 257, 2285),  # post transcriptional interference and below
    *range(2233, 2250),  # causal statements, such as up-regulates
)
_KIND_OF_TERM = dict.fromkeys(_GENETIC_TERMS, Kind.GENETIC) | dict.fromkeys(_FUNCTIONAL_TERMS, Kind.FUNCTIONAL)
_TERM_ID = re.compile(r'(?:psi-mi:)?"?\bmi[:_]([0-9]{4})\b"?')


def _any_of(*names: str) -> str:
    """A space in a name stands for a space, a hyphen, an underscore or nothing."""
    return "|".join(names).replace(" ", "[-_ ]?")


# Names that mean the same as a type and as a method. A synthetic peptide and a phylogenetic profile are not genetic.
_NAMES = {
    Kind.GENETIC: _any_of(
        r"(?:.*[^a-z])?genetic(?:[^a-z].*)?|genetic inter.*|(?:negative|positive) (?:genetic|gent? int).*",
        r".*synthetic (?:lethal|sick|growth|rescue|haplo|dosage|pheno|enhance|interact).*|a?synthetic",
        r"dosage (?:rescue|lethal|growth|suppress).*|.*(?:epista[st]|phenotypic|phenotype result).*",
        r".*suppress(?:ion|ive).*|(?:aggravating|alleviating)(?: interaction)?|random spore.*|sga|e map",
    ),
    Kind.OTHER_MOLECULE: _any_of(r"protein [dr]na(?: interactions?)?|[dr]na protein|affinity capture rna"),
    Kind.FUNCTIONAL: _any_of(
        r".*(?:predict|text mining|interolog|phylogenetic|alphafold).*|computational.*|in silico.*|docking",
        r"co (?:express(?:ion|ed)|occurr?ence|citation)|co locali[sz].*|proximity|functional (?:assoc|interact|link).*",
        r"(?:gene|domain) fusion|(?:gene )?neighbou?rhood|correlated mutations?|domain profile pairs",
        r"experimental knowledge based|rna interference|rnai|antisense rna|post transcriptional interference",
    ),
}
# Names that say so only as a type: an inhibition assay or a functional complementation may well show binding.
_TYPE_NAMES = {
    Kind.GENETIC: _any_of(r"gl|gi|synthetic.*|enhancement"),
    Kind.OTHER_MOLECULE: _any_of(
        r"pd|pr|rc|cr|pm|mp|chemical affects|.* controll?ed by|controls production of",
        r"controls transport of chemical|reacts with|used to produce|tf target|mirna target",
    ),
    Kind.FUNCTIONAL: _any_of(
        r"controls .*|catalysis precedes|neighbor of|activat.*|inhibit.*|repress.*|suppresses|(?:up |down )?regulat.*",
        r"co express.*|expression|correlat.*|functional.*|pathway|shared protein domains?|(?:ortho|para|homo)log.*",
    ),
}
_PHYSICAL = _any_of(r"p?pp|ppi|pi|physical.*|binds?|binding|interacts?(?: with)?|interaction|in complex with|complex")
_AS_METHOD = {kind: re.compile(names) for kind, names in _NAMES.items()}
_AS_TYPE = {kind: re.compile(f"{names}|{_TYPE_NAMES[kind]}") for kind, names in _NAMES.items()}
KNOWN_LINK = re.compile("|".join([_PHYSICAL, *(names.pattern for names in _AS_TYPE.values())]))


def protein_links(tally: Tally, batch: pd.DataFrame, column: str = "link") -> pd.DataFrame:
    """By a column of types: skip genetic links and those with DNA or metabolites, and set `physical` on the rest.

    An unknown type counts as physical. A row that is already marked as not physical stays so.
    """
    return _sorted_out(tally, batch, column, _AS_TYPE)


def protein_methods(tally: Tally, batch: pd.DataFrame) -> pd.DataFrame:
    """As protein_links, by the column `methods`: detection methods, or BioGRID's experimental systems."""
    return _sorted_out(tally, batch, "methods", _AS_METHOD)


def note_not_physical(tally: Tally) -> None:
    """Count the kept rows that are not physical. Call it after Weights.finish, which may still drop rows."""
    rows = tally.take("interactions")
    tally.add("interactions", rows)
    if "physical" in rows and (count := rows.index[~rows["physical"]].nunique()):
        tally.notes.append(f"Predicted, functional and colocalization links ({count:,}) are marked as not physical.")


def _sorted_out(tally: Tally, batch: pd.DataFrame, column: str, names: dict[Kind, re.Pattern[str]]) -> pd.DataFrame:
    batch = batch.assign(kind_of_link=convert_distinct(batch[column], partial(_kind_of_cell, names), "int64"))
    batch = tally.skip(batch, batch["kind_of_link"] == Kind.GENETIC, GENETIC)
    batch = tally.skip(batch, batch["kind_of_link"] == Kind.OTHER_MOLECULE, NOT_A_PROTEIN)
    physical = (batch["kind_of_link"] == Kind.PHYSICAL) & batch.get("physical", True)
    return batch.drop(columns="kind_of_link").assign(physical=physical)


def _kind_of_cell(names: dict[Kind, re.Pattern[str]], cell: str) -> Kind:
    """DIP and others put all the experiments on a pair in one row; any physical one is enough."""
    terms = [term.strip() for term in re.findall(r"(?:\([^()]*\)|[^|;,])+", cell.lower())]
    return max((_kind_of_term(names, term) for term in terms if term not in ("", "-")), default=Kind.PHYSICAL)


def _kind_of_term(names: dict[Kind, re.Pattern[str]], term: str) -> Kind:
    """Files give an id, a name or both, as in psi-mi:"MI:0403"(colocalization)."""
    if (found := _TERM_ID.search(term)) and int(found[1]) in _KIND_OF_TERM:
        return _KIND_OF_TERM[int(found[1])]
    name = _TERM_ID.sub("", term).removeprefix("psi-mi:").strip("()[]\"' ")[:200]
    return next((kind for kind, pattern in names.items() if pattern.fullmatch(name)), Kind.PHYSICAL)
