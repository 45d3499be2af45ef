"""The three aspects of the Gene Ontology, and the names that people give them. Quick to import."""

from kb.errors import KbError

ASPECTS = ("biological_process", "molecular_function", "cellular_component")


def parse_aspect(name: str) -> str:
    """
    >>> {parse_aspect(name) for name in ("BP", "p", "process", "biological process")}
    {'biological_process'}
    """
    written = name.strip().lower().replace(" ", "_").replace("-", "_")
    for aspect in ASPECTS:
        first, second = aspect.split("_")
        if written in (aspect, second, second[0], first[0] + second[0]):
            return aspect
    raise KbError(f"{name!r} is not an aspect of GO: choose from process, function, component")
