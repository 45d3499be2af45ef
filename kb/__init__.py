"""ppikb: a protein knowledge base on Neo4j. __init__.pyi lists the names that it offers."""

import lazy_loader

from kb.version import __version__ as __version__

# Each is imported on first use, so that a command pays only for the libraries that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
