"""The named queries. A new one is a file in this folder, which starts with these comments:

// The question that it answers?
// $name: kind
// $other: kind = default
// example: name=value
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any

from kb.errors import KbError, NotFoundError

_PARAMETER = re.compile(r"^// \$(\w+): ([a-z ]+?)(?: = (\S+))?$", re.MULTILINE)
_EXAMPLE = re.compile(r"^// example: (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class QueryParameter:
    name: str
    kind: str  # protein, proteins, term, aspect, complex, dataset, organism, integer, number, text, or "KIND run"
    default: str | None

    @property
    def required(self) -> bool:
        """An organism that is left out means all, and a run the current one."""
        return self.default is None and self.kind != "organism" and not self.kind.endswith(" run")

    def __str__(self) -> str:
        usage = f"{self.name}={self.default or self.kind.split()[-1].upper()}"
        return usage if self.required else f"[{usage}]"


@dataclass(frozen=True)
class Query:
    name: str
    question: str
    parameters: tuple[QueryParameter, ...]
    example: dict[str, str]  # on human proteins
    cypher: str

    @property
    def usage(self) -> str:
        return " ".join(map(str, self.parameters))

    def check(self, values: Mapping[str, Any]) -> None:
        """Refuse values that the query does not take, or that lack one that it needs. Any query takes a taxon."""
        usage = f"{self.name} takes {self.usage or 'no parameters'}"
        if unknown := values.keys() - {parameter.name for parameter in self.parameters} - {"taxon"}:
            raise KbError(f"there is no parameter {min(unknown)!r}: {usage}")
        if missing := [p.name for p in self.parameters if p.required and p.name not in values]:
            raise KbError(f"{missing[0]} is needed: {usage}")

    def with_values(self, values: Mapping[str, Any]) -> str:
        """The text with literals for its parameters, to paste into any Cypher console.

        >>> named("partners").with_values({"protein": "O'Neil", "min_weight": 0.5}).splitlines()[1]
        'MATCH (p:Protein {id: "O\\'Neil"})-[r:INTERACTS_WITH]-(q:Protein)'
        """
        body = re.sub(r"^// (\$|example: ).*\n", "", self.cypher, flags=re.MULTILINE)
        return re.sub(r"\$(\w+)", lambda match: json.dumps(values[match[1]], ensure_ascii=False), body)


@cache
def library() -> dict[str, Query]:
    queries = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".cypher"):
            name, text = file.name.removesuffix(".cypher"), file.read_text("utf-8")
            parameters = tuple(QueryParameter(*match.groups()) for match in _PARAMETER.finditer(text))
            example = dict(item.split("=", 1) for line in _EXAMPLE.findall(text) for item in line.split())
            queries[name] = Query(name, text.splitlines()[0].removeprefix("// "), parameters, example, text)
    return queries


def named(name: str) -> Query:
    key = name.strip().lower().replace("-", "_").removesuffix(".cypher")
    if key not in library():
        near = get_close_matches(key, library())
        advice = f"did you mean {' or '.join(near)}?" if near else "`ppikb query` lists them"
        raise NotFoundError(f"no query is named {name!r}; {advice}", near)
    return library()[key]
