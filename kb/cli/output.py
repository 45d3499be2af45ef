"""Results on standard output, progress on standard error."""

import re
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kb.core import counted, first_few
from kb.output.files import save

if TYPE_CHECKING:
    import pandas as pd

# A name in a file must not be able to move the cursor or retitle the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LISTED, _LONGEST = 8, 50
_ERASE_LINE = "\r\x1b[K"


def say(text: object = "") -> None:
    _erase_progress()
    print(_printable(text))


def note(*remarks: object) -> None:
    """A line for each. They are no part of the result."""
    _erase_progress()
    sys.stdout.flush()  # so that remarks follow the results where both go to one file
    print("".join(f"{_printable(remark)}\n" for remark in remarks), end="", file=sys.stderr, flush=True)


def show_notes(result: Any) -> None:
    """The warnings of any result, or of a table."""
    note(*(result.attrs.get("notes", ()) if hasattr(result, "attrs") else result.notes))


class _ProgressLine:
    """A terminal gets a bar that is redrawn; a log gets each message once."""

    def __init__(self) -> None:
        self.message = ""
        self.drawn = False

    def __call__(self, message: str, fraction: float | None = None) -> None:
        if fraction is not None and sys.stderr.isatty():
            bar = f"[{'#' * round(20 * fraction):<20}] {fraction:4.0%} {_printable(message)}"
            print(_ERASE_LINE + bar[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)
            self.drawn = True
        elif message != self.message:
            note(message)
        self.message = message


show_progress = _ProgressLine()


def _erase_progress() -> None:
    if show_progress.drawn:
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
        show_progress.drawn = False


def _printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def print_json(value: Any) -> None:
    import pandas as pd

    from kb.output.tables import table_parts, to_json

    _erase_progress()
    if isinstance(value, pd.DataFrame):
        sys.stdout.writelines(part.decode() for part in table_parts(value, "json"))
    else:
        print(to_json(value))


def print_table(table: "pd.DataFrame", limit: int | None = None, indent: str = "") -> None:
    """Aligned columns. In a terminal, lines are cut to its width."""
    from kb.output.tables import cell_shown

    shown = table if limit is None else table.head(limit)
    rows = [list(map(cell_shown, row)) for row in (table.columns, *shown.itertuples(index=False))]
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    numeric = [dtype.kind in "iuf" for dtype in table.dtypes]
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for row in rows:
        cells = zip(row, widths, numeric, strict=True)
        line = (
            indent + "  ".join(text.rjust(size) if right else text.ljust(size) for text, size, right in cells).rstrip()
        )
        say(line if len(line) <= width else line[: width - 1] + "…")
    if len(shown) < len(table):
        say(f"{indent}… and {len(table) - len(shown):,} more; -o FILE or --json gives them all")


def brief(table: "pd.DataFrame") -> "pd.DataFrame":
    """For the screen: long names and lists cut short."""

    def cut(value: Any) -> Any:
        if isinstance(value, list):
            return first_few(value, _LISTED, " ")
        return value[: _LONGEST - 1] + "…" if isinstance(value, str) and len(value) > _LONGEST else value

    return table.assign(**{name: table[name].map(cut) for name in table if table[name].dtype.kind == "O"})


def report(table: "pd.DataFrame", as_json: bool = False, output: Path | None = None, limit: int | None = None) -> None:
    """What `--json` and `-o` mean for a table; without either, its first `limit` rows are printed."""
    from kb.output.tables import table_formats

    if output:
        save(table_formats(table), output, otherwise="tsv")
        note(f"Wrote {counted(len(table), 'row')} to {output}")
    if as_json:
        print_json(table)
    elif not output:
        print_table(table, limit)


def delivered(result: Any, table: "pd.DataFrame", as_json: bool, output: Path | None) -> bool:
    """Show a result's notes, write its main table for `-o`, and print it whole for `--json`. True if it was printed."""
    show_notes(result)
    if output:
        report(table, output=output)
    if as_json:
        print_json(result)
    return as_json
