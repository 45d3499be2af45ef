"""Excel's "Unicode Text", and files of numbers or structures that would pass for edge lists."""

import codecs
import gzip

import pytest

from kb.errors import InputError
from kb.loaders.hits import read_hits
from kb.loaders.parsing import text
from tests.readers.examples import EXAMPLES
from tests.readers.parsed import archive, cells, tsv

EDGES = tsv("source¦target¦note", *(f"TP53¦Aé{number}¦\U0001f9ec" for number in range(20))).replace("\n", "\r\n")
MOVE = "1.000,0.000,-0.002,0.000,1.000,0.000,0.002,0.000,1.000¦-0.298,10.060,0.565"


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_format_may_be_utf16(read, name):
    plain, wide = read(EXAMPLES[name]), read(EXAMPLES[name].encode("utf-16"))
    assert wide.format == name
    assert all(table.equals(wide.tables[key]) for key, table in plain.tables.items())


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda content: archive({"net.txt": content})])
@pytest.mark.parametrize(("mark", "encoding"), [(codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")])
def test_blocks_may_cut_a_character(read, monkeypatch, pack, mark, encoding):
    monkeypatch.setattr(text, "BLOCK_BYTES", 7)
    source = read(pack(mark + EDGES.encode(encoding)))
    assert cells(source, "interactions", "line", "b") == [(number + 2, f"Aé{number}") for number in range(20)]


def test_hits_in_utf16(write):
    hits = read_hits(write("hits.txt", "Gene\tlog2FC\r\nTP53\t2.5\r\nMDM2\t-1\r\n".encode("utf-16")))
    assert hits.table[["identifier", "value"]].to_numpy().tolist() == [["TP53", 2.5], ["MDM2", -1]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (EDGES.encode("utf-16")[:-1], "line 21: is UTF-16 text that is damaged or cut short"),
        ("A\tB\nB\t\ud800C\n".encode("utf-16", "surrogatepass"), "line 2: is UTF-16 text that is damaged"),
        (EDGES.encode("utf-16-le"), "line 1: holds binary data"),
        (codecs.BOM_UTF16_LE, "is empty"),
        ("%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 0.8\n3 1 0.8\n", "line 1: is a Matrix Market"),
        (tsv(f"1tim.pdb.gz¦8tim.pdb.gz¦A,B¦B,A¦0.98¦0.97¦{MOVE}¦0"), "line 1: is a Foldseek-Multimer report"),
        (tsv(f"mine¦other¦A¦B¦0.98¦0.97¦{MOVE}¦0"), "line 1: is a Foldseek-Multimer report"),
        (tsv(f"5o0f2¦5o0d2¦1.000¦1.000¦0.999¦0.992¦1.000¦{MOVE}"), "line 1: is a Foldseek-Multimer report"),
        ('<?xml version="1.0"?>\n<graph label="a" xmlns="http://www.cs.rpi.edu/XGMML">', "export it as GraphML"),
        ('<?xml version="1.0"?>\n<entrySet level="2">', "is PSI-MI XML"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=rf"file\.txt.*{message}"):
        read(content)


def test_the_alignments_beside_a_multimer_report_load(read):
    row = "1tim.pdb.gz_A¦8tim.pdb.gz_B¦0.967¦247¦8¦0¦1¦247¦1¦247¦5.412E-43¦1527¦0"
    assert cells(read(tsv(row)), "similarities", "a", "b", "score") == [("1tim_A", "8tim_B", 1527)]
