"""Judge modules by the functions of their members, as the STM paper's tables and figures do."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from kb.centrality import betweenness
from kb.complexes.assessment.topology import shapes
from kb.complexes.stm import influence
from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.sets import ProteinSets
from kb.enrichment.hypergeometric import overrepresentation
from kb.errors import KbError

MIN_SIZES = (5, 9)  # of the modules in the paper's Tables 1 and 2, and in its Table 3


@dataclass(frozen=True, eq=False)
class Categories:
    """Named function or location categories over the proteins of one network."""

    network: Network
    names: list[str]
    matrix: sparse.csr_array  # proteins by categories

    @classmethod
    def from_sets(cls, network: Network, sets: ProteinSets) -> "Categories":
        """From FunCat classes, pathways or the like."""
        names = sets.names or [f"category {number + 1}" for number in range(len(sets))]
        return cls(network, names, sets.incidence(network.proteins).T.tocsr())

    @classmethod
    def from_go(cls, network: Network, annotations: Annotations, aspect: str, broad: bool = False) -> "Categories":
        """The terms of one aspect, deepest first and without the root; the broad ones are those of the generic GO
        slim, or without one, of the top two levels."""
        ontology = annotations.ontology
        wanted = (ontology.terms["aspect"] == aspect).to_numpy() & (ontology.depths > 0)
        if broad:
            slim = ontology.subset("goslim_generic")
            wanted &= ontology.index.isin(slim) if slim else ontology.depths <= 2
        matrix = annotations.matrix(network.proteins)
        terms = np.flatnonzero(wanted & (matrix.sum(axis=0) > 0))
        terms = terms[np.argsort(-ontology.depths[terms], kind="stable")]
        return cls(network, ontology.terms["name"].iloc[terms].tolist(), matrix[:, terms])

    def proteins(self, name: str) -> list[str]:
        return self.network.proteins[self.matrix[:, [self.names.index(name)]].nonzero()[0]].tolist()

    def main_functions(self, modules: ProteinSets) -> pd.DataFrame:
        """Each module's most significant category with its -log10 p, and the shares of members that have that
        category (`hit`), only others (`discordant`) or none (`unknown`)."""
        members = modules.incidence(self.network.proteins)
        tests = overrepresentation(members, self.matrix).sort_values(["log_p", "label"]).drop_duplicates("set")
        best = tests.set_index("set").reindex(range(len(modules)))
        hit = best["count"].fillna(0).to_numpy() / modules.sizes
        labelled = members @ (np.diff(self.matrix.indptr) > 0).astype(int) / modules.sizes
        columns = {
            "function": [self.names[label] if label >= 0 else "" for label in best["label"].fillna(-1).astype(int)],
            "minus_log_p": best["log_p"].fillna(0).abs().to_numpy(),
            "hit": hit,
            "discordant": labelled - hit,
            "unknown": 1 - labelled,
        }
        return pd.DataFrame(columns)

    def shapes(self) -> pd.DataFrame:
        """The density, diameter and singletons of each category with two or more proteins in the network."""
        by_category = self.matrix.T.tocsr()
        members = np.split(self.network.proteins[by_category.indices], by_category.indptr[1:-1])
        kept = [position for position, proteins in enumerate(members) if len(proteins) > 1]
        table = shapes(self.network, ProteinSets.of(members[position] for position in kept))
        table.insert(0, "category", [self.names[position] for position in kept])
        return table


def module_table(modules: ProteinSets, functions: Categories) -> pd.DataFrame:
    """Table 1: the modules of five or more, largest first, with shape and main function; `rank` counts from 1."""
    order = np.argsort(-modules.sizes, kind="stable")
    order = order[modules.sizes[order] >= MIN_SIZES[0]]
    large = modules.take(order)
    table = pd.concat([shapes(functions.network, large), functions.main_functions(large)], axis=1)
    table.insert(0, "rank", order + 1)
    return table.drop(columns=["edges", "singletons"])


def method_rows(modules: ProteinSets, functions: Categories, locations: Categories | None = None) -> pd.DataFrame:
    """A method's rows of Tables 2 and 3: its modules from each least size, the share of proteins that they leave out,
    and the mean -log10 p of their main function and location."""
    large = modules.take(np.flatnonzero(modules.sizes >= MIN_SIZES[0]))
    measured = pd.DataFrame({"mean_size": large.sizes, "function": functions.main_functions(large)["minus_log_p"]})
    measured["location"] = locations.main_functions(large)["minus_log_p"] if locations else np.nan
    rows = []
    for least in MIN_SIZES:
        kept = np.flatnonzero(large.sizes >= least)
        discarded = 1 - functions.network.index.isin(large.take(kept).proteins()).mean()
        rows.append({"min_size": least, "modules": len(kept), "discarded": discarded, **measured.iloc[kept].mean()})
    return pd.DataFrame(rows)


def essential_curves(network: Network, essential: Collection[str]) -> pd.DataFrame:
    """Figure 3: how many of the `top` proteins are essential, ranked by STM's influence, by degree and by betweenness,
    and by chance, as far as there are representatives."""
    vital = pd.Series(network.index.isin(list(essential)), network.index)
    if not vital.any():
        raise KbError("none of the essential proteins is in the network: check the organism and the kind of identifier")
    leaders = influence(network).index
    top = np.arange(1, len(leaders) + 1)
    curves = {"top": top, "stm": vital[leaders].to_numpy().cumsum()}
    for name, values in [("degree", network.degrees), ("betweenness", betweenness(network))]:
        curves[name] = vital.to_numpy()[np.argsort(-np.asarray(values), kind="stable")[: len(top)]].cumsum()
    return pd.DataFrame(curves | {"chance": top * vital.mean()})
