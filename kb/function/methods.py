"""The function predictors. A new one is a function of the method's name in a file here, and a line in METHODS.

The function takes Evidence, Labels and the sorted positions of the target proteins, then its parameters by keyword,
and returns a Prediction. It is also given `seed` and `progress` if it has them. Nothing heavy is imported until a
method runs.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kb.complexes.methods import METHODS as COMPLEX_METHODS
from kb.core import Progress, silent
from kb.core.method import NamedMethod, Parameter
from kb.errors import KbError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from kb.function.evidence import Evidence
    from kb.function.labels import Labels
    from kb.function.prediction import Prediction

MIN_PROBABILITY = 0.3  # of a stored prediction, by default
MIN_LABELLED = 20  # proteins that a calibrated method needs


@dataclass(frozen=True)
class FunctionMethod(NamedMethod):
    reads: tuple[str, ...] = ("network",)  # the kinds of evidence; it cannot do without the first
    small_vocabulary: bool = False  # by default it predicts FunCat or a GO slim
    calibrated: bool = False  # its score is a probability
    min_score: float = 0.0  # from which a prediction is stored, by default
    file: str = ""  # if not named after the method

    def __call__(
        self,
        evidence: "Evidence",
        labels: "Labels",
        targets: "NDArray[np.intp]",
        given: Mapping[str, Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> "Prediction":
        return self._run(f"kb.function.{self.file or self.name}", (evidence, labels, targets), given, seed, progress)


_GAP = (
    Parameter("depth", 3, 1, 5, "Steps from the protein to a leaf of its tree, and the longest pattern"),
    Parameter("max_gap", 3, 0, 63, "Labels that a pattern may skip between two of its own"),
    Parameter("support", 0.3, 0.01, 10_000, "Paths that must hold a pattern: a count, or under 1 a share"),
)
_FDR = Parameter("max_fdr", 0.05, 1e-300, 1, "The false discovery rate up to which a term counts as enriched")
_ALL = ("network", "complexes", "structures")

METHODS = {
    method.name: method
    for method in (
        FunctionMethod(
            "ensemble", "Calibrated probabilities for all of GO", reads=_ALL, calibrated=True, min_score=MIN_PROBABILITY
        ),
        FunctionMethod("gap", "Gap-constrained patterns of the labels around a protein", _GAP, small_vocabulary=True),
        FunctionMethod("neighbours", "The commonest label among the partners", small_vocabulary=True, file="baselines"),
        FunctionMethod("links", "Naive Bayes over partners and shared partners", small_vocabulary=True),
        FunctionMethod("stm", "The main function of STM modules", COMPLEX_METHODS["stm"].parameters, file="modules"),
        FunctionMethod(
            "module", "The terms enriched in a protein's complexes", (_FDR,), ("complexes", "network"), file="modules"
        ),
        FunctionMethod("structure", "The vote of a protein's structure class", reads=("structures",), min_score=0.5),
        FunctionMethod("naive", "Each term's frequency, as a baseline", file="baselines"),
    )
}
DEFAULT_METHOD = "ensemble"
BASELINES = ("neighbours", "naive")
_SPELLINGS = {"neighbors": "neighbours", "neighbour": "neighbours", "neighbor": "neighbours", "link": "links"}


def method_named(name: str) -> FunctionMethod:
    first_word = name.lower().replace("_", "-").partition("-")[0]  # gap-mining, neighbour-counting, link-based
    if found := METHODS.get(_SPELLINGS.get(first_word, first_word)):
        return found
    raise KbError(f"{name!r} is not a method for functions: choose from {', '.join(METHODS)}")
