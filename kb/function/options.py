"""What a user may choose about a function prediction, whatever the method. Quick to import."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from kb.core import ASPECTS, parse_aspect
from kb.errors import KbError

EVIDENCE = ("auto", "experimental", "all")


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the method.

    >>> Options(aspects=["CC", "process"]).changed()
    {'aspects': ('biological_process', 'cellular_component')}
    """

    labels: str | None = None  # go, slim, a slim such as goslim_yeast, funcat, or labels for other loaded categories
    aspects: Sequence[str] = ()  # of GO; all three, if empty
    evidence: str = "auto"  # to train on; never IPI
    min_score: float | None = None  # from which a prediction is stored
    min_proteins: int | None = None  # that a GO term must have
    complexes: str | None = None  # a run of complexes, to use beside the curated ones
    network_only: bool = False  # leave out loaded complexes and structures

    def __post_init__(self) -> None:
        if self.evidence not in EVIDENCE:
            raise KbError(f"the evidence must be one of {', '.join(EVIDENCE)}, not {self.evidence!r}")
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise KbError(f"the least score must be from 0 to 1, not {self.min_score:g}")
        if self.min_proteins is not None and self.min_proteins < 1:
            raise KbError(f"the least number of proteins must be 1 or more, not {self.min_proteins}")
        if self.network_only and self.complexes:
            raise KbError("--network-only leaves out complexes, so it cannot go with --complexes")
        asked = {parse_aspect(name) for name in ([self.aspects] if isinstance(self.aspects, str) else self.aspects)}
        object.__setattr__(self, "aspects", tuple(aspect for aspect in ASPECTS if aspect in asked))
        object.__setattr__(self, "labels", self.labels and self.labels.lower())

    def changed(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        return {name: value for name, value in asdict(self).items() if value != getattr(Options, name)}
