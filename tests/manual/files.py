"""The files that the manual's examples name: a few hundred proteins of the starter set, and real samples."""

import gzip
import shutil
import zipfile

import numpy as np
import pandas as pd

from benchmarks.folding_runs import planted
from kb import Network, starter
from kb.complexes.mcl import mcl
from kb.loaders.readers.fasta import read_sequences
from kb.output.exchange import bare_sets
from tests.data import real, real_complexes, real_edges, real_ontology
from tests.folding.files import write_pdb, write_xtc
from tests.sequences.families import fasta

NAMED = ["TP53", "BRCA2", "BRCA1", "SMARCA4", "F2"]
COPIES = {
    "9606.protein.physical.links.v12.0.txt.gz": "formats/string_physical.links.txt",
    "links.txt.gz": "formats/string_physical.links.txt",
    "yeast_mips_funcat.tsv": "go/yeast_mips_funcat.tsv",
    "yeast_essential.txt": "go/yeast_essential.txt",
    "hallmark.gmt": "formats/hallmark.gmt",
    "saint.txt": "formats/saintexpress_tip49.txt",
}


def write_files(folder):
    for name, source in COPIES.items():
        shutil.copy(real(source), folder / name)
    with zipfile.ZipFile(folder / "BIOGRID-ALL-LATEST.tab3.zip", "w") as archive:
        archive.write(real("formats/biogrid_tab3.txt"), "BIOGRID-ALL.tab3.txt")
    _table(real_edges("yeast_dip_core")[:1500], folder / "yeast_dip_core.tsv", header=False)
    shutil.copytree(starter.FOLDER / "structures", folder / "my_structures")
    shutil.copy(starter.FOLDER / "structures.tsv", folder / "pdb_chain_uniprot.tsv.gz")
    network = _human_network(folder)
    _knowledge({*network.proteins, *_read("structures.tsv")["gene"]}, folder)
    _lists(network, folder)
    _sequences(network, folder)
    _trajectories(folder)


def _read(name):
    return pd.read_csv(starter.FOLDER / name, sep="\t", dtype="str", keep_default_na=False)


def _table(table, path, header=True):
    table.to_csv(path, sep="\t", index=False, header=header)


def _human_network(folder):
    edges = pd.concat(map(_read, ("string.tsv.gz", "scnet.tsv.gz")))
    whole = Network.from_edges(edges["protein1"], edges["protein2"], edges["score"].astype(float))
    near = whole.index.isin(NAMED)
    network = whole.subnetwork(whole.proteins[near | (whole.adjacency @ near > 0)])
    for name, rows in (("network.tsv", slice(None)), ("string.tsv", slice(0, None, 2)), ("my_screen.tsv", slice(9))):
        _table(network.to_frame()[rows], folder / name, header=False)
    return network


def _knowledge(symbols, folder):
    genes = _read("hgnc.tsv.gz").query("symbol in @symbols")
    _table(genes, folder / "hgnc.tsv")
    lines = gzip.decompress(real("go/human_goa.gaf.gz").read_bytes()).decode().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("!")]
    rows = [row for row in rows if row[2] in symbols and row[6] == "IDA"]
    gaf = "\n".join(["!gaf-version: 2.2", *map("\t".join, rows)])
    (folder / "goa_human.gaf.gz").write_bytes(gzip.compress(gaf.encode()))
    ontology = real_ontology()
    used = ontology.positions([row[4] for row in rows])
    wanted = set(ontology.index[ontology.closure[used[used >= 0]].indices])
    head, *stanzas = gzip.decompress(real("go/go-basic.obo.gz").read_bytes()).decode().split("\n[Term]\nid: ")
    kept = [stanza for stanza in stanzas if stanza[:10] in wanted]
    (folder / "go-basic.obo").write_text("\n[Term]\nid: ".join([head, *kept]))
    (folder / "corum.txt").write_bytes(bare_sets(one for one in real_complexes("human_corum") if set(one) <= symbols))


def _sequences(network, folder):
    accessions = _read("hgnc.tsv.gz").set_index("symbol")["uniprot_ids"].reindex(network.proteins)
    sequences = read_sequences(starter.FOLDER / "sequences.fasta.gz")[0]
    sequences = sequences[sequences.index.isin(accessions)]
    (folder / "proteins.fasta").write_text(fasta(sequences))
    (folder / "mine.fasta").write_text(fasta(sequences[:20]))


def _lists(network, folder):
    for name, inflation in (("clusters.txt", 2), ("clusterone.txt", 2.5), ("a.txt", 3), ("b.txt", 4)):
        (folder / name).write_bytes(bare_sets(mcl(network, inflation)))
    hits = network.proteins[network.adjacency[[network.index.get_loc("SMARCA4")]].indices]
    (folder / "hits.txt").write_text("\n".join(hits))
    (folder / "detected.txt").write_text("\n".join(network.proteins))
    results = pd.DataFrame({"Gene": network.proteins, "log2FC": np.where(network.index.isin(hits), 2.5, 0.1)})
    results["padj"] = np.where(results["log2FC"] > 1, 0.001, 0.6)
    _table(results, folder / "results.tsv")
    results.to_excel(folder / "screen.xlsx", sheet_name="hits", index=False)
    _experiments(network, hits, folder)
    groups = pd.read_csv(real("formats/maxquant_proteinGroups.txt.gz"), sep="\t", dtype="str")
    _table(groups.assign(**{"Ratio H/L": 3}), folder / "proteinGroups.txt")


def _experiments(network, hits, folder):
    random, genes = np.random.default_rng(0), network.index
    stat = random.normal(size=len(genes)) + 4 * genes.isin(hits)
    columns = {"gene": genes, "log2FoldChange": stat / 3, "stat": stat, "padj": np.where(abs(stat) > 2.5, 0.01, 0.6)}
    unknown = pd.DataFrame({"gene": [f"LINC{number:05}" for number in range(1000)], "log2FoldChange": 0.1, "stat": 0.3})
    pd.concat([pd.DataFrame(columns), unknown]).to_csv(folder / "deseq2.csv", index=False)
    _table(pd.DataFrame({"gene": genes, "cluster": genes.isin(hits).astype(int)}), folder / "markers.tsv")
    liver, brain = random.lognormal(3, 1, (2, len(genes))).round(1)
    _table(pd.DataFrame({"gene": genes, "liver": liver, "brain": brain}), folder / "tpm.tsv")


def _trajectories(folder):
    runs = {name: planted(130, 20, 60, seed) for seed, name in enumerate(("run1", "run2", "movie"))}
    for name, run in runs.items():
        write_pdb(folder / f"{name}.pdb", run.coordinates)
        write_xtc(folder / f"{name}.xtc", run.coordinates)
    for name in ("protein.pdb", "1fme.pdb"):
        write_pdb(folder / name, runs["run1"].coordinates[-1:])
