"""Score tables of AlphaFold-Multimer screens, such as AlphaPulldown's. A model is no physical evidence."""

import re

import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import Format, Layout, Sample, Tally, Weights, layout_of, named_column
from kb.loaders.parsing.protein_columns import partner_columns
from kb.loaders.source import Source

# By the column of each measure, best first: the floor below which the model shows no interaction.
# An ipTM under 0.6 suggests a failed prediction, and 0.23 is DockQ's limit for an acceptable model.
_FLOORS = {
    "(?:best|max|mean|avg|average|af[23m]?)?iptm(?:score|max|mean|avg|best)?": 0.6,
    "iptmptm|rankingconfidence": 0.6,
    "(?:best|max|mean|avg|mpdockq|m)?pdockq2?(?:score)?": 0.23,
    "ipsae(?:max|min)?": 0.0,
}
_JOB = re.compile(r"(?:fold_)?(.+?)(?:_and_|_vs_|__|--)(.+)")


def recognise(sample: Sample) -> bool:
    layout = layout_of(sample)
    return _measure(layout) is not None and (bool(partner_columns(layout)) or _job_column(layout) is not None)


def read(sample: Sample, tally: Tally) -> Source:
    layout, options = layout_of(sample), tally.options
    pair, job, measure = next(iter(partner_columns(layout).values()), None), _job_column(layout), _measure(layout)
    if measure is None or (pair is None and job is None):
        cause = "needs a header with iptm or pDockQ, and two columns of proteins or job names such as A_and_B"
        raise InputError(sample.path, cause, 1)
    if pair and all(_holds_chains(layout, i) for i in pair):
        cause = f"{layout.label(pair[0])} names the chains of a model: put the proteins' names in their place"
        raise InputError(sample.path, cause, layout.header.line)
    score, floor = measure
    if options.weight_column and options.weight_column.lower() != "none":
        score, floor = named_column(sample, layout.header, options.weight_column), 0.0
    floor = floor if options.min_score is None else 0.0
    columns = {"a": pair[0], "b": pair[1]} if pair else {"job": job}
    named = " and ".join(layout.label(i) for i in columns.values() if i is not None)
    tally.say(f"predicted pairs, which are marked as not physical: {named}, scored by {layout.label(score)}")
    weights = Weights(tally)
    for batch in tally.batches(layout.header, {**columns, "score": score}):
        batch = weights.scored(tally.identified(batch if pair else _with_partners(tally, batch), "a", "b"))
        batch = tally.filter(batch, batch["score"] < floor, f"score under {floor:g} (--min-score sets another limit)")
        tally.add("interactions", batch[["a", "b", "score"]].assign(physical=False, methods="structure prediction"))
    weights.finish()
    return tally.source("interactions")


def _measure(layout: Layout) -> tuple[int, float] | None:
    found = ((layout.header.find(pattern), floor) for pattern, floor in _FLOORS.items())
    return next(((position, floor) for position, floor in found if position is not None), None)


def _job_column(layout: Layout) -> int | None:
    return next((i for i in layout.filled[:20] if layout.share(i, _JOB.fullmatch) > 0.5), None)


def _with_partners(tally: Tally, batch: pd.DataFrame) -> pd.DataFrame:
    pairs = pd.DataFrame(map(_partners, batch["job"].tolist()), batch.index, ["a", "b"], "str")
    return tally.skip(batch.join(pairs), pairs["a"] == "", "not a pair of proteins")


def _partners(job: str) -> list[str]:
    """AlphaPulldown adds the residues of a fragment to its name.

    >>> _partners("P51532_and_Q12824_1-200"), _partners("A_and_B_and_C")
    (['P51532', 'Q12824'], ['', ''])
    """
    if not (found := _JOB.fullmatch(job)) or _JOB.fullmatch(found[2]):
        return ["", ""]
    return [re.sub(r"_[0-9]+-[0-9]+$", "", name) for name in found.groups()]


def _holds_chains(layout: Layout, column: int) -> bool:
    return layout.key(column).startswith(("chn", "chain")) and all(len(cell) < 3 for cell in layout.values(column))


FORMATS = (Format("predicted-pairs", "pairs predicted by AlphaFold-Multimer", recognise, read),)
