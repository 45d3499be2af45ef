"""The library of named queries, with parameters as a biologist would type them."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from kb.api.area import noted
from kb.api.identify import identify, remarks_on_matches
from kb.core import ALL_ORGANISMS, parse_aspect, parse_taxon
from kb.cypher import library as query_library
from kb.cypher.library import Query, QueryParameter
from kb.errors import KbError, NotFoundError
from kb.store import console, search, terms
from kb.store.store import Store


class Queries:
    def __init__(self, store: Store) -> None:
        self.store = store

    def all(self) -> list[Query]:
        return list(query_library.library().values())

    def named(self, name: str) -> Query:
        return query_library.named(name)

    def run(self, name: str, /, **values: Any) -> pd.DataFrame:
        """The answer to a named query. Any query takes `taxon`, which also settles what an identifier means."""
        query = self.named(name)
        query.check(_given(values))  # before a server is started for it

        def read() -> pd.DataFrame:
            parameters, notes = self._bound(query, values)
            answer = console.read(self.store, query.cypher, parameters).to_frame()
            if answer.empty and "curated complex" in query.question and not self.store.catalog().holding("complex"):
                notes.append("No curated complexes are loaded.")
            return noted(answer, notes)

        return self.store.consistent(read)

    def text(self, name: str, /, **values: Any) -> str:
        """The query with its values filled in, ready for a console."""
        return self.named(name).with_values(self._bound(self.named(name), values)[0])

    def notes(self, name: str, /, **values: Any) -> list[str]:
        """Those of the answer, without running the query: on the identifiers among the values, and on the run."""
        return self._bound(self.named(name), values)[1]

    def _bound(self, query: Query, values: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        """The query's Cypher parameters: identifiers resolved, numbers checked, defaults filled in. And notes."""
        query.check(values := _given(values))
        taxon = parse_taxon(values.get("taxon"))
        binder = _Binder(self.store, None if taxon == ALL_ORGANISMS else taxon)
        return {p.name: binder.bind(p, values.get(p.name, p.default)) for p in query.parameters}, binder.notes


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


class _Binder:
    def __init__(self, store: Store, taxon: int | None) -> None:
        self.store, self.taxon = store, taxon
        self.protein_taxon: int | None = None  # so that a protein is looked for in a run on its own organism
        self.notes: list[str] = []

    def bind(self, parameter: QueryParameter, value: Any) -> Any:
        if parameter.kind == "organism":
            return self.taxon
        if parameter.kind.endswith(" run"):
            kind, taxon = parameter.kind.removesuffix(" run"), self.taxon or self.protein_taxon
            run = self.store.catalog().run(kind, value, taxon)
            self.notes += run.caveats
            return run.id
        if parameter.kind in ("integer", "number"):
            return _number(parameter, value)
        if parameter.kind == "proteins":
            return self.proteins(re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value)
        resolvers = {
            "protein": self.protein,
            "term": lambda text: terms.one_term(self.store, text),
            "complex": self.complex,
            "dataset": lambda name: self.store.catalog().dataset(name).name,
            "aspect": parse_aspect,
            "text": str,
        }
        return resolvers[parameter.kind](str(value).strip())

    def protein(self, identifier: str) -> str:
        protein = search.one_protein(self.store, identifier, self.taxon)
        self.protein_taxon = protein.taxon or 0
        self.notes += search.remarks(protein)
        return protein.id

    def proteins(self, identifiers: Iterable[object]) -> list[str]:
        """A list is still answered if some of it is unknown or ambiguous."""
        names = [str(identifier) for identifier in identifiers]
        found = identify(self.store, names, self.taxon)
        if not (ids := sorted(found["id"].dropna().unique())):
            raise NotFoundError("none of the listed identifiers names one protein")
        self.notes += remarks_on_matches(found, advice=False)
        if unknown := found.loc[found["status"] == "unmatched", "identifier"].tolist():
            self.notes.append(f"Left out as unknown: {', '.join(unknown)}")
        return ids

    def complex(self, text: str) -> str:
        runs = [run.id for run in self.store.catalog().current_runs("complexes")]
        rows = self.store.rows("queries.complexes", text=text, runs=runs, taxon=self.taxon)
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


def _number(parameter: QueryParameter, value: Any) -> float:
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
