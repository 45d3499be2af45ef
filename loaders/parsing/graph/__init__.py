"""What the parser of a graph format gives: nodes and edges with their attributes, all as text."""

import sys
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from kb.loaders.parsing.sample import Header


class Attributes:
    """Of nodes or edges, by their position. Only the values that were given are held, since most may be absent."""

    def __init__(self) -> None:
        self.count = 0
        self._given: dict[str, tuple[array[int], list[str]]] = {}
        self._defaults: dict[str, str] = {}

    @property
    def header(self) -> Header:
        return Header(names=tuple(self._given | self._defaults))

    def add(self, values: Mapping[str, str]) -> int:
        """Add a node or an edge, and return its position."""
        for name, value in values.items():
            self.set(self.count, name, value)
        self.count += 1
        return self.count - 1

    def set(self, position: int, name: str, value: str) -> None:
        if not (value := value.strip()):
            return
        if name not in self._given:
            self._given[name] = array("q"), []
        positions, values = self._given[name]
        positions.append(position)
        values.append(sys.intern(value))

    def set_default(self, name: str, value: str) -> None:
        if value := value.strip():
            self._defaults[name] = value

    def column(self, name: str) -> pd.Series:
        """Empty where there is no value and no default. Of several values, as yEd's labels can be, the first."""
        cells = np.full(self.count, self._defaults.get(name, ""), object)
        if name in self._given:
            positions, values = self._given[name]
            cells[np.asarray(positions)[::-1]] = np.array(values, object)[::-1]
        return pd.Series(cells, dtype="str")


@dataclass
class Graph:
    about: dict[str, str] = field(default_factory=dict)  # the network's own attributes
    node_ids: list[str] = field(default_factory=list)
    nodes: Attributes = field(default_factory=Attributes)
    groups: set[str] = field(default_factory=set)  # the ids of nodes that hold other nodes
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    edges: Attributes = field(default_factory=Attributes)
    edge_lines: list[int] = field(default_factory=list)  # as far as the parser can tell
    is_own_export: bool = False  # then a number is a name, as it was in the knowledge base

    def add_node(self, node_id: str, values: Mapping[str, str]) -> int:
        self.node_ids.append(sys.intern(node_id.strip()))
        return self.nodes.add(values)

    def add_edge(self, source: str, target: str, values: Mapping[str, str]) -> int:
        self.sources.append(sys.intern(source.strip()))
        self.targets.append(sys.intern(target.strip()))
        return self.edges.add(values)
