"""GraphML, as Cytoscape, yEd, Gephi, igraph, NetworkX and ppikb write it."""

from collections.abc import Callable
from functools import partial
from xml.parsers import expat

from kb.errors import InputError
from kb.loaders.parsing import MAX_LINE_BYTES, MEGABYTE, Text
from kb.loaders.parsing.documents import document_parts
from kb.loaders.parsing.graph import Graph
from kb.loaders.parsing.graph.source import graph_format

MAX_BYTES = 1024 * MEGABYTE
MAX_DEPTH = 200
_OWN_FIRST_KEY = ("node", "n0", "id")  # as kb.output.exchange.graphml writes it
_YED_LABELS = ("NodeLabel", "EdgeLabel", "Label.Text")


class _Parser:
    """Keeps no tree: each value goes to the graph when its element ends."""

    def __init__(self, text: Text) -> None:
        self._text, self._graph = text, Graph()
        self._open: list[str] = []  # the elements around the parser's position
        self._owners: list[tuple[str, int]] = []  # of those, the nodes and edges, with their positions
        self._names: dict[tuple[str, str], str] = {}  # by domain and id: Cytoscape gives a node and an edge key one id
        self._key = ("", "")  # the domain and the name of the last key
        self._takers: dict[int, tuple[Callable[[str], None], list[str]]] = {}  # by depth: who wants the text so far
        self._expat = expat.ParserCreate("utf-8")
        self._expat.buffer_text = True
        self._expat.StartDoctypeDeclHandler = self._doctype
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._characters

    def parse(self) -> Graph:
        fed = 0
        try:
            for part in map(str.encode, document_parts(self._text, MAX_BYTES, "GraphML")):
                self._expat.Parse(part)
                # Expat reads an unfinished tag again with each new part, which would take hours for a huge one.
                if (fed := fed + len(part)) - self._expat.CurrentByteIndex > MAX_LINE_BYTES:
                    raise self._error(f"has a tag longer than the limit of {MAX_LINE_BYTES // MEGABYTE} MB")
            self._expat.Parse(b"", True)
        except expat.ExpatError as error:
            cause = f"is not valid XML, or is cut short ({expat.ErrorString(error.code)}: column {error.offset + 1})"
            raise InputError(self._text.path, cause, error.lineno) from error
        return self._graph

    def _error(self, cause: str) -> InputError:
        return InputError(self._text.path, cause, self._expat.CurrentLineNumber)

    def _doctype(self, name: str, system_id: str | None, public_id: str | None, has_declarations: bool) -> None:
        """Entities can only be declared here, and expat never fetches an outside DTD."""
        if has_declarations:
            raise self._error("declares XML entities or elements of its own, which are not read: remove its DOCTYPE")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, parent = tag.rpartition(":")[2], self._open[-1] if self._open else ""
        self._open.append(tag)
        if not parent and tag != "graphml":
            raise self._error(f"is not GraphML: it starts with <{tag[:60]}>")
        if len(self._open) > MAX_DEPTH:
            raise self._error(f"is nested deeper than the limit of {MAX_DEPTH} elements")
        if tag == "data" and parent in ("node", "edge", "graph"):
            key = attributes.get("key", "")
            self._take_value(self._names.get((parent, key)) or self._names.get(("all", key), key), parent)
        elif parent == "graph" and tag in ("node", "edge", "hyperedge"):
            self._add_element(tag, attributes)
        elif tag in _YED_LABELS and self._owners:
            self._take_value("label", self._owners[-1][0])
        elif tag == "key" and parent == "graphml":
            self._declare(attributes.get("for", "all"), attributes.get("id", ""), attributes.get("attr.name"))
        elif tag == "default" and parent == "key":
            self._takers[len(self._open)] = self._set_default, []
        elif tag == "graph" and parent == "node" and self._owners and self._owners[-1][0] == "node":
            self._graph.groups.add(self._graph.node_ids[self._owners[-1][1]])
        elif tag == "graph" and parent == "graphml":
            self._graph.about.setdefault("name", attributes.get("id", ""))

    def _declare(self, domain: str, key: str, name: str | None) -> None:
        self._names[domain, key] = name or key
        self._key = domain, name or key
        self._graph.is_own_export |= (domain, key, name) == _OWN_FIRST_KEY

    def _add_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "node":
            self._owners.append(("node", self._graph.add_node(attributes.get("id", ""), {})))
            return
        # A hyperedge has neither end, and is counted among the skipped rows.
        position = self._graph.add_edge(attributes.get("source", ""), attributes.get("target", ""), {})
        self._graph.edge_lines.append(self._expat.CurrentLineNumber)
        self._owners.append(("edge", position))

    def _take_value(self, name: str, domain: str) -> None:
        if self._owners and domain != "graph":
            owner, position = self._owners[-1]
            attributes = self._graph.nodes if owner == "node" else self._graph.edges
            self._takers[len(self._open)] = partial(attributes.set, position, name), []
        elif not self._owners:
            self._takers[len(self._open)] = lambda value: self._graph.about.update({name: value}), []

    def _set_default(self, value: str) -> None:
        domain, name = self._key
        for owner, attributes in (("node", self._graph.nodes), ("edge", self._graph.edges)):
            if domain in (owner, "all"):
                attributes.set_default(name, value)

    def _characters(self, text: str) -> None:
        if taker := self._takers.get(len(self._open)):
            taker[1].append(text)

    def _end(self, _: str) -> None:
        if taker := self._takers.pop(len(self._open), None):
            take, parts = taker
            take("".join(parts))
        if self._open.pop() in ("node", "edge", "hyperedge") and self._open[-1] == "graph":
            self._owners.pop()


FORMATS = (graph_format("graphml", lambda text: _Parser(text).parse()),)
