"""A small file of each format, by the name that it is recognised under."""
# ruff: noqa: E501 (rows are easier to check unbroken)

from tests.readers.parsed import tsv


def mitab_row(a, b, alt="-¦-", alias="-¦-", kind='psi-mi:"MI:0915"(physical association)', score="-", more=""):
    method, source = 'psi-mi:"MI:0018"(two hybrid)', 'psi-mi:"MI:0469"(IntAct)'
    taxa = 'taxid:9606(human)|taxid:9606("Homo sapiens")¦taxid:9606'
    return f'{a}¦{b}¦{alt}¦{alias}¦{method}¦"Li (2001)"¦imex:IM-1|pubmed:11¦{taxa}¦{kind}¦{source}¦x:1¦{score}{more}'


def gaf_row(
    protein, symbol, qualifier, term, evidence, synonyms="", kind="protein", taxon="taxon:559292", db="UniProtKB"
):
    annotation = f"{qualifier}¦{term}¦PMID:1¦{evidence}¦¦P"
    return f"{db}¦{protein}¦{symbol}¦{annotation}¦A factor¦{synonyms}¦{kind}¦{taxon}¦20200101¦SGD¦¦"


def both_sides(*names):
    return "¦".join(f"{name} Interactor {side}" for name in names for side in "AB")


EXAMPLES = {
    "edges": tsv("protein_a¦protein_b¦score", "TP53¦MDM2¦0.9", "BRCA1¦BARD1¦0.25", "TP53¦EP300¦0.5"),
    "reactome": tsv(
        "P04637¦R-HSA-69620¦https://reactome.org/PathwayBrowser/#/R-HSA-69620¦Cell Cycle Checkpoints¦TAS¦Homo sapiens"
    ),
    "networkx": "A B {'weight': 0.5, 'kind': 'pp'}\nB C {'weight': np.float64(0.25)}\n",
    "graphml": '<graphml>\n<key id="w" for="edge" attr.name="weight"/>\n<graph>\n<node id="TP53"/>\n<node id="MDM2"/>\n<edge source="TP53" target="MDM2"><data key="w">0.5</data></edge>\n</graph>\n</graphml>\n',
    "cyjs": '{"elements": {"nodes": [{"data": {"id": "1", "name": "TP53"}}, {"data": {"id": "2", "name": "MDM2"}}],\n"edges": [{"data": {"source": "1", "target": "2", "score": 0.5}}]}}',
    "cx": '[{"nodes": [{"@id": 1, "n": "TP53"}, {"@id": 2, "n": "MDM2"}]},\n{"edges": [{"@id": 3, "s": 1, "t": 2, "i": "pp"}]}]',
    "cx2": '[{"CXVersion": "2.0"}, {"nodes": [{"id": 1, "v": {"name": "TP53"}}, {"id": 2, "v": {"name": "MDM2"}}]},\n{"edges": [{"id": 3, "s": 1, "t": 2}]}]',
    "cytoscape-table": "SUID,interaction,name,score\n71,pp,TP53 (pp) MDM2,0.5\n72,pd,TP53 (pd) CDKN1A,0.7\n",
    "sif": "TP53 pp MDM2 EP300\nTP53 pd CDKN1A\nCDK1 gl WEE1\nLONE\nRAF1 activates MAP2K1\n",
    "mitab": tsv(
        mitab_row(
            "uniprotkb:P04637-2",
            "uniprotkb:Q00987",
            "intact:EBI-1|uniprotkb:Q15086¦-",
            "uniprotkb:TP53(gene name)|psi-mi:p53_human(display_long)|uniprotkb:Tumor antigen(gene name synonym)¦-",
            score="author score:9|intact-miscore:0.8",
        ),
        mitab_row(
            "entrez gene/locuslink:672",
            "entrez gene/locuslink:580",
            "biogrid:1|entrez gene/locuslink:BRCA1|uniprot/swiss-prot:P38398|refseq:NP_009225¦biogrid:2",
            score="intact-miscore:0.4",
        ),
        mitab_row("intact:EBI-77", "DIP-9N"),
    ),
    "biogrid": tsv(
        f"#BioGRID Interaction ID¦{both_sides('Entrez Gene', 'BioGRID ID', 'Systematic Name', 'Official Symbol', 'Synonyms')}"
        f"¦Experimental System¦Experimental System Type¦Publication Source¦{both_sides('Organism ID')}¦Score¦Source Database"
        f"¦{both_sides('SWISS-PROT Accessions')}",
        "1¦851752¦852440¦5¦6¦YDR172W¦YBR143C¦SUP35¦SUP45¦SUP2|a phrase¦-¦Two-hybrid¦physical¦PUBMED:7¦559292¦559292¦-3¦BIOGRID¦P05453¦-",
        "2¦851752¦852440¦5¦6¦YDR172W¦YBR143C¦SUP35¦SUP45¦-¦-¦Synthetic Lethality¦genetic¦PUBMED:8¦559292¦559292¦-¦BIOGRID¦-¦-",
        "3¦851752¦852440¦5¦6¦YDR172W¦YBR143C¦SUP35¦SUP45¦-¦-¦Affinity Capture-RNA¦physical¦PUBMED:9¦559292¦559292¦-¦BIOGRID¦-¦-",
        "4¦7157¦-¦7¦8¦-¦-¦TP53¦orfX¦-¦-¦PCA¦physical¦PUBMED:9¦9606¦10376¦-¦BIOGRID¦P04637¦-",
    ),
    "string-links": "protein1 protein2 experimental database textmining combined_score\n"
    "4932.YDR172W 4932.YBR143C 900 0 150 915\n4932.YAL001C 4932.YBR123C 300 0 0 300\n",
    "string-info": tsv(
        "#string_protein_id¦preferred_name¦protein_size¦annotation",
        "4932.YDR172W¦SUP35¦685¦Release factor; Ends translation.",
    ),
    "string-aliases": tsv(
        "#string_protein_id¦alias¦source",
        *(
            f"4932.YDR172W¦{alias}"
            for alias in (
                *("1R5B¦Ensembl_PDB", "3.6.5.3¦UniProt_DE_RecName_EC", "translation factor¦SGD_SYNONYM"),
                *("851752¦KEGG_GENEID", "851752¦UniProt_DR_GeneID", "D6VSF4¦UniProt_AC", "P05453¦Ensembl_UniProt"),
                *("ERF3_YEAST¦UniProt_ID", "NP_010457.3¦Ensembl_RefSeq", "SUP2¦SGD_SYNONYM"),
            )
        ),
    ),
    "hippie": tsv("P53_HUMAN¦7157¦MDM2_HUMAN¦4193¦0.97¦experiments:in vivo,Two-hybrid;pmids:1,2;sources:HPRD,MINT"),
    "hint": tsv(
        "Uniprot_A¦Uniprot_B¦Gene_A¦Gene_B¦ORF_A¦ORF_B¦Alias_A¦Alias_B¦pmid:method:quality",
        "P05453¦P12385¦SUP35¦SUP45¦YDR172W¦¦¦¦1:0018:HT|2:0018:LC",
    ),
    "bioplex": tsv(
        "GeneA¦GeneB¦UniprotA¦UniprotB¦SymbolA¦SymbolB¦pW¦pNI¦pInt",
        '"7157"¦"4193"¦"P04637"¦"UNKNOWN"¦"TP53"¦"MDM2"¦1e-9¦0.1¦0.9',
    ),
    "huri": tsv("Ensembl_gene_id_a¦Ensembl_gene_id_b¦in_screen_1¦in_screen_2", "ENSG00000141510¦ENSG00000135679¦0¦1"),
    "saint": tsv(
        "Bait¦Prey¦PreyGene¦AvgP¦SaintScore¦FoldChange¦BFDR",
        "TP53¦sp|Q00987|MDM2_HUMAN¦MDM2¦0.9¦0.98¦40¦0.00",
        "TP53¦Q09472¦EP300¦0.8¦0.8¦9¦0.05",
        "TP53¦P60709¦ACTB¦0¦0¦1¦0.6",
        "TP53¦CON__P02768¦ALB¦1¦1¦9¦0",
    ),
    "maxquant": tsv(
        "Protein IDs¦Majority protein IDs¦Gene names¦Ratio H/L¦Only identified by site¦Reverse¦Potential contaminant",
        "K7PPA8;P04637;E7EQX7¦K7PPA8;P04637¦TP53¦4.5¦¦¦",
        "Q00987¦Q00987¦MDM2¦NaN¦¦¦",
        "CON__P02768¦CON__P02768¦¦1¦¦¦+",
        "REV__Q09472¦REV__Q09472¦¦1¦¦+¦",
        "P60709¦P60709¦ACTB¦1¦+¦¦",
    ),
    "list": "YDR172W\nYBR143C\nYAL001C\n",
    "uniprot-tsv": tsv(
        "Entry¦Entry Name¦Protein names¦Gene Names¦Organism¦GeneID¦Length",
        "P62805¦H4_HUMAN¦Histone H4¦H4C1 H4FA; H4C2 H4FI¦Homo sapiens (Human)¦8359;8366;¦103",
        "P04637¦P53_HUMAN¦Tumor antigen p53 (Antigen NY-CO-13)¦TP53 P53¦Homo sapiens (Human)¦7157;¦393",
    ),
    "fasta": ">sp|P04637|P53_HUMAN Tumor antigen p53 OS=Homo sapiens OX=9606 GN=TP53 PE=1 SV=4\nMEEP\nQSDP\n>contig_7.p1\nMK\n",
    "blast": tsv("P04637¦O15350¦58.1¦260¦105¦2¦97¦355¦115¦370¦1.2e-98¦310"),
    "uniprot-flat": "ID   ERF3_YEAST    Reviewed;   685 AA.\nAC   P05453; D6VSF4;\nAC   P05420;\n"
    "DE   RecName: Full=Release factor {ECO:0000305};\nGN   Name=SUP35 {ECO:0000303|PubMed:1,\nGN   ECO:0000305}; Synonyms=GST1, SUP2;\n"
    "GN   OrderedLocusNames=YDR172W;\nOX   NCBI_TaxID=559292;\nDR   PDB; 1R5B; X-ray.\nDR   GeneID; 851752; -.\n"
    "DR   SGD; S000002579; SUP35.\nSQ   SEQUENCE\n     MSDSNQ\n//\n",
    "idmapping": tsv(
        *("P04637¦UniProtKB-ID¦P53_HUMAN", "P04637¦Gene_Name¦TP53", "P04637¦PDB¦1TUP", "P04637¦NCBI_TaxID¦9606"),
        *("P04637-2¦RefSeq¦NP_001119586.1", "P02340¦GeneID¦22059", "P02340¦NCBI_TaxID¦10090"),
    ),
    "idmapping-selected": tsv(
        "P04637¦P53_HUMAN¦7157¦NP_000537.3; NP_001119584.1¦1¦1TUP:A¦¦¦¦¦¦¦9606¦¦¦¦¦¦ENSG00000141510¦¦¦"
    ),
    "sgd-features": tsv(
        "S000002579¦ORF¦Verified¦YDR172W¦SUP35¦SUP2|a factor¦chromosome 4¦L000002200¦4¦1¦2¦W¦¦2011¦1996¦Release factor; more",
        "S000030000¦CDS¦¦¦¦¦YDR172W¦¦4¦1¦2¦W¦¦2011¦1996¦",
    ),
    "hgnc": tsv(
        "hgnc_id¦symbol¦name¦locus_group¦status¦alias_symbol¦prev_symbol¦entrez_id¦uniprot_ids",
        'HGNC:7729¦SEPTIN2¦septin 2¦protein-coding gene¦Approved¦"KIAA0158|hNedd5"¦SEPT2¦4735¦Q15019',
        "HGNC:12810¦XIST¦X inactive transcript¦non-coding RNA¦Approved¦¦¦7503¦",
        "HGNC:1¦A12M1¦entry withdrawn¦¦Entry Withdrawn¦¦¦¦",
    ),
    "identifiers": tsv("symbol¦entrez¦uniprot", "TP53¦7157¦K7PPA8;P04637", "NA¦NA¦Q9VY14", "MDM2¦4193.0¦Q00987"),
    "obo": "format-version: 1.2\ndata-version: releases/2024-01-17\n"
    + "".join(
        f"\n[Term]\nid: GO:000000{n}\nname: term {n}\nnamespace: biological_process\n{more}"
        for n, more in enumerate(
            [
                "subset: goslim_yeast\n",
                "is_a: GO:0000000 ! term 0\nalt_id: GO:0000009\n",
                "relationship: part_of GO:0000001 ! term 1\nintersection_of: part_of GO:0000003\n",
                "relationship: regulates GO:0000002\nis_a: GO:0000077\n",
                "is_obsolete: true\nreplaced_by: GO:0000005\nalt_id: GO:0000008\n",
                "is_obsolete: true\nreplaced_by: GO:0000002\n",
                "is_obsolete: true\nconsider: GO:0000002\n",
            ]
        )
    )
    + "\n[Typedef]\nid: part_of\nname: part of\nis_a: overlaps\n",
    "gaf": tsv(
        "!gaf-version: 2.2",
        gaf_row("P05453", "SUP35", "involved_in", "GO:0006415", "IDA", "YDR172W|ERF3_YEAST|a factor"),
        gaf_row("P05453", "SUP35", "NOT|enables", "GO:0003924", "IMP", "YDR172W|ERF3_YEAST|a factor"),
        gaf_row("FBgn0002940", "NA", "", "GO:0008150", "ND", taxon="taxon:7227", db="FB"),
        gaf_row("URS0000000001_559292", "snR1", "", "GO:0008150", "ND", kind="snoRNA", db="RNAcentral"),
    ),
    "gpad": tsv(
        "!gpad-version: 2.0",
        "UniProtKB:P04637¦¦RO:0002327¦GO:0003677¦PMID:1¦ECO:0000314¦¦¦2020-01-01¦UniProt¦¦",
        "MGI:MGI:98834¦NOT¦RO:0001025¦GO:0005634¦PMID:1¦ECO:0007669¦¦¦2020-01-01¦MGI¦¦",
    ),
    "gene2go": tsv(
        "#tax_id¦GeneID¦GO_ID¦Evidence¦Qualifier¦GO_term¦PubMed¦Category",
        "9606¦7157¦GO:0005634¦IDA¦NOT located_in¦nucleus¦1¦Component",
        "10090¦22059¦GO:0005634¦ISO¦-¦nucleus¦-¦Component",
    ),
    "go-table": tsv("gene_1¦GO:0005634, GO:0003677", "gene_2¦", "gene_3¦GO:0005634"),
    "eggnog": tsv(
        "## emapper-2.1.12",
        "#query¦seed_ortholog¦evalue¦Description¦Preferred_name¦GOs¦PFAMs",
        "g1.t1¦9606.X¦0.0¦Tumor antigen¦TP53¦GO:0005634,GO:0003677¦P53,P53_tetramer",
        "g2.t1¦9606.Y¦0.0¦-¦-¦-¦-",
        "## 2 queries scanned",
    ),
    "interproscan": tsv(
        f"g1¦{'a1' * 16}¦393¦Pfam¦PF00870¦P53 domain¦95¦288¦1E-9¦T¦01-01-2024¦IPR011615¦p53¦GO:0000976(InterPro)|GO:0005634(PANTHER)¦-",
        f"g1¦{'a1' * 16}¦393¦Coils¦Coil¦Coil¦5¦20¦-¦T¦01-01-2024¦-¦-",
        f"g2¦{'b2' * 16}¦100¦Pfam¦PF00870¦P53 domain¦5¦88¦1E-9¦T¦01-01-2024",
    ),
    "gmt": tsv(
        "APOPTOSIS¦http://example.org/a¦TP53¦BAX¦2-Sep",
        "REPAIR¦¦BRCA1¦",
        "REPAIR¦http://example.org/b¦BRCA2",
        "NONE¦http://example.org/c",
    ),
    "labels": tsv("YDR172W¦01.01", "YBR143C¦02;12.04.03", "YAL001C¦02"),
    "complexes": tsv("BCL6¦HDAC4", "TP53¦MDM2¦MDM4", "BRCA1¦BARD1¦PALB2¦BRCA2"),
    "lists": "up,down\nTP53,ACTB\nMDM2,GAPDH\n,TUBB\n",
    "predicted-pairs": tsv("jobs¦iptm", "P04637_and_Q00987¦0.8", "P04637_and_P02768¦0.1"),
    "complex-table": tsv("complex¦name¦uniprot", "CPX-1¦p53-MDM2¦P04637;Q00987", "CPX-2¦BRCA1-BARD1¦P38398;Q99728"),
    "predicted-complexes": "HuMAP3_ID,ComplexConfidence,Uniprot_ACCs,genenames\nhuMAP3_00000.1,1,P04637 Q00987,TP53 MDM2\n",
    "cyc2008": tsv(
        "ORF¦Name¦Complex¦PubMed_id¦GO_id",
        "YDR172W¦SUP35¦Release; factor¦1¦GO:0018444",
        "YBR143C¦SUP45¦Release; factor",
    ),
    "corum": tsv(
        "ComplexID¦ComplexName¦Organism¦subunits(UniProt IDs)¦subunits(Entrez IDs)¦Complex comment¦subunits(Gene name)",
        '1¦p53-MDM2¦Human¦P04637;Q00987¦7157;None¦"two\nlines"¦TP53;MDM2',
        "2¦mouse pair¦Mouse¦P02340;P23804¦22059¦None¦Trp53;Mdm2",
    ),
    "complex-portal": tsv(
        "#Complex ac¦Recommended name¦Taxonomy identifier¦Identifiers (and stoichiometry) of molecules in complex",
        "CPX-1¦outer¦9606¦P04637-PRO_0000000001(2)|CPX-2(1)|CHEBI:29105(1)|URS00001143F5_9606(1)",
        "CPX-2¦inner¦9606¦[Q00987,O15151](1)|CPX-1(0)",
        "CPX-3¦no protein¦9606¦CHEBI:29105(1)",
    ),
}
