"""The library of named queries, with parameters as a biologist would type them."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from kb import query_library
from kb.api.identify import remarks_on_matches
from kb.api.run_choice import run_of_kind, with_caveats
from kb.aspects import parse_aspect
from kb.errors import KbError, NotFoundError
from kb.query_library import Parameter, Query
from kb.selection import ALL_ORGANISMS, parse_taxon
from kb.store import terms

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase


class Queries:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self.kb = kb

    def all(self) -> list[Query]:
        return list(query_library.library().values())

    def run(self, name: str, /, **values: Any) -> pd.DataFrame:
        """The answer to a named query. Any query takes `taxon`, which also settles what an identifier means."""
        query = query_library.named(name)
        return self.kb.store.consistent(lambda: self.kb.cypher(query.cypher, self.bind(name, **values)).to_frame())

    def text(self, name: str, /, **values: Any) -> str:
        """The query with its values filled in, ready for a console."""
        return query_library.named(name).with_values(self.bind(name, **values))

    def bind(self, name: str, /, **values: Any) -> dict[str, Any]:
        """The query's Cypher parameters: identifiers resolved, numbers checked and defaults filled in."""
        parameters, remarks = self._bound(name, values)
        for remark in remarks:
            self.kb.progress(remark, None)
        return parameters

    def remarks(self, name: str, /, **values: Any) -> list[str]:
        """On the identifiers among the values: those that are aliases, ambiguous or unknown."""
        return self._bound(name, values)[1]

    def _bound(self, name: str, values: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        query = query_library.named(name)
        values = {key: value for key, value in values.items() if value is not None}
        query.check(values)
        taxon = parse_taxon(values.get("taxon"))
        binder = _Binder(self.kb, None if taxon == ALL_ORGANISMS else taxon)
        return {p.name: binder.bind(p, values.get(p.name, p.default)) for p in query.parameters}, binder.remarks


class _Binder:
    def __init__(self, kb: "KnowledgeBase", taxon: int | None) -> None:
        self.kb, self.taxon = kb, taxon
        self.protein_taxon: int | None = None  # so that a protein is looked for in a run on its own organism
        self.remarks: list[str] = []  # on how identifiers were matched

    def bind(self, parameter: Parameter, value: Any) -> Any:
        if parameter.kind == "organism":
            return self.taxon
        if parameter.kind.endswith(" run"):
            kind, taxon = parameter.kind.removesuffix(" run"), self.taxon or self.protein_taxon
            run = run_of_kind(self.kb.store.catalog(), kind, value, taxon)
            return with_caveats(run, self.kb.progress, value is None).id
        if parameter.kind in ("integer", "number"):
            return _number(parameter, value)
        if parameter.kind == "proteins":
            return self.proteins(re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value)
        resolvers = {
            "protein": self.protein,
            "term": lambda text: terms.one_term(self.kb.store, text),
            "complex": self.complex,
            "dataset": lambda name: self.kb.store.catalog().dataset(name).name,
            "aspect": parse_aspect,
            "text": str,
        }
        return resolvers[parameter.kind](str(value).strip())

    def protein(self, identifier: str) -> str:
        protein = self.kb.protein(identifier, self.taxon)
        self.protein_taxon = protein.taxon or 0
        self.remarks += [protein.remark] if protein.remark else []
        return protein.id

    def proteins(self, identifiers: Iterable[object]) -> list[str]:
        """A list is still answered if some of it is unknown or ambiguous."""
        names = [str(identifier) for identifier in identifiers]
        found = self.kb.identify(names, self.taxon)
        if not (ids := sorted(found["id"].dropna().unique())):
            raise NotFoundError("none of the listed identifiers names one protein")
        self.remarks += remarks_on_matches(found, advice=False)
        if unknown := found.loc[found["status"] == "unmatched", "identifier"].tolist():
            self.remarks.append(f"Left out as unknown: {', '.join(unknown)}")
        return ids

    def complex(self, text: str) -> str:
        rows = self.kb.store.rows("queries.complexes", text=text, taxon=self.taxon)
        # Predictions take the name of their match, which must not hide the match itself.
        rows = [row for row in rows if row["by_id"]] or [row for row in rows if not row["predicted"]] or rows
        ids = [row["id"] for row in rows]
        if len(ids) > 1:
            raise NotFoundError(
                f"{text!r} names {len(ids)} complexes; use one of their ids: {', '.join(ids[:20])}", ids
            )
        if not ids:
            raise NotFoundError(f"no complex has the id or name {text!r}")
        return ids[0]


def _number(parameter: Parameter, value: Any) -> float:
    """Every number in the library is a weight or a score, and every integer a count."""
    whole = parameter.kind == "integer"
    try:
        number = int(str(value)) if whole else float(value)
    except ValueError:
        number = -1
    if not 0 <= number <= (10**9 if whole else 1):
        allowed = "a whole number from 0 to 1,000,000,000" if whole else "a number from 0 to 1 (STRING's 700 is 0.7)"
        raise KbError(f"{parameter.name} must be {allowed}, not {value!r}")
    return number
