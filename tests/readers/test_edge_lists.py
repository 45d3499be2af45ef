"""Edge lists as people save and type them."""

import gzip

import pytest

from kb.errors import InputError, KbError
from tests.readers.parsed import archive, cells, edges, reasons, tsv, workbook

CLEAN = tsv("TP53¦MDM2¦0.9", "BRCA1¦BARD1¦0.25", "TP53¦EP300¦0.5")
HEADER = "protein_a\tprotein_b\tscore\n"
EXPECTED = [("TP53", "MDM2", 0.9), ("BRCA1", "BARD1", 0.25), ("TP53", "EP300", 0.5)]
LINES = CLEAN.splitlines()
SPELLINGS = {
    "header": HEADER + CLEAN,
    "unknown header": "left\tright\tgoodness\n" + CLEAN,
    "letters as header": "A\tB\tweight\n" + CLEAN,
    "commented header": "# made by hand\n#" + HEADER + CLEAN,
    "title": "Table S2: interactions, by score\n\n" + CLEAN,
    "title and header": "Table S2\nExported:\t2024-01-01\n\n" + HEADER + CLEAN,
    "comments": f"# one\n{LINES[0]}\n# two\tthree\tfour\n{LINES[1]}\n{LINES[2]}\n",
    "long preamble": "# note\n" * 3000 + HEADER + CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": (HEADER + CLEAN).replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\n\n \n\t\t\n"),
    "no final line end": CLEAN.strip(),
    "commas": CLEAN.replace("\t", ", "),
    "spaces": CLEAN.replace("\t", "   "),
    "decimal comma": CLEAN.replace(".", ","),
    "decimal comma and semicolons": (HEADER + CLEAN).replace(".", ",").replace("\t", ";"),
    "decimal comma and spaces": CLEAN.replace(".", ",").replace("\t", " "),
    "quotes": "".join('"' + line.replace("\t", '","') + '"\n' for line in LINES),
    "padded cells": CLEAN.replace("\t", " \t\u00a0"),
    "pandas index": "\t" + HEADER + "".join(f"{i}\t{line}\n" for i, line in enumerate(LINES)),
    "R row names": "left right score\n"
    + "".join(f'"{i + 1}" {line}\n'.replace("\t", " ") for i, line in enumerate(LINES)),
    "columns reversed": "".join("\t".join(line.split()[::-1]) + "\n" for line in (HEADER + CLEAN).splitlines()),
    "a column of words": CLEAN.replace("\n", "\tY2H\n"),
    "joined files": HEADER + LINES[0] + "\n\ufeff" + HEADER + "\n".join(LINES[1:]),
    "tabs and spaces": CLEAN.replace("\t", " ", 3),
    "protein groups": CLEAN.replace("MDM2", "MDM2;MDM4") + "CON__P02768\tTP53\t1\n",
    "other kinds of link": CLEAN.replace("\n", "\tphysical\n") + "CDK1\tWEE1\t1\tgenetic\n",
    "totals": HEADER + CLEAN + "Total\t\t1.65\n",
    "thousandths": CLEAN.replace("0.9", "900").replace("0.25", "250").replace("0.5", "500"),
    "Windows-1252 in a comment": b"# 5 \xb5M\n" + CLEAN.encode(),
    "gzip under any name": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_same_graph_as_the_clean_file(read, spelling):
    assert edges(read(SPELLINGS[spelling])) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "A B\nB C\nC A\n",
        "A B\nC D\n",
        "A B\n",
        "a b\nb c\n",
        "a b\nc d\n",
        "A,B,0.5\nB,C,0.9\nb,a,0.7\nC,C,1\n",
        "P1 P2\nP3 P4\n",
        "p1 p2\np2 p3\n",
        "gene1 gene2\ngene3 gene4\n",
        "geneA geneB\ngeneC geneD\n",
        "protein_1 protein_2 0.5\nprotein_2 protein_3 0.5\n",
        "node1 node2\nnode2 node3\nnode1 node3\n",
        "ID1 ID2\nTP53 MDM2\n",
        "1 2\n2 3\n",
        "1,2,1\n2,3,5\n",
        "7157 4193 900\n672 580 950\n",
        "Sup35 Sup45\nYDR172W YBR143C\nYAL001C YBR123C\nYAL001C YDR362C\n",
        "TP53 P04637\nTP53 Q00987\nTP53 Q09472\n",
        "NAN NA\nnull 007\nNone TRUE\n",
        "TP53 MDM2 physical\nBRCA1 BARD1 physical\n",
        "O'Brien\t<script>\n=cmd\tback\\slash\n5\"UTR\t3'end\n",
    ],
)
def test_every_row_of_a_small_network_is_an_edge(read, text):
    written = [tuple(line.replace(",", " ").split()[:2]) for line in text.splitlines()]
    assert cells(read(text), "interactions", "a", "b") == written


@pytest.mark.parametrize(
    "header",
    [
        "a b",
        "source target",
        "from to",
        "Bait Prey",
        "V1 V2",
        "id1 id2",
        "geneA geneB",
        "#node1 node2",
        "Protein1 Protein2",
        "protein partner",
        "Gene Gene",
    ],
)
def test_header_of_an_unweighted_list(read, header):
    assert edges(read(f"{header}\nTP53 MDM2\nBRCA1 BARD1\n")) == [("TP53", "MDM2", 1), ("BRCA1", "BARD1", 1)]


def test_a_stray_word_is_noted_but_many_wide_lines_below_the_sample_are_refused(read):
    pairs = "".join(f"A{i} B{i}\n" for i in range(1100))
    source = read("X1 Y1 CHECK\n" + pairs)
    assert (source.format, source.notes[1:]) == (
        "edges",
        ["Stray third columns (1, the first on line 1) were not read."],
    )
    with pytest.raises(InputError, match="line 1101: has a third column"):
        read(pairs + "A B C\n" * 100)


def test_repeats_and_self_pairs_are_left_for_the_graph_to_merge(read):
    assert edges(read("A B 0.5\nB A 0.7\nA A 1\n")) == [("A", "B", 0.5), ("B", "A", 0.7), ("A", "A", 1)]


def test_each_unusable_score_has_its_reason(read):
    scores = ["NA", "0.5", "", "0", "-1", "inf", "high", "nan", "1e-300"]
    source = read(tsv(*(f"A{i}¦B¦{score}" for i, score in enumerate(scores))))
    assert list(reasons(source).values()) == [
        "no score",
        "no score",
        "zero score",
        "negative score",
        "infinite score",
        "score is not a number",
        "no score",
    ]
    assert edges(source) == [("A1", "B", 0.5), ("A8", "B", 1e-30)]


def test_large_scores_are_scaled_kept_and_said(read):
    source = read("A B 20\nB C 5\n")
    assert cells(source, "interactions", "weight", "score") == [(1, 20), (0.25, 5)]
    assert "divided by 20" in source.notes[1]


@pytest.mark.parametrize("minimum", [0.5, 2000])
def test_scale_does_not_depend_on_the_minimum_or_on_blocks(read, monkeypatch, minimum):
    monkeypatch.setattr("kb.loaders.parsing.text.BLOCK_BYTES", 8)
    source = read("A B 1\nB C 900\nC D 2000\nD E 4000\n", min_score=minimum)
    assert edges(source) == [("C", "D", 0.5), ("D", "E", 1)]


@pytest.mark.parametrize("score", ["1,725", "1.725"])
def test_a_mark_that_may_stand_for_thousands_is_refused(read, score):
    with pytest.raises(InputError, match=r"line 2: .* decimals or thousands"):
        read(tsv("A¦B¦950", f"B¦C¦{score}"))


def test_numbers_that_are_no_score(read):
    for text in ("source,target,p_value\nA,B,0.001\n", "A\tB\t16429126\n"):
        source = read(text)
        assert edges(source) == [("A", "B", 1)]
        assert "--weight-column" in source.notes[0]


def test_choosing_a_score_and_rows(read):
    text = tsv("bait¦prey¦mist_score¦z_score¦cell", "A¦B¦0.5¦0.1¦HeLa", "A¦C¦0.7¦0.2¦U2OS")
    with pytest.raises(InputError, match="several scores"):
        read(text)
    assert edges(read(text, weight_column="Z score", where=["cell=hela"])) == [("A", "B", 0.1)]
    assert edges(read(text, weight_column="none"))[0] == ("A", "B", 1)


def test_dates_are_reported_with_the_likely_gene(read):
    source = read(CLEAN + tsv("2-Sep¦TP53¦1", "TP53¦44806¦1", "1-Mar¦TP53¦1", "SEPT2¦OCT4¦1", "SEP15¦DEC1¦1"))
    assert reasons(source) == dict.fromkeys([4, 5, 6], "symbol turned into a date")
    assert [text.partition("probably ")[2][:5] for text in source.skipped["text"]] == ["SEPT2", "SEPT2", "MARCH"]


def test_a_day_number_among_numbers_is_an_entrez_id(read):
    assert len(edges(read("44806 7157\n7157 4193\n"))) == 2


def test_workbook_lines_are_its_row_numbers(read):
    from datetime import datetime

    rows = [["My screen, 2024"], [], HEADER.split(), *EXPECTED, [datetime(2022, 9, 2), "TP53", 1]]
    source = read(workbook(README=[["See the next sheet"]], data=rows))
    assert (edges(source), reasons(source)) == (EXPECTED, {7: "symbol turned into a date"})


@pytest.mark.parametrize(
    "content",
    [
        workbook(old=[["A", "B"]], new=EXPECTED),
        archive({"old.tsv": "A B\n", "d/new.tsv": CLEAN, "__MACOSX/d/._new.tsv": "x"}),
    ],
    ids=["xlsx", "zip"],
)
def test_one_of_several_sheets_or_files_must_be_chosen(read, content):
    with pytest.raises(InputError, match=r"holds 2 .*--sheet"):
        read(content)
    assert edges(read(content, sheet="new")) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        (HEADER, "has no data rows"),
        ("# nothing\n", "has no data rows"),
        ("\n<!DOCTYPE html>\n<html><body>404 Not Found</body></html>", "line 2: is an HTML or XML page"),
        ('{"error": "not found"}', "line 1: is JSON"),
        ("404: Not Found\n", "line 1: holds only a server's error"),
        ("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\n1\t5\trs1\n", "holds variants"),
        ("@r1\nACGT\n+\nIIII\n", "holds variants, reads"),
        ("\tA\tB\tC\nA\t0\t1\t0\nB\t1\t0\t1\nC\t0\t1\t0\n", "is a matrix"),
        ("import os\ndef f(x):\n    return x + 1\n", "no format"),
        ("GO:0005634\nGO:0003677\n", "no format"),
        (bytes(range(256)), "line 1: holds binary data"),
        (CLEAN.encode("utf-32"), "is UTF-32 text"),
        (CLEAN[:-9], "line 3: .* cut short"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        (archive({"net.tsv": CLEAN})[:-30], "damaged or cut short"),
        ("Dear colleague,\nplease find the data attached.\nWith best wishes\n", "line 1: .* no format"),
        ("TP53\t12\nMDM2\t7\n", "line 1: .* no format"),
    ],
)
def test_refusals_name_file_and_cause(read, content, message):
    with pytest.raises(InputError, match=rf"file\.txt.*{message}"):
        read(content)


def test_a_named_format_that_does_not_fit_is_refused(read):
    with pytest.raises(InputError, match="line 1: no row can be read as gaf"):
        read(CLEAN, format="gaf")
    with pytest.raises(KbError, match=r"not a format: choose from .*edges"):
        read(CLEAN, format="tsv2")


def test_a_cell_of_several_names_is_no_protein_and_an_affinity_no_score(read):
    source = read(tsv("bait¦prey¦Kd (nM)", "TP53¦MDM2, USP7¦5", "TP53¦EP300¦900", "TP53¦ATM¦3"))
    assert source.tables["interactions"][["b", "weight"]].to_numpy().tolist() == [["EP300", 1], ["ATM", 1]]
    assert source.skipped["reason"].tolist() == ["several names in one cell"]
