"""What each format yields."""

import pytest

from kb.errors import InputError
from kb.loaders.read import formats, read_ontology
from tests.readers.examples import EXAMPLES, gaf_row, mitab_row
from tests.readers.parsed import cells, claims, edges, members, reasons, tsv


@pytest.mark.parametrize("name", EXAMPLES)
def test_format_is_recognised_from_content_and_can_be_named(read, name):
    recognised, named = read(EXAMPLES[name]), read(EXAMPLES[name], format=name)
    assert recognised.format == named.format == name
    assert all(table.equals(named.tables[key]) for key, table in recognised.tables.items())


def test_every_format_has_an_example():
    own = {format.name for format in formats() if "structures" not in getattr(format.reader, "__module__", "")}
    assert own == set(EXAMPLES)


def test_networkx(read):
    assert edges(read(EXAMPLES["networkx"])) == [("A", "B", 0.5), ("B", "C", 0.25)]
    assert edges(read("A B {}\n")) == [("A", "B", 1)]


def test_uniprots_from_and_to_are_identifiers_and_no_network(read):
    assert claims(read(tsv("From¦To", "P04637¦7157", "Q00987¦4193")), "entrez:7157") == {("P04637", "id")}
    assert claims(read(tsv("From¦To", "P04637¦TP53", "Q00987¦MDM2")), "P04637") == {("TP53", "name")}


def test_sif(read):
    source = read(EXAMPLES["sif"])
    expected = [("TP53", "MDM2", True), ("TP53", "EP300", True), ("RAF1", "MAP2K1", False)]
    assert cells(source, "interactions", "a", "b", "physical") == expected
    assert reasons(source) == {2: "not a protein", 3: "genetic interaction", 4: "node without a partner"}


def test_mitab_keeps_evidence_and_names(read):
    source = read(EXAMPLES["mitab"])
    assert edges(source) == [
        ("P04637-2", "Q00987", 0.8),
        ("entrez:672", "entrez:580", 0.4),
        ("intact:EBI-77", "dip:DIP-9N", 0.4),
    ]
    evidence = cells(source, "interactions", "methods", "publications", "databases", "taxon_a")
    assert evidence[0] == ("two hybrid", "pubmed:11", "IntAct", 9606)
    assert claims(source, "P04637-2") == {("Q15086", "secondary"), ("TP53", "name"), ("p53_human", "synonym")}
    assert claims(source, "entrez:672") == {("BRCA1", "name"), ("P38398", "id"), ("NP_009225", "id")}
    assert "Rows with no score (1)" in source.notes[0]


def test_mitab_unscored_rows_meet_the_minimum_as_the_lowest_score(read):
    assert len(edges(read(EXAMPLES["mitab"], min_score=0.4))) == 3
    assert len(edges(read(EXAMPLES["mitab"], min_score=0.5))) == 1


def test_mitab_rows_that_are_no_physical_protein_interaction_are_counted(read):
    a, b = "uniprotkb:P04637", "uniprotkb:Q00987"
    rna = '¦-¦-¦-¦-¦-¦psi-mi:"MI:0326"(protein)¦psi-mi:"MI:0320"(ribonucleic acid)'
    rows = [
        mitab_row(a, b, more="¦-" * 20 + "¦false"),
        mitab_row(a, b, more="¦-" * 20 + "¦true"),
        mitab_row(a, 'chebi:"CHEBI:15422"'),
        mitab_row("complex:abc/def", b),
        mitab_row(a, "intact:EBI-5", more=rna),
        mitab_row(a, b, kind='psi-mi:"MI:0794"(synthetic genetic interaction defined by inequality)'),
        mitab_row(a, b, kind="MI:0254(genetic interference)|MI:0218(physical interaction)"),
    ]
    assert reasons(read(tsv(*rows))) == {
        2: "negative result",
        **dict.fromkeys([3, 4, 5], "not a protein"),
        6: "genetic interaction",
    }


def test_mitab_protein_of_two_genes_keeps_its_accession(read):
    loci = "uniprotkb:YBR009C(locus name)|uniprotkb:YNL030W(locus name)¦uniprotkb:YDR172W(locus name)"
    source = read(tsv(mitab_row("uniprotkb:P02309", "uniprotkb:P05453", alias=loci)))
    assert edges(source) == [("P02309", "YDR172W", 1)]
    assert claims(source, "P02309") == {("YBR009C", "id"), ("YNL030W", "id")}


def test_biogrid(read):
    source = read(EXAMPLES["biogrid"])
    assert edges(source) == [("entrez:851752", "entrez:852440", 1), ("entrez:7157", "biogrid:8", 1)]
    assert reasons(source) == {3: "genetic interaction", 4: "not a protein"}
    assert claims(source, "entrez:851752") == {
        ("SUP35", "name"),
        ("YDR172W", "id"),
        ("P05453", "id"),
        ("SUP2", "synonym"),
    }
    assert cells(source, "interactions", "methods", "publications")[0] == ("Two-hybrid", "pubmed:7")


def test_taxon_takes_strains_and_needs_both_partners(read):
    assert read(EXAMPLES["biogrid"], taxon=4932).filtered == {"another organism": 1}
    assert read(EXAMPLES["biogrid"], taxon=9606).filtered == {"another organism": 4}


def test_string_channels_and_minimum(read):
    source = read(EXAMPLES["string-links"], min_score=0.7)
    found = cells(source, "interactions", "a", "weight", "score", "experimental", "textmining", "taxon_a")
    assert found == [("4932.YDR172W", 0.915, 915, 0.9, 0.15, 4932)]
    assert source.filtered == {"below the minimum score": 1}


@pytest.mark.parametrize(
    ("name", "channel", "physical"),
    [
        ("4932.protein.physical.links.v12.0.txt", "", True),
        ("4932.protein.links.v12.0.txt", "", False),
        ("renamed.txt", "", True),
        ("physical.txt", "coexpression ", False),
        ("links.txt", "experimental ", True),
    ],
)
def test_string_physical_or_functional(read, name, channel, physical):
    source = read(f"protein1 protein2 {channel}combined_score\n4932.A 4932.B {'0 ' * bool(channel)}90\n", name)
    assert cells(source, "interactions", "weight", "physical") == [(0.09, physical)]


@pytest.mark.parametrize("minimum", [0.7, 700])
def test_string_minimum_keeps_line_numbers_and_reasons_across_blocks(read, monkeypatch, minimum):
    monkeypatch.setattr("kb.loaders.parsing.text.BLOCK_BYTES", 40)
    monkeypatch.setattr("kb.loaders.parsing.rows._GATHERED_ROWS", 2)
    scores = [699, 700, 150, 0, 999, "NA", 200, 800]
    rows = "".join(f"4932.A{i} 4932.B {score}\n" for i, score in enumerate(scores))
    source = read("protein1 protein2 combined_score\n" + rows, min_score=minimum)
    assert cells(source, "interactions", "line", "weight") == [(3, 0.7), (6, 0.999), (9, 0.8)]
    assert (source.filtered, reasons(source)) == ({"below the minimum score": 3}, {5: "zero score", 7: "no score"})


def test_string_minimum_may_leave_nothing(read):
    source = read(EXAMPLES["string-links"], min_score=0.99)
    assert (edges(source), source.filtered) == ([], {"below the minimum score": 2})


def test_string_web_export(read):
    header = "#node1¦node2¦node1_string_id¦node2_string_id¦coexpression¦combined_score"
    source = read(tsv(header, "TP53¦MDM2¦9606.ENSP00000269305¦9606.ENSP00000258149¦0.1¦0.999"))
    assert cells(source, "interactions", "a", "weight", "coexpression", "physical") == [
        ("9606.ENSP00000269305", 0.999, 0.1, False)
    ]
    assert claims(source, "9606.ENSP00000258149") == {("MDM2", "name")}


@pytest.mark.parametrize(
    ("name", "edge", "evidence"),
    [
        ("hippie", ("entrez:7157", "entrez:4193", 0.97), ("in vivo|Two-hybrid", "pubmed:1|pubmed:2", "HPRD|MINT")),
        ("hint", ("YDR172W", "P12385", 1), ("MI:0018", "pubmed:1|pubmed:2", "HINT")),
        ("bioplex", ("entrez:7157", "entrez:4193", 0.9), None),
        ("huri", ("ENSG00000141510", "ENSG00000135679", 1), None),
    ],
)
def test_other_interaction_databases(read, name, edge, evidence):
    source = read(EXAMPLES[name])
    assert edges(source) == [edge]
    assert not evidence or cells(source, "interactions", "methods", "publications", "databases") == [evidence]


def test_saint_leaves_out_rejected_preys_and_says_at_what_rate(read):
    source = read(EXAMPLES["saint"])
    assert edges(source) == [("TP53", "sp|Q00987|MDM2_HUMAN", 0.98), ("TP53", "Q09472", 0.8)]
    assert (source.filtered, reasons(source)) == ({"BFDR above 0.05": 1}, {5: "contaminant"})
    assert len(edges(read(EXAMPLES["saint"], max_bfdr=0.01))) == 1


@pytest.mark.parametrize(
    ("name", "subject", "expected"),
    [
        ("string-info", "4932.YDR172W", {"name": "SUP35", "description": "Release factor"}),
        (
            "string-aliases",
            "4932.YDR172W",
            {"id": "entrez:851752,P05453,NP_010457", "secondary": "D6VSF4", "synonym": "ERF3_YEAST,SUP2"},
        ),
        (
            "uniprot-tsv",
            "P04637",
            {"id": "entrez:7157", "name": "TP53", "synonym": "P53_HUMAN,P53", "description": "Tumor antigen p53"},
        ),
        (
            "uniprot-tsv",
            "P62805",
            {
                "id": "entrez:8359,entrez:8366",
                "name": "H4C1,H4C2",
                "synonym": "H4_HUMAN,H4FA,H4FI",
                "description": "Histone H4",
            },
        ),
        ("fasta", "P04637", {"name": "TP53", "synonym": "P53_HUMAN", "description": "Tumor antigen p53"}),
        (
            "uniprot-flat",
            "P05453",
            {
                "id": "YDR172W,entrez:851752,S000002579",
                "secondary": "D6VSF4,P05420",
                "name": "SUP35",
                "synonym": "ERF3_YEAST,GST1,SUP2",
                "description": "Release factor",
            },
        ),
        ("idmapping", "P04637", {"id": "NP_001119586.1", "name": "TP53", "synonym": "P53_HUMAN"}),
        (
            "idmapping-selected",
            "P04637",
            {"id": "entrez:7157,NP_000537.3,NP_001119584.1,ENSG00000141510", "synonym": "P53_HUMAN"},
        ),
        (
            "sgd-features",
            "YDR172W",
            {"id": "S000002579", "name": "SUP35", "synonym": "SUP2", "description": "Release factor"},
        ),
        (
            "hgnc",
            "HGNC:7729",
            {
                "id": "entrez:4735,Q15019",
                "name": "SEPTIN2",
                "previous": "SEPT2",
                "synonym": "KIAA0158,hNedd5",
                "description": "septin 2",
            },
        ),
        ("identifiers", "entrez:4193", {"id": "Q00987", "name": "MDM2"}),
        ("identifiers", "Q9VY14", {"name": "NA"}),
        ("gaf", "P05453", {"name": "SUP35", "synonym": "YDR172W,ERF3_YEAST", "description": "A factor"}),
        ("gaf", "fb:FBgn0002940", {"name": "NA", "synonym": "FBgn0002940", "description": "A factor"}),
        ("bioplex", "entrez:4193", {"name": "MDM2"}),
        ("eggnog", "g1.t1", {"description": "Tumor antigen (like TP53)"}),
    ],
)
def test_claims(read, name, subject, expected):
    listed = {(value, role) for role, values in expected.items() for value in values.split(",")}
    assert claims(read(EXAMPLES[name]), subject) == listed


def test_reviewed_accession_comes_first(read):
    values = [value for (value,) in cells(read(EXAMPLES["identifiers"]), "identifiers", "value")]
    assert values.index("P04637") < values.index("K7PPA8")


def test_hgnc_leaves_out_what_is_no_protein(read):
    assert read(EXAMPLES["hgnc"]).filtered == {"withdrawn entry": 1, "not a protein-coding gene": 1}


def test_idmapping_organism_reaches_all_rows_of_an_entry_across_blocks(read, monkeypatch):
    monkeypatch.setattr("kb.loaders.parsing.text.BLOCK_BYTES", 30)
    source = read(EXAMPLES["idmapping"], taxon=10090)
    assert set(cells(source, "identifiers", "subject", "taxon")) == {("P02340", 10090)}


def test_obo_follows_old_ids_and_never_regulates(write, read):
    ontology = read_ontology(write("go.obo", EXAMPLES["obo"]))
    assert list(ontology.index) == [f"GO:000000{n}" for n in range(4)]
    assert [ontology.closure[[term]].indices.tolist() for term in (2, 3)] == [[0, 1, 2], [3]]
    assert ontology.positions(["GO:0000009", "GO:0000004", "GO:0000008", "GO:0000006"]).tolist() == [1, 2, 2, -1]
    assert ontology.subset("goslim_yeast") == ["GO:0000000"]
    source = read(EXAMPLES["obo"])
    assert (source.release, source.tables["terms"]["line"][0]) == ("2024-01-17", 4)


def test_another_ontology_is_refused(read):
    with pytest.raises(InputError, match="line 3: HP:0000001 is no GO term"):
        read("format-version: 1.2\n\n[Term]\nid: HP:0000001\nname: All\n")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "gaf",
            [
                ("P05453", "GO:0006415", "IDA", "involved_in", False),
                ("P05453", "GO:0003924", "IMP", "enables", True),
                ("fb:FBgn0002940", "GO:0008150", "ND", "", False),
            ],
        ),
        (
            "gpad",
            [("P04637", "GO:0003677", "IDA", "enables", False), ("MGI:98834", "GO:0005634", "IEA", "located_in", True)],
        ),
        (
            "gene2go",
            [
                ("entrez:7157", "GO:0005634", "IDA", "located_in", True),
                ("entrez:22059", "GO:0005634", "ISO", "", False),
            ],
        ),
        (
            "go-table",
            [
                ("gene_1", "GO:0005634", "", "", False),
                ("gene_1", "GO:0003677", "", "", False),
                ("gene_3", "GO:0005634", "", "", False),
            ],
        ),
        ("eggnog", [("g1.t1", "GO:0005634", "IEA", "", False), ("g1.t1", "GO:0003677", "IEA", "", False)]),
        ("interproscan", [("g1", "GO:0000976", "IEA", "", False), ("g1", "GO:0005634", "IEA", "", False)]),
    ],
)
def test_annotations(read, name, expected):
    assert cells(read(EXAMPLES[name]), "annotations", "protein", "term", "evidence", "qualifier", "negated") == expected


def test_gaf_a_column_short_without_header_or_taxon_prefix(read):
    row = gaf_row("P05453", "SUP35", "", "GO:0006415", "IDA", taxon="559292")
    assert cells(read(tsv(row, row[:-1], row[:-2])), "annotations", "line", "taxon") == [(n, 559292) for n in (1, 2, 3)]


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("gmt", "gene_set", {"APOPTOSIS": ["TP53", "BAX"], "REPAIR": ["BRCA1", "BRCA2"]}),
        ("labels", "label", {"01.01": ["YDR172W"], "02": ["YBR143C", "YAL001C"], "12.04.03": ["YBR143C"]}),
        ("list", "gene_set", {"file": ["YDR172W", "YBR143C", "YAL001C"]}),
        ("maxquant", "gene_set", {"file": ["P04637", "Q00987"]}),
        ("interproscan", "domain", {"P53 domain": ["g1", "g2"]}),
        ("eggnog", "domain", {"P53": ["g1.t1"], "P53_tetramer": ["g1.t1"]}),
        ("cyc2008", "complex", {"Release; factor": ["YDR172W", "YBR143C"]}),
        ("corum", "complex", {"p53-MDM2": ["entrez:7157", "Q00987"], "mouse pair": ["P02340", "P23804"]}),
        (
            "complex-portal",
            "complex",
            {"outer": ["P04637", "Q00987", "O15151"], "inner": ["Q00987", "O15151", "P04637"]},
        ),
    ],
)
def test_sets(read, name, kind, expected):
    source = read(EXAMPLES[name])
    assert members(source) == expected
    assert set(source.tables["sets"]["kind"]) == {kind}


def test_gmt_keeps_sets_of_one_name_apart_and_names_a_date(read):
    source = read(EXAMPLES["gmt"])
    assert source.tables["sets"]["set"].nunique() == 3
    assert "line 1: 2-Sep was probably SEPT2" in source.notes[0]
