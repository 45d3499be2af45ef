"""eggNOG-mapper's annotations: predicted GO terms, Pfam domains and names for a user's own sequences."""

from kb.loaders.parsing import Claims, Format, Sample, Tally, explode, has_columns, memberships, undashed
from kb.loaders.parsing.annotations import listed_terms
from kb.loaders.source import Source

_REQUIRED = {"protein": "query queryname", "ortholog": "seedortholog seedeggnogortholog"}
_OPTIONAL = {
    "terms": "gos goterms",
    "symbol": "preferredname predictedgenename",
    "about": "description",
    "pfam": "pfams",
}


def read(sample: Sample, tally: Tally) -> Source:
    header = sample.need_header(*_REQUIRED.values())
    for batch in tally.batches(header, header.columns(**_REQUIRED, **_OPTIONAL)):
        batch = tally.identified(batch, "protein")
        # The name is an orthologue's, shared by paralogues, so it must not find or rename a protein.
        likeness = (" (like " + batch["symbol"] + ")").where(undashed(batch["symbol"]) != "", "")
        about = (undashed(batch["about"]) + likeness).str.replace(r"^ \((.*)\)$", r"\1", regex=True)
        tally.add_records(batch, Claims(batch["protein"]).add("id", batch["protein"]).add("description", about).rows())
        tally.add("annotations", listed_terms(batch, batch["terms"], "IEA"))
        domains = explode(undashed(batch["pfam"]), ",").str.replace(r"_[0-9]+_[0-9]+$", "", regex=True)
        rows = memberships("", "", "domain", batch["protein"].loc[domains.index])
        tally.add("sets", rows.assign(set=domains.array, name=domains.array).drop_duplicates())
    return tally.source("identifiers", sample.stated(r"#+ *(emapper-\S+)"))


FORMATS = (Format("eggnog", "eggNOG-mapper annotations", has_columns(*_REQUIRED.values()), read),)
