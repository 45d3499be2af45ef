"""Which part of the knowledge base a method works on."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.core.organisms import organism_label, parse_organism
from kb.errors import KbError

ALL_ORGANISMS = -1
WEIGHTS = ("loaded", "confidence")


def parse_taxon(taxon: str | int | None) -> int | None:
    """A species from a name or a number; "all" mixes organisms, and None leaves the choice open."""
    if taxon is None:
        return None
    return ALL_ORGANISMS if str(taxon).lower() in ("all", str(ALL_ORGANISMS)) else parse_organism(taxon)


@dataclass(frozen=True, init=False)
class Selection:
    """A network to pull. A pair that several of the datasets hold takes its highest weight.

    >>> print(Selection(taxon="yeast", min_weight=0.7, around="SNF2"))
    all datasets, yeast (4932), weight >= 0.7, within 1 of SNF2
    """

    datasets: tuple[str, ...]  # all, if empty
    taxon: int | None  # may be left out while one organism is loaded
    min_weight: float
    physical: bool  # physical interactions only
    around: tuple[str, ...]  # only the neighbourhood of these proteins
    hops: int
    weights: str  # as loaded, or the confidences of the current `score-interactions` run
    within: tuple[str, ...]  # only the proteins in all these loaded sets, that pass all these tests of loaded columns

    def __init__(
        self,
        datasets: Sequence[str] | str = (),
        taxon: str | int | None = None,
        min_weight: float = 0.0,
        physical: bool = False,
        around: Sequence[str] | str = (),
        hops: int = 1,
        weights: str = "loaded",
        within: Sequence[str] | str = (),
    ) -> None:
        if not 0 <= min_weight <= 1:
            raise KbError(f"the minimum weight must be from 0 to 1 (STRING's 700 is 0.7), not {min_weight:g}")
        if hops < 0:
            raise KbError(f"the number of hops must be 0 or more, not {hops}")
        if weights not in WEIGHTS:
            raise KbError(f"weights must be {' or '.join(WEIGHTS)}, not {weights!r}")
        vars(self).update(
            datasets=_sorted_names(datasets),
            taxon=parse_taxon(taxon),
            min_weight=float(min_weight),
            physical=physical,
            around=_sorted_names(around),
            hops=hops,
            weights=weights,
            within=_sorted_names(within),
        )

    @property
    def is_local(self) -> bool:
        """Whether it asks for only some of the proteins."""
        return bool(self.around or self.within)

    def __str__(self) -> str:
        parts = [", ".join(self.datasets) or "all datasets"]
        if self.taxon is not None:
            parts.append("all organisms" if self.taxon == ALL_ORGANISMS else organism_label(self.taxon))
        if self.physical:
            parts.append("physical only")
        if self.weights == "confidence":
            parts.append("weighted by confidence")
        if self.min_weight:
            parts.append(f"weight >= {self.min_weight:g}")
        if self.within:
            parts.append(f"within {' and '.join(self.within)}")
        if self.around:
            parts.append(f"within {self.hops} of {', '.join(self.around)}")
        return ", ".join(parts)


def _sorted_names(names: Sequence[str] | str) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(sorted(set(names)))
