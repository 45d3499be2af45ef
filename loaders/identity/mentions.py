"""Everything that the sources say about identity, gathered into two tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from kb.core.organisms import SECOND_STRAINS, STRAINS
from kb.loaders.identity.keys import MAX_KEY_LENGTH, Identifier, parse
from kb.loaders.source import Source

# The columns of each source table that name proteins, with the column that gives their organism.
PROTEIN_COLUMNS = {
    "interactions": {"a": "taxon_a", "b": "taxon_b"},
    "identifiers": {"subject": "taxon"},
    "annotations": {"protein": "taxon"},
    "sets": {"protein": "taxon"},
    "values": {"protein": "taxon"},
    "sequences": {"protein": "taxon"},
    "homologues": {"a": "taxon_a", "b": "taxon_b"},
    "structure_proteins": {"protein": "taxon"},
}
_GENE_DATABASES = (
    *("hgnc", "sgd-features", "string-info", "string-aliases"),
    *("uniprot-tsv", "uniprot-flat", "fasta", "idmapping", "idmapping-selected"),
)


class Authority(IntEnum):
    """How far a file may say what a protein is. The first two define proteins."""

    DATABASE = 0
    OWN_TABLE = 1
    MENTION = 2

    @classmethod
    def of(cls, format_name: str) -> "Authority":
        if format_name in _GENE_DATABASES:
            return cls.DATABASE
        return cls.OWN_TABLE if format_name == "identifiers" else cls.MENTION


@dataclass(frozen=True)
class Mentions:
    """One dataset's part: its `identifiers` table, if any, and the distinct identifiers in its rows."""

    name: str
    claims: pd.DataFrame | None
    references: pd.DataFrame  # written, stated (the row's own taxon, or 0), interacts
    taxon: int = 0  # as the user gave it
    spans_organisms: bool = False
    authority: Authority = Authority.DATABASE
    crosses_organisms: bool = False  # its two proteins may be of different ones, under any names


def stated_taxa(table: pd.DataFrame, column: str = "taxon") -> np.ndarray:
    """The species that each row states, or 0."""
    taxa = table.get(column, table.get("taxon"))
    if taxa is None:
        return np.zeros(len(table), np.int64)
    return taxa.fillna(0).astype(np.int64).clip(lower=0).replace(STRAINS).to_numpy()


def _second_strains(table: pd.DataFrame) -> pd.Series | int:
    return table["taxon"].where(table["taxon"].isin(SECOND_STRAINS), 0).astype(np.int64) if "taxon" in table else 0


def references_of(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    parts = [pd.DataFrame({"written": pd.Series(dtype="str"), "stated": np.zeros(0, int), "interacts": False})]
    for name, table in tables.items():
        for column, taxon_column in PROTEIN_COLUMNS.get(name, {}).items():
            part = pd.DataFrame({"written": table[column].astype("str"), "stated": stated_taxa(table, taxon_column)})
            parts.append(part.drop_duplicates().assign(interacts=name == "interactions"))
    return pd.concat(parts).groupby(["written", "stated"], as_index=False)["interacts"].max()


def mentions_in(source: Source, name: str, taxon: int = 0) -> Mentions:
    claims, authority = source.tables.get("identifiers"), Authority.of(source.format)
    references, crosses = references_of(source.tables), "homologues" in source.tables
    return Mentions(name, claims, references, taxon, source.spans_organisms, authority, crosses)


def gather(datasets: Sequence[Mentions]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The claims and the references of all datasets, parsed.

    Both have source (a position in `datasets`), key, text, namespace, hint (the organism that the identifier gives
    away) and stated. Claims have record, role, level (their source's Authority) and strain (a second one, or 0). Each
    record opens with a row whose role is "subject".
    """
    nothing = references_of({}).assign(source=0)
    references = pd.concat(
        [nothing, *(dataset.references.assign(source=source) for source, dataset in enumerate(datasets))],
        ignore_index=True,
    )
    no_claims = nothing[["source", "stated"]].assign(**dict.fromkeys(("subject", "value", "role"), nothing["written"]))
    parts = [no_claims.assign(level=0, strain=0)]
    for source, dataset in enumerate(datasets):
        if (table := dataset.claims) is not None:
            part = table[["subject", "value", "role"]].astype("str").assign(source=source, stated=stated_taxa(table))
            parts.append(part.assign(level=int(dataset.authority), strain=_second_strains(table)))
    claims = pd.concat(parts, ignore_index=True)
    described = (claims["role"] == "description").to_numpy()
    written = pd.concat([references["written"], claims["subject"], claims["value"].mask(described, "")])
    codes, distinct = pd.factorize(written)
    parsed = parse_all(distinct.tolist())
    of_reference, of_subject, of_value = np.split(codes, [len(references), len(references) + len(claims)])

    references = references.join(parsed.iloc[of_reference].reset_index(drop=True))
    origin = ["source", "stated", "level", "strain"]
    subjects = claims[origin].join(parsed.iloc[of_subject].reset_index(drop=True))
    subjects["record"] = subjects.groupby(["source", "stated", "hint", "key"]).ngroup()
    values = subjects[[*origin, "record"]].join(parsed.iloc[of_value].reset_index(drop=True))
    values["role"] = claims["role"]
    values["text"] = values["text"].mask(described, claims["value"])
    claims = pd.concat([subjects.drop_duplicates("record").assign(role="subject"), values], ignore_index=True)
    usable = (claims["text"] != "") & ((claims["key"].str.len() <= MAX_KEY_LENGTH) | (claims["role"] == "subject"))
    return claims[usable].reset_index(drop=True), references


def parse_all(written: list[str]) -> pd.DataFrame:
    parsed = pd.DataFrame([parse(text) for text in written], columns=Identifier._fields)
    parsed = parsed.astype({"key": "str", "text": "str", "namespace": "str", "taxon": np.int64})
    return parsed.rename(columns={"taxon": "hint"})
