"""Edge lists as NetworkX writes them by default: two nodes and a dictionary of attributes."""

from kb.loaders.parsing import Format, Sample, Tally, Weights
from kb.loaders.parsing.rows import REST
from kb.loaders.source import Source

_WEIGHT = r"^(?:.*'weight':\s*(?:np\.\w+\()?([^,)}]*))?.*$"


def recognise(sample: Sample) -> bool:
    return sample.mostly(lambda cells: len(cells) > 2 and cells[2].startswith("{") and cells[-1].endswith("}"))


def read(sample: Sample, tally: Tally) -> Source:
    weights = Weights(tally)
    for batch in tally.batches(sample.start(), {"a": 0, "b": 1, "score": REST + 2}):
        batch = batch.assign(score=batch["score"].str.replace(_WEIGHT, r"\1", regex=True))
        tally.add("interactions", weights.scored(tally.identified(batch, "a", "b"), optional=True))
    weights.finish()
    return tally.source("interactions")


FORMATS = (Format("networkx", "NetworkX edge list", recognise, read),)
