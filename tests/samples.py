"""Small files, written for the tests, about a handful of well-known genes."""

OBO = """format-version: 1.2
data-version: releases/2020-01-01

[Term]
id: GO:0008150
name: biological_process
namespace: biological_process

[Term]
id: GO:0006281
name: DNA repair
namespace: biological_process
alt_id: GO:0000001
is_a: GO:0008150

[Term]
id: GO:0006302
name: double-strand break repair
namespace: biological_process
is_a: GO:0006281

[Term]
id: GO:0006282
name: regulation of DNA repair
namespace: biological_process
is_a: GO:0008150
relationship: regulates GO:0006281

[Term]
id: GO:0000729
name: DNA double-strand break processing
namespace: biological_process
relationship: part_of GO:0006302

[Term]
id: GO:0000002
name: obsolete repair
namespace: biological_process
is_obsolete: true
replaced_by: GO:0006302
"""

HGNC = """hgnc_id\tsymbol\tname\talias_symbol\tprev_symbol\tensembl_gene_id\tuniprot_ids\tentrez_id
HGNC:11998\tTP53\ttumor protein p53\tp53|LFS1\t\tENSG00000141510\tP04637\t7157
HGNC:6973\tMDM2\tMDM2 proto-oncogene\tHDM2|TWIN\t\tENSG00000135679\tQ00987\t4193
HGNC:1101\tBRCA2\tBRCA2 DNA repair associated\tTWIN|PALB2\tFANCD1\tENSG00000139618\tP51587\t675
HGNC:26144\tPALB2\tpartner and localizer of BRCA2\tFANCN\t\tENSG00000083093\tQ86YC2\t79728
HGNC:4781\tH4C1\tH4 clustered histone 1\t\tHIST1H4A\tENSG00000278637\tP62805\t8359
HGNC:4789\tH4C2\tH4 clustered histone 2\t\tHIST1H4B\tENSG00000278705\tP62805\t8366
"""

BY_SYMBOL = "TP53\tMDM2\t0.9\nBRCA2\tPALB2\t0.8\nTP53\tBRCA2\t0.4\nTP53\tH4C1\t0.3\n"
BY_ACCESSION = "P04637\tQ00987\t0.5\nP51587-2\tQ00987\t0.6\nP62805\tP04637\t0.7\n"


def gaf(*rows, taxon=9606):
    """Rows of accession, symbol, term, and optionally evidence, qualifier and synonyms."""
    lines = ["!gaf-version: 2.1"]
    for row in rows:
        accession, symbol, term, evidence, qualifier, synonyms = (*row, *("IDA", "", "")[len(row) - 3 :])
        fields = ["UniProtKB", accession, symbol, qualifier, term, "PMID:1", evidence, "", "P", "", synonyms]
        lines.append("\t".join([*fields, "protein", f"taxon:{taxon}", "20200101", "UniProt", "", ""]))
    return "\n".join(lines) + "\n"


GAF = gaf(
    ("P04637", "TP53", "GO:0006281"),
    ("P51587", "BRCA2", "GO:0006302", "IMP"),
    ("Q00987", "MDM2", "GO:0006281", "IDA", "NOT"),
    ("P62805", "HIST1H4A", "GO:0000729"),
)

FILES = {"go.obo": OBO, "hgnc.tsv": HGNC, "symbols.tsv": BY_SYMBOL, "accessions.tsv": BY_ACCESSION, "goa.gaf": GAF}

# The monkey's TP53 has a GeneID of its own.
CORUM_WITH_A_MONKEY = (
    "ComplexID\tComplexName\tOrganism\tsubunits(UniProt IDs)\tsubunits(Entrez IDs)\tsubunits(Gene name)"
    "\tSWISSPROT organism\n"
    "1\tFrom monkey cells\tMammalia\tP13481;F6R900\t103242330;707550\tTP53;CUL3"
    "\tChlorocebus sabaeus (Green monkey);Macaca mulatta (Rhesus macaque)\n"
    "2\tBRCA2-PALB2\tHuman\tP51587;Q86YC2\t675;79728\tBRCA2;PALB2\tHomo sapiens (Human);Homo sapiens (Human)\n"
)
