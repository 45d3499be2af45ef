"""Similarities between chains from DALI, Foldseek, US-align and TM-align."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from kb.errors import InputError
from kb.loaders.parsing import Format, Header, Sample, Tally, convert_distinct, to_numbers
from kb.loaders.parsing.cells import is_number
from kb.loaders.readers.blast import has_blast_columns
from kb.loaders.readers.structures.names import chain_id, is_public, joined, names_structure, split_name
from kb.loaders.source import Source
from kb.structure.measures import DALI, FOLDSEEK_BITS, FOLDSEEK_TM, TM_ALIGN, Measure

_FIRST = "(?:pdbchain|chain|structure|file|pdb)[1a] query a"
_SECOND = "(?:pdbchain|chain|structure|file|pdb)[2b] target b"
# The columns that give each measure, best first; of two columns the mean is taken.
_SCORE_COLUMNS = (
    (TM_ALIGN, ("tm(?:score|norm)?1", "tm(?:score|norm)?2")),
    (FOLDSEEK_TM, ("qtmscore", "ttmscore")),
    (TM_ALIGN, ("tm(?:score|align)?",)),
    (DALI, ("(?:dali)?z(?:score)?",)),
    (FOLDSEEK_BITS, ("(?:foldseek)?bits",)),
    (FOLDSEEK_TM, ("alntmscore foldseektm",)),
)
_ROTATION = re.compile(r"\s(?:-?[01](?:\.\d+)?,){8}-?[01](?:\.\d+)?\s+(?:-?[\d.]+,){2}-?[\d.]+(?:\s|$)")
_DALI_HIT = re.compile(r"\s*\d+:\s+(\w{4}-\w+)\s+(-?\d+\.\d)\s+\d+\.\d\s+\d+\s+\d+\s+\d+(.*)")
_TM_NAME = re.compile(r"\s*Name of (?:Chain|Structure)_([12]): *(.+)")
_TM_SCORE = re.compile(r"\s*TM-score *= *([\d.]+) \((?:if )?normalized by length of (?:Chain|Structure)_([12])")


def _named_columns(sample: Sample) -> tuple[Header, Measure, dict[str, int | None]] | None:
    for measure, scores in _SCORE_COLUMNS:
        if header := sample.header_with(_FIRST, _SECOND, *scores):
            return header, measure, header.columns(a=_FIRST, b=_SECOND, one=scores[0], other=scores[-1])
    return None


def _is_score_table(sample: Sample) -> bool:
    if found := _named_columns(sample):
        header, measure, columns = found
        # Edge lists have z-scores too, and sequence searches have bits.
        return measure in (TM_ALIGN, FOLDSEEK_TM) or _mostly_structures(sample.column(header, columns["b"]))
    rows = sample.rows[:60]
    return sample.mostly(lambda cells: any(map(is_number, cells))) and _mostly_structures(
        cell.partition("/")[0] if re.search(r"/[a-z]\.\d", cell) else cell
        for row in rows
        for cell in row.cells
        if not is_number(cell)
    )


def _mostly_structures(cells: Iterable[str]) -> bool:
    verdicts = [names_structure(cell) for cell in cells]
    return sum(verdicts) > 0.8 * len(verdicts)


def _read_score_table(sample: Sample, tally: Tally) -> Source:
    if not (found := _named_columns(sample)):
        cause = (
            "pairs structures with numbers but does not say what they measure: add a header that names "
            "the columns `query`, `target` and one of `tm`, `z` (DALI) or `bits` (Foldseek)"
        )
        raise InputError(sample.path, cause, sample.rows[0].line if sample.rows else 1)
    return _read_columns(tally, *found)


def _is_multimer_report(sample: Sample) -> bool:
    """Known by its rotation and translation, whose commas may pass for the separator."""
    lines = [sample.lines[row.line - 1] for row in sample.rows[:60]]
    return 2 * sum(bool(_ROTATION.search(line)) for line in lines) > len(lines) and not _named_columns(sample)


def _is_foldseek(sample: Sample) -> bool:
    if not has_blast_columns(sample):
        return _is_multimer_report(sample)
    found = _named_columns(sample)
    structural = any(names_structure(cell) for row in sample.rows for cell in row.cells[:2])
    return structural or bool(found and found[1] is FOLDSEEK_TM)


def _read_m8(sample: Sample, tally: Tally) -> Source:
    found = _named_columns(sample)
    if not has_blast_columns(sample) and _is_multimer_report(sample):
        cause = (
            "is a Foldseek-Multimer report, which scores whole complexes, and similarities are stored between chains: "
            "load the alignments that easy-multimersearch wrote beside it, in the file of the same name without _report"
        )
        raise InputError(sample.path, cause, sample.rows[0].line)
    if not found and not has_blast_columns(sample):
        raise InputError(sample.path, "lacks Foldseek's twelve default columns: write a header with --format-mode 4", 1)
    if found:
        return _read_columns(tally, *found)
    bits = 12 if len(sample.rows[0].cells) >= 19 else 11  # the server adds a probability before the E-value
    return _read_columns(tally, Header(), FOLDSEEK_BITS, {"a": 0, "b": 1, "one": bits, "other": bits})


def _read_columns(tally: Tally, header: Header, measure: Measure, columns: dict[str, int | None]) -> Source:
    for batch in tally.batches(header, columns):
        _add_scores(tally, batch.assign(score=(to_numbers(batch["one"]) + to_numbers(batch["other"])) / 2), measure)
    return _finished(tally, measure)


def _is_dali(sample: Sample) -> object:
    return any(map(_DALI_HIT.match, sample.lines[:10])) or sample.stated(r"# No: +(Chain) +Z ")


def _read_dali(sample: Sample, tally: Tally) -> Source:
    job, query, hits = "", "", {}
    for number, line in sample.text.lines():
        if line.startswith("# Job:"):
            job = line.removeprefix("# Job:").strip()
        elif line.startswith("# Query:"):
            query = _dali_query(tally, line.removeprefix("# Query:").strip(), job)
        elif hit := _DALI_HIT.match(line):
            if not query:
                cause = "lists DALI hits without their query: put back the header line, such as `# Query: 1abcA`"
                raise InputError(sample.path, cause, number)
            model = re.search(r"AF-\w+-F\d+", hit[3])  # DALI gives AlphaFold models four-letter codes of its own
            hits[number] = (query, model[0] if model else hit[1].replace("-", "_"), float(hit[2]))
    return _from_reports(tally, hits, DALI)


def _dali_query(tally: Tally, written: str, job: str) -> str:
    if is_public(split_name(written)[0]):
        return written
    if not re.fullmatch(r"(?:s\d{3}|mol\d)\w", written):
        return joined(written[:4], written[4:].lstrip("-"))
    # The server calls every upload s001, so two searches would otherwise share a query.
    name = joined(re.sub(r"[\s/\\]+", "_", job or tally.sample.path.name.partition(".")[0]), written[4:])
    tally.notes.append(f"The uploaded query {written} is stored as {name}.")
    return name


def _is_tm_report(sample: Sample) -> bool:
    return any(map(_TM_NAME.match, sample.lines[:60]))


def _read_tm_reports(sample: Sample, tally: Tally) -> Source:
    reports: dict[int, dict[str, str]] = {}
    report: dict[str, str] = {}
    for number, line in sample.text.lines():
        if name := _TM_NAME.match(line):
            if name[1] == "1":
                report = reports[number] = {}
            report[f"name{name[1]}"] = name[2].partition("(to be superimposed")[0].rstrip()
        elif score := _TM_SCORE.match(line):
            report[f"score{score[2]}"] = score[1]
    if unfinished := [number for number, report in reports.items() if len(report) < 4]:
        raise InputError(sample.path, "this alignment lacks its two TM-scores: the report is cut short", unfinished[0])
    hits = {
        number: (report["name1"], report["name2"], to_numbers(pd.Series([report["score1"], report["score2"]])).mean())
        for number, report in reports.items()
    }
    return _from_reports(tally, hits, TM_ALIGN)


def _from_reports(tally: Tally, hits: dict[int, tuple[str, str, float]], measure: Measure) -> Source:
    tally.rows = len(hits)
    rows = pd.DataFrame(hits.values(), list(hits), ["a", "b", "score"])
    _add_scores(tally, rows.astype({"a": "str", "b": "str", "score": float}), measure)
    return _finished(tally, measure)


def _add_scores(tally: Tally, batch: pd.DataFrame, measure: Measure) -> None:
    batch = tally.skip(batch, (batch["a"] == "") | (batch["b"] == ""), "no structure id")
    batch = tally.skip(batch, ~np.isfinite(batch["score"]), "score is not a number")
    if measure in (TM_ALIGN, FOLDSEEK_TM):
        batch = tally.skip(batch, batch["score"] > 1.05, "TM-score above 1")  # Foldseek's estimate can pass 1 a little
        batch = batch.assign(score=batch["score"].clip(upper=1))
    rows = pd.DataFrame({end: convert_distinct(batch[end], chain_id) for end in "ab"}).assign(score=batch["score"])
    tally.add("similarities", tally.filter(rows, rows["a"] == rows["b"], "a chain with itself"))


def _finished(tally: Tally, measure: Measure) -> Source:
    """A pair scored in both directions gets the mean of the best in each, and only then meets the floor."""
    rows = tally.take("similarities").astype({"score": float})
    forward = rows["a"] < rows["b"]
    rows = rows.assign(a=rows["a"].where(forward, rows["b"]), b=rows["b"].where(forward, rows["a"]))
    directions = rows.assign(forward=rows["score"].where(forward), backward=rows["score"].mask(forward))
    rows["score"] = directions.groupby(["a", "b"])[["forward", "backward"]].transform("max").mean(axis=1).round(5)
    floor = max(measure.floor, tally.options.min_score or 0)
    rows = tally.filter(rows, rows["score"] < floor, f"{measure.name} under {floor:g}")
    tally.add("similarities", rows.assign(measure=measure.name))
    tally.notes.append(f"Scores are stored as the measure {measure.name}.")
    return tally.source("similarities")


FORMATS = (
    Format("dali", "structure similarities (DALI)", _is_dali, _read_dali),
    Format("tm-align", "TM-align or US-align reports", _is_tm_report, _read_tm_reports),
    Format("foldseek", "structure similarities (Foldseek)", _is_foldseek, _read_m8),
    Format("structure-scores", "table of structure similarities, as US-align's", _is_score_table, _read_score_table),
)
