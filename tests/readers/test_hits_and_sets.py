"""Hit lists and set files, as the commands that take a file read them."""

import json
from dataclasses import asdict

import pytest

from kb.errors import InputError, KbError
from kb.loaders.hits import parse_hits, read_hits
from kb.loaders.options import ReadOptions
from kb.loaders.protein_sets import read_sets
from tests.readers.examples import EXAMPLES
from tests.readers.parsed import reasons, tsv

TABLE = "Gene,log2FC,padj,call\nTP53,2.5,0.001,up\nMDM2,-1.5,0.01,down\nACTB,0.1,0.9,\nGAPDH,NA,NA,\n"


def candidates(hits):
    assert hits.rows == len(hits) + len(hits.skipped) + sum(hits.filtered.values())
    return hits.table["candidates"].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nMDM2\nNA\n",
        "TP53 MDM2 NA",
        "TP53, MDM2,\nNA,",
        "TP53; MDM2; NA",
        "TP53\tMDM2\tNA",
        "Gene symbol\r\nTP53\r\n\r\n MDM2 \r\nNA\r\nTP53",
        "My hits from March\n\nTP53\nMDM2\nNA",
        "- TP53\n- MDM2\n- NA",
        "1. TP53\n2. MDM2\n3. NA",
        "['TP53', 'MDM2', 'NA']",
        '["TP53", "MDM2", "NA"]',
        'c("TP53", "MDM2", "NA")',
        '"","x"\n"1","TP53"\n"2","MDM2"\n"3","NA"',
        "TP53\ttumor protein\nMDM2\tubiquitin ligase\nNA\tion channel",
        "TP53 12\nMDM2 7\nNA 1",
        ",baseMean,log2FoldChange\nTP53,5.5,1.5\nMDM2,6.5,1\nNA,7.5,2",
    ],
)
def test_a_list_however_it_is_typed(text):
    assert candidates(parse_hits(text)) == [["TP53"], ["MDM2"], ["NA"]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("TP53\nCyclin D1\nMDM2\nPARP 1\nEP300", ["TP53", "Cyclin D1", "MDM2", "PARP 1", "EP300"]),
        ("SNF2\nDUR1,2\nADE5,7\nSWI3\nARP7", ["SNF2", "DUR1,2", "ADE5,7", "SWI3", "ARP7"]),
        ("SNF2, SWI3\nARG5,6, ARP7\nARP9", ["SNF2", "SWI3", "ARG5,6", "ARP7", "ARP9"]),
        ("TP53 PARP 1 MDM2 7157 EP300", ["TP53", "PARP 1", "MDM2", "7157", "EP300"]),
    ],
)
def test_a_name_is_not_cut_into_other_genes(text, names):
    assert parse_hits(text).table["identifier"].tolist() == names


def test_a_set_keeps_a_symbol_with_a_comma(write):
    assert list(read_sets(write("sets.txt", "ADE5,7\tADE4\tADE6\nSNF2\tSWI3\tARP7\n"))) == [
        ("ADE4", "ADE5,7", "ADE6"),
        ("ARP7", "SNF2", "SWI3"),
    ]


def test_p_values_as_papers_write_them_are_compared_or_listed():
    cells = ["0.01", "<0.001", "0.02*", "< 0.05", "<0.1", "0.3", "NA", ">0.01", "ns"]
    text = "gene\tpadj\n" + "".join(f"G{i}\t{cell}\n" for i, cell in enumerate(cells))
    hits = parse_hits(text, ReadOptions(where=("padj<0.05",)))
    assert hits.table["identifier"].tolist() == ["G0", "G1", "G2", "G3"]
    assert (hits.skipped["line"].tolist(), hits.filtered) == ([9, 10], {"fails --where": 3})


@pytest.mark.parametrize("header", ["", "Protein IDs\n"])
def test_groups_contaminants_and_dates(header):
    hits = parse_hits(header + "P04637;K7PPA8\nsp|Q00987|MDM2_HUMAN;Q00987-2\nCON__P02768;P02768\nREV__Q09472\n2-Sep\n")
    assert candidates(hits) == [["P04637", "K7PPA8"], ["sp|Q00987|MDM2_HUMAN", "Q00987-2"]]
    assert list(reasons(hits).values()) == ["contaminant", "decoy (reversed sequence)", "symbol turned into a date"]


def test_numbers_are_entrez_ids_only_where_the_header_says_so():
    assert candidates(parse_hits("7157\n007\n44806\n")) == [["7157"], ["007"], ["44806"]]
    assert candidates(parse_hits("Entrez ID\n7157\n")) == [["entrez:7157"]]


def test_conditions_choose_hits_and_leave_a_background():
    hits = parse_hits(TABLE, ReadOptions(where=("padj < 0.05", "|log2FC| > 1")))
    assert candidates(hits) == [["TP53"], ["MDM2"]]
    assert (hits.value_column, hits.table["value"].tolist(), hits.table["line"].tolist()) == (
        "log2FC",
        [2.5, -1.5],
        [2, 3],
    )
    assert hits.detected == [["TP53"], ["MDM2"], ["ACTB"], ["GAPDH"]]
    assert parse_hits(TABLE, ReadOptions(id_column="1", value="PADJ", where=("call=UP",))).table["value"].tolist() == [
        0.001
    ]


def test_an_unfiltered_table_is_all_hits_and_says_so():
    hits = parse_hits(TABLE)
    assert (len(hits), hits.detected) == (4, None)
    assert "--where" in hits.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"value": "fold"}, "line 1: has no column 'fold'; .*log2FC"),
        ({"value": "call"}, "line 2: the value 'up' is not a number"),
        ({"where": ["Gene>1"]}, "line 2: column 'Gene' holds 'TP53'"),
        ({"where": ["padj"]}, "not one condition"),
        ({"where": ["padj<0.05 and log2FC>1"]}, "repeat --where"),
        ({"where": ["padj<small"]}, "not a number"),
    ],
)
def test_options_that_do_not_fit(options, message):
    with pytest.raises(KbError, match=message):
        parse_hits(TABLE, ReadOptions(**options))


def test_maxquant(write):
    hits = read_hits(write("groups.txt", EXAMPLES["maxquant"]), ReadOptions(value="Ratio H/L", where=("Ratio H/L>2",)))
    assert candidates(hits) == [["K7PPA8", "P04637", "TP53"]]
    assert len(hits.detected) == 2
    assert reasons(hits) == {4: "contaminant", 5: "decoy (reversed sequence)", 6: "only identified by site"}


def test_saint():
    hits = parse_hits(EXAMPLES["saint"])
    assert candidates(hits) == [["sp|Q00987|MDM2_HUMAN", "MDM2"], ["Q09472", "EP300"]]
    assert (hits.table["bait"].tolist(), hits.table["value"].tolist(), len(hits.detected)) == (["TP53"] * 2, [40, 9], 3)


@pytest.mark.parametrize("text", [EXAMPLES["gaf"], EXAMPLES["obo"], EXAMPLES["corum"]])
def test_another_kind_of_file_is_no_hit_list(text):
    with pytest.raises(InputError, match="is not a list of hits"):
        parse_hits(text)


def test_options_survive_json():
    options = ReadOptions(taxon=559292, where=("a<1",), min_score=0.5)
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options
    assert options.taxon == 4932


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\tB\nC\tD\n", ["AB", "CD"]),
        ("A B\nC D E\n", ["AB", "CDE"]),
        ("A,B,C\nD,E,F\n", ["ABC", "DEF"]),
        ("A\tB\tC\nD\nE\nF\nG\n", ["ABC", "D", "E", "F", "G"]),
        ("A B C\nD\nE\nF\nG\n", ["ABC", "D", "E", "F", "G"]),
        ("1\t2\n3\t4\t5\n", ["12", "345"]),
        ("A\nB\nC\n", ["ABC"]),
        ("cluster_1: A B\ncluster_2: C D E\n", ["AB", "CDE"]),
        (tsv("first complex¦A¦B", "second complex¦C¦D¦E"), ["AB", "CDE"]),
        (tsv("protein¦cluster", "A¦1", "C¦2", "B¦1"), ["AB", "C"]),
        (tsv("id¦name¦score¦members", "7¦one¦0.5¦A B", "8¦two¦0.4¦C;D;E"), ["AB", "CDE"]),
        (tsv("rank¦name¦match_id¦members", "1¦one¦GO:0016514¦A; B", "2¦two¦GO:0005680¦C; D"), ["AB", "CD"]),
        (tsv("up¦na¦A¦B", "down¦na¦C"), ["AB", "C"]),
    ],
)
def test_set_files(write, text, expected):
    assert ["".join(members) for members in read_sets(write("sets.txt", text))] == expected


@pytest.mark.parametrize("text", [EXAMPLES["gaf"], EXAMPLES["obo"]])
def test_another_kind_of_file_holds_no_sets(write, text):
    with pytest.raises(InputError, match="holds no sets"):
        read_sets(write("sets.txt", text))
