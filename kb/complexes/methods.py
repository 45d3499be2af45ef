"""The complex predictors. A new one is a file here, with a function of the same name, and a line in METHODS.

The function takes a Network, then its parameters by keyword, and returns ProteinSets, best first. It is also given
`seed` and `progress` if it has them. Nothing heavy is imported until a method runs.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kb.core import Progress, silent
from kb.core.method import NamedMethod, Parameter
from kb.errors import KbError

if TYPE_CHECKING:
    from kb.core.network import Network
    from kb.core.sets import ProteinSets


@dataclass(frozen=True)
class ComplexMethod(NamedMethod):
    seeded: bool = False
    needs_database: bool = False  # then the knowledge base runs it, and there is no file here

    def __call__(
        self, network: "Network", given: Mapping[str, Any] | None = None, seed: int = 0, progress: Progress = silent
    ) -> "ProteinSets":
        if self.needs_database:
            raise KbError(f"{self.name} runs in the database: load the network first, and name no file")
        return self._run(f"kb.complexes.{self.name}", (network,), given, seed, progress)


_INFLATION = Parameter("inflation", 2.0, 1.1, 30, "Higher gives smaller clusters")
_THRESHOLD = Parameter("threshold", 1.0, 0.01, 1000, "Edges between two modules, per protein of the smaller, to merge")
_RESOLUTION = Parameter("resolution", 1.0, 0.001, 10_000, "Higher gives smaller communities")
_EEMC = (
    Parameter("inflation", None, 1.1, 30, "Higher gives smaller clusters"),
    Parameter("best_neighbour", None, 0, 1, "Add an outsider with more than this share of its weight in the cluster"),
    Parameter("haircut", None, 0, 1, "Remove a member whose weight inside is under this share of the mean"),
    Parameter("density", None, 0, 1, "The least mean weight over all pairs of members"),
    Parameter("cutting_edge", None, 0, 1, "The least share of a cluster's weight that lies inside it"),
    Parameter("generations", 100, 1, 10_000, "The most generations to evolve"),
    Parameter("population", 20, 6, 1000, "Candidate settings in each generation"),
    Parameter("inflation_step", 0.1, 0.01, 1, "The search tries inflations this far apart"),
)

METHODS = {
    method.name: method
    for method in (
        ComplexMethod("cohesion", "Overlapping, ranked complexes, with nothing to tune"),
        ComplexMethod("eemc", "Markov clusters, refined by filters that a genetic algorithm fits", _EEMC, seeded=True),
        ComplexMethod("stm", "Large, overlapping functional modules, by signal transduction", (_THRESHOLD,)),
        ComplexMethod("mcl", "Markov clustering into disjoint clusters", (_INFLATION,)),
        ComplexMethod(
            "leiden", "Disjoint communities, by Graph Data Science", (_RESOLUTION,), True, needs_database=True
        ),
    )
}
DEFAULT_METHOD = "cohesion"
STATUSES = ("known", "extended", "novel")  # of a prediction, beside the complexes that are known


def method_named(name: str) -> ComplexMethod:
    if found := METHODS.get(name.lower().replace("-", "")):
        return found
    raise KbError(f"{name!r} is not a method for complexes: choose from {', '.join(METHODS)}")
