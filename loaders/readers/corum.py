"""CORUM's mammalian complexes, in the layouts of releases 2 to 5."""

import pandas as pd

from kb.core import UNIDENTIFIED, UNKNOWN
from kb.loaders.parsing import UNIPROT, Claims, Format, Sample, Tally, entrez_ids, has_columns, memberships
from kb.loaders.parsing.cells import explode, first_filled, only, to_taxa
from kb.loaders.source import Source

_REQUIRED = {"set": "complexid", "name": "complexname", "uniprot": "subunitsuniprotids?"}
_SUBUNITS = {
    "entrez": "subunitsentrezids?",
    "symbol": "subunitsgenename",
    "species": "swissprotorganism subunitsorganism",
}


def read(sample: Sample, tally: Tally) -> Source:
    header = sample.need_header(*_REQUIRED.values())
    for batch in tally.batches(header, header.columns(**_REQUIRED, **_SUBUNITS, organism="organism")):
        batch = batch.assign(taxon=to_taxa(batch["organism"]))
        subunits = _subunits(batch)
        # A complex of "Mammalia" has only the species of its subunits, if they agree.
        agreed = subunits["taxon"].groupby(level=0).agg(lambda taxa: taxa.iloc[0] if taxa.nunique() == 1 else -1)
        named = ~batch["taxon"].isin([UNKNOWN, UNIDENTIFIED])
        batch = batch.assign(taxon=batch["taxon"].where(named, agreed.reindex(batch.index, fill_value=UNKNOWN)))
        batch = tally.of_organism(batch)
        batch = tally.skip(batch, ~batch.index.to_series().isin(subunits.index), "no protein in the set")
        subunits = subunits[subunits.index.isin(batch.index)]
        rows = memberships("CORUM:" + batch["set"], batch["name"], "complex", subunits["protein"])
        tally.add("sets", rows.assign(taxon=subunits["taxon"].array))

        each = subunits.reset_index(names="line")
        claims = Claims(each["protein"], each["taxon"]).add("id", each["uniprot"]).add("name", each["symbol"])
        said = claims.distinct()
        tally.add("identifiers", said.set_axis(each["line"].loc[said.index].to_numpy()))
    return tally.source("sets")


def _subunits(batch: pd.DataFrame) -> pd.DataFrame:
    """One row a subunit. The lists run in parallel, and one of another length cannot be matched up."""
    lengths = batch["uniprot"].str.rstrip(";").str.count(";")
    columns = {}
    for name in ("uniprot", *_SUBUNITS):
        lists = batch[name].str.replace(r"^None$|([^;]);$", r"\1", regex=True)
        lists = lists.where(lists.str.count(";") == lengths, lengths.map(lambda count: ";" * count).astype("str"))
        columns[name] = explode("=" + lists.str.replace(";", ";="), ";").str[1:].str.strip().replace("None", "")
    subunits = pd.DataFrame({name: column.array for name, column in columns.items()}, columns["uniprot"].index)
    # Release 2 puts interchangeable subunits in brackets; the first stands for them.
    accessions = only(subunits["uniprot"].str.replace(r"^\(|[,)].*", "", regex=True), UNIPROT)
    own = to_taxa(subunits["species"])
    subunits = subunits.assign(
        protein=first_filled(entrez_ids(subunits["entrez"]), accessions, subunits["symbol"]),
        uniprot=accessions,
        taxon=own.where(own > 0, batch["taxon"].loc[subunits.index].array),
    )
    return subunits[subunits["protein"] != ""]


FORMATS = (Format("corum", "CORUM complexes", has_columns(*_REQUIRED.values()), read),)
