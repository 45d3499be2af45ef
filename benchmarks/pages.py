"""The dashboard's pages and the library's queries, on the largest things that a knowledge base holds."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.worlds import World
from kb import KnowledgeBase
from kb.dashboard.site import Site
from tests.dashboard.visitor import Visitor

Timed = dict[str, Callable[[], object]]


def pages(world: World, kb: KnowledgeBase) -> Timed:
    """Each is run whole, as for a new visitor, but without a browser."""

    def visit(page: str, parameters: dict[str, str]) -> None:
        vars(kb).pop("browse", None)
        if problems := Visitor(Site(kb, read_only=False), page, **parameters).run().problems:
            raise RuntimeError(problems[0])

    return {label: partial(visit, page, parameters) for label, page, parameters in _visits(world, kb)}


def _visits(world: World, kb: KnowledgeBase) -> Iterator[tuple[str, str, dict[str, str]]]:
    hub, second = world.hubs
    yield "search", "search", {"q": "kinase"}
    yield "protein, the top hub", "protein", {"id": hub}
    for tab in ("Functions", "Complexes"):
        yield f"its {tab.lower()}", "protein", {"id": hub, "tab": tab}
    with_structure = kb.structures.loaded()["proteins"].explode().dropna().iloc[0]
    yield "a protein's structure", "protein", {"id": with_structure, "tab": "Structure"}
    yield "pair, the top hubs", "pair", {"a": hub, "b": second}
    yield "complex, the largest", "complex", {"id": _largest_complex(kb)}
    yield "term, DNA repair", "term", {"id": "GO:0006281"}
    yield "term, the root", "term", {"id": "GO:0008150"}
    for page in ("overview", "complexes", "hits", "runs", "structures", "folding", "upload", "cypher"):
        yield page, page, {}


def queries(world: World, kb: KnowledgeBase) -> Timed:
    hub, second = world.hubs
    demanding = {"protein": hub, "a": hub, "b": second, "proteins": world.hit_names, "dataset": world.more_rows.stem}
    demanding["complex"] = _largest_complex(kb)

    def values(query) -> dict[str, object]:
        return query.example | {p.name: demanding[p.name] for p in query.parameters if p.name in demanding}

    return {query.name: partial(kb.queries.run, query.name, **values(query)) for query in kb.queries.all()}


def _largest_complex(kb: KnowledgeBase) -> str:
    complexes = kb.complexes.table()
    return complexes["id"][complexes["size"].idxmax()]
