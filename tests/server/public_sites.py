"""Small files in the shapes of the public sources, served at those sources' paths."""

import gzip
import io
import zipfile
from urllib.parse import parse_qs

from tests.server.web import Answer

EBI = "/ftp.ebi.ac.uk/pub/databases"
UNIPROT = "/rest.uniprot.org/uniprotkb/search"
STRING_VERSION = "/string-db.org/api/json/version"
BIOGRID = "/downloads.thebiogrid.org/Download/BioGRID/Latest-Release/BIOGRID-ORGANISM-LATEST.tab3.zip"
ONTOLOGY = "/current.geneontology.org/ontology/go-basic.obo"
GAF = "/current.geneontology.org/annotations/gaf/YEAST-uniprot.gaf.gz"
COMPLEXES = f"{EBI}/intact/complex/current/complextab/559292.tsv"
SIFTS = f"{EBI}/msd/sifts/flatfiles/tsv/pdb_chain_uniprot.tsv.gz"
REACTOME = "/reactome.org/download/current/UniProt2Reactome_All_Levels.txt"

GENES = [  # accession, symbol, ORF name, Entrez
    ("P05453", "SUP35", "YDR172W", 851752),
    ("P12385", "SUP45", "YBR143C", 852440),
    ("P04147", "PAB1", "YER165W", 856912),
    ("P30771", "NAM7", "YMR080C", 855104),
    ("P60010", "ACT1", "YFL039C", 850504),
]
UNIPROT_HEADER = (
    "Entry\tEntry Name\tReviewed\tProtein names\tGene Names (primary)\tGene Names (synonym)\t"
    "Gene Names (ordered locus)\tGene Names (ORF)\tOrganism (ID)\tGeneID\tRefSeq\tSTRING\tHGNC\tMGI\tSGD\n"
)
BIOGRID_HEADER = (
    "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\tOfficial Symbol Interactor A\t"
    "Official Symbol Interactor B\tExperimental System\tExperimental System Type\tPublication Source\t"
    "Organism ID Interactor A\tOrganism ID Interactor B\n"
)
OBO = """format-version: 1.2
data-version: releases/2026-01-23

[Term]
id: GO:0008150
name: biological_process
namespace: biological_process

[Term]
id: GO:0006415
name: translational termination
namespace: biological_process
is_a: GO:0008150
"""


def packed(text):
    return gzip.compress(text.encode() if isinstance(text, str) else text, mtime=0)


def string_path(table, version="12.0", taxon=4932):
    return f"/stringdb-downloads.org/download/protein.{table}.v{version}/{taxon}.protein.{table}.v{version}.txt.gz"


def uniprot_pages(site, table, release="2026_01", size=2, promised=None):
    header, *rows = table.splitlines(keepends=True)

    def page(query):
        start = int(parse_qs(query).get("cursor", [0])[0])
        headers = {"X-UniProt-Release": release, "X-Total-Results": str(promised or len(rows))}
        if start + size < len(rows):
            headers["Link"] = f'<{site.url}{UNIPROT}?fields=accession,id&cursor={start + size}>; rel="next"'
        return Answer("".join([header, *rows[start : start + size]]).encode(), headers=headers)

    return page


def uniprot_table(taxon=559292):
    rows = (
        f"{accession}\t{symbol}_YEAST\treviewed\tProtein {symbol}\t{symbol}\t\t{orf}\t\t"
        f"{taxon}\t{entrez};\t\t4932.{orf};\t\t\t\n"
        for accession, symbol, orf, entrez in GENES
    )
    return UNIPROT_HEADER + "".join(rows)


def biogrid_archive(tables, release="5.0.250"):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for organism, table in tables.items():
            archive.writestr(zipfile.ZipInfo(f"BIOGRID-ORGANISM-{organism}-{release}.tab3.txt"), table)
    return content.getvalue()


def small_biogrid(pairs, release="5.0.250"):
    across = "90\t7157\t851752\tTP53\tSUP35\tTwo-hybrid\tphysical\tPUBMED:1\t9606\t559292\n"
    human = "91\t7157\t4193\tTP53\tMDM2\tTwo-hybrid\tphysical\tPUBMED:1\t9606\t9606\n"
    yeast = "".join(
        f"{a}{b}\t{GENES[a][3]}\t{GENES[b][3]}\t{GENES[a][1]}\t{GENES[b][1]}\tPCA\tphysical\tPUBMED:2\t559292\t559292\n"
        for a, b in pairs
    )
    tables = {"Homo_sapiens": across + human, "Saccharomyces_cerevisiae_S288c": across + yeast}
    return biogrid_archive({name: BIOGRID_HEADER + rows for name, rows in tables.items()}, release)


def gaf(taxon=559292):
    row = "UniProtKB\t{}\t{}\tinvolved_in\tGO:0006415\tPMID:3\tIDA\t\tP\t\t\tprotein\ttaxon:{}\t20260101\tSGD\t\t\n"
    return packed("!gaf-version: 2.2\n" + "".join(row.format(*gene[:2], taxon) for gene in GENES[:2]))


def pathways(*members):
    row = "{0}\tR-{1}-72764\thttps://reactome.org/PathwayBrowser/#/R-{1}-72764\tTranslation termination\tIEA\t{2}\n"
    return "".join(row.format(*member) for member in members).encode()


def publish_yeast(site):
    links = "4932.YDR172W 4932.YBR143C 900 0 0 950\n4932.YDR172W 4932.YFL039C 0 0 200 200\n"
    info = "".join(f"4932.{orf}\t{symbol}\t500\tProtein {symbol}\n" for _, symbol, orf, _ in GENES)
    aliases = "".join(f"4932.{orf}\t{accession}\tUniProt_AC\n" for accession, _, orf, _ in GENES)
    site.files |= {
        UNIPROT: uniprot_pages(site, uniprot_table()),
        STRING_VERSION: b'[{"string_version": "12.0"}]',
        string_path("physical.links.detailed"): packed(
            "protein1 protein2 experimental database textmining combined_score\n" + links
        ),
        string_path("info"): packed("#string_protein_id\tpreferred_name\tprotein_size\tannotation\n" + info),
        string_path("aliases"): packed("#string_protein_id\talias\tsource\n" + aliases),
        BIOGRID: small_biogrid([(0, 1), (0, 2)]),
        ONTOLOGY: OBO.encode(),
        GAF: gaf(),
        COMPLEXES: b"#Complex ac\tRecommended name\tAliases for complex\tTaxonomy identifier\t"
        b"Identifiers (and stoichiometry) of molecules in complex\n"
        b"CPX-1\tRelease factor complex\t-\t559292\tP05453(1)|P12385(1)\n",
        REACTOME: pathways(
            ("P04637", "HSA", "Homo sapiens"), *((gene[0], "SCE", "Saccharomyces cerevisiae") for gene in GENES[:2])
        ),
        SIFTS: packed(
            "# 2026/01/03 - 10:00 | PDB: 01.26 | UniProt: 2026.01\n"
            "PDB\tCHAIN\tSP_PRIMARY\tRES_BEG\tRES_END\tPDB_BEG\tPDB_END\tSP_BEG\tSP_END\n"
            "1yag\tA\tP60010\t1\t375\t1\t375\t1\t375\n1tup\tA\tP04637\t1\t219\t94\t312\t94\t312\n"
        ),
    }
