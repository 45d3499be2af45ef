"""STRING's link files (plain, detailed, full, physical) and the tables that its website and API export."""

import re

import pandas as pd

from kb.loaders.parsing import Claims, Format, Header, Sample, Tally, Weights, convert_distinct, to_numbers
from kb.loaders.parsing.conditions import named_column
from kb.loaders.source import Source

STRING_ID = re.compile(r"([0-9]{1,9})\.\S+")
_COLUMNS = {
    "a": "node1stringid node1externalid stringida protein1",
    "b": "node2stringid node2externalid stringidb protein2",
    "score": "combinedscore score",
}
_NAMES = {"name_a": "node1 preferrednamea", "name_b": "node2 preferrednameb"}
# Our name for each channel, and those of the link files, the website and the API.
_CHANNELS = {
    "neighborhood": "neighborhood neighborhoodonchromosome nscore",
    "fusion": "fusion genefusion fscore",
    "cooccurrence": "cooccurr?ence phylogeneticcooccurrence pscore",
    "coexpression": "coexpression ascore",
    "homology": "homology",
    "experimental": "experimental experiments experimentallydeterminedinteraction escore",
    "database": "database databaseannotated dscore",
    "textmining": "textmining automatedtextmining tscore",
    "neighborhood_transferred": "neighborhoodtransferred",
    "coexpression_transferred": "coexpressiontransferred",
    "experimental_transferred": "experimentstransferred",
    "database_transferred": "databasetransferred",
    "textmining_transferred": "textminingtransferred",
}
_FUNCTIONAL_CHANNELS = ("neighborhood", "fusion", "cooccurrence", "coexpression")


def recognise(sample: Sample) -> bool:
    header = sample.header_with(*_COLUMNS.values())
    return header is not None and any(map(STRING_ID.fullmatch, sample.column(header, header.find(_COLUMNS["a"]))[:5]))


def read(sample: Sample, tally: Tally) -> Source:
    header = sample.need_header(*_COLUMNS.values())
    channels = header.present(**_CHANNELS)
    names = header.present(**_NAMES)
    columns = header.columns(**_COLUMNS)
    scale = 1000.0 if _highest(sample, header, columns["score"]) > 1 else 1.0
    if tally.options.weight_column:
        columns["score"] = named_column(sample, header, tally.options.weight_column)
    weights, physical = Weights(tally, scale), _is_physical(tally, header, channels, exported=bool(names))
    for batch in tally.batches(header, {**columns, **names, **channels}, floor=weights.floor(columns["score"])):
        batch = tally.identified(weights.scored(batch), "a", "b")
        batch = batch.assign(taxon_a=string_taxa(batch["a"]), taxon_b=string_taxa(batch["b"]))
        batch = tally.of_organism(batch, "taxon_a", "taxon_b")
        for name in names:
            claims = Claims(batch[name[-1]], batch[f"taxon_{name[-1]}"]).add("name", batch[name])
            tally.add("identifiers", claims.distinct())
        evidence = {name: (to_numbers(batch[name]) / scale).fillna(0).clip(0, 1) for name in channels}
        tally.add("interactions", batch.drop(columns=list(names)).assign(**evidence, physical=physical))
    weights.finish()
    return tally.source("interactions", string_release(sample))


def string_taxa(identifiers: pd.Series) -> pd.Series:
    """The organism in front of each STRING identifier."""
    first = STRING_ID.fullmatch(identifiers.iloc[0]) if len(identifiers) else None
    if first and identifiers.str.startswith(f"{first[1]}.").all():
        return pd.Series(int(first[1]), identifiers.index)
    return convert_distinct(identifiers, lambda cell: int(m[1]) if (m := STRING_ID.fullmatch(cell)) else 0, "int64")


def string_release(sample: Sample) -> str:
    return sample.named_release(r"\.(v[0-9]+(?:\.[0-9]+)?)\.")


def _highest(sample: Sample, header: Header, column: int | None) -> float:
    return to_numbers(pd.Series(sample.column(header, column), dtype="str")).max()


def _is_physical(tally: Tally, header: Header, channels: dict[str, int], exported: bool) -> bool:
    """Columns tell where they can, since files get renamed; the two three-column files differ only in name."""
    name = tally.sample.text.name.lower()
    functional = [channels[channel] for channel in _FUNCTIONAL_CHANNELS if channel in channels]
    if exported and functional:  # the website writes all channels for both kinds of network
        physical = not any(_highest(tally.sample, header, column) > 0 for column in functional)
    elif channels:
        physical = not functional
    else:
        physical = "physical" in name or "links" not in name
        if physical and "physical" not in name:
            tally.notes.append("Neither name nor columns say which STRING network this is; it counts as physical.")
    if not physical:
        tally.notes.append("These are STRING's functional links, so they are marked as not physical.")
    return physical


FORMATS = (Format("string-links", "STRING links and web exports", recognise, read),)
