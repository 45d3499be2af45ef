"""The table writers, against pandas and json doing the same a cell at a time."""

import json

import numpy as np
import pandas as pd
import pytest

from kb.output import rows_text
from kb.output.tables import flat, plain, table_bytes

TABLE = pd.DataFrame(
    {
        "text": pd.array(['a,"b"\tc', None, "β\nδ", "", "a"], "str"),
        "kind": pd.Categorical(["x", "y", None, "x", "x"]),
        "count": [1, 2, 3, 1, -5],
        "some": pd.array([1, None, 3, 3, 0], "Int64"),
        "score": [0.1, np.nan, 1e-7, 1.0, np.inf],
        "weight": np.float32([0.9, 0.9, np.nan, 1, 0.25]),
        "flag": [True, False, True, True, False],
        "mixed": pd.Series([1, 1.0, True, None, "1"], dtype=object),
        "lists": pd.Series([["a", "b"], [], None, [{"k": [1]}], np.array([1.5])], dtype=object),
    }
)


@pytest.mark.parametrize("table", [TABLE, TABLE[["text"]], TABLE[:0]])
def test_text_written_in_pieces_is_what_the_libraries_write(table, monkeypatch):
    monkeypatch.setattr(rows_text, "ROWS_AT_ONCE", 2)
    for file_format, separator in (("csv", ","), ("tsv", "\t")):
        expected = flat(table).to_csv(sep=separator, index=False, lineterminator="\n")
        assert table_bytes(table, file_format).decode() == expected
    assert table_bytes(table, "json").decode() == json.dumps(plain(table), indent=2, ensure_ascii=False) + "\n"


def test_a_formula_stays_text_in_cells_lists_and_headers():
    table = pd.DataFrame({"=head": ["=1+1", "-2"], "kind": pd.Categorical(["@x", "-"]), "list": [["+A1", "b"], []]})
    assert table_bytes(table).decode() == "'=head\tkind\tlist\n'=1+1\t'@x\t'+A1; b\n-2\t-\t\n"
