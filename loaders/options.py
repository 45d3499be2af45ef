"""What a user can say about how a file is read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from kb.core import parse_organism
from kb.errors import InputError, KbError


@dataclass(frozen=True)
class ReadOptions:
    """Every field survives JSON: `ReadOptions(**json.loads(json.dumps(asdict(options)))) == options`.

    A column is given by its name, in any case, or by its number from 1.
    """

    format: str | None = None  # in place of the one recognised
    taxon: int | None = None  # leave out rows that name another species
    min_score: float | None = None  # up to 1 it is a weight; above 1, a score as the file writes it
    id_column: str | None = None  # the column that names the protein
    value: str | None = None  # the column to keep with each hit, such as a log fold change
    where: tuple[str, ...] = ()  # conditions that a row must meet, such as "padj<0.05"
    weight_column: str | None = None  # the score of an edge list; "none" reads it as unweighted
    max_bfdr: float = 0.05  # SAINTexpress preys above this Bayesian false discovery rate are left out
    sheet: str | None = None  # the sheet of a workbook, or the file of a zip archive, that holds several
    by: str | None = None  # the column that sorts hits into groups; "none" pools baits, lists and directions
    correct: tuple[str, ...] = ()  # names to read as other ones, such as "CBP=CREBBP"

    def __post_init__(self) -> None:
        for name in ("where", "correct"):
            given = getattr(self, name)
            items = [f"{old}={new}" for old, new in given.items()] if isinstance(given, Mapping) else given
            object.__setattr__(self, name, (items,) if isinstance(items, str) else tuple(items or ()))
        if malformed := [text for text in self.correct if not all(map(str.strip, text.rpartition("=")))]:
            raise KbError(f"--correct takes NAME=ID, such as CBP=CREBBP, not {malformed[0]!r}")
        if self.taxon is not None:
            object.__setattr__(self, "taxon", parse_organism(self.taxon))
        if self.min_score is not None and not 0 <= self.min_score < float("inf"):
            raise KbError(f"the minimum score must be a number from 0 up, not {self.min_score}")
        if not 0 <= self.max_bfdr <= 1:
            raise KbError(f"the highest BFDR must be between 0 and 1, not {self.max_bfdr}")

    def corrections(self, path: Path, written: Collection[str]) -> dict[str, str]:
        """What each corrected name is to be read as. One that the file lacks is a slip."""
        meant = {name.strip(): new.strip() for name, _, new in (text.rpartition("=") for text in self.correct)}
        if absent := [name for name in meant if name not in written]:
            raise InputError(path, f"has no {absent[0]!r} to correct: write the name as the file does")
        return meant


DEFAULTS = ReadOptions()
