"""The account that a reader keeps while it turns rows into tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kb.core.formulas import SPREADSHEET_ERROR, is_comment
from kb.core.organisms import STRAINS, UNIDENTIFIED
from kb.errors import InputError
from kb.loaders.identity.keys import MAX_KEY_LENGTH
from kb.loaders.options import ReadOptions
from kb.loaders.parsing.cells import NAMED_SPECIES, convert_distinct, to_numbers, to_taxa
from kb.loaders.parsing.conditions import Condition, named_column
from kb.loaders.parsing.dates import DATE, SERIAL, likely_gene
from kb.loaders.parsing.rows import Floor, read_rows
from kb.loaders.parsing.sample import Header, Sample
from kb.loaders.source import TABLES, Source, no_skipped_rows

MAX_KEPT_ROWS = 50_000_000
MAX_LISTED_ROWS = 1_000_000  # further skipped rows are only counted

NO_IDENTIFIER = "no identifier"
NOT_AN_IDENTIFIER = "not an identifier"
SPREADSHEET_DATE = "symbol turned into a date"
NOT_A_PROTEIN = "not a protein"
NOT_CODING = "not a protein-coding gene"
GENETIC = "genetic interaction"
NEGATIVE = "negative result"
OTHER_ORGANISM = "another organism"
BELOW_MINIMUM = "below the minimum score"
FAILS_CONDITION = "fails --where"
NOT_COMPARABLE = "not a number that --where can compare"
REPEATED = "repeats an earlier row"
TOTALS_ROW, TOTALS = "row of totals", "(?i:(?:grand )?totals?:?)"
# Reasons for which a sound file can be left with no row at all.
_SOUND_REASONS = {NOT_A_PROTEIN, GENETIC, NEGATIVE}
_FAULTS = {
    NOT_AN_IDENTIFIER: rf"(?s:.*[\x00-\x1f\x7f].*|.{{{MAX_KEY_LENGTH + 1},}})"
    r"|[0-9][.,][0-9]+E\+[0-9]+|GO:[0-9]{7}",
    "not UTF-8 text": ".*\ufffd.*",
    "several names in one cell": "[^ ]+(?:, [^ ]+)+",
    TOTALS_ROW: TOTALS,
    SPREADSHEET_DATE: DATE,
    NO_IDENTIFIER: rf'[-.?"]*|{SPREADSHEET_ERROR}',
}
_SUSPECT = f"^(?:{'|'.join([*_FAULTS.values(), SERIAL])})$"
_TYPES = {"line": "int64", "weight": "float64", "negated": "bool"}


class Tally:
    """A batch is a DataFrame indexed by line. A row leaves it only through `skip` or `filter`, which count it."""

    def __init__(self, sample: Sample, options: ReadOptions, format_name: str) -> None:
        self.sample, self.options, self.format = sample, options, format_name
        self.rows, self.notes, self.filtered = 0, list[str](), Counter[str]()
        self._parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self._skipped: list[pd.DataFrame] = []
        self._kept = self._listed = self._names = self._numbers = 0
        self._conditions: dict[str, Condition] = {}
        self.reading = ""

    def batches(
        self,
        header: Header,
        columns: Mapping[str, int | None],
        defer_conditions: bool = False,
        floor: Floor | None = None,
    ) -> Iterator[pd.DataFrame]:
        """The rows below a header that meet the user's conditions, unless the caller applies those later."""
        self._conditions = {f"where {i}": Condition.parse(text) for i, text in enumerate(self.options.where)}
        tested = {key: named_column(self.sample, header, test.column) for key, test in self._conditions.items()}
        self._note_titles(header)
        titles = {name: header.names[i] for name, i in columns.items() if i is not None and i < len(header.names)}
        for batch in read_rows(self.sample, header, {**columns, **tested}, floor):
            self.rows += len(batch)
            if titles:
                batch = self._without_headers(batch, titles)
            yield batch if defer_conditions else self.meeting_conditions(batch)
        if floor and floor.dropped:
            self.rows += floor.dropped
            self.filtered[BELOW_MINIMUM] += floor.dropped

    def say(self, reading: str, advice: str = "") -> None:
        """The line that opens the report: what the file was taken for, and by which columns."""
        self.reading = reading
        self.notes.insert(0, f"Read as {reading}; {advice}." if advice else f"Read as {reading}.")

    def meeting_conditions(self, batch: pd.DataFrame) -> pd.DataFrame:
        for key, condition in self._conditions.items():
            self._refuse_words(batch[key], condition)
            batch = self.skip(batch, condition.cannot_judge(batch[key]), NOT_COMPARABLE)
            batch = self.filter(batch, ~condition.holds(batch[key]), FAILS_CONDITION).drop(columns=key)
        return batch

    def skip(self, batch: pd.DataFrame, mask: pd.Series, reason: str, hints: pd.Series | None = None) -> pd.DataFrame:
        """Leave rows out and list them, each with its first cells and any hint."""
        if not mask.any():
            return batch
        if self._listed >= MAX_LISTED_ROWS:
            return self.filter(batch, mask, reason)
        cells = batch[mask].select_dtypes("str").iloc[:, :4]
        text = cells.iloc[:, 0].str[:80]
        for name in cells.columns[1:]:
            text = text + " " + cells[name].str[:80]
        text = text.str.replace(r"[\x00-\x20\x7f]+", " ", regex=True).str.strip()
        text = text if hints is None else text + ": " + hints[mask].to_numpy()
        self._skipped.append(pd.DataFrame({"line": text.index, "reason": reason, "text": text.array}))
        self._listed += len(text)
        return batch[~mask]

    def filter(self, batch: pd.DataFrame, mask: pd.Series, reason: str) -> pd.DataFrame:
        """Leave rows out and only count them."""
        if not (count := int(mask.sum())):
            return batch
        self.filtered[reason] += count
        return batch[~mask]

    def of_organism(self, batch: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """Leave out rows where a taxon column names another species than the chosen one."""
        if not self.options.taxon:
            return batch
        chosen, taxa = self.options.taxon, batch[list(columns or ["taxon"])]
        if chosen not in NAMED_SPECIES:  # a name that is not known here may be just the one that was chosen
            taxa = taxa.replace(UNIDENTIFIED, chosen)
            batch = batch.assign(**taxa)
        allowed = [0, chosen, *(strain for strain, of in STRAINS.items() if of == chosen)]
        return self.filter(batch, ~taxa.isin(allowed).all(axis=1), OTHER_ORGANISM)

    def of_written_organism(self, batch: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """As `of_organism`, where the taxon columns are still text."""
        taxa = {name: to_taxa(batch[name]) for name in columns or ["taxon"]}
        return self.of_organism(batch.assign(**taxa), *columns)

    def identified(self, batch: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """Skip rows where one of these columns cannot name a protein."""
        chunks = [pc.unique(pa.array(batch[name], pa.large_string())) for name in columns]
        distinct = pd.Series(pd.array(pa.concat_arrays(chunks), dtype="str"))
        faults = self.faults(distinct)
        for reason in faults.unique():
            values = faults.index[faults == reason]
            for name in columns:
                mask = batch[name].isin(values)
                hints = date_hints(batch[name].where(mask, "")) if reason == SPREADSHEET_DATE else None
                batch = self.skip(batch, mask, str(reason), hints)
        if not distinct.str.isascii().all():
            batch = batch.assign(**{name: plain_spelling(batch[name]) for name in columns})
        return batch

    def faults(self, identifiers: pd.Series) -> pd.Series:
        """The reason against each identifier that cannot name a protein, indexed by the identifier."""
        numbers = int(identifiers.str.isdigit().sum())
        text = pa.array(identifiers, pa.large_string())
        suspects = pc.filter(text, pc.match_substring_regex(text, _SUSPECT)).to_pylist()
        serials = {name for name in suspects if re.fullmatch(SERIAL, name) and likely_gene(name)}
        self._numbers += numbers - sum(map(str.isdigit, serials))
        self._names += len(identifiers) - numbers
        found = dict.fromkeys(serials if self._names > 4 * self._numbers else (), SPREADSHEET_DATE)  # else Entrez ids
        for reason, pattern in _FAULTS.items():
            found |= dict.fromkeys(filter(re.compile(pattern).fullmatch, suspects), reason)
        return pd.Series(found, dtype="str")

    def add(self, table: str, rows: pd.DataFrame) -> None:
        """Keep rows that are indexed by line."""
        self._kept += len(rows)
        if self._kept > MAX_KEPT_ROWS:
            cause = f"gives more than the limit of {MAX_KEPT_ROWS:,} rows: narrow it with --taxon or --min-score"
            raise InputError(self.sample.path, cause)
        self._parts[table].append(rows)

    def add_records(self, batch: pd.DataFrame, claims: pd.DataFrame, reason: str = NO_IDENTIFIER) -> None:
        """Keep the claims of a file of identifiers, and count the rows of the batch that made none."""
        self.filter(batch, ~batch.index.to_series().isin(claims.index), reason)
        self.add("identifiers", claims)

    def take(self, table: str) -> pd.DataFrame:
        """Hand back all that was added to a table, to be finished and added again."""
        parts, self._parts[table] = self._parts[table], []
        self._kept -= sum(map(len, parts))
        if parts:
            return pd.concat([part for part in parts if len(part)] or parts[:1])
        return pd.DataFrame(
            {name: pd.Series(dtype=_TYPES.get(name, "str")) for name in TABLES[table] if name != "line"}
        )

    def source(self, main: str, release: str = "") -> Source:
        """`main` is the table whose lines account for the rows. Any other is kept only if it has rows."""
        if self.options.where and not self._conditions:
            raise InputError(self.sample.path, f"is read as {self.format}, which has no columns for --where to test")
        tables = {main: self._finished(main, first=True)}
        for name in self._parts:
            if name != main and len(table := self._finished(name, first=False)):
                tables[name] = table
        self.refuse_if_unusable(len(tables[main]), self.format)
        return Source(self.format, tables, self.rows, self.skipped(), dict(self.filtered), self.notes, release)

    def skipped(self) -> pd.DataFrame:
        return pd.concat([no_skipped_rows(), *self._skipped]).sort_values("line", kind="stable", ignore_index=True)

    def refuse_if_unusable(self, kept: int, format_name: str) -> None:
        if not self.rows:
            raise InputError(self.sample.path, "has no data rows")
        if not kept and not self.filtered and not _SOUND_REASONS & set((skipped := self.skipped())["reason"]):
            line, reason, text = skipped.iloc[0]
            raise InputError(self.sample.path, f"no row can be read as {format_name}: {reason} ({text})", int(line))

    def _finished(self, name: str, first: bool) -> pd.DataFrame:
        table = self.take(name)
        if name == "identifiers":
            lines = table.index.nunique()
            table = table.sort_index(kind="stable").drop_duplicates()
            if first and (repeats := lines - table.index.nunique()):
                self.filtered[REPEATED] += repeats
        if "line" in TABLES[name]:
            table.insert(0, "line", table.index.to_numpy(np.int64))
        return table[list(dict.fromkeys([*TABLES[name], *table.columns]))].reset_index(drop=True)

    def _without_headers(self, batch: pd.DataFrame, titles: dict[str, str]) -> pd.DataFrame:
        """Files that were joined repeat their header."""
        name, title = next(iter(titles.items()))
        repeated = batch[name] == title
        if repeated.any():
            repeated &= (batch[list(titles)] == pd.Series(titles)).all(axis=1)
        return self.skip(batch, repeated, "repeats the header")

    def _refuse_words(self, cells: pd.Series, condition: Condition) -> None:
        words = cells[cells.str.fullmatch(r"[A-Za-z].{3,}")]
        if condition.comparison[0] in "<>" and 2 * len(words) > len(cells) and to_numbers(cells).isna().all():
            cause = f"column {condition.column!r} holds {words.iloc[0]!r}, not numbers to compare"
            raise InputError(self.sample.path, cause, int(words.index[0]))

    def _note_titles(self, header: Header) -> None:
        above = self.sample.lines[: header.line - bool(header.names)]
        if any(line.strip(" \t,;") and not is_comment(line) for line in above):
            self.notes.append(f"The table starts at line {len(above) + 1}; the text above it was taken as a title.")


def date_hints(dates: pd.Series) -> pd.Series:
    def hint(date: str) -> str:
        gene = date and likely_gene(date)
        return f"{date} was probably {gene}" if gene else f"{date} is a date"

    return convert_distinct(dates, hint)


def plain_spelling(identifiers: pd.Series) -> pd.Series:
    """One spelling of accents and full-width letters, without the invisible marks that pasting leaves."""
    return identifiers.str.normalize("NFKC").str.replace("[\u200b-\u200f\u2060\u00ad]", "", regex=True)
