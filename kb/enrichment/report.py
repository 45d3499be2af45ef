"""The enrichment of a user's sets, as it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from kb.core.annotations import Annotations
from kb.core.sets import ProteinSets, renamed
from kb.enrichment import Enricher
from kb.enrichment.background import Background, untested_notes
from kb.errors import KbError


@dataclass(frozen=True, eq=False, repr=False)
class EnrichmentReport:
    """`terms` is Enrichment.terms, with `set` counted from 1, `set_name`, `background_size`, and proteins by symbol."""

    terms: pd.DataFrame
    sets: pd.DataFrame  # set, set_name, size, tested (its members in the background), best_term
    background: str  # in words
    background_size: int
    terms_tested: int
    outside: list[str]  # members that the background lacks, and that were left out
    notes: list[str]

    def __repr__(self) -> str:
        return f"<EnrichmentReport: {len(self.terms):,} terms for {len(self.sets):,} sets, against {self.background}>"


def report(
    sets: ProteinSets,
    annotations: Annotations,
    background: Background,
    symbols: Mapping[str, str],
    notes: list[str],
    max_fdr: float,
    every: bool,
) -> EnrichmentReport:
    enricher, tested = Enricher(annotations, background.proteins), sets.incidence(background.proteins).sum(axis=1)
    if not tested.any():
        raise KbError(f"no member of any set is among {background}: check the organism and the kind of identifier")
    if not enricher.term_sizes.any():
        raise KbError(f"none of {background} has a GO annotation: check the organism and the kind of identifier")
    found, outside = enricher(sets, max_fdr), background.untested(sets.proteins(), symbols)
    names = pd.Series(sets.names or [f"set {number + 1}" for number in range(len(sets))], dtype="str")
    overview = pd.DataFrame({"set": names.index + 1, "set_name": names, "size": sets.sizes, "tested": tested})

    terms = renamed(found.terms(every), symbols).drop(columns=["log_p", "depth", "is_complex"])
    terms.insert(1, "set_name", names.array[terms["set"]])
    terms.insert(terms.columns.get_loc("fold"), "background_size", len(background.proteins))
    return EnrichmentReport(
        terms.assign(set=terms["set"] + 1),
        overview.assign(best_term=found.names()),
        str(background),
        len(background.proteins),
        found.terms_tested,
        outside,
        notes + untested_notes(outside),
    )
