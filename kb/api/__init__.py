"""The areas of a knowledge base. Each is imported on first use, so that a command pays only for its own."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
