"""What all visitors share: the knowledge base, and what has been read from it."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar

from kb import Catalog, KnowledgeBase

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

REMEMBERED_READS = 256


class Site:
    def __init__(self, kb: KnowledgeBase, read_only: bool) -> None:
        self.kb, self.read_only = kb, read_only
        self.revision = ""
        self._read = lru_cache(REMEMBERED_READS)(lambda revision, read, *args, **kwargs: read(*args, **kwargs))

    def refresh(self) -> None:
        """Once a page view: notice changes, whoever made them."""
        if (revision := self.kb.revision()) != self.revision:
            self._read.cache_clear()
            self.revision = revision

    def recall(self, read: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        """Call a reading method, or repeat its last answer. Arguments are hashable; the value must not be changed."""
        return self._read(self.revision, read, *args, **kwargs)  # type: ignore[arg-type]

    @property
    def catalog(self) -> Catalog:
        return self.recall(self.kb.catalog)
