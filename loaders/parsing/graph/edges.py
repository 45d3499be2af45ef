"""What the attributes of a graph's edges say: the score, the kind of link and the evidence."""

import re
from collections.abc import Callable, Mapping

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing.cells import is_missing, is_number, undashed
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.links import note_not_physical, protein_links, protein_methods
from kb.loaders.parsing.sample import Header, column_key
from kb.loaders.parsing.tally import NOT_A_PROTEIN, Tally
from kb.loaders.parsing.vocabulary import NOT_A_SCORE, SCORE_COLUMN
from kb.loaders.parsing.weights import Weights, named_score

LINK_COLUMN = "interaction sharedinteraction"
_COLUMNS = {
    "link": LINK_COLUMN,
    "type": "(?:interaction|edge|link|data|experimentalsystem)type type relation(?:ship)? kind label",
    "methods": "(?:interaction)?(?:detection)?methods? experimentalsystem",
    "publications": "pmids? pubmed(?:ids?)? publications? citations?",
    "is physical": "physical",
    "is predicted": "predicted",
    "string score": "stringdbscore",
}
_EVIDENCE = ("methods", "publications")


class EdgeReader:
    """Takes batches with the partners (a, b, taxon_a, taxon_b, and `other` if one is no protein) and the `columns`."""

    def __init__(
        self, tally: Tally, header: Header, some_cells: Callable[[int], list[str]], about: Mapping[str, str]
    ) -> None:
        """`some_cells` gives filled cells of a column, and `about` has the network's own attributes."""
        self._tally, self._header, self._weights = tally, header, Weights(tally)
        self._string_network = _string_network(about)
        found = {"score": self._score_column(some_cells), **header.columns(**_COLUMNS)}
        self.columns = {role: position for role, position in found.items() if position is not None}

    def add(self, batch: pd.DataFrame) -> pd.DataFrame:
        """Keep the usable rows, and return them."""
        tally = self._tally
        batch = tally.of_organism(batch, "taxon_a", "taxon_b")
        batch = tally.identified(tally.skip(batch, batch["other"], NOT_A_PROTEIN), "a", "b")
        batch = batch.assign(physical=self._stated_physical(batch))
        for column in batch.columns.intersection(["link", "type"]):
            batch = protein_links(tally, batch, column)
        batch = protein_methods(tally, batch) if "methods" in batch else batch
        batch = self._weights.scored(batch, optional=True) if "score" in batch else batch
        evidence = {name: undashed(batch[name]).str.replace(";", "|") for name in _EVIDENCE if name in batch}
        tally.add(
            "interactions", batch.filter(["a", "b", "score", "taxon_a", "taxon_b", "physical"]).assign(**evidence)
        )
        return batch

    def finish(self, named_by: str, remark: str = "") -> None:
        scored = "every weight is 1 (--weight-column chooses a score)"
        if "score" in self.columns:
            name = self._header.name(self.columns["score"]) or self.columns["score"] + 1
            scored = f"the score is `{name}`"
        self._tally.notes.append(f"Proteins are named by {named_by or 'no attribute'}, and {scored}.{remark}")
        self._weights.finish()
        note_not_physical(self._tally)

    def _stated_physical(self, batch: pd.DataFrame) -> pd.Series:
        def cells(role: str) -> pd.Series:
            return batch[role].str.lower() if role in batch else pd.Series("", batch.index, "str")

        # stringApp writes pp in its functional networks, and ppp in its physical ones.
        from_string = cells("string score") != "" if "string score" in batch else self._string_network == "functional"
        functional = (cells("link") != "ppp") & from_string & (self._string_network != "physical")
        return ~(functional | cells("is physical").isin(["false", "0"]) | cells("is predicted").isin(["true", "1"]))

    def _score_column(self, some_cells: Callable[[int], list[str]]) -> int | None:
        """Only by name: the other numbers on edges are mostly ids, widths and measures such as betweenness."""
        sample, header, chosen = self._tally.sample, self._header, self._tally.options.weight_column
        if chosen and chosen.lower() == "none":
            return None
        if chosen and not header.names:
            raise InputError(sample.path, f"has no attribute {chosen!r}, nor any other, on its edges")
        if chosen:
            return named_column(sample, header, chosen)

        def could_be(position: int) -> bool:
            return not re.fullmatch(NOT_A_SCORE, header.keys[position]) and _are_numbers(some_cells(position))

        return named_score(sample, header, f"stringdbscore {SCORE_COLUMN}", could_be)


def _are_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled)


def _string_network(about: Mapping[str, str]) -> str:
    """Which of STRING's networks stringApp says this is, if it says. Cytoscape's GraphML keeps only the name."""
    said = " ".join(value for name, value in about.items() if column_key(name) in ("networktype", "name")).lower()
    if re.search(r"physical (?:sub)?network|string network \(physical\)", said):
        return "physical"
    return "functional" if "string network" in said else ""
