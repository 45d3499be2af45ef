"""Properties that hold for any table, and for any damage to a file."""

import csv
import io
import random
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kb.errors import KbError
from kb.loaders.hits import read_hits
from kb.loaders.parsing import text
from kb.loaders.protein_sets import read_sets
from kb.loaders.read import ReadOptions, read_file
from tests.readers.examples import EXAMPLES
from tests.readers.parsed import cells, check_contract

NAMES = st.from_regex(r"[A-Z][A-Z0-9'\"\\<=]{0,5}é?[0-9]", fullmatch=True)
INSERTS = [
    b"\t",
    b"\n",
    b'"',
    b",",
    b";",
    b" ",
    b"|",
    b"#",
    b"-",
    b":",
    b"(",
    b"\xff",
    b"9" * 30,
    "²٣".encode(),
    b"NA",
    b"\r",
]


@settings(max_examples=60)
@given(
    rows=st.lists(st.tuples(NAMES, NAMES, st.integers(1, 1000).map(lambda n: n / 1000)), min_size=1, max_size=6),
    separator=st.sampled_from("\t,; "),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    header=st.booleans(),
    block_bytes=st.integers(20, 200),
)
def test_what_a_csv_writer_wrote_is_read_back(
    tmp_path_factory, rows, separator, line_end, quoting, header, block_bytes
):
    assume(header or any(a != b for a, b, _ in rows))  # two bare columns of the same names are a list
    content, path = io.StringIO(), tmp_path_factory.getbasetemp() / "written.txt"
    writer = csv.writer(content, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([("source", "target", "weight")] * header + rows)
    path.write_bytes(content.getvalue().encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_BYTES", block_bytes)
        source = check_contract(read_file(path))
    assert cells(source, "interactions", "line", "a", "b", "weight") == [
        (n, *row) for n, row in enumerate(rows, 1 + header)
    ]


def damaged(content, chance):
    content = bytearray(content.encode())
    for _ in range(chance.randint(1, 5)):
        at = chance.randrange(len(content) + 1)
        content[at : at + chance.choice([0, 0, 1, 5, 30, 9999])] = chance.choice([b"", *INSERTS])
    return bytes(content)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_damaged_file_adds_up_or_is_refused(write, name):
    chance = random.Random(name)
    for _ in range(3):
        path = write("file.txt", damaged(EXAMPLES[name], chance))
        for options in (ReadOptions(), ReadOptions(format=chance.choice(list(EXAMPLES)), taxon=9606)):
            with suppress(KbError):
                check_contract(read_file(path, options))
    with suppress(KbError):
        hits = read_hits(path)
        assert hits.rows == len(hits) + len(hits.skipped) + sum(hits.filtered.values())
    with suppress(KbError):
        assert all(read_sets(path))
