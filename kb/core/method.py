"""What the predictors of complexes and of functions share: checked parameters, and a function that is imported late."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from kb.core.progress import Progress
from kb.errors import KbError


@dataclass(frozen=True)
class Parameter:
    """A number that a user may set. An int default makes it a whole number; with None, the method fits it."""

    name: str
    default: float | None
    minimum: float
    maximum: float
    help: str

    def parse(self, value: Any) -> float | None:
        if value is None:
            return self.default
        whole = isinstance(self.default, int)
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = float("nan")
        if not self.minimum <= number <= self.maximum or (whole and not number.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise KbError(f"{self.name} must be {kind} from {self.minimum:g} to {self.maximum:g}, not {value}")
        return int(number) if whole else number


@dataclass(frozen=True)
class NamedMethod:
    name: str
    summary: str
    parameters: tuple[Parameter, ...] = ()

    def settings(self, given: Mapping[str, Any] | None = None) -> dict[str, float | None]:
        """A checked value for every parameter, from numbers or their text."""
        values = {name.replace("-", "_"): value for name, value in (given or {}).items()}
        names = [parameter.name for parameter in self.parameters]
        if unknown := values.keys() - names:
            offered = f"choose from {', '.join(names)}" if names else "it takes none"
            raise KbError(f"{self.name} has no parameter {min(unknown)!r}: {offered}")
        return {parameter.name: parameter.parse(values.get(parameter.name)) for parameter in self.parameters}

    def _run(self, module: str, inputs: tuple, given: Mapping[str, Any] | None, seed: int, progress: Progress) -> Any:
        """Call the module's function of this name, with `seed` and `progress` if it takes them."""
        function = getattr(import_module(module), self.name)
        accepted, extras = inspect.signature(function).parameters, {"seed": checked_seed(seed), "progress": progress}
        return function(*inputs, **self.settings(given), **{name: extras[name] for name in extras.keys() & accepted})


def checked_seed(seed: int) -> int:
    if not 0 <= seed < 2**63:
        raise KbError(f"the seed must be a whole number from 0 to 2**63 - 1, not {seed}")
    return seed
