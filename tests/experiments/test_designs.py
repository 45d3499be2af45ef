"""How tables of results are read, and what kind of analysis they get."""

import numpy as np
import pandas as pd
import pytest

from kb import KbError, ReadOptions, parse_hits
from kb.hits.design import design_of
from kb.loaders.hits import read_hits
from kb.loaders.read import read_file
from tests.data import real
from tests.experiments.world import deseq2

WHOLE = deseq2()
Z, CHANGE, P = WHOLE["stat"], WHOLE["log2FoldChange"], WHOLE["pvalue"]


def hits_of(columns, **options):
    table = pd.DataFrame(columns)
    return parse_hits(table.assign(gene=WHOLE["gene"][: len(table)]).to_csv(index=False), ReadOptions(**options))


@pytest.mark.parametrize(
    ("columns", "options", "scores", "said"),
    [
        (WHOLE, {}, Z, "column 'stat'"),
        (WHOLE, {"value": "log2FoldChange"}, CHANGE, "column 'log2FoldChange'"),
        (WHOLE, {"value": "pvalue"}, Z, "z-score of column 'pvalue' with the sign of column 'log2FoldChange'"),
        (WHOLE.assign(stat=Z**2), {}, Z, "z-score of column 'pvalue'"),  # DESeq2's likelihood ratio test
        ({"logFC": CHANGE, "logCPM": 3.5, "F": Z**2, "PValue": P, "FDR": P}, {}, Z, "z-score of column 'PValue'"),
        ({"logFC": CHANGE, "AveExpr": 3.5, "t": Z, "P.Value": P, "adj.P.Val": P, "B": Z}, {}, Z, "column 't'"),
        ({"neg|p-value": P, "neg|lfc": CHANGE, "pos|p-value": P, "pos|lfc": CHANGE}, {}, CHANGE, "'neg|lfc'"),
        ({"a_vs_b_log2 fold change": CHANGE, "a_vs_b_p.adj": 0.5, "a_vs_b_p.val": P}, {}, Z, "'a_vs_b_p.val'"),
        ({"FoldChange": 2**CHANGE, "mean": 1.5}, {}, CHANGE, "the logarithm of column 'FoldChange'"),
        ({"effect": CHANGE}, {}, CHANGE, "column 'effect'"),
    ],
)
def test_a_whole_table_is_ranked_by_what_its_program_wrote(columns, options, scores, said):
    hits = hits_of(columns, **options)
    np.testing.assert_allclose(hits.table["score"], scores, rtol=1e-6)
    design = design_of(hits)
    assert design.ranked and said in design.notes[0] and "whole table" in design.notes[0]
    assert not design_of(hits, ranked=False).ranked


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("airway_deseq2.csv.gz", "'stat'"),
        ("mageck_rra.txt.gz", "'neg|lfc'"),
        ("fragpipe_analyst_tumour_vs_normal.csv.gz", "'Tumor_vs_Normal_p.val'"),
    ],
)
def test_real_tables_are_ranked(file, said):
    hits = read_hits(real("experiments") / file)
    assert design_of(hits).ranked and said in hits.ranked_by


def test_a_threshold_parts_up_from_down_whoever_applied_it():
    significant = WHOLE[WHOLE["padj"] < 0.01].reset_index(drop=True)
    for hits in (hits_of(WHOLE, where="padj<0.01"), hits_of(significant)):
        design = design_of(hits)
        assert not design.ranked
        assert design.groups.tolist() == np.where(significant["stat"] > 0, "up", "down").tolist()
    assert not design_of(hits_of(WHOLE, where="padj<0.01", by="none")).by
    assert not design_of(hits_of(WHOLE, where="stat>3")).by
    assert not design_of(hits_of(WHOLE.assign(padj=0.001))).ranked  # thousands of rows, but all significant


def test_what_is_unclear_is_said_or_refused():
    with pytest.raises(KbError, match="choose a_vs_b_log2FC, a_vs_c_log2FC with --value"):
        design_of(hits_of({"a_vs_b_log2FC": CHANGE, "a_vs_c_log2FC": -CHANGE}))
    with pytest.raises(KbError, match="needs a value"):
        design_of(parse_hits("G1 G2"), ranked=True)
    with pytest.raises(KbError, match="over the limit of 200"):
        design_of(hits_of(WHOLE, by="stat"))
    assert "add --ranked" in design_of(hits_of(WHOLE[:800])).notes[0]
    assert "add --ranked" in design_of(hits_of(WHOLE, where="baseMean>10")).notes[0]
    assert "with --value" in design_of(hits_of({"pvalue": P})).notes[0]


def test_the_rows_of_one_gene_give_their_median_in_any_order():
    for values in ([1, 2, 9], [9, 1, 2]):
        hits = parse_hits("gene\tlog2FC\n" + "".join(f"TP53\t{value}\n" for value in values))
        assert hits.table[["value", "score"]].to_numpy().tolist() == [[2, 2]]


@pytest.mark.parametrize(
    ("start", "identifier", "name"),
    [
        ("Cell Cycle\tR-HSA-1640170", "R-HSA-1640170", "Cell Cycle"),
        ("REAC:R-HSA-1640170\tCell Cycle", "REAC:R-HSA-1640170", "Cell Cycle"),
        ("Cell cycle%WikiPathways_20220613%WP179%Homo sapiens\thttp://example.org", "WP179", "Cell cycle"),
        ("HALLMARK_E2F_TARGETS\thttp://example.org/1234", "HALLMARK_E2F_TARGETS", "HALLMARK_E2F_TARGETS"),
        ("my set\t", "my set", "my set"),
        ("my set\tfrom the screen of 2024", "my set", "my set"),
    ],
)
def test_a_gene_set_keeps_its_id(write, start, identifier, name):
    rows = read_file(write("sets.gmt", f"{start}\tCDK1\tCDK2\n")).tables["sets"]
    assert rows[["set", "name"]].drop_duplicates().to_numpy().tolist() == [[identifier, name]]
