"""All that was read and found for an experiment, from which the analysis of it, or of one group, is put together."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from kb.core import first_few
from kb.core.network import Network
from kb.core.sets import renamed
from kb.errors import KbError, NotFoundError
from kb.expansion import Expansion, expand
from kb.hits import BAIT_KNOWN, BAIT_NEW, KNOWN
from kb.hits.analysis import Analysis, Ranked
from kb.hits.comparison import compare
from kb.hits.complexes import distinct, groups_of
from kb.hits.design import Design
from kb.hits.findings import Findings, Groups
from kb.output.layout import layout

CANDIDATES = 25
# What the network of a ranking shows, in each direction.
MOVING_COMPLEXES, OF_EACH_COMPLEX, STRONGEST = 5, 9, 15


def shown_proteins(rows: pd.DataFrame, found: Findings, ranked: bool) -> pd.Index:
    """A list's hits; of a ranking, its ends and the leading edges of the complexes that move most."""
    if not ranked:
        return rows.index
    moving, scores = distinct(found.complexes), rows["score"]
    edges = moving.groupby(moving["nes"] > 0).head(MOVING_COMPLEXES)["proteins"]
    ends = [*scores[scores > 0].nlargest(STRONGEST).index, *scores[scores < 0].nsmallest(STRONGEST).index]
    return rows.index.intersection([*ends, *(protein for edge in edges for protein in edge[:OF_EACH_COMPLEX])])


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    """Proteins are named by id throughout."""

    title: str
    identifiers: pd.DataFrame
    design: Design
    groups: Groups
    findings: dict[str, Findings]
    shown: dict[str, pd.Index]
    network: Network | None
    weighed: Callable[[], Network]  # the same by support, which only the candidates need
    pairs: pd.DataFrame  # a, the bait; b, its prey; and group
    symbols: Mapping[str, str]
    predictions: pd.DataFrame
    own_values: pd.DataFrame
    value_label: str
    ranked_by: str
    colour: str  # one of the user's own columns, if not the value
    background: str
    notes: list[str]
    methods: str
    seed: int

    def analysis(self, group: str | None = None) -> Analysis:
        if group is not None and group not in self.groups:
            raise NotFoundError(f"there is no group {group!r}; the groups are {first_few(self.groups, 50)}")
        names = list(self.groups) if group is None else [group]
        findings, compared = {name: self.findings[name] for name in names}, group is None and bool(self.design.by)

        def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
            table = pd.concat(tables, keys=names, names=["group"]).reset_index("group", drop=not compared)
            return renamed(table.reset_index(drop=True), self.symbols, ordered=["proteins"] * self.design.ranked)

        nodes, edges = self._network(names, compared)
        notes = list(self.notes)
        if (drawn := nodes["x"].count()) < len(nodes):
            notes.append(f"The network shows {drawn} of {len(nodes):,} proteins: complexes, then the strongest hits.")
        scores = {name: self.groups[name]["score"].rename(self.symbols) for name in names if self.design.ranked}
        sums = {(name, *key): one for name, found in findings.items() for key, one in found.sums.items()}
        return Analysis(
            self.title if group is None else f"{self.title}: {group}",
            self.identifiers if group is None else self.identifiers[self.design.groups == group],
            nodes,
            edges,
            stacked([found.complexes for found in findings.values()]),
            stacked([found.leading(of_go=True) for found in findings.values()]),
            stacked([found.leading(of_go=False) for found in findings.values()]),
            self.predictions[self.predictions["id"].isin(nodes["id"])].reset_index(drop=True),
            self.value_label,
            self.colour,
            self.background,
            notes,
            self.methods,
            Ranked(self.ranked_by, scores, sums) if self.design.ranked else None,
            compare(self.design.by, self.groups, findings, self.symbols) if compared else None,
            self.analysis,
            partial(self._expansion, names),
        )

    def _network(self, names: list[str], compared: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        rows = pd.concat({name: self.groups[name].loc[self.shown[name]] for name in names}, names=["group", "id"])
        values, pairs = rows.groupby("id")["value"].median(), self.pairs[self.pairs["group"].isin(names)]
        pairs = pairs.loc[pairs["b"].isin(values.index), ["a", "b"]]
        ids = values.index.union(pairs["a"].unique())
        edges = _edges(self.network.subnetwork(ids) if self.network else Network.from_edges([], []), pairs)
        complexes = pd.concat(self.findings[name].complexes for name in names)
        if self.design.ranked:
            complexes["members"] = [[one for one in edge if one in values.index] for edge in complexes["proteins"]]
        nodes = pd.DataFrame({"id": ids, "name": ids.map(self.symbols), "value": values.reindex(ids).to_numpy()})
        nodes = nodes.assign(bait=ids.isin(pairs["a"]), group=nodes["id"].map(groups_of(complexes)).astype("str"))
        nodes = nodes.join(layout(nodes, edges, self.seed), on="id")
        if compared:
            nodes["found_in"] = nodes["id"].map(rows.reset_index().groupby("id")["group"].agg(list))
        return nodes.join(self.own_values, on="id"), edges

    def _expansion(self, names: list[str]) -> Expansion | None:
        if self.network is None or self.design.ranked or len(names) > 1:
            return None
        try:
            return expand(self.weighed(), self.groups[names[0]].index, CANDIDATES, self.seed, self.symbols)
        except KbError:  # no hit is in the network, or they are too many
            return None


def _edges(known: Network, pairs: pd.DataFrame) -> pd.DataFrame:
    """The known interactions, and the experiment's pairs, bait first, marked by whether they are among them."""
    pairs = pairs[pairs["a"] != pairs["b"]]
    ends = np.sort(pairs[["a", "b"]].to_numpy(object), axis=1)
    pairs = pairs.rename(columns={"a": "bait", "b": "prey"}).assign(a=ends[:, 0], b=ends[:, 1]).astype("str")
    edges = known.to_frame().merge(pairs.drop_duplicates(["a", "b"]), how="outer", on=["a", "b"], indicator="status")
    return pd.DataFrame(
        {
            "a": edges["bait"].fillna(edges["a"]),
            "b": edges["prey"].fillna(edges["b"]),
            "weight": edges["weight"].astype(np.float64).round(6),
            "status": edges["status"].map({"left_only": KNOWN, "both": BAIT_KNOWN, "right_only": BAIT_NEW}),
        }
    ).astype({"status": "str"})
