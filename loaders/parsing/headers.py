"""Where a table that follows no standard starts, and whether it has a header."""

import re
from collections import Counter

from kb.core.formulas import is_comment
from kb.loaders.identity.keys import HUMAN_SYMBOL, parse
from kb.loaders.parsing.cells import is_missing, is_number
from kb.loaders.parsing.names import is_symbol
from kb.loaders.parsing.sample import Header, Row, Sample, column_key
from kb.loaders.parsing.values import counts_up
from kb.loaders.parsing.vocabulary import COLUMN_WORD, LIST_NAME, PLACEHOLDERS, paired_columns

_TITLES_WITHIN = 25  # rows
_ROWS_COMPARED = 50
# Column words that in capitals are also genes.
_ALSO_A_GENE = re.compile(r"ID[12AB]|ORF[12AB]|PROT[12AB]|HITS?|PINT|GOS?|TAX|ACC?S?[12AB]?|SET|FDR")
_TITLE_WORD = re.compile(r"(?i)table|fig|sup|list|data|exp|sample|set|group|cluster|hits|screen")


def find_header(sample: Sample) -> Header:
    """The fullest early row that reads as column names; with none, the line before the first row of data."""
    rows = sample.rows
    last = rows[min(_TITLES_WITHIN, len(rows) - 1)].line if rows else len(sample.lines)
    best, best_rank, only_titles_above = None, (0, 0), True
    for header in (header for header in sample.headers if header.line <= last):
        below = [row for row in rows[: _TITLES_WITHIN + _ROWS_COMPARED] if row.line > header.line]
        if is_comment(sample.lines[header.line - 1]):
            found = _can_head(sample, header, below) and _is_worded(header, below)
        else:
            found = _is_worded(header, below) or (only_titles_above and not best and _stands_out(header, below))
            found = found or (header.line == rows[0].line and _heads_known_proteins(sample, header, below))
            if not found and _is_data(header, below):
                break
            only_titles_above &= _is_title(header.names, _usual_width(below))
        rank = (sum(map(bool, header.names)), _column_words(header))
        if found and rank > best_rank:
            best, best_rank = header, rank
    return _aligned(sample, best) if best else _bare_start(sample)


def _column_words(header: Header) -> int:
    names = [name for name in header.names[:200] if len(name) < 60 and not _ALSO_A_GENE.fullmatch(name)]
    keys = [key for key in map(column_key, names) if len(key) > 2 or key in ("id", "to", "go")]
    return sum(bool(COLUMN_WORD.fullmatch(key)) for key in keys) + 2 * len(paired_columns(keys))


def _can_head(sample: Sample, comment: Header, below: list[Row]) -> bool:
    """A comment can be the header if it is as wide as the data, and is no sentence."""
    sentence = sample.separator == " " and 2 * _column_words(comment) <= len(comment.names)
    return not sentence and (not below or len(comment.names) == max(len(row.cells) for row in below))


def _is_worded(header: Header, below: list[Row]) -> bool:
    """Whether a row has the words that columns are called by."""
    width = _usual_width(below)
    if not _column_words(header) or (len(header.names) < width - 1 and len(header.names) < 4):
        return False
    if any(map(is_number, header.names)) and (len(header.names) < 4 or paired_columns(header.keys)):
        return _stands_over_numbers(header, below)  # columns may be named by numbers, such as time points
    if len(header.names) == 1 and width > 1 and not below[0].cells[0].isdecimal():
        return False
    # In a network of gene1, gene2 and gene3 the first row is data.
    later = {_stem(cell) for row in below[:5] if row.cells != list(header.names) for cell in row.cells[:200]}
    numbered = all(_stem(name) != name.lower() for name in header.names if name)
    return not (numbered and {_stem(name) for name in header.names if name} <= later)


def _stands_over_numbers(header: Header, below: list[Row]) -> bool:
    """Whether a row is unlike the data: a word above numbers, or a whole number above fractions."""
    for i, name in enumerate(header.names[:200]):
        cells = [row.cells[i] for row in below if i < len(row.cells)]
        unlike = not is_number(name) or (name.isdecimal() and not any(map(str.isdecimal, cells)))
        if unlike and len(cells) > 2 and all(map(is_number, cells)) and not is_missing(name):
            return all(name.isdecimal() for name in header.names if is_number(name))
    return False


def _stem(name: str) -> str:
    return re.sub(r"[-_ ]?(?:[0-9]+|[A-Z])$|[-_ ][a-z]$", "", name[:60]).lower()


def _stands_out(header: Header, below: list[Row]) -> bool:
    """Other names show by standing above numbers, or above identifiers of a kind that they are not."""
    if not below or len(header.names) < _usual_width(below) - 1:
        return False
    if header.names[0] == "" and all(header.names[1:]) and counts_up([row.cells[0] for row in below]):
        return True  # R and pandas leave the cell above their row numbers empty
    if _recurs(header, below) or any(is_number(name) or parse(name).namespace for name in header.names[:200]):
        return False
    if header.names in (("x",), ("", "x")):  # R's name for a lone column
        return True
    named = [i for i, name in enumerate(header.names[:3]) if name][:2]  # row names have an empty cell above them
    if "".join(sorted(header.keys[i] for i in named)) in PLACEHOLDERS:
        # R writes no cell above its row names, so the columns may stand one to the right.
        shifts = (0, 1) if named[0] == 0 and len(below[0].cells) == len(header.names) + 1 else (0,)
        return any(_unlike_names(header.names[named[0]], below, [i + shift for i in named]) for shift in shifts)
    if _names_lists(header, below):
        return True
    over_numbers, over_stable = [], []
    for i, name in enumerate(header.names[:200]):
        cells = [row.cells[i] for row in below if i < len(row.cells) and not is_missing(row.cells[i])]
        if cells and not is_missing(name):
            is_word = not re.fullmatch(r"[A-Z0-9][-A-Z0-9]*|[A-Za-z]{2,4}[0-9][-\w]*|.*[0-9][.,][0-9].*", name)
            measured = not all(map(str.isdecimal, cells)) and not re.search("[0-9][.,][0-9]", name)
            over_numbers.append(sum(map(is_number, cells)) >= 0.8 * len(cells) and (is_word or measured))
            over_stable.append(is_word and len(cells) >= 3 and all(parse(cell).namespace for cell in cells))
    # One unreadable score does not make a header of two symbols.
    symbols = len(header.names) == 3 and all(re.fullmatch(r"[A-Z][-A-Z0-9]{2,}", name) for name in header.names[:2])
    return not symbols and (any(over_numbers) or (bool(over_stable) and all(over_stable)))


def _unlike_names(placeholder: str, below: list[Row], columns: list[int]) -> bool:
    """In a toy network V1 and V2 are proteins, like those below them."""
    cells = [row.cells[i] for row in below for i in columns if i < len(row.cells) and row.cells[i]]
    return all(len(cell) > 2 and _stem(cell) != _stem(placeholder) for cell in cells)


def _names_lists(header: Header, below: list[Row]) -> bool:
    """Whether a row has the words that lists are called by, or ordinary words above symbols in capitals."""
    names = [name for name in header.names[:200] if name]
    if all(re.fullmatch(LIST_NAME, column_key(name)) for name in names):
        return len(names) > 1 or names[0].islower()
    cells = [cell for row in below for cell in row.cells[:200] if cell and not is_missing(cell)]
    in_capitals = len(below) > 2 and sum(bool(HUMAN_SYMBOL.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)
    worded = all(re.search("[a-z]{3}|[_ ]", name) and not is_symbol(name) for name in names)
    return len(names) > 1 and len(header.names) >= max(len(row.cells) for row in below) and in_capitals and worded


def _heads_known_proteins(sample: Sample, header: Header, below: list[Row]) -> bool:
    """Lists side by side may be called anything, as HeLa and K562 are, but then by no protein's name."""
    widths = {sum(map(bool, row.cells)) for row in below}
    if not sample.known or len(below) < 3 or max(widths) != len(header.names) or widths in ({1}, {2}):
        return False
    cells = [cell for row in below[:5] for cell in row.cells[:10] if cell]
    if any(is_number(cell) or " " in cell for cell in [*header.names, *cells]) or _recurs(header, below):
        return False
    names = header.names[:10]
    known = list(map(bool, sample.known([*names, *cells])))
    return not any(known[: len(names)]) and sum(known) > 0.8 * len(cells)


def _recurs(header: Header, below: list[Row]) -> bool:
    later = {cell.lower() for row in below if row.cells != list(header.names) for cell in row.cells[:200]}
    return any(name.lower() in later for name in header.names[:2] if name)


def _is_data(header: Header, below: list[Row]) -> bool:
    """No header stands below a row that has the shape of the data and holds its kind of values."""
    if _is_title(header.names, _usual_width(below)):
        return False
    scored = len(header.names) > 2 and any(map(is_number, header.names))
    return scored or _recurs(header, below) or bool(re.fullmatch(r"[A-Za-z]*[0-9][-\w.]*", header.names[0]))


def _is_title(cells: tuple[str, ...], width: int) -> bool:
    return sum(map(bool, cells)) < min(width, 3) or " " in cells[0] or cells[0].endswith(":")


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0] if rows else 0


def _aligned(sample: Sample, header: Header) -> Header:
    """R leaves out the name of the column of row names."""
    widths = {len(row.cells) for row in sample.body(header)}
    ends_unnamed = sample.separator != " " and sample.lines[header.line - 1].endswith(sample.separator)
    shifted = widths == {len(header.names) + 1} and header.names[0] != "" and not ends_unnamed
    return Header(header.line, ("", *header.names)) if shifted else header


def _bare_start(sample: Sample) -> Header:
    rows = sample.rows
    width = _usual_width(rows)
    # Prose is known by contrast with the last row, which is data.
    plain_end = bool(rows) and not _is_prose(rows[-1], width, sample.separator)
    data = (row for row in rows[:_TITLES_WITHIN] if not (plain_end and _is_prose(row, width, sample.separator)))
    first = next(data, None)
    return Header(first.line - 1) if first else sample.start()


def _is_prose(row: Row, width: int, separator: str) -> bool:
    words = re.findall(r"[\w-]+", " ".join(row.cells[:200]))
    symbols = sum(len(word) > 2 and is_symbol(word) for word in words)
    if symbols > 1 and 2 * symbols > len(words):  # "Hits: MCM2, MCM3"
        return False
    if width == 1 and len(words) == 2 and re.search("[0-9]", words[1]) and not _TITLE_WORD.match(words[0]):
        return False  # "Cyclin D1"
    if separator == " ":
        return len(row.cells) != width and any(cell.isalpha() and cell.islower() for cell in row.cells)
    if len(row.cells) > 2 and len(row.cells) >= width and is_number(row.cells[-1]):
        return False
    first = row.cells[0]
    worded = re.search(r"(?:^| )[A-Za-z][a-z]+\b", first) is not None and re.search(r"\w:? +\w", first) is not None
    return (first.endswith(":") and len(row.cells) <= 2) or (worded and len(row.cells) < max(width, 2))
