"""How library code reports progress without printing."""

from collections.abc import Callable

# Called with what is being done and, where it is known, the fraction finished.
Progress = Callable[[str, float | None], None]


def silent(message: str, fraction: float | None = None) -> None:
    """The default: report to nobody."""
