"""ppikb: a protein knowledge base on Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kb.errors import InputError, KbError, NotFoundError, ServerError

if TYPE_CHECKING:
    from kb.annotations import Annotations
    from kb.knowledge_base import KnowledgeBase
    from kb.loaders.options import ReadOptions
    from kb.network import Network
    from kb.ontology import Ontology
    from kb.selection import Selection
    from kb.sets import ProteinSets

__version__ = "0.3.0"
__all__ = [
    "Annotations",
    "InputError",
    "KbError",
    "KnowledgeBase",
    "Network",
    "NotFoundError",
    "Ontology",
    "ProteinSets",
    "ReadOptions",
    "Selection",
    "ServerError",
]

# Imported on first use, so that a command pays only for the libraries that it needs.
_MODULES = {
    "Annotations": "annotations",
    "KnowledgeBase": "knowledge_base",
    "Network": "network",
    "Ontology": "ontology",
    "ProteinSets": "sets",
    "ReadOptions": "loaders.options",
    "Selection": "selection",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'kb' has no attribute {name!r}")
    return getattr(import_module(f"kb.{_MODULES[name]}"), name)
