"""The JSON of Cytoscape and Cytoscape.js, whose elements are two lists, of nodes and of edges, or one list of both."""

from typing import Any

from kb.loaders.parsing import Text
from kb.loaders.parsing.documents import JsonFile, as_text
from kb.loaders.parsing.foreign import NETWORK_TITLES
from kb.loaders.parsing.graph import Graph
from kb.loaders.parsing.graph.source import graph_format


def _parse(text: Text) -> Graph:
    file = JsonFile(text, NETWORK_TITLES["cyjs"])
    top = file.content if isinstance(file.content, dict) else {"elements": file.content}
    about = _data(file, top) if isinstance(top.get("data"), dict) else {}  # NetworkX writes a list there
    graph = Graph(about=about, edge_lines=list(file.lines_of("target")))
    for group, element in _elements(file, top.get("elements", top)):
        data = _data(file, element)
        if group == "edges" or (group != "nodes" and "source" in data and "target" in data):
            graph.add_edge(data.pop("source", ""), data.pop("target", ""), data)
            continue
        if parent := data.get("parent"):
            graph.groups.add(parent)
        graph.add_node(data.pop("id", ""), data)
    return graph


def _elements(file: JsonFile, elements: Any) -> list[tuple[Any, dict[str, Any]]]:
    """Each with its group, which a single list may leave unsaid."""
    if isinstance(elements, dict):
        return [(group, item) for group in ("nodes", "edges") for item in file.objects(elements.get(group), group)]
    return [(item.get("group"), item) for item in file.objects(elements, "elements")]


def _data(file: JsonFile, element: dict[str, Any]) -> dict[str, str]:
    return {as_text(name): as_text(value) for name, value in file.object(element.get("data"), "data").items()}


FORMATS = (graph_format("cyjs", _parse),)
