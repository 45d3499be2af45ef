"""Resolve every identifier in a list of datasets. The result does not depend on the order of loading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.core import HUMAN, first_few, sentence
from kb.core.columns import lists_by_position
from kb.loaders.identity.definitions import define_proteins
from kb.loaders.identity.keys import RODENT_SYMBOL, Rank, is_alias, precedence, written_as_rodent
from kb.loaders.identity.mentions import Mentions, gather, parse_all
from kb.loaders.identity.organism import Verdict, assign_organisms
from kb.loaders.identity.proteins import describe_strangers, protein_ids

# How an identifier maps: to one protein; to each of the genes that share it; to candidates, of which none is taken.
UNIQUE, SHARED, AMBIGUOUS = "unique", "shared", "ambiguous"
# What a run remembers of each protein, in the order that finds it again.
RECALL_BY = ("written_as", "id", "accession", "name")
_MAPPING = ["written", "stated", "protein", "match"]


@dataclass(frozen=True)
class Resolution:
    proteins: pd.DataFrame  # the properties of the Protein nodes
    mappings: dict[str, pd.DataFrame]  # by dataset or run: written, stated, protein, match
    verdicts: dict[str, Verdict]
    by_alias: dict[str, pd.DataFrame]  # by dataset: written and protein, where only an alias joins the two


def resolve(datasets: Sequence[Mentions], runs: Mapping[str, pd.DataFrame] | None = None) -> Resolution:
    """`runs` gives each run's proteins as they were: the RECALL_BY columns, taxon, and `kept` for those it links to."""
    datasets, runs = sorted(datasets, key=lambda dataset: dataset.name), runs or {}
    claims, references = gather(datasets)
    verdicts = assign_organisms(datasets, claims, references)
    is_accession = references["namespace"] == "uniprot"
    references["among_accessions"] = is_accession.groupby(references["source"]).transform("mean") >= 0.5
    crossing = [source for source, dataset in enumerate(datasets) if dataset.crosses_organisms]
    references["anywhere"] = references["source"].isin(crossing)
    remembered, rows_of_runs = _distinct_proteins(runs)
    recalled = _recall_clues(remembered, references)
    node_count = _number_nodes(claims, references, recalled)

    index = _Index(*define_proteins(claims, node_count))

    # Identifiers of a known organism first, so that those of no organism can find the proteins that they make.
    index.adopt(references[references["taxon"] > 0])
    only_known = [source for source, dataset in enumerate(datasets) if dataset.spans_organisms and dataset.taxon]
    index.adopt(references[~references["source"].isin(only_known)])
    found = _without_rodent_aliases(index.match(references), references)
    chosen = found["source"].map({source: datasets[source].taxon for source in only_known})
    found = found[chosen.isna() | (chosen == found["gene"].map(index.proteins["taxon"]))]
    found_again = _recall(index, recalled)

    proteins = index.proteins.sort_index()
    proteins["id"] = protein_ids(proteins)
    mappings, by_alias = {}, {}
    matches = _with_proteins(found, proteins)
    positions = matches.groupby("source").indices
    for source, dataset in enumerate(datasets):
        own = matches.iloc[positions.get(source, [])].reset_index(drop=True)
        mappings[dataset.name] = own[_MAPPING]
        by_alias[dataset.name] = own.loc[is_alias(own["rank"]) & (own["match"] == UNIQUE), ["written", "protein"]]
    matches = _with_proteins(found_again, proteins)
    for name, rows in rows_of_runs.items():
        mappings[name] = matches.loc[matches["remembered"].isin(rows), _MAPPING].reset_index(drop=True)
    verdict_of = {dataset.name: verdict for dataset, verdict in zip(datasets, verdicts, strict=True)}
    nodes = _node_properties(proteins, pd.concat([index.aliases, index.disputed]), found)
    return Resolution(nodes, mappings, verdict_of, by_alias)


def alias_note(matches: pd.DataFrame, names: pd.Series) -> str:
    """On one table of `Resolution.by_alias`, with the name of each protein id."""
    if matches.empty:
        return ""
    examples = (f"{written} as {names[protein]}" for written, protein in matches.itertuples(index=False))
    return sentence(f"Matched through an alias ({len(matches):,}): {first_few(examples, 5)}")


def _without_rodent_aliases(found: pd.DataFrame, references: pd.DataFrame) -> pd.DataFrame:
    """In a file of mouse symbols, Hc is complement C5 and not the human gene that has it as an alias."""
    suspects = found[is_alias(found["rank"]) & (found["taxon"] == HUMAN)]
    suspects = suspects[suspects["text"].str.fullmatch(RODENT_SYMBOL.pattern)]
    of_rodents = [
        source
        for source in suspects["source"].unique()
        if written_as_rodent(references.loc[references["source"] == source, "text"].tolist())
    ]
    return found[~found.index.isin(suspects.index[suspects["source"].isin(of_rodents)])]


def _with_proteins(matches: pd.DataFrame, proteins: pd.DataFrame) -> pd.DataFrame:
    matches = matches.assign(protein=matches["gene"].map(proteins["id"]).astype("str"))
    return matches.sort_values(["written", "stated", "protein"])


class _Index:
    """The proteins so far, and the search for them."""

    def __init__(self, proteins: pd.DataFrame, aliases: pd.DataFrame) -> None:
        disputed = aliases["rank"] == Rank.DISPUTED
        self.proteins, self.aliases, self.disputed = proteins, aliases[~disputed], aliases[disputed]

    def match(self, references: pd.DataFrame) -> pd.DataFrame:
        """The references with `gene` and `match`, a row for each winner; their index is kept."""
        wanted = references.reset_index(names="row")
        aliases = self.aliases.rename(columns={"text": "alias"})
        found = wanted.merge(aliases[["node", "gene", "alias", "rank"]], on="node")
        # A stable identifier names its protein whatever organism the rest of its file is about.
        strays = wanted[~wanted["row"].isin(found["row"]) & (wanted["namespace"] != "") & (wanted["stated"] == 0)]
        stable = aliases.loc[aliases["rank"].isin([Rank.ID, Rank.SECONDARY_ID]), ["key", "gene", "alias", "rank"]]
        found = pd.concat([found, strays.merge(stable, on="key")], ignore_index=True)
        if "anywhere" in wanted and len(free := wanted[wanted["anywhere"] & (wanted["namespace"] == "")]):
            # Any other name must be exact, and is ambiguous if two organisms have it.
            named = aliases.loc[~is_alias(aliases["rank"]) & (self.proteins["taxon"] > 0)[aliases["gene"]].to_numpy()]
            free = free.merge(named[["gene", "alias"]].drop_duplicates(), left_on="text", right_on="alias")
            found = pd.concat([found[~found["row"].isin(free["row"])], free.assign(rank=Rank.NAME)], ignore_index=True)

        order = pd.Series(precedence(found["rank"], found["alias"] == found["text"]))
        found = found[order == order.groupby(found["row"]).transform("min")]
        several = np.where(found["rank"] == Rank.ID, SHARED, AMBIGUOUS)
        match = np.where(found.duplicated("row", keep=False), several, UNIQUE)
        return found.assign(match=pd.Series(match, found.index, "str")).set_index("row")

    def adopt(self, references: pd.DataFrame) -> None:
        """Make a protein of each reference that matches none."""
        unknown = references[~references["node"].isin(self.aliases["node"])]
        unknown = unknown[~unknown.index.isin(self.match(unknown).index)]
        if len(unknown):
            proteins, aliases = describe_strangers(unknown)
            self.proteins = pd.concat([self.proteins, proteins])
            self.aliases = pd.concat([self.aliases, aliases], ignore_index=True)


def _number_nodes(*tables: pd.DataFrame) -> int:
    """Give each table a `node` column that numbers the pairs of taxon and key, in sorted order."""
    keys, distinct = pd.factorize(pd.concat([table["key"] for table in tables]), sort=True)
    taxa = np.concatenate([table["taxon"].to_numpy(np.int64) for table in tables])
    pairs, nodes = np.unique(taxa * len(distinct) + keys, return_inverse=True)
    for table, its_nodes in zip(tables, np.split(nodes, np.cumsum([len(table) for table in tables])), strict=False):
        table["node"] = its_nodes
    return len(pairs)


def _distinct_proteins(runs: Mapping[str, pd.DataFrame]) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """The runs' proteins, once each, as most runs have the same ones; and each run's rows of that table."""
    nothing = pd.DataFrame(columns=list(RECALL_BY), dtype="str").assign(taxon=0, kept=False)
    every = pd.concat([nothing, *(run[nothing.columns] for run in runs.values())], ignore_index=True)
    rows = every.groupby([*RECALL_BY, "taxon"], sort=False, dropna=False).ngroup()
    distinct = every[~rows.duplicated()].reset_index(drop=True).assign(kept=every["kept"].groupby(rows).any())
    ends = np.cumsum([len(run) for run in runs.values()], dtype=np.intp)
    return distinct, dict(zip(runs, np.split(rows.to_numpy(), ends), strict=False))


def _recall_clues(remembered: pd.DataFrame, references: pd.DataFrame) -> pd.DataFrame:
    """A reference for each way of finding each remembered protein again."""
    about = remembered[["taxon", "kept"]].assign(written=remembered["id"], remembered=remembered.index)
    parts = [about.assign(clue=remembered[column], order=order) for order, column in enumerate(RECALL_BY)]
    clues = pd.concat(parts).dropna(subset="clue").reset_index(drop=True)
    codes, distinct = pd.factorize(clues["clue"])
    parsed = parse_all(distinct.tolist()).iloc[codes].reset_index(drop=True)
    clues = clues.join(parsed).assign(stated=0, among_accessions=False)
    # The network's organism may have become known since the run, or ceased to be.
    moved = clues[clues["order"] == 0].merge(
        references[["key", "taxon"]].drop_duplicates(), on="key", suffixes=("_then", "")
    )
    moved = moved[(moved["taxon"] == 0) != (moved.pop("taxon_then") == 0)].assign(order=len(RECALL_BY))
    return pd.concat([moved, clues], ignore_index=True)


def _recall(index: _Index, clues: pd.DataFrame) -> pd.DataFrame:
    """Each protein of a run by its first clue that holds. One that no dataset has any more is kept by name."""

    def first_hits() -> pd.DataFrame:
        found = index.match(clues)
        return found.sort_values(["match", "order", "gene"], ascending=[False, True, True]).drop_duplicates(
            "remembered"
        )

    found = first_hits()
    lost = clues[clues["kept"] & ~clues["remembered"].isin(found["remembered"])]
    if len(lost):
        index.adopt(lost.drop_duplicates("remembered", keep="last"))
        found = first_hits()
    return found.assign(match=UNIQUE)


def _node_properties(proteins: pd.DataFrame, aliases: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    nodes = proteins[["id", "name", "accession", "description"]].astype("str")
    nodes["taxon"] = proteins["taxon"].astype("Int64").replace(0, pd.NA)
    spellings = found[found["match"] == UNIQUE].sort_values(["interacts", "text"], ascending=[False, True])
    nodes["written_as"] = spellings.drop_duplicates("gene").set_index("gene")["text"]
    aliases = aliases.sort_values(["rank", "key"])
    owners = proteins.index.get_indexer(aliases["gene"])
    for name, column in (("aliases", "text"), ("keys", "key"), ("key_ranks", "rank")):
        nodes[name] = lists_by_position(owners, aliases[column], len(nodes))
    return nodes.sort_values("id", ignore_index=True)
