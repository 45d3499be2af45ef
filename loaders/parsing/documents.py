"""XML and JSON files, which are held in memory and whose lines may have any length."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from kb.errors import InputError
from kb.loaders.parsing.text import MEGABYTE, Text

# Parsed JSON takes up to ten times the size of its file.
MAX_JSON_BYTES = 256 * MEGABYTE


def document_parts(text: Text, limit: int, title: str) -> Iterator[str]:
    """The text in pieces. Bytes that are not UTF-8 are replaced, as in tables: Cytoscape on Windows writes such."""
    # Unpacking is so much faster than parsing that a pass of its own spares a long wait for a refusal.
    if any(size > limit for size in accumulate(map(len, text.chunks()))):
        cause = f"is larger than the limit of {limit // MEGABYTE:,} MB for {title}: export its edges as a table"
        raise InputError(text.path, cause)
    return codecs.iterdecode(text.chunks(), "utf-8-sig", "replace")


class JsonFile:
    """`content` has numbers as they are written, as text."""

    def __init__(self, text: Text, title: str) -> None:
        self.path, self.title = text.path, title
        self._written = "".join(document_parts(text, MAX_JSON_BYTES, title))
        try:
            self.content = json.loads(self._written, parse_int=str, parse_float=str, parse_constant=str, strict=False)
        except json.JSONDecodeError as error:
            cause = f"is not valid JSON, or is cut short ({error.msg}: column {error.colno})"
            raise InputError(self.path, cause, error.lineno) from error
        except RecursionError as error:
            raise InputError(self.path, f"is nested too deeply to be {title}", 1) from error

    def object(self, value: Any, name: str) -> dict[str, Any]:
        """A part that the format has as an object; empty if it is absent."""
        if value is not None and not isinstance(value, dict):
            raise self._misshapen(name, "an object")
        return value or {}

    def objects(self, value: Any, name: str) -> list[dict[str, Any]]:
        """A part that the format has as a list of objects; empty if it is absent."""
        if value is not None and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
            raise self._misshapen(name, "a list of objects")
        return value or []

    def lines_of(self, key: str) -> Iterator[int]:
        """The line of each use of a key, since the parser keeps no positions."""
        line, position = 1, 0
        for found in re.finditer(rf'"{re.escape(key)}"\s*:', self._written):
            line, position = line + self._written.count("\n", position, found.start()), found.start()
            yield line

    def _misshapen(self, name: str, shape: str) -> InputError:
        lines = list(self.lines_of(name))
        cause = f"is not valid {self.title}: `{name}` must be {shape}"
        return InputError(self.path, cause, lines[0] if len(set(lines)) == 1 else None)


def as_text(value: Any) -> str:
    """A value of a JsonFile as a table's cell.

    >>> as_text(["P04637", "7157"]), as_text(True), as_text(None), as_text({"x": "1"})
    ('P04637|7157', 'true', '', '')
    """
    if isinstance(value, str):
        return value if value.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", value)  # JSON can escape half a pair
    if isinstance(value, list):
        return "|".join(as_text(item) for item in value if not isinstance(item, list))
    return str(value).lower() if isinstance(value, bool) else ""
