"""What hits are compared with."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from kb.core import first_few, sentence
from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.errors import KbError

NETWORK, ANNOTATED = NAMED = ("network", "annotated")  # the backgrounds that are asked for by a word


@dataclass(frozen=True, eq=False)
class Background:
    proteins: pd.Index  # sorted
    kind: str

    @classmethod
    def of(cls, proteins: Iterable[str], kind: str) -> "Background":
        return cls(pd.Index(list(proteins), dtype="str").unique().sort_values(), kind)

    def __str__(self) -> str:
        return f"the {len(self.proteins):,} {self.kind}"

    def untested(self, hits: Collection[str], symbols: Mapping[str, str]) -> list[str]:
        """The symbols of the hits outside it. Adding them would put hits alone into the background."""
        outside = pd.Index(list(hits), dtype="str").difference(self.proteins)
        return sorted(symbols.get(protein, protein) for protein in outside)


def untested_notes(names: list[str]) -> list[str]:
    if not names:
        return []
    return [sentence(f"Not in the background, and so not tested ({len(names):,}): {first_few(names, 8)}")]


def choose_background(
    asked: str | Collection[str] | None,
    measured: Collection[str] | None,
    network: Callable[[], Network | None],
    annotations: Annotations | None,
) -> Background | None:
    """What was asked for; else all that the experiment measured; else the network; else all annotated proteins."""
    if asked is not None and not isinstance(asked, str):
        return Background.of(asked, "given proteins")
    if asked is None and measured is not None:
        return Background.of(measured, "proteins detected in the experiment")
    if asked != ANNOTATED and (found := network()):
        return Background(found.index, "proteins of the network")
    if asked != NETWORK and annotations is not None:
        return Background(annotations.propagated.proteins, "annotated proteins")
    if asked:
        raise KbError(f"there is no {'network' if asked == NETWORK else 'GO annotation'} to take as the background")
    return None
