"""The protein that each gene stands for: its id, name, accession and every key that finds it."""

import numpy as np
import pandas as pd

from kb.loaders.identity.genes import TIER, gene_claims, primary_names
from kb.loaders.identity.keys import Rank

RANK_OF_ROLE = {
    "subject": Rank.ID,
    "id": Rank.ID,
    "secondary": Rank.SECONDARY_ID,
    "name": Rank.OTHER_NAME,  # unless it is the one chosen
    "previous": Rank.PREVIOUS_NAME,
    "synonym": Rank.SYNONYM,
}
ALIAS_COLUMNS = ["gene", "node", "key", "text", "taxon", "rank"]


def describe_genes(claims: pd.DataFrame, ids: pd.DataFrame, members: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Proteins by gene (label, tier, name, accession, description, taxon), and their aliases."""
    claims = claims.assign(tier=ids["tier"], home=ids["home"])
    rows = gene_claims(claims[claims["tier"].notna() | ~claims["role"].isin(["subject", "id"])], ids, members)
    stable = rows[rows["tier"].notna()]
    # Another gene's identifier stays that gene's, and a record on several genes cannot say which is whose.
    unclaimed = ~stable["shared"] & ~stable["home"].isin(members["gene"])
    stable = stable[(stable["tier"] > TIER["own"]) | (stable["home"] == stable["gene"]) | unclaimed]
    names = primary_names(rows)
    stable = stable[~_misassigned(stable, names.loc[names["namespace"] != "orf", "gene"])]
    accessions = _reference_accessions(stable, rows.loc[(rows["role"] == "secondary") & ~rows["mention"], "node"])

    preferences = {
        "contested": stable["node"].isin(_contested(stable[["node", "gene"]])),
        "from_no_table": stable["mention"] | (stable["tier"] > TIER["own"]),
        "tier": stable["tier"],
        "spare": ~stable.index.isin(accessions.index),
        "digits": stable["key"].str.len().where(stable["tier"] == TIER["entrez"], 0),
        "key": stable["key"],
    }
    labels = stable.assign(**preferences).sort_values(list(preferences))
    proteins = labels.drop_duplicates("gene").set_index("gene")[["text", "tier", "taxon"]]
    proteins = proteins.rename(columns={"text": "label"}).astype({"tier": np.int64})
    proteins["name"] = names.set_index("gene")["text"].reindex(proteins.index).fillna(proteins["label"])
    proteins["accession"] = accessions.set_index("gene")["text"]
    proteins["description"] = rows[rows["role"] == "description"].drop_duplicates("gene").set_index("gene")["text"]

    loose = rows[(rows["role"] != "description") & ~rows.index.isin(stable.index)]
    loose = loose.assign(rank=loose["role"].map(RANK_OF_ROLE).astype(np.int64).clip(lower=Rank.SECONDARY_ID))
    loose.loc[loose["shared"] & (loose["rank"] > Rank.SECONDARY_ID), "rank"] = int(Rank.NAME_OF_SHARED_PRODUCT)
    aliases = pd.concat([stable.assign(rank=int(Rank.ID)), names.assign(rank=int(Rank.NAME)), loose])[ALIAS_COLUMNS]
    return proteins, aliases.sort_values("rank", kind="stable").drop_duplicates(["gene", "node"])


def _misassigned(stable: pd.DataFrame, named_genes: pd.Series) -> np.ndarray:
    """Rows that give a gene an accession which is another gene's.

    Either more datasets give it to the other, while this one has a better accession; or no fewer do, and only the other
    has a symbol, as where a table gives a gene's accession to the dubious ORF beside it.
    """
    accessions = stable[(stable["tier"] == TIER["uniprot"]) & ~stable["shared"]]
    votes = accessions.groupby(["gene", "node"])["source"].nunique()
    outvoted = (votes < votes.groupby("node").transform("max")) & (votes < votes.groupby("gene").transform("max"))
    named = votes.index.get_level_values("gene").isin(named_genes)
    nameless = ~named & (votes <= votes.where(named, 0).groupby("node").transform("max"))
    return pd.MultiIndex.from_frame(stable[["gene", "node"]]).isin(votes.index[outvoted | nameless])


def _contested(pairs: pd.DataFrame) -> pd.Series:
    nodes = pairs.drop_duplicates()["node"]
    return nodes[nodes.duplicated()]


def _reference_accessions(stable: pd.DataFrame, secondary: pd.Series) -> pd.DataFrame:
    """One accession a gene: a current one that most datasets give, first in the most authoritative record."""
    rows = stable[stable["tier"] == TIER["uniprot"]]
    preferences = pd.DataFrame(
        {
            "secondary": rows["node"].isin(secondary),
            "mention": rows["mention"],
            "datasets": -rows.groupby(["gene", "node"])["source"].transform("nunique"),
            "authority": rows["authority"],
            "position": rows.groupby(["record", "gene"]).cumcount(),
            "recent": ~rows["key"].str.match("[opq]"),  # most reviewed entries have the oldest form
            "key": rows["key"],
        }
    )
    return rows.loc[preferences.sort_values(list(preferences)).index].drop_duplicates("gene")


def describe_strangers(references: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The same two tables for identifiers that no record describes: each is a protein, named as written."""
    rows = references.assign(gene=references["node"], rank=int(Rank.ID))
    rows["tier"] = rows["namespace"].map(TIER).fillna(TIER["own"]).astype(np.int64)
    # Some symbols, such as P2RY12, have the form of an accession.
    rows.loc[(rows["tier"] == TIER["uniprot"]) & ~rows["among_accessions"], "tier"] = TIER["own"]
    rows.loc[rows["tier"] == TIER["own"], "rank"] = int(Rank.NAME)
    rows = rows.sort_values(["rank", "text"]).drop_duplicates("gene")
    proteins = rows.set_index("gene")[["text", "tier", "taxon"]].rename(columns={"text": "label"})
    proteins["name"] = proteins["label"]
    proteins["accession"] = proteins["label"].where(proteins["tier"] == TIER["uniprot"])
    return proteins, rows[ALIAS_COLUMNS]


def protein_ids(proteins: pd.DataFrame) -> pd.Series:
    """The identifier of the best namespace; one that means nothing outside its organism is prefixed with the taxon."""
    ids = proteins["label"].mask(proteins["tier"] == TIER["entrez"], "NCBIGene:" + proteins["label"])
    scoped = (proteins["tier"] == TIER["own"]) | ids.duplicated(keep=False)
    ids = ids.mask(scoped & (proteins["taxon"] > 0), proteins["taxon"].astype("str") + "." + ids)
    repeat = ids.groupby(ids).cumcount()
    return ids.mask(repeat > 0, ids + "#" + (repeat + 1).astype("str"))
