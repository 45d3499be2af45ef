"""What a method that fits its own parameters gives back."""

from dataclasses import dataclass, field

import pandas as pd

from kb.core.sets import ProteinSets


@dataclass(frozen=True, eq=False, repr=False)
class FittedSets(ProteinSets):
    fitted: dict[str, float] = field(default_factory=dict)
    fitness: float = 0.0
    curve: pd.DataFrame | None = None  # generation, best, mean, mutation; None where nothing was searched
