"""Several predictions side by side: the scores, and the STM paper's tables."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd

from kb.complexes.assessment import modules, topology
from kb.complexes.assessment.modules import Categories
from kb.complexes.evaluation import comparable, score
from kb.complexes.matching import Reference, match
from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.sets import ProteinSets, renamed
from kb.enrichment import Enricher
from kb.errors import KbError

TABLES = ("scores", "matches", "modules", "methods", "categories", "network", "essential")


@dataclass(frozen=True, eq=False)
class Contender:
    label: str
    sets: ProteinSets
    network: Network | None  # what it was made from, if that is known
    circular: bool = False  # whether its weights came from GO
    curve: pd.DataFrame | None = None  # of a method that fitted itself


@dataclass(eq=False)
class Comparison:
    """Each of TABLES is a method. Those on the network itself use the first prediction's."""

    predictions: list[Contender]
    reference: Reference | None = None
    annotations: Annotations | None = None
    function_sets: ProteinSets | None = None  # categories such as FunCat's, in place of GO's biological processes
    essential_proteins: Collection[str] | None = None
    symbols: Mapping[str, str] = field(default_factory=dict)  # how proteins are shown
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._enricher, self._functions = cache(self._new_enricher), cache(self._new_functions)

    def table(self, name: str) -> pd.DataFrame:
        if name not in TABLES:
            raise KbError(f"{name!r} is not a table: choose from {', '.join(TABLES)}")
        return getattr(self, name)()

    def scores(self) -> pd.DataFrame:
        """The measures of kb.complexes.evaluation, and the shares of complexes enriched for any GO term, and for a
        specific one. `circular` marks a run whose weights came from GO."""
        reference = self._reference()

        def row(prediction: Contender) -> pd.DataFrame:
            network, shares = prediction.network, {"enriched": np.nan, "enriched_specific": np.nan}
            if self.annotations is not None and len(sets := comparable(prediction.sets)[0]):
                found = self._enricher(self.annotations, network)(sets)
                shares = {"enriched": found.enriched().mean(), "enriched_specific": found.enriched(True).mean()}
            measures = score(prediction.sets, reference.sets, None if network is None else network.proteins)
            return pd.DataFrame([measures | shares | {"circular": prediction.circular}])

        return self._stacked(row)

    def matches(self) -> pd.DataFrame:
        """Each complex with its status, and with its `closest` reference even where that is too far to be a match."""
        reference = self._reference().sets

        def rows(prediction: Contender) -> pd.DataFrame:
            sets, universe = prediction.sets, None if prediction.network is None else prediction.network.proteins
            table = match(sets, reference, universe)
            table = table.assign(rank=table.index + 1, size=sets.sizes, members=pd.Series(sets.members, dtype=object))
            columns = ["rank", "size", "status", "closest", "shared", "overlap", "new_members", "missing_members"]
            return renamed(table[[*columns, "members"]], self.symbols)

        return self._stacked(rows)

    def modules(self) -> pd.DataFrame:
        """The STM paper's Table 1."""
        return self._stacked(lambda one: modules.module_table(one.sets, self._functions(self._network_of(one))))

    def methods(self) -> pd.DataFrame:
        """Its Tables 2 and 3."""

        def rows(prediction: Contender) -> pd.DataFrame:
            network = self._network_of(prediction)
            places = None
            if self.annotations is not None:
                places = Categories.from_go(network, self.annotations, "cellular_component")
            return modules.method_rows(prediction.sets, self._functions(network), places)

        return self._stacked(rows).sort_values("min_size", kind="stable", ignore_index=True)

    def categories(self) -> pd.DataFrame:
        """The density and diameter of each function category; of GO, the broad ones."""
        return self._functions(self._network_of(self.predictions[0]), broad=True).shapes()

    def network(self) -> pd.DataFrame:
        def row(prediction: Contender) -> pd.DataFrame:
            network = self._network_of(prediction)
            size, edges = len(network), network.edge_count
            shape = {"proteins": size, "edges": edges, "density": 2 * edges / (size * (size - 1))}
            return pd.DataFrame([shape | {"clustering_coefficient": topology.clustering_coefficient(network)}])

        return self._stacked(row)

    def essential(self) -> pd.DataFrame:
        """The curves of its Figure 3."""
        if self.essential_proteins is None:
            raise KbError("name the essential proteins with --essential, as a file or a loaded list")
        return modules.essential_curves(self._network_of(self.predictions[0]), self.essential_proteins)

    def beside_function(self, rank: int) -> tuple[str, pd.DataFrame, pd.DataFrame]:
        """Its Figure 5: a module's main function, the proteins of both (id, name, in_module, has_function), and the
        edges among them (a, b, weight)."""
        chosen = self.predictions[0]
        if not 1 <= rank <= len(chosen.sets):
            raise KbError(f"{chosen.label} has no complex of rank {rank}")
        network, module = self._network_of(chosen), chosen.sets.take([rank - 1])
        functions = self._functions(network)
        function = functions.main_functions(module)["function"].iat[0]
        having = functions.proteins(function) if function else []
        ids = pd.Series(sorted({*module[0], *having}), dtype="str")
        proteins = pd.DataFrame({"id": ids, "name": [self.symbols.get(protein, protein) for protein in ids]})
        proteins = proteins.assign(in_module=ids.isin(module[0]), has_function=ids.isin(having))
        return function, proteins, network.subnetwork(ids).to_frame()

    def _new_enricher(self, annotations: Annotations, network: Network | None) -> Enricher:
        return Enricher(annotations, annotations.propagated.proteins if network is None else network.proteins)

    def _new_functions(self, network: Network, broad: bool = False) -> Categories:
        if self.function_sets is not None:
            return Categories.from_sets(network, self.function_sets)
        if self.annotations is None:
            raise KbError("this table needs functions: give --categories, or GO (loaded, or files with --go)")
        return Categories.from_go(network, self.annotations, "biological_process", broad)

    def _reference(self) -> Reference:
        if self.reference is None:
            raise KbError("there is nothing to compare with: give --reference FILE, or load curated complexes or GO")
        return self.reference

    def _network_of(self, prediction: Contender) -> Network:
        if prediction.network is None:
            raise KbError(f"this table needs the network that {prediction.label} was made from: give --network FILE")
        return prediction.network

    def _stacked(self, rows: Callable[[Contender], pd.DataFrame]) -> pd.DataFrame:
        tables = [rows(prediction).assign(run=prediction.label) for prediction in self.predictions]
        table = pd.concat(tables, ignore_index=True)
        return table[["run", *table.columns.drop("run")]]
