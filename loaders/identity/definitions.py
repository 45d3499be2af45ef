"""Who may say what a protein is.

The sources are taken in the order of their authority. A record on a gene that is already defined is attached to that
gene: it can add identifiers to it, but not take any from another. Only the remaining records make new genes.
"""

import numpy as np
import pandas as pd

from kb.loaders.identity.genes import TIER, gene_claims, group_records, primary_names, stable_identifiers
from kb.loaders.identity.keys import Rank, precedence
from kb.loaders.identity.mentions import Authority
from kb.loaders.identity.proteins import RANK_OF_ROLE, describe_genes, describe_strangers

# How a record finds its gene, the surest first.
BY_SUBJECT, BY_GENE_ID, BY_PRODUCT_ID, BY_NAME = range(4)
# One gene can have several of these: one for each strain, assembly or year.
_REPEATABLE = (TIER["entrez"], TIER["ensembl_gene"])


def define_proteins(claims: pd.DataFrame, node_count: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of `describe_genes`, from all claims."""
    if claims.empty:  # which would otherwise cost a tenth of a second
        proteins, aliases = describe_strangers(claims.assign(among_accessions=False))
        return proteins.assign(description=proteins["name"]), aliases
    defined, waiting = _Defined(claims, node_count), claims.iloc[:0]
    levels = sorted(claims["level"].unique())
    for level in levels:
        waiting = defined.attach(pd.concat([waiting, claims[claims["level"] == level]]))
        waiting = defined.define(waiting, last=level == levels[-1])
    proteins, aliases = describe_genes(defined.claims, defined.ids, defined.members)
    return proteins, _with_disputes(aliases, claims)


class _Defined:
    """The genes so far: their `claims`, the stable `ids` among those, and the records that are `members` of each."""

    def __init__(self, claims: pd.DataFrame, node_count: int) -> None:
        self._node_count = node_count
        self.claims = claims.iloc[:0]
        self.ids = stable_identifiers(self.claims).assign(home=0)
        self.members = pd.DataFrame({"record": [], "gene": []}, dtype=np.int64)

    def define(self, claims: pd.DataFrame, last: bool) -> pd.DataFrame:
        """Make genes of records. Those of a product with no gene are handed back, as a later source may know it."""
        ids = stable_identifiers(claims)
        members, homes = group_records(claims, ids, self._node_count)
        if not last:
            with_gene_id = members["record"].isin(ids.loc[ids["tier"] <= TIER["own"], "record"])
            members = members[members["gene"].isin(members.loc[with_gene_id, "gene"])]
        done = claims["record"].isin(members["record"])
        self._add(claims[done], ids.assign(home=homes[ids["node"]]), members)
        return claims[~done]

    def attach(self, claims: pd.DataFrame) -> pd.DataFrame:
        """Attach the records on defined genes, and hand back the others without the keys that those genes hold."""
        if self.members.empty:
            return claims
        holders = self._holders()
        # Twice, since a record may be known only by an identifier that an attached one has just brought.
        for _ in range(2):
            found = self._genes_of(claims, holders)
            if found.empty:
                break
            attached = claims["record"].isin(found["record"])
            added = self._additions(claims[attached], found, holders)
            ids = stable_identifiers(added)
            self._add(added, ids.assign(home=-1), found)
            brought = ids.loc[~ids["node"].isin(holders["node"]), ["record", "node"]].merge(found)
            holders = pd.concat([holders, brought[["node", "gene"]].drop_duplicates().assign(rank=Rank.ID, best=True)])
            claims = claims[~attached]
        taken = _is_taken(claims, holders)
        # A subject that several genes answer to cannot become one more.
        return claims[~taken & ~claims["record"].isin(claims.loc[taken & (claims["role"] == "subject"), "record"])]

    def _add(self, claims: pd.DataFrame, ids: pd.DataFrame, members: pd.DataFrame) -> None:
        self.claims = pd.concat([self.claims, claims])
        self.ids = pd.concat([self.ids, ids[ids["record"].isin(members["record"])]])
        self.members = pd.concat([self.members, members], ignore_index=True)

    def _holders(self) -> pd.DataFrame:
        """Each key's genes: node, gene, rank, and whether no other gene has a better claim to it."""
        rows = self.claims.loc[self.claims["role"] != "description", ["record", "node", "role", "namespace", "level"]]
        rows = gene_claims(rows.assign(home=self.ids["home"], tier=self.ids["tier"]), self.ids, self.members)
        rank = rows["role"].map(RANK_OF_ROLE).mask(rows["tier"].notna(), Rank.ID).astype(np.int64)
        anothers = (rows["tier"] <= TIER["own"]) & (rows["home"] != rows["gene"]) & rows["home"].isin(rows["gene"])
        rank[anothers] = Rank.SECONDARY_ID
        rank[primary_names(rows).index] = Rank.NAME
        holders = rows[["node", "gene"]].assign(rank=rank).groupby(["node", "gene"], as_index=False).min()
        order = pd.Series(precedence(holders["rank"], True), holders.index)
        return holders.assign(best=order == order.groupby(holders["node"]).transform("min"))

    def _genes_of(self, claims: pd.DataFrame, holders: pd.DataFrame) -> pd.DataFrame:
        """Rows of record and gene. A record has several only if it is about a product that they share."""
        ids = stable_identifiers(claims)
        gene_ids = ids[ids["tier"] <= TIER["own"]]
        clue = pd.Series(np.nan, claims.index).mask(claims["role"] == "name", BY_NAME)
        clue[ids.index] = np.where(ids["tier"] <= TIER["own"], BY_GENE_ID, BY_PRODUCT_ID)
        clue = clue.mask(claims["role"] == "subject", BY_SUBJECT)
        found = claims[["record", "node", "source", "level"]].assign(clue=clue).dropna(subset="clue")
        found = found.merge(holders[holders["best"]], on="node")

        on_gene = found["record"].isin(gene_ids.loc[gene_ids["role"] == "subject", "record"])
        # Only a bare product follows a symbol that has since changed.
        former = (found["clue"] == BY_NAME) & ~found["record"].isin(gene_ids["record"])
        holds = (found["rank"] <= Rank.SECONDARY_ID) | (former & (found["rank"] <= Rank.PREVIOUS_NAME))
        holds |= (found["clue"] == BY_SUBJECT) & (found["level"] == Authority.MENTION)
        found = found.assign(on_gene=on_gene)[holds]
        differs = _pairs(found).isin(self._other_genes(claims, gene_ids, found, holders))
        found = found[~differs | (found["clue"] == BY_SUBJECT)].drop_duplicates(["record", "clue", "gene"])

        sharing = ~found["on_gene"] & (found["clue"] <= BY_GENE_ID) & (found["rank"] == Rank.ID)
        found = found[sharing | ~found.duplicated(["record", "clue"], keep=False)]
        found = found[found["clue"] == found.groupby("record")["clue"].transform("min")]
        # Two rows of a gene table are two genes: one name or accession does not make them the same.
        twins = found["on_gene"] & (found["level"] != Authority.MENTION)
        twins &= found.duplicated(["source", "gene", "on_gene"], keep=False) & (found["clue"] > BY_GENE_ID)
        return found.loc[~twins, ["record", "gene"]]

    def _clashes(self, gene_ids: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
        """The rows of `gene_ids`, with `gene`, in whose namespace the record's gene has only other identifiers."""
        known = self.ids.loc[self.ids["tier"] < TIER["own"], ["record", "node", "tier"]].merge(self.members)
        rows = gene_ids[["record", "node", "tier"]].reset_index(names="row").merge(found[["record", "gene"]])
        rows = rows[_pairs(rows, "gene", "tier").isin(_pairs(known, "gene", "tier"))]
        return rows[~_pairs(rows, "gene", "node").isin(_pairs(known, "gene", "node"))]

    def _other_genes(
        self, claims: pd.DataFrame, gene_ids: pd.DataFrame, found: pd.DataFrame, holders: pd.DataFrame
    ) -> pd.Series:
        """The pairs of record and gene that differ by identifier and by name, as CALM1 and CALM2 do."""
        clashes = self._clashes(gene_ids, found[found["clue"] > BY_GENE_ID].drop_duplicates(["record", "gene"]))
        names = claims.loc[(claims["role"] == "name") & claims["record"].isin(clashes["record"]), ["record", "node"]]
        same_name = _pairs(clashes).isin(_pairs(names.merge(holders, on="node")))
        nameless = ~clashes["record"].isin(names["record"]) & clashes["tier"].isin(_REPEATABLE)
        return _pairs(clashes[~same_name & ~nameless])

    def _additions(self, claims: pd.DataFrame, found: pd.DataFrame, holders: pd.DataFrame) -> pd.DataFrame:
        """What attached records may say of their genes."""
        ids = stable_identifiers(claims)
        clashes = self._clashes(ids, found)
        second_id = claims.index.isin(clashes["row"])
        repeatable = claims.index.isin(clashes.loc[clashes["tier"].isin(_REPEATABLE), "row"])
        another_gene = second_id & ~repeatable & (claims["role"] != "subject")

        gene = claims["record"].map(found.drop_duplicates("record", keep=False).set_index("record")["gene"])
        own_key = _pairs(claims.assign(gene=gene.fillna(-1)), "gene", "node").isin(
            _pairs(holders[holders["best"]], "gene", "node")
        )
        allowed = ~another_gene & (own_key | ~_is_taken(claims, holders))
        return claims.assign(role=claims["role"].mask(second_id, "secondary"))[allowed]


def _is_taken(claims: pd.DataFrame, holders: pd.DataFrame) -> pd.Series:
    """Identifiers and symbols are their gene's alone. A table may share an alias; a mere mention may not."""
    firmly = claims["node"].isin(holders.loc[holders["rank"] <= Rank.SECONDARY_ID, "node"])
    at_all = claims["node"].isin(holders["node"]) & (claims["level"] == Authority.MENTION)
    return (firmly | at_all) & (claims["role"] != "description")


def _pairs(table: pd.DataFrame, first: str = "record", second: str = "gene") -> pd.Series:
    """Two columns of whole numbers as one, to be compared at once."""
    return table[first].astype(np.int64) * 2**32 + table[second].astype(np.int64)


def _with_disputes(aliases: pd.DataFrame, claims: pd.DataFrame) -> pd.DataFrame:
    """Where tables define an organism's genes, mentions that give a name to several must not cost anyone a row."""
    tables = claims[claims["level"] != Authority.MENTION]
    loose = (aliases["rank"] >= Rank.OTHER_NAME) & aliases["taxon"].isin(tables["taxon"].unique())
    disputed = loose & ~aliases["node"].isin(tables["node"]) & aliases.duplicated("node", keep=False)
    return aliases.assign(rank=aliases["rank"].mask(disputed, Rank.DISPUTED))
