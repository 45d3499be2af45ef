"""Which sets a ranked analysis tests."""

from dataclasses import dataclass

from kb.errors import KbError

LEAST, LEAST_OF_COMPLEX, MOST, LIMIT = 15, 3, 500, 5_000


@dataclass(frozen=True)
class Sizes:
    """How many of a set's members must have a value. The defaults for pathways are those of GSEA."""

    least: int | None = None
    most: int = MOST

    @classmethod
    def of(cls, least: int | None, most: int | None) -> "Sizes":
        sizes = cls(least, MOST if most is None else most)
        if not 1 <= sizes.least_of(complexes=True) <= sizes.most <= LIMIT:
            raise KbError(f"the sizes of sets must be from 1 to {LIMIT:,}, the least no more than the most")
        return sizes

    def least_of(self, complexes: bool) -> int:
        if self.least is not None:
            return self.least
        return LEAST_OF_COMPLEX if complexes else LEAST

    def untested_note(self, collection: str) -> str:
        return (
            f"No set of {collection} has {self.least_of(False):,} to {self.most:,} ranked members, so none was tested; "
            "--min-size and --max-size change this."
        )
