"""What a Cypher query calls, read from its text. Its plan hides whatever is nested in an expression."""

import re
from collections.abc import Iterator
from typing import Literal

from kb.errors import KbError

Call = tuple[Literal["clause", "procedure", "function"], str]

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})?|\\)")
_TOKEN = re.compile(
    r"""
    //[^\r\n]* | /\*.*?(?:\*/|\Z)                   # comments
    | ( '(?:\\.|[^'\\])*+'? | "(?:\\.|[^"\\])*+"?   # strings
      | (?:`[^`]*`)+ | [\w$]+ | \S )
    """,
    re.VERBOSE | re.DOTALL,
)
# What can follow a variable that is named `call`.
_KEYWORD = re.compile(
    r"(?i)AS|IN|IS|AND|X?OR|CONTAINS|STARTS|ENDS|WHEN|THEN|ELSE|END|ORDER|ASC|DESC|SKIP|LIMIT|WHERE"
    r"|OPTIONAL|MATCH|WITH|UNWIND|CALL|RETURN|UNION"
)


def calls(query: str) -> Iterator[Call]:
    """Each LOAD CSV, each procedure, and each function with a dot in its name, as all that plugins add have.

    >>> list(calls("RETURN 'CALL a.b()', [x IN [1] | COUNT { call `db` . /* ! */ ping() }], gds.version()"))
    [('procedure', 'db.ping'), ('function', 'gds.version')]
    """
    # Neo4j too replaces the escapes first, so that one can end a string or spell a keyword.
    tokens = ["", "", *filter(None, _TOKEN.findall(_ESCAPE.sub(_unescaped, query))), "", ""]
    start = 2
    while tokens[start]:
        end = start + 1
        if _is_name(tokens[start]):
            while tokens[end] == "." and _is_name(tokens[end + 1]):
                end += 2
            name, dotted = ".".join(part.strip("`") for part in tokens[start:end:2]), end > start + 1
            # After a dot a word is a property, and after a colon a label or a value.
            clause = "" if tokens[start - 2] in (".", ":") else tokens[start - 1].upper()
            if clause == "LOAD" and tokens[start].upper() == "CSV":
                yield "clause", "LOAD CSV"
            elif clause == "CALL" and (dotted or not _KEYWORD.fullmatch(tokens[start])):
                yield "procedure", name
            elif dotted and tokens[end] == "(":
                yield "function", name
        start = end


def _is_name(token: str) -> bool:
    return re.match(r"[\w$`]", token) is not None


def _unescaped(escape: re.Match[str]) -> str:
    if escape[0] == "\\u":  # Neo4j takes some of these, such as \u+027, for a character
        raise KbError(r"\u must be followed by four hexadecimal digits; write \\ for a backslash")
    return chr(int(escape[1], 16)) if escape[1] else escape[0]
