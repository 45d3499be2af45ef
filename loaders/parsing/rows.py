"""The rows of a delimited file, in batches of text columns indexed by line."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from kb.core.formulas import MAYBE_DEFUSED, is_comment
from kb.errors import InputError
from kb.loaders.parsing.sample import MAX_COLUMNS, Header, Sample, quoted_cells, split_cells
from kb.loaders.parsing.text import split_lines

REST = 1 << 30  # REST + n stands for all cells from position n on, joined by tabs
_MAX_LINES_A_CELL = 50
_GATHERED_ROWS = 200_000
Item = TypeVar("Item")


class Block(NamedTuple):
    lines: NDArray[np.int64]
    cells: dict[int, pa.ChunkedArray]  # by position


@dataclass
class Floor:
    """Drops rows with a positive number below `value` in a column before anything else is spent on them."""

    position: int
    value: float
    dropped: int = 0

    def sift(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """What is left of each block is gathered, since every batch has a fixed cost."""
        gathered: list[Block] = []
        for block in blocks:
            gathered.append(self._high_enough(block))
            if sum(len(part.lines) for part in gathered) >= _GATHERED_ROWS:
                yield _joined(gathered)
                gathered = []
        if gathered:
            yield _joined(gathered)

    def _high_enough(self, block: Block) -> Block:
        try:
            numbers = pc.cast(block.cells[self.position], pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            return block
        keep = ~((numbers > 0) & (numbers < self.value))
        mask, lines = pa.array(keep), block.lines[keep]
        self.dropped += len(keep) - len(lines)
        return Block(lines, {position: column.filter(mask) for position, column in block.cells.items()})


def read_rows(
    sample: Sample, header: Header, columns: Mapping[str, int | None], floor: Floor | None = None
) -> Iterator[pd.DataFrame]:
    """The chosen columns, trimmed. A column that is None, or that a row lacks, is empty text.

    Blank lines and comments are not rows.
    """
    blocks = _split_blocks(sample, header, sorted({0, *(i for i in columns.values() if i is not None)}))
    for lines, cells in _one_ahead(floor.sift(blocks) if floor else blocks):
        if len(lines):
            text = {position: pd.array(column, dtype="str") for position, column in cells.items()}
            chosen = {name: "" if position is None else text[position] for name, position in columns.items()}
            yield pd.DataFrame(chosen, index=lines, copy=False)


def _split_blocks(sample: Sample, header: Header, positions: list[int]) -> Iterator[Block]:
    ragged = positions[-1] >= REST
    narrowest = min((len(row.cells) for row in sample.body(header)[:-1]), default=len(header.names))
    for first, block in _one_ahead(sample.text.blocks()):
        if (above := header.line - first + 1) > 0:
            block, first = b"".join(block.split(b"\n", above)[above:]), header.line + 1
        if not block:
            continue
        if not block.endswith(b"\n") and not ragged:
            _refuse_if_cut(sample, block, first, narrowest)
        if not ragged and (cells := _split_regular(block, sample.separator, positions)):
            yield Block(np.arange(first, first + len(cells[0])), cells)
        else:
            yield _split_irregular(split_lines(block), first, sample.separator, positions)


def _joined(blocks: list[Block]) -> Block:
    chunks = {i: [chunk for block in blocks for chunk in block.cells[i].chunks] for i in blocks[0].cells}
    cells = {i: pa.chunked_array(parts, pa.large_string()) for i, parts in chunks.items()}
    return Block(np.concatenate([block.lines for block in blocks]), cells)


def _one_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Make the next item while this one is used, so that unpacking, parsing and filtering overlap."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def _refuse_if_cut(sample: Sample, block: bytes, first: int, narrowest: int) -> None:
    lines = split_lines(block)
    width = len(split_cells(lines[-1], sample.separator))
    if width < narrowest and lines[-1].strip() and not is_comment(lines[-1]):
        cause = f"ends in the middle of a row, after {width} of {narrowest} columns: the file is cut short"
        raise InputError(sample.path, cause, first + len(lines) - 1)


def _split_regular(block: bytes, separator: str, positions: list[int]) -> dict[int, pa.ChunkedArray] | None:
    """Arrow's parser, many times faster than Python, for a block whose every line is a row of the same width."""
    width = len(split_cells(block[: block.find(b"\n")].decode(errors="replace"), separator))
    spaced = separator == " "
    if not 0 < width <= MAX_COLUMNS or (spaced and (b"\t" in block or not block.isascii())):
        return None
    names = [str(position) for position in positions if position < width]
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=list(map(str, range(width)))),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(
                include_columns=names, column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if b'"' in block and (len(table) != block.count(b"\n") or f'{separator} "'.encode() in block):
        return None
    cells = {int(name): table[name] for name in names}
    if not spaced and (b" " in block or separator != "\t" or not block.isascii()):
        cells = {position: pc.utf8_trim_whitespace(column) for position, column in cells.items()}
    # An empty first cell may be a blank row, and any empty cell between spaces is a run of them.
    if any(pc.min(pc.binary_length(cells[i])).as_py() == 0 for i in (cells if spaced else [0])):
        return None
    if any(mark.encode() in block and pc.any(pc.starts_with(cells[0], mark)).as_py() for mark in "#!`"):
        return None
    if b"'" in block and any(pc.any(pc.match_substring_regex(c, MAYBE_DEFUSED)).as_py() for c in cells.values()):
        return None
    for position in set(positions) - set(cells):
        cells[position] = pa.chunked_array([pa.repeat(pa.scalar("", pa.large_string()), len(table))])
    return cells


def _split_irregular(lines: list[str], first: int, separator: str, positions: list[int]) -> Block:
    numbers, rows, resume = [], [], 0
    for offset, line in enumerate(lines):
        if offset < resume or is_comment(line):
            continue
        cells = split_cells(line, separator)
        if line.count('"') % 2 and not quoted_cells(line, separator):
            cells, resume = _with_line_breaks(lines, offset, separator) or (cells, 0)
        if any(cells):
            numbers.append(first + offset)
            rows.append([cells[i] if i < len(cells) else _beyond(cells, i) for i in positions])
    columns = [pa.chunked_array([[row[i] for row in rows]], pa.large_string()) for i in range(len(positions))]
    return Block(np.array(numbers, np.int64), dict(zip(positions, columns, strict=True)))


def _beyond(cells: list[str], position: int) -> str:
    return "\t".join(cells[position - REST :]).strip() if position >= REST else ""


def _with_line_breaks(lines: list[str], start: int, separator: str) -> tuple[list[str], int] | None:
    """The row whose quoted cell runs over several lines, and where the next row starts."""
    quotes = lines[start].count('"')
    for end in range(start + 1, min(start + _MAX_LINES_A_CELL, len(lines))):
        if (quotes := quotes + lines[end].count('"')) % 2 == 0:
            cells = quoted_cells(" ".join(lines[start : end + 1]), separator)
            # Two stray quotes would swallow the rows between them, tabs and all.
            return (cells, end + 1) if cells and not any("\t" in cell for cell in cells) else None
    return None
