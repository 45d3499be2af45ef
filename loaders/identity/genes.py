"""Group the sources' records into genes.

Gene identifiers join on one-to-one links. Accessions and other identifiers of products then follow their genes, and
a primary symbol joins what no stable identifier connects. No join ever puts two identifiers of one gene namespace,
such as two ORF names, into one gene, unless they are of different strains.

A `record` is what one row of a source says of one gene or product, and a `node` one distinct identifier. An
identifier's `tier` is the place of its namespace in NAMESPACES. Its `space` is that namespace, with a source's own
identifiers split further by their form. A `tag` is a space, or a table, in which a gene can have only one identifier.
An identifier's `home` is the gene that it was joined into, as against others that only list it.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from kb.loaders.identity.mentions import Authority

# In order of authority, which also decides a protein's id. "own" is an unprefixed identifier of no known form.
GENE_NAMESPACES = ("hgnc", "mgi", "orf", "sgd", "entrez", "ensembl_gene", "own")
NAMESPACES = (*GENE_NAMESPACES, "uniprot", "ensembl_product", "refseq", "other")
TIER = {namespace: tier for tier, namespace in enumerate(NAMESPACES)}
YEAST = 4932


class Genes:
    """Union-find over identifier nodes, where a gene holds each of its tags once."""

    def __init__(self, size: int, tags: pd.DataFrame) -> None:
        self._parent = list(range(size))
        self._tags: dict[int, set[int]] = {}
        for node, tag in zip(tags["node"].tolist(), pd.factorize(tags["tag"])[0].tolist(), strict=True):
            self._tags.setdefault(node, set()).add(tag)

    def find(self, node: int) -> int:
        while (parent := self._parent[node]) != node:
            self._parent[node] = self._parent[parent]
            node = parent
        return node

    def join(self, nodes: Iterable[int]) -> None:
        """Make one gene of the nodes, unless any two of them are known to differ."""
        first, *rest = roots = sorted({self.find(node) for node in nodes})
        tag_sets = [self._tags[root] for root in roots if root in self._tags]
        tags = set().union(*tag_sets)
        if len(tags) == sum(map(len, tag_sets)):
            self._tags[first] = tags
            for root in rest:
                self._parent[root] = first

    def join_groups(self, table: pd.DataFrame, by: str) -> None:
        """Try to join the `gene` nodes that share a value of `by`."""
        table = self.current(table[[by, "gene"]])
        table = table[table.duplicated(by, keep=False)].sort_values(by)
        if len(table):
            for group in np.split(table["gene"].to_numpy(), np.flatnonzero(np.diff(table[by])) + 1):
                self.join(group.tolist())

    def roots(self) -> np.ndarray:
        roots = np.array(self._parent, np.int64)
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        return roots

    def current(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with its `gene` nodes replaced by their roots."""
        return table.assign(gene=self.roots()[table["gene"].to_numpy(np.int64)]).drop_duplicates()


def stable_identifiers(claims: pd.DataFrame) -> pd.DataFrame:
    """The claims that identify their record, each with the tier of its namespace."""
    stated = claims["role"].isin(["subject", "id"])
    ids = pd.concat([claims[stated], _listed_orfs(claims[~stated], claims[stated])])
    formless = np.where(ids["key"].str.contains(":", regex=False), TIER["other"], TIER["own"])
    tiers = ids["namespace"].map(TIER).fillna(pd.Series(formless, ids.index)).astype(np.int64)
    ids = ids.assign(tier=tiers.groupby(ids["node"]).transform("min")).drop_duplicates(["record", "node"])
    # Own identifiers of one form, b0001 and b0002, are a namespace; JW0001 is in another.
    form = ids["key"].str.replace(r"\d.*", "", regex=True).where(ids["tier"] == TIER["own"], "")
    ids["space"] = ids.assign(form=form).groupby(["tier", "form"]).ngroup()
    # Beside a gene, another of its namespace is a different gene, as where two ORFs share an accession.
    subject_space = ids["record"].map(ids[ids["role"] == "subject"].set_index("record")["space"])
    sibling = (ids["space"] == subject_space) & (ids["role"] != "subject") & (ids["tier"] < TIER["own"])
    return ids[~sibling]


def _listed_orfs(names: pd.DataFrame, ids: pd.DataFrame) -> pd.DataFrame:
    """ORF names that a record without one of its own lists among its names, as a GAF does."""
    orfs = names[(names["namespace"] == "orf") & (names["taxon"] == YEAST)]
    stated = ids[ids["namespace"] == "orf"]
    of_named_orfs = orfs["record"].isin(stated["record"])
    former = orfs["node"].isin(orfs.loc[of_named_orfs, "node"]) & ~orfs["node"].isin(stated["node"])
    return orfs[~of_named_orfs & ~former]


def group_records(claims: pd.DataFrame, ids: pd.DataFrame, node_count: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Rows of record and gene, and the gene that each node was joined into.

    A record on an accession that several genes share has a row for each.
    """
    gene_ids, products = _one_id_a_gene(claims, ids[ids["tier"] <= TIER["own"]]), ids[ids["tier"] > TIER["own"]]
    own_subjects = gene_ids[(gene_ids["role"] == "subject") & (gene_ids["tier"] == TIER["own"])]
    # Two rows of one table of own identifiers are two genes, whatever their form.
    spaces = gene_ids.groupby(["space", gene_ids["strain"].where(gene_ids["tier"] == TIER["entrez"], 0)]).ngroup()
    tags = pd.concat([gene_ids.assign(tag=spaces), own_subjects.assign(tag=-1 - own_subjects["source"])])
    genes = Genes(node_count, tags[["node", "tag"]].drop_duplicates())

    sole = gene_ids[(gene_ids["role"] == "subject") | ~gene_ids.duplicated(["record", "space"], keep=False)]
    for link in _one_to_one_links(sole):
        genes.join(link)
    members = _anchors(gene_ids, sole)
    genes.join_groups(products.merge(members, on="record"), by="node")

    secondary = claims.loc[claims["role"] == "secondary", ["record", "node"]]
    subjects = products[products["role"] == "subject"]
    # Accessions first, so that a STRING protein can follow the accession that claims it.
    for batch in (subjects[subjects["tier"] == TIER["uniprot"]], subjects[subjects["tier"] != TIER["uniprot"]]):
        for clues, owners in ((batch, products), (batch, secondary), (products, products)):
            clues = clues[clues["record"].isin(batch["record"]) & ~clues["record"].isin(members["record"])]
            owned = owners[["record", "node"]].merge(members, on="record")[["node", "gene"]].drop_duplicates()
            members = genes.current(pd.concat([members, clues.merge(owned, on="node")[["record", "gene"]]]))
        alone = batch[~batch["record"].isin(members["record"])]
        members = pd.concat([members, alone[["record", "node"]].rename(columns={"node": "gene"})])

    _join_by_name(genes, claims, ids, members)
    return genes.current(members), genes.roots()


def _one_id_a_gene(claims: pd.DataFrame, gene_ids: pd.DataFrame) -> pd.DataFrame:
    """Leave out the spare numbers of an entry that names one gene: UniProt lists those of other strains too.

    It keeps the numbers that other records know as genes, or else its lowest, which is the oldest.
    """
    listed = gene_ids.duplicated(["record", "space"], keep=False) & (gene_ids["tier"] >= TIER["entrez"])
    names = claims[claims["role"] == "name"]
    several_genes = names.loc[names.duplicated("record"), "record"]
    # A source with no names at all cannot tell one gene from several that share a product.
    listed &= ~gene_ids["record"].isin(several_genes) & gene_ids["source"].isin(names["source"].unique())
    listed &= ~gene_ids["record"].isin(gene_ids.loc[gene_ids["role"] == "subject", "record"])
    rows = gene_ids[listed]
    rows = rows.assign(unknown=~rows["node"].isin(gene_ids.loc[~listed, "node"]), digits=rows["key"].str.len())
    rows = rows.sort_values(["unknown", "digits", "key"])
    return gene_ids.drop(rows.index[rows["unknown"] & rows.duplicated(["record", "space"])])


def _one_to_one_links(sole: pd.DataFrame) -> list[list[int]]:
    sole = sole[["record", "node", "space"]]
    links = sole.merge(sole, on="record", suffixes=("", "_other")).drop(columns="record")
    links = links[links["space"] < links["space_other"]].drop_duplicates()
    several = links.duplicated(["node", "space_other"], keep=False)
    several |= links.duplicated(["node_other", "space"], keep=False)
    return links[~several].sort_values(["space", "space_other", "node"])[["node", "node_other"]].to_numpy().tolist()


def _anchors(gene_ids: pd.DataFrame, sole: pd.DataFrame) -> pd.DataFrame:
    """A record on a gene stands on its best single identifier; one on a product, on all of its best namespace."""
    on_gene = gene_ids["record"].isin(gene_ids.loc[gene_ids["role"] == "subject", "record"])
    usable = gene_ids[~on_gene | gene_ids.index.isin(sole.index)]
    best = usable[usable["space"] == usable.groupby("record")["space"].transform("min")]
    best = best[~on_gene[best.index] | ~best.duplicated("record")]
    return best[["record", "node"]].rename(columns={"node": "gene"})


def gene_claims(claims: pd.DataFrame, ids: pd.DataFrame, members: pd.DataFrame) -> pd.DataFrame:
    """Each claim beside each gene of its record, the most authoritative first."""
    members = members.assign(shared=members.duplicated("record", keep=False))
    members["authority"] = members["record"].map(ids.groupby("record")["tier"].min())
    # A row of a gene table outranks what a protein's entry says of the same gene.
    members["subject_tier"] = members["record"].map(ids[ids["role"] == "subject"].set_index("record")["tier"])
    rows = claims.merge(members, on="record")
    rows["mention"] = rows["level"] == Authority.MENTION
    return rows.sort_values(["shared", "mention", "authority", "subject_tier", "level"], kind="stable")


def primary_names(rows: pd.DataFrame) -> pd.DataFrame:
    """Each gene's symbol, from `gene_claims` rows. An ORF name or a former symbol gives way to a current one."""
    names = rows[(rows["role"] == "name") & ~rows["shared"]]
    former = rows.loc[(rows["role"] == "previous") & ~rows["shared"] & ~rows["mention"], ["gene", "node"]]
    outdated = pd.MultiIndex.from_frame(names[["gene", "node"]]).isin(pd.MultiIndex.from_frame(former))
    order = np.lexsort((outdated, names["mention"], names["namespace"] == "orf"))
    return names.iloc[order].drop_duplicates("gene")


def _join_by_name(genes: Genes, claims: pd.DataFrame, ids: pd.DataFrame, members: pd.DataFrame) -> None:
    named = claims[claims["role"].isin(["name", "previous"])]
    own = ids[(ids["role"] == "subject") & (ids["tier"] == TIER["own"])].merge(members, on="record")
    genes.join_groups(pd.concat([primary_names(gene_claims(named, ids, genes.current(members))), own]), by="node")

    # A product known only by a symbol that has since changed follows the one gene that had it.
    rows = gene_claims(named, ids, genes.current(members))
    has_gene_id = rows.groupby("gene")["authority"].transform("min") < TIER["own"]
    holders = rows.loc[has_gene_id & ~rows["shared"], ["node", "gene"]].drop_duplicates()
    holders = holders.drop_duplicates("node", keep=False)
    strays = primary_names(rows[~has_gene_id])[["node", "gene"]]
    genes.join_groups(pd.concat([holders, strays[strays["node"].isin(holders["node"])]]), by="node")
