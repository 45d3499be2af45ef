"""The enrichment of a user's sets or rankings, as it is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from kb.core.columns import positions_in
from kb.core.sets import ProteinSets, renamed
from kb.enrichment import Enricher, check_fdr
from kb.enrichment.background import Background, untested_notes
from kb.enrichment.collection import Collection
from kb.enrichment.sizes import Sizes
from kb.errors import KbError

MAX_FDR = 0.05


@dataclass(frozen=True)
class Wanted:
    """Which results are to be reported, and whether the input is to be ranked; None lets the table decide."""

    max_fdr: float | None = None
    every: bool = False
    ranked: bool | None = None
    sizes: Sizes = field(default_factory=Sizes)
    seed: int = 0

    def __post_init__(self) -> None:
        check_fdr(self.fdr)

    @property
    def fdr(self) -> float:
        return MAX_FDR if self.max_fdr is None else self.max_fdr


@dataclass(frozen=True, eq=False, repr=False)
class EnrichmentReport:
    """`terms` has `set`, counted from 1, and `set_name`; then Enrichment.terms with `background_size`, by collection.

    Of a ranking it has RankedEnrichment.table instead: all sets that were tested, unless a highest FDR was given.
    Proteins are named by symbol.
    """

    terms: pd.DataFrame
    sets: pd.DataFrame  # set, set_name, size, tested (its members in the background), best_term
    background: str  # in words
    background_size: int
    terms_tested: int
    outside: list[str]  # members that the background lacks, and that were left out
    notes: list[str]
    max_fdr: float = MAX_FDR
    ranked: bool = False

    def __repr__(self) -> str:
        return f"<EnrichmentReport: {len(self.terms):,} terms for {len(self.sets):,} sets, against {self.background}>"

    def significant(self, every: bool = False) -> pd.DataFrame:
        """One term of each group, or every one."""
        terms = self.terms[self.terms["fdr"] <= self.max_fdr]
        return terms if every else terms[terms["term"] == terms["group"]]


def report(
    sets: ProteinSets,
    collections: Sequence[Collection],
    background: Background,
    symbols: Mapping[str, str],
    notes: list[str],
    wanted: Wanted,
) -> EnrichmentReport:
    enrichers = [Enricher(collection, background.proteins) for collection in collections]
    if not (tested := sets.incidence(background.proteins).sum(axis=1)).any():
        raise KbError(f"no member of any set is among {background}: check the organism and the kind of identifier")
    if not any(enricher.term_sizes.any() for enricher in enrichers):
        raise KbError(_nothing_known(str(background)))
    found = [enricher(sets, wanted.fdr) for enricher in enrichers]
    names = pd.Series(sets.names or [f"set {number + 1}" for number in range(len(sets))], dtype="str")
    overview = pd.DataFrame({"set": names.index + 1, "set_name": names, "size": sets.sizes, "tested": tested})
    best = [next(filter(None, its_names), "") for its_names in zip(*(one.names() for one in found), strict=True)]

    terms = pd.concat(one.terms(wanted.every) for one in found).sort_values("set", kind="stable", ignore_index=True)
    terms = renamed(terms, symbols).drop(columns=["log_p", "depth", "is_complex"])
    terms.insert(1, "set_name", names.array[terms["set"]])
    terms.insert(terms.columns.get_loc("fold"), "background_size", len(background.proteins))
    outside = background.untested(sets.proteins(), symbols)
    return EnrichmentReport(
        terms.assign(set=terms["set"] + 1, collection=terms.pop("collection")),
        overview.assign(best_term=best),
        str(background),
        len(background.proteins),
        sum(one.terms_tested for one in found),
        outside,
        notes + untested_notes(outside),
        wanted.fdr,
    )


def ranked_report(
    rankings: Mapping[str, pd.Series],
    collections: Sequence[Collection],
    symbols: Mapping[str, str],
    notes: list[str],
    wanted: Wanted,
) -> EnrichmentReport:
    """`rankings` has, by name, each protein's signed value."""
    from kb.enrichment.ranked import Ranking

    proteins = Background.of(set().union(*(values.index.tolist() for values in rankings.values())), "ranked proteins")
    if not any(
        positions_in(collection.members.proteins, proteins.proteins).max(initial=-1) >= 0 for collection in collections
    ):
        raise KbError(_nothing_known(str(proteins)))
    tables, overview, untested = [], [], []
    for number, (name, values) in enumerate(rankings.items(), 1):
        ranking, label = Ranking(values, wanted.sizes, wanted.seed), {"set": number, "set_name": name}
        found = [ranking.test(one, wanted.fdr).table for one in collections]
        untested += [one.name for one, table in zip(collections, found, strict=True) if table.empty]
        tables.append(pd.concat(table.assign(**label)[[*label, *table.columns]] for table in found))
        best = tables[-1][tables[-1]["fdr"] <= wanted.fdr].nsmallest(1, "p")["name"]
        overview.append(label | {"size": len(values), "tested": len(values), "best_term": next(iter(best), "")})
    terms = pd.concat(tables, ignore_index=True)
    shown = terms if wanted.max_fdr is None else terms[terms["fdr"] <= wanted.max_fdr].reset_index(drop=True)
    return EnrichmentReport(
        renamed(shown, symbols, ordered=["proteins"]),
        pd.DataFrame(overview),
        str(proteins),
        len(proteins.proteins),
        len(terms.drop_duplicates(["collection", "term"])),
        [],
        notes + list(map(wanted.sizes.untested_note, dict.fromkeys(untested))),
        wanted.fdr,
        ranked=True,
    )


def _nothing_known(proteins: str) -> str:
    return f"none of {proteins} has a GO annotation or is in a gene set: check the organism and the kind of identifier"
