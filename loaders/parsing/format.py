"""What the registry knows of a format."""

from collections.abc import Callable
from dataclasses import dataclass

from kb.loaders.options import ReadOptions
from kb.loaders.parsing.sample import Sample
from kb.loaders.parsing.tally import Tally
from kb.loaders.source import Source


@dataclass(frozen=True)
class Format:
    name: str  # what --format takes
    title: str
    recognise: Callable[[Sample], object]  # true if the first lines are of this format
    reader: Callable[[Sample, Tally], Source]  # the tally has the user's options and this format's name

    def read(self, sample: Sample, options: ReadOptions) -> Source:
        return self.reader(sample, Tally(sample, options, self.name))


def has_columns(*patterns: str) -> Callable[[Sample], object]:
    """For `recognise`, where a format is known by the names of its columns."""
    return lambda sample: sample.header_with(*patterns)
