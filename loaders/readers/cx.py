"""CX and CX2, as NDEx and Cytoscape write them: a list of aspects, each of which may come in several fragments."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from kb.errors import InputError
from kb.loaders.parsing import Text
from kb.loaders.parsing.documents import JsonFile, as_text
from kb.loaders.parsing.foreign import NETWORK_TITLES
from kb.loaders.parsing.graph import Attributes, Graph
from kb.loaders.parsing.graph.source import graph_format


def _aspect(file: JsonFile, name: str) -> Iterator[dict[str, Any]]:
    for fragment in file.objects(file.content, "the file"):
        yield from file.objects(fragment.get(name), name)


def _from_cx(file: JsonFile) -> Graph:
    """Attributes are aspects of their own, and point to their node or edge."""
    graph = Graph(about={as_text(a.get("n")): as_text(a.get("v")) for a in _aspect(file, "networkAttributes")})
    nodes, edges = {}, {}
    for node in _aspect(file, "nodes"):
        node_id, name, represents = _texts(node, "@id", "n", "r")
        nodes[node_id] = graph.add_node(node_id, {"name": name, "represents": represents})
    for edge in _aspect(file, "edges"):
        edge_id, source, target, interaction = _texts(edge, "@id", "s", "t", "i")
        edges[edge_id] = graph.add_edge(source, target, {"interaction": interaction})
    for aspect, attributes, positions in (
        ("nodeAttributes", graph.nodes, nodes),
        ("edgeAttributes", graph.edges, edges),
    ):
        for attribute in _aspect(file, aspect):
            owners, name, value = _texts(attribute, "po", "n", "v")
            for owner in filter(positions.__contains__, owners.split("|")):
                attributes.set(positions[owner], name, value)
    return graph


def _from_cx2(file: JsonFile) -> Graph:
    """Nodes and edges hold their attributes, under the names or the aliases that the file declares."""
    graph = Graph()
    for about in _aspect(file, "networkAttributes"):
        graph.about |= _renamed(about, {})
    aliases = _declare(file, "nodes", graph.nodes)
    for node in _aspect(file, "nodes"):
        graph.add_node(as_text(node.get("id")), _renamed(file.object(node.get("v"), "v"), aliases))
    aliases = _declare(file, "edges", graph.edges)
    for edge in _aspect(file, "edges"):
        source, target = _texts(edge, "s", "t")
        graph.add_edge(source, target, _renamed(file.object(edge.get("v"), "v"), aliases))
    return graph


def _declare(file: JsonFile, aspect: str, attributes: Attributes) -> dict[str, str]:
    """Set the defaults, and return the names by their aliases."""
    aliases = {}
    for declarations in _aspect(file, "attributeDeclarations"):
        for name, declared in file.object(declarations.get(aspect), aspect).items():
            alias, default = _texts(file.object(declared, name), "a", "v")
            aliases[alias or name] = name
            attributes.set_default(as_text(name), default)
    return aliases


def _texts(element: dict[str, Any], *keys: str) -> list[str]:
    return [as_text(element.get(key)) for key in keys]


def _renamed(values: dict[str, Any], aliases: dict[str, str]) -> dict[str, str]:
    return {as_text(aliases.get(name, name)): as_text(value) for name, value in values.items()}


def _parse(name: str, text: Text) -> Graph:
    file = JsonFile(text, NETWORK_TITLES[name])
    for status in _aspect(file, "status"):
        if as_text(status.get("success")) == "false":
            said = as_text(status.get("error"))[:200]
            cause = f"says that writing it failed{f' ({said!r})' if said else ''}: export it again"
            raise InputError(text.path, cause, max(file.lines_of("success"), default=None))
    graph = _from_cx2(file) if name == "cx2" else _from_cx(file)
    graph.edge_lines = list(file.lines_of("t"))
    return graph


FORMATS = (graph_format("cx2", partial(_parse, "cx2")), graph_format("cx", partial(_parse, "cx")))
