"""The limits of size, nesting and unpacking that docs/formats.md states."""

import gzip
import io
import zipfile

import pytest

from kb.errors import InputError
from kb.loaders.hits import parse_hits
from kb.loaders.parsing.text import Text
from tests.readers.examples import EXAMPLES, mitab_row
from tests.readers.parsed import archive, claims, edges, members, tsv, workbook

CLEAN = tsv("TP53¦MDM2¦0.9", "BRCA1¦BARD1¦0.25", "TP53¦EP300¦0.5")


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("text.MAX_FILE_BYTES", CLEAN * 99, "larger than the limit"),
        ("text.MAX_LINE_BYTES", CLEAN + "x" * 600_000, "line 4: is longer than the limit"),
        ("archives.EXPANSION_FROM", gzip.compress(b"A B\n" * 3_000_000), "unpacks to over 200 times"),
        ("tally.MAX_KEPT_ROWS", CLEAN * 99, "more than the limit of 100 rows"),
        ("workbook.MAX_WORKBOOK_BYTES", workbook(data=[["A", "B"]]), "the limit for a workbook"),
        ("workbook._MAX_ROWS", workbook(data=[["A", "B"]] * 101), "sheet 'data' has more than Excel's limit of 100"),
    ],
    ids=["size", "line", "expansion", "rows", "workbook", "sheet rows"],
)
def test_limits(read, monkeypatch, limit, content, message):
    monkeypatch.setattr(f"kb.loaders.parsing.{limit}", 100)
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_member_that_expands_too_far_is_refused_before_it_is_unpacked(write, read, monkeypatch, compression):
    monkeypatch.setattr("kb.loaders.parsing.archives.EXPANSION_FROM", 100)
    content = archive({"large.txt": "A B\n" * 250_000, "small.txt": CLEAN}, compression)
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        Text.open(write("both.zip", content), "large")
    assert len(edges(read(content, sheet="small"))) == 3


def test_a_damaged_lzma_member_is_refused(read):
    content = archive({"net.txt": CLEAN}, zipfile.ZIP_LZMA)
    with pytest.raises(InputError, match="is damaged"):
        read(content[:46] + b"\xff" * 8 + content[54:])


def workbook_of(rows, shared=""):
    """A workbook with these rows of XML, and one shared string."""
    with zipfile.ZipFile(io.BytesIO(workbook())) as empty:
        parts = {name: empty.read(name).decode() for name in empty.namelist()}
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listed)
    parts["xl/sharedStrings.xml"] = f"<sst {space}><si><t>{shared}</t></si></sst>"
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    return archive(parts)


@pytest.mark.parametrize(
    "content",
    [
        workbook_of(" " * 3_000_000),
        workbook_of("<row>" + '<c t="s"><v>0</v></c>' * 100 + "</row>", "x" * 30_000),
        workbook_of("".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 200))),
    ],
    ids=["XML", "one string in many cells", "far columns"],
)
def test_a_workbook_that_expands_too_far_is_refused(read, monkeypatch, content):
    monkeypatch.setattr("kb.loaders.parsing.archives.EXPANSION_FROM", 100)
    with pytest.raises(InputError, match="unpacks to over 200 times its size: save the sheet as text"):
        read(content)


def test_skipped_rows_beyond_the_limit_are_only_counted(read, monkeypatch):
    monkeypatch.setattr("kb.loaders.parsing.tally.MAX_LISTED_ROWS", 1)
    source = read(CLEAN + tsv("A¦B¦0", "C¦D¦-1"))
    assert (source.skipped["reason"].tolist(), source.filtered) == (["zero score"], {"negative score": 1})


@pytest.mark.parametrize("header", ["", "Gene\n"])
def test_a_hit_list_is_whole_up_to_the_limit_whatever_its_blank_lines(monkeypatch, header):
    monkeypatch.setattr("kb.loaders.parsing.hits.MAX_HITS", 3)
    text = header + "TP53\n\nMDM2\n\nEP300\n\n"
    assert len(parse_hits(text)) == 3
    with pytest.raises(InputError, match="more than the limit of 3 hits"):
        parse_hits(text + "BRCA1\n")


def obo(links):
    """Term n has the n-th of these lines."""
    return "".join(
        f"[Term]\nid: GO:{n:07}\nname: term\nnamespace: biological_process\n{link}\n" for n, link in enumerate(links)
    )


def test_an_ontology_may_be_100_links_deep(read):
    chain = ["", *(f"is_a: GO:{n:07}" for n in range(101))]
    assert len(read(obo(chain[:-1])).tables["links"]) == 100
    with pytest.raises(InputError, match="line 506: GO:0000101 lies deeper than the limit of 100"):
        read(obo(chain))


@pytest.mark.parametrize("links", [["is_a: GO:0000000"], ["is_a: GO:0000001", "relationship: part_of GO:0000000"]])
def test_an_ontology_with_a_cycle_is_refused(read, links):
    with pytest.raises(InputError, match="line 1: GO:0000000 is its own ancestor"):
        read(obo(links))


def test_replacements_in_a_circle_lead_nowhere(read):
    circle = [f"is_obsolete: true\nreplaced_by: GO:{n:07}" for n in (2, 1)]
    assert read(obo(["", *circle])).tables["redirects"].empty


def test_a_complex_has_a_limited_number_of_parts_at_any_depth(read, monkeypatch):
    monkeypatch.setattr("kb.loaders.readers.complex_portal.MAX_PARTS", 4)
    header = EXAMPLES["complex-portal"].splitlines()[0]
    nested = [f"CPX-{n}¦level {n}¦9606¦P0463{n}(1)|CPX-{n + 1}(1)" for n in range(3)]
    assert members(read(tsv(header, *nested[1:])))["level 1"] == ["P04631", "P04632"]
    with pytest.raises(InputError, match="CPX-0 has more than the limit of 4 parts"):
        read(tsv(header, *nested))


def test_a_long_run_of_spaces_in_a_uniprot_entry(read):
    padded = EXAMPLES["uniprot-flat"].replace("D6VSF4;", " " * 1_000_000 + "D6VSF4;")
    assert claims(read(padded), "P05453") == claims(read(EXAMPLES["uniprot-flat"]), "P05453")


def test_an_interactor_of_very_many_identifiers(read):
    others = "|".join([*(f"refseq:NP_{n}" for n in range(10_000)), *(f"uniprotkb:P{n:05}" for n in range(10_000))])
    source = read(tsv(mitab_row("intact:EBI-1", "uniprotkb:Q00987", alt=f"{others}¦-")))
    assert edges(source) == [("P00000", "Q00987", 1)]
