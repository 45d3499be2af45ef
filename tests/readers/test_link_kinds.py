"""Genetic, predicted and functional links are no physical evidence, however a file words them."""

import pytest

from tests.readers.examples import both_sides, mitab_row
from tests.readers.parsed import cells, tsv

TWO_HYBRID, ASSOCIATION = 'psi-mi:"MI:0018"(two hybrid)', 'psi-mi:"MI:0915"(physical association)'
GENETIC, OTHER = "genetic interaction", "not a protein"


def outcome(source):
    """Of a file's first row: the reason it was skipped for, or whether it is physical."""
    return source.skipped["reason"].iloc[0] if len(source.skipped) else cells(source, "interactions", "physical")[0][0]


def mitab(kind=ASSOCIATION, method=TWO_HYBRID, score="-"):
    return tsv(mitab_row("uniprotkb:P04637", "uniprotkb:Q00987", kind=kind, score=score).replace(TWO_HYBRID, method))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        *((f'psi-mi:"MI:{term}"', GENETIC) for term in ("0208", 1276, 1295, 2366, 2376, 2378, 2383, 2384, 2399, 2402)),
        *((f"MI:{term}", False) for term in (2286, 1110, "0403", 2364)),
        *((f"MI:{term}", True) for term in ("0407", "0914", "0217", 1310, 2356)),
        ("psi-mi:(dosage growth defect (sensu BioGRID))", GENETIC),
        ("aphenotypic phenotype result", GENETIC),
        ("Predicted Interaction", False),
        ("MI:0208(genetic interaction)|MI:0403(colocalization)", False),
        ("MI:0208(genetic interaction)|MI:0407(direct interaction)", True),
        ("-", True),
    ],
)
def test_mitab_types(read, kind, expected):
    assert outcome(read(mitab(kind=kind))) == expected


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        *((f'psi-mi:"MI:{term}"', GENETIC) for term in ("0254", "0439", "0441")),
        *((f'psi-mi:"MI:{term}"', False) for term in ("0063", "0035", "0064", "0110", 1178)),
        ("genetic interference", GENETIC),
        ("phylogenetic profile", False),
        ("confirmational text mining", False),
        ("MI:0000(affinity capture-rna)", OTHER),
        ("MI:0110(text mining)|MI:0096(pull down)", True),
        *((name, True) for name in ("proximity ligation assay", "synthetic peptide array", "inhibition assay")),
    ],
)
def test_mitab_methods(read, method, expected):
    assert outcome(read(mitab(method=method))) == expected


def test_the_note_counts_the_rows_that_were_kept(read):
    rows = [mitab("MI:1110", score=f"intact-miscore:{score}") for score in (0.9, 0.8, 0.1)]
    source = read("".join(rows) + mitab(score="intact-miscore:0.7"), min_score=0.5)
    assert source.notes == ["Predicted, functional and colocalization links (2) are marked as not physical."]


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        *((f"Dosage {name}", GENETIC) for name in ("Rescue", "Lethality", "Growth Defect")),
        *((f"Synthetic {name}", GENETIC) for name in ("Rescue", "Lethality", "Growth Defect", "Haploinsufficiency")),
        *((name, GENETIC) for name in ("Negative Genetic", "Phenotypic Enhancement", "Phenotypic Suppression")),
        *((name, OTHER) for name in ("Affinity Capture-RNA", "Protein-RNA")),
        *((name, True) for name in ("Two-hybrid", "Proximity Label-MS", "Co-fractionation", "Protein-peptide")),
        ("Co-localization", False),
    ],
)
def test_biogrid_systems_need_no_type_column(read, system, expected):
    source = read(tsv(f"{both_sides('Official Symbol')}¦Experimental System", f"CDC28¦CLN2¦{system}"))
    assert (source.format, outcome(source)) == ("biogrid", expected)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        *((name, GENETIC) for name in ("dosage rescue", "Epistasis", "phenotypic_suppression", "negative genetic")),
        *((name, False) for name in ("predicted", "Co-expression", "text mining", "textmining", "up-regulates")),
        *((name, True) for name in ("binding", "experimental", "genetic;physical", "tumor suppressor")),
        ("protein-DNA", OTHER),
    ],
)
def test_the_type_column_of_an_edge_list(read, kind, expected):
    assert outcome(read(tsv("source¦target¦type", f"CDC28¦CLN2¦{kind}"))) == expected
