"""The kind and the columns of people's own tables are chosen from their values."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.errors import InputError
from kb.loaders.hits import parse_hits, read_hits
from kb.loaders.protein_sets import read_sets
from kb.loaders.read import ReadOptions, read_file, without_options
from tests.readers.examples import EXAMPLES
from tests.readers.parsed import cells, edges, members, reasons, tsv

GENES = ["SMARCA4", "SMARCB1", "SMARCC1", "SMARCC2", "SMARCD1", "SMARCE1", "ARID1A", "ACTL6A"]
OTHERS = ["GAPDH", "TUBB", "ENO1", "PKM", "LDHA", "ALDOA", "PGK1", "TPI1"]
ACCESSIONS = ["P51532", "Q12824", "Q92922", "Q8TAQ2", "Q96GM5", "Q969G3", "O14497", "O96019"]
ENTREZ = ["6597", "6598", "6599", "6601", "6602", "6605", "8289", "86"]
PEPTIDES = ["AAGLSEKR", "MLPEQSTR", "VVDLMAHMASK", "LLQDFFNGK", "TTPSYVAFTDTER", "NQVAMNPK", "IINEPTAK", "FEELNADLFR"]
NEXT, SCORES = [*GENES[1:], GENES[0]], [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2]
HALVES = [0, 0, 0, 0, 1, 1, 1, 1]
IDS = {name: [f"id{i}"] for names in (GENES, ACCESSIONS, ENTREZ) for i, name in enumerate(names)}
IDS |= {name: [name] for name in OTHERS}


def known(names):
    return [IDS.get(name, []) for name in names]


def table(columns, header=True):
    rows = [list(columns)] * header + list(zip(*columns.values(), strict=True))
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


# Each with what it must be read as: the proteins of a list, the sets, or the edges.
TABLES = [
    ({"Gene": GENES}, {"file": GENES}),
    ({"whatever": GENES, "log2FC": SCORES}, {"file": GENES}),
    ({"Protein ID": ACCESSIONS, "Gene Names": GENES, "Intensity": SCORES}, {"file": ACCESSIONS}),
    ({"Sequence": PEPTIDES, "acc": ACCESSIONS, "log2FC": SCORES}, {"file": ACCESSIONS}),
    ({"Entrez": ENTREZ, "log2FC": SCORES}, {"file": [f"entrez:{number}" for number in ENTREZ]}),
    ({"gene": GENES, "pathway": [f"way {n}" for n in HALVES]}, {"way 0": GENES[:4], "way 1": GENES[4:]}),
    ({"bait": GENES, "prey": NEXT, "score": SCORES}, list(zip(GENES, NEXT, SCORES, strict=True))),
    ({"left": GENES, "right": NEXT, "confidence": SCORES}, list(zip(GENES, NEXT, SCORES, strict=True))),
]
ADDITIONS = {
    "row numbers": (["", "No", "id", "Protein Group", "Rank"], lambda chance: range(12, 20)),
    "counts": (["Peptides", "Spectra", "A", "B", "Protein", "q7"], lambda chance: chance.choices(range(1, 9000), k=8)),
    "flags": (["Significant", "selected", "imputed", "target"], lambda chance: chance.choices(["TRUE", "FALSE"], k=8)),
    "measurements": (["A", "B", "LFQ_1", "1", "2", "p1", "p2"], lambda chance: [chance.random() * 1e6 for _ in GENES]),
}


@settings(max_examples=80)
@given(st.sampled_from(TABLES), st.lists(st.sampled_from(list(ADDITIONS)), max_size=5), st.integers(0, 10**6))
def test_the_choice_survives_other_columns_and_any_order(tmp_path_factory, example, additions, seed):
    (columns, expected), chance = example, random.Random(seed)
    added = {chance.choice(ADDITIONS[kind][0]): list(ADDITIONS[kind][1](chance)) for kind in additions}
    everything = list((added | columns).items())
    chance.shuffle(everything)
    (path := tmp_path_factory.getbasetemp() / "file.tsv").write_text(table(dict(everything)))
    for ask in (None, known):
        source = read_file(path, known=ask)
        if isinstance(expected, dict):
            assert members(source) == expected
            assert sorted(read_hits(path, known=ask).table["identifier"]) == sorted(sum(expected.values(), []))  # noqa: RUF017
        else:
            assert {(frozenset(edge[:2]), edge[2]) for edge in edges(source)} == {
                (frozenset(edge[:2]), edge[2]) for edge in expected
            }


@pytest.mark.parametrize(
    "text",
    [
        "MCM2; MCM3\nMCM4; PCNA",
        "MCM2;MCM3\nMCM4\nPCNA",
        "MCM2\tMCM3\nMCM4\tPCNA",
        "MCM2|MCM3|MCM4|PCNA",
        "MCM2/MCM3/MCM4 + PCNA",
        "MCM2, MCM3, MCM4, and PCNA.",
        "Hits: MCM2, MCM3\nMCM4, PCNA",
        "MCM2 MCM3\nMCM4\nPCNA\nPCNA\nPCNA",
        "Genes\nMCM2; MCM3\nMCM4\nPCNA",
        "We found MCM2, MCM3 and MCM4 with PCNA in the pull-down.",
    ],
)
def test_no_typed_name_vanishes(text):
    hits = parse_hits(text)
    assert hits.table["identifier"].tolist() == ["MCM2", "MCM3", "MCM4", "PCNA"]
    assert hits.rows == len(hits) + len(hits.skipped) + sum(hits.filtered.values())


def test_what_is_no_hit_in_a_list_is_counted():
    hits = parse_hits("My hits from March\n\nCyclin D1\nP04637;K7PPA8\nMDM2\nEGFR\nEP300")
    assert (len(hits), reasons(hits)) == (5, {1: "title"})
    assert hits.notes == ["Read as a list of names.", "Protein groups (1) count as one hit each."]
    assert len(parse_hits("Cyclin D1\nTP53\nMDM2")) == 3


@pytest.mark.parametrize("cell", ["TP53|7157", "TP53 (7157)", "TP53_S15", "TP53|ENSG00000141510.3"])
def test_a_symbol_with_an_addition_is_tried_without_it(cell):
    assert parse_hits(f"gene\tlog2FC\n{cell}\t1.5\n").table["candidates"].tolist() == [[cell, "TP53"]]


@pytest.mark.parametrize(
    "text",
    [
        table({"treated": GENES, "control": OTHERS}),
        table({"WT": GENES, "KO": OTHERS}),
        table({"A": GENES[:5] + [""] * 3, "B": OTHERS}).replace("\t", ","),
        table({"bait_1": GENES, "bait_2": OTHERS[:5] + ["NA"] * 3}),
    ],
)
def test_lists_side_by_side_are_sets(read, write, text):
    lists = members(read(text))
    assert [names[:5] for names in lists.values()] == [GENES[:5], OTHERS[:5]]
    assert read_sets(write("lists.txt", text)).sizes.sum() == len(parse_hits(text)) == sum(map(len, lists.values()))


def test_the_knowledge_base_tells_headings_and_labels_from_proteins(write):
    lists = write("lists.txt", table({"HELA": GENES, "K562": OTHERS, "A549": GENES[:4] + OTHERS[:4]}))
    assert list(members(read_file(lists, known=known))) == ["HELA", "K562", "A549"]
    probes = write("probes.txt", table({"spot": [f"PRB{i}" for i in range(8)], "annotation": GENES, "x": SCORES}))
    assert members(read_file(probes, known=known)) == {"probes": GENES}
    both = write("both.txt", table({"id1": ACCESSIONS, "id2": GENES}))
    assert "interactions" not in read_file(both, known=known).tables


@pytest.mark.parametrize(
    ("text", "formats"),
    [
        (table({"liver": GENES, "brain": OTHERS}), ["edges", "lists"]),
        (table({"liver": GENES, "brain": GENES[4:] + OTHERS[:4]}), ["edges", "lists"]),
        (table({"a": [f"SETA{n}" for n in HALVES], "b": GENES}, header=False), ["edges", "labels"]),
    ],
)
def test_a_close_call_asks_and_each_answer_works(write, text, formats):
    path = write("file.txt", text)
    with pytest.raises(InputError, match="could be") as refusal:
        read_file(path, known=known)
    answers = re.findall(r"--format (\w+)(?: --value (\d))?", refusal.value.cause)
    assert [read_file(path, ReadOptions(name, value=value or None)).format for name, value in answers] == formats
    assert set(GENES) <= set(read_hits(path, known=known).table["identifier"])
    with pytest.raises(InputError, match=r"could be[^-]*no option applies") as refusal, without_options():
        read_file(path, known=known)
    assert "--" not in refusal.value.cause


@pytest.mark.parametrize("name", ["edges", "sif", "mitab", "string-links", "bioplex", "predicted-pairs"])
def test_a_network_is_a_list_of_its_proteins_to_a_command_that_wants_hits(read, write, name):
    proteins = {protein for edge in edges(read(EXAMPLES[name])) for protein in edge[:2]}
    assert set(parse_hits(EXAMPLES[name]).table["identifier"]) == proteins
    assert len(read_sets(write("file.txt", EXAMPLES[name]))) == 1


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ({"gene": GENES, "cluster": HALVES, "avg_log2FC": SCORES}, "gene_set"),
        ({"gene": GENES, "module": ["blue"] * 4 + ["red"] * 4}, "gene_set"),
        ({"from": [f"hsa0411{n}" for n in HALVES], "to": GENES}, "gene_set"),
        ({"gene": GENES, "complex": HALVES}, "complex"),
        ({"ID": ["x_1", "x_2"], "geneID": ["/".join(GENES[:4]), "/".join(GENES[4:])]}, "gene_set"),
        ({"Cluster": [1, 2], "Members": [" ".join(GENES[:4]), " ".join(GENES[4:])]}, "predicted_complex"),
        ({"complex": [1, 2], "score": [1, 2], "x": [";".join(GENES[:4]), ";".join(GENES[4:])]}, "predicted_complex"),
    ],
)
def test_only_complexes_are_complexes_and_predicted_ones_are_not_curated(read, columns, kind):
    source = read(table(columns))
    assert (list(members(source).values()), set(source.tables["sets"]["kind"])) == ([GENES[:4], GENES[4:]], {kind})


@pytest.mark.parametrize("header", ["", '"","V1","V2"\n', ",0,1\n", ",x,y\n"])
@pytest.mark.parametrize("names", [GENES, ENTREZ], ids=["symbols", "entrez"])
def test_row_numbers_are_no_partner(read, header, names):
    pairs = [(a, b) for a in names[:3] for b in names[3:]]
    text = header + "".join(f"{row},{a},{b}\n" for row, (a, b) in enumerate(pairs, 1))
    assert edges(read(text)) == [(*pair, 1) for pair in pairs]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ('"V1","V2"', '"{n}",{a},{b}'),
        ('"","V1","V2"', "{n}e0,{a},{b}"),
        ('"V1","","V2"', "{a},{n},{b}"),
        ('"V2","V1",""', "{a},{b},{n}"),
    ],
)
def test_placeholder_names_are_a_header_wherever_the_row_names_stand(read, header, row):
    pairs = [(a, b) for a in GENES[:3] for b in GENES[3:]]
    rows = [row.format(n=n, a=a, b=b) for n, (a, b) in enumerate(pairs, 1)]
    assert edges(read("\n".join([header, *rows]) + "\n")) == [(*pair, 1) for pair in pairs]


def test_seeds_and_samples_of_a_model_are_no_network(read):
    rows = [f"42,{sample},0.8{sample}" for sample in range(5)]
    assert "interactions" not in read("\n".join(["seed,sample,ranking_score", *rows]) + "\n").tables


def test_chains_of_a_model_are_no_proteins(read):
    with pytest.raises(InputError, match="names the chains of a model"):
        read(tsv("Chn1¦Chn2¦ipSAE¦pDockQ", "A¦B¦0.87¦0.52", "B¦A¦0.45¦0.52"))


def test_decoys_contaminants_and_predictions_are_no_physical_evidence(read):
    rows = ["P51532¦Q12824¦false¦two hybrid", "P51532¦Q92922¦true¦", "REV_P04637¦Q12824¦false¦"]
    rows += ["P51532¦cRAP-P04264¦false¦", "RAN_HUMAN¦REV1¦false¦text mining", "P51532¦O14497¦false¦Dosage Rescue"]
    source = read(tsv("Protein1¦Protein2¦Decoy2¦method", *rows))
    assert cells(source, "interactions", "a", "physical") == [("P51532", True), ("RAN_HUMAN", False)]
    assert [reason.split()[0] for reason in reasons(source).values()] == ["decoy", "decoy", "contaminant", "genetic"]


def test_a_model_under_the_cut_off_is_no_pair(read):
    assert cells(read(EXAMPLES["predicted-pairs"]), "interactions", "b", "weight", "physical") == [
        ("Q00987", 0.8, False)
    ]
    assert len(edges(read(EXAMPLES["predicted-pairs"], min_score=0.05))) == 2


def test_a_condition_on_the_bfdr_replaces_the_default_cut_off(read):
    assert len(edges(read(EXAMPLES["saint"].replace("ACTB\t0\t0", "ACTB\t0\t0.1"), where="BFDR<0.7"))) == 3
    assert parse_hits(EXAMPLES["saint"], ReadOptions(where="FoldChange>10")).conditions == [
        "FoldChange>10",
        "BFDR<=0.05",
    ]


def test_significant_rows_alone_are_no_background():
    options = ReadOptions(where="log2FC>0.5")
    assert parse_hits(table({"gene": GENES, "log2FC": SCORES, "padj": [0.01] * 8}), options).detected is None
    assert len(parse_hits(table({"gene": GENES, "log2FC": SCORES, "padj": SCORES}), options).detected) == 8


@pytest.mark.parametrize("text", ["GO:0005634\tg1,g2\nGO:0003677\tg2\n", "GO:0005634\tg1\tg2\nGO:0003677\tg2\n"])
def test_a_term_with_its_proteins(read, text):
    expected = [("g1", "GO:0005634"), ("g2", "GO:0005634"), ("g2", "GO:0003677")]
    assert cells(read(text), "annotations", "protein", "term") == expected


def test_orthologues_define_no_proteins(read):
    with pytest.raises(InputError, match="different organisms"):
        read(tsv("Gene stable ID¦Gene name¦Mouse gene name", "ENSG00000141510¦TP53¦Trp53"))
