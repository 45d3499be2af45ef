"""Edge tables that name their partners only as `A (pp) B`."""

import pytest

from kb.errors import InputError
from tests.readers.parsed import cells, edges, reasons, tsv

STRING = (
    '"SUID","interaction","name","selected","shared name","stringdb::experiments","stringdb::score"\n'
    '"90","ppp","9606.ENSP00000269305 (ppp) 9606.ENSP00000258149","false","","0.5","0.9"\n'
    '"91","pp","9606.ENSP00000269305 (pp) 9606.ENSP00000263253","false","","0.25","0.4"\n'
    '"92","pc","9606.ENSP00000269305 (pc) CIDm00005957","false","","0.1","0.8"\n'
)


def test_stringapps_table(read):
    source = read(STRING)
    assert cells(source, "interactions", "weight", "taxon_a", "physical") == [(0.9, 9606, True), (0.4, 9606, False)]
    assert reasons(source) == {4: "not a protein"}
    assert cells(read(STRING, weight_column="stringdb::experiments", min_score=0.3), "interactions", "weight") == [
        (0.5,)
    ]
    assert cells(read(STRING, where="stringdb::score<0.5"), "interactions", "line") == [(3,)]
    assert read(STRING, taxon="mouse").filtered == {"another organism": 3}


def test_the_name_gives_the_kind_of_link(read):
    rows = ["A1 (interacts with) B1", "A1 (pd) C1", "B1 (MI:0208 (genetic interaction)) C1", "edge 7"]
    source = read(tsv("SUID¦shared name", *(f"{number}¦{name}" for number, name in enumerate(rows, 70))))
    assert edges(source) == [("A1", "B1", 1)]
    assert reasons(source) == {3: "not a protein", 4: "genetic interaction", 5: "edge name without two partners"}


def test_columns_of_partners_make_it_an_edge_list_unless_they_hold_suids(read):
    assert read(tsv("SUID¦name¦source¦target", "70¦A1 (pp) B1¦A1¦B1")).format == "edges"
    assert edges(read(tsv("SUID¦name¦source¦target", "70¦A1 (pp) B1¦61¦62"))) == [("A1", "B1", 1)]


def test_names_of_proteins_with_brackets_are_no_edges(read):
    assert (
        read(tsv("gene¦name", "POLR2A¦polymerase (RNA) II", "POLA1¦polymerase (DNA) alpha")).format != "cytoscape-table"
    )


def test_numbers_load_only_when_asked(read):
    table = tsv("interaction¦name", "pp¦7157 (pp) 4193")
    with pytest.raises(InputError, match=r"line 2: names its nodes by numbers.*--id-column 'name'"):
        read(table)
    assert edges(read(table, id_column="name")) == [("7157", "4193", 1)]
