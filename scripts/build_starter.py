"""Write the starter set's tables in kb/starter/ from the data folder. kb/starter/CREDITS.md describes them.

    python scripts/build_starter.py [DATA_FOLDER]

The same inputs give the same bytes.
"""

import gzip
import sys
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
STARTER = ROOT / "kb" / "starter"
STRING_FLOOR = "0.9"
OBO_HEADER_TAGS = ("format-version:", "data-version:", "subsetdef:", "default-namespace:", "ontology:")
OBO_TERM_TAGS = (
    "[Term]",
    "id:",
    "name:",
    "namespace:",
    "alt_id:",
    "subset:",
    "is_a:",
    "relationship: part_of",
    "is_obsolete:",
    "replaced_by:",
)
CATEGORIES = {"F": "Function", "P": "Process", "C": "Component"}


def read_table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def write(name: str, content: str | pd.DataFrame) -> None:
    text = content if isinstance(content, str) else content.to_csv(sep="\t", index=False, lineterminator="\n")
    (STARTER / name).write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{name}: {text.count(chr(10)):,} lines, {(STARTER / name).stat().st_size:,} bytes")


def stanzas_of(path: Path) -> tuple[list[str], dict[str, list[str]]]:
    """The lines that are kept of the header, and of each term by id."""
    header, *stanzas = gzip.decompress(path.read_bytes()).decode().split("\n\n")

    def keep(stanza: str, tags: tuple[str, ...]) -> list[str]:
        return [line.split(" ! ")[0] for line in stanza.splitlines() if line.startswith(tags)]

    terms = [keep(stanza, OBO_TERM_TAGS) for stanza in stanzas if stanza.startswith("[Term]")]
    return keep(header, OBO_HEADER_TAGS), {lines[1].split()[1]: lines for lines in terms}


def bare_ontology(path: Path, older_path: Path) -> str:
    """Every term's name, aspect and parents. The copy lacks slims and replacements, so those are the older one's."""
    (header, terms), (older_header, older) = stanzas_of(path), stanzas_of(older_path)
    live = {term for term, lines in terms.items() if "is_obsolete: true" not in lines}
    for term, lines in terms.items():
        for line in older.get(term, ()):
            tag, _, value = line.partition(": ")
            of_live = term in live and (tag == "subset" or (tag == "alt_id" and value not in live))
            if (of_live or (tag == "replaced_by" and term not in live and value in live)) and line not in lines:
                lines.append(line)
    header += [line for line in older_header if line.startswith("subsetdef:")]
    return "\n\n".join(map("\n".join, [header, *terms.values()])) + "\n"


def human_pathways(path: Path, genes: pd.DataFrame) -> str:
    """Without pathogens' genes, some of which are spelt as aliases of human ones, and genes that code no protein."""
    previous = genes.assign(old=genes["prev_symbol"].str.split("|")).explode("old").drop_duplicates("old", keep=False)
    current = dict(zip(previous["old"], previous["symbol"], strict=True))
    current = {old: new for old, new in current.items() if len(old) > 3} | {name: name for name in genes["symbol"]}
    rows = []
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        name, identifier, *members = line.split("\t")
        if kept := sorted({current[member] for member in members if member in current}):
            rows.append("\t".join([name.strip(), identifier, *kept]) + "\n")
    return "".join(rows)


def gene2go(annotations: pd.DataFrame, genes: pd.DataFrame, ontology: str) -> pd.DataFrame:
    """In NCBI's layout. The annotations are newer than the ontology, so a few name terms that it lacks."""
    terms = {line.split()[1] for line in ontology.splitlines() if line.startswith(("id:", "alt_id:"))}
    kept = annotations[annotations["entrez"].isin(genes["entrez_id"]) & annotations["go_id"].isin(terms)]
    columns = {
        "#tax_id": "9606",
        "GeneID": kept["entrez"],
        "GO_ID": kept["go_id"],
        "Evidence": kept["evidence"],
        "Qualifier": "-",
        "GO_term": "-",
        "PubMed": "-",
        "Category": kept["aspect"].map(CATEGORIES),
    }
    return pd.DataFrame(columns).drop_duplicates()


def sequences(path: Path, genes: pd.DataFrame) -> str:
    """Under bare accessions, so that they change nothing of what a protein is called."""
    known = set(genes["uniprot_ids"].str.split("|").explode())
    entries = (entry.partition("\n") for entry in gzip.decompress(path.read_bytes()).decode().split("\n>"))
    by_accession = {header.split("|")[1]: lines.replace("\n", "") for header, _, lines in entries}
    return "".join(f">{accession}\n{text}\n" for accession, text in by_accession.items() if accession in known)


def main() -> None:
    data = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT.parent / "shared" / "data"
    genes = read_table(data / "starter" / "hgnc.tsv.gz")
    ontology = bare_ontology(data / "go2026" / "go-basic.obo.gz", data / "go" / "go-basic.obo.gz")
    write("hgnc.tsv.gz", genes)
    write("string.tsv.gz", read_table(data / "starter" / "string_physical900.tsv.gz").assign(score=STRING_FLOOR))
    write("scnet.tsv.gz", read_table(data / "starter" / "scnet_score600.tsv.gz"))
    write("go.obo.gz", ontology)
    write("gene2go.tsv.gz", gene2go(read_table(data / "go2026" / "human_go.tsv.gz"), genes, ontology))
    write("reactome.gmt.gz", human_pathways(data / "pathways" / "reactome.gmt.gz", genes))
    write("sequences.fasta.gz", sequences(data / "sequences" / "human.fasta.gz", genes))


if __name__ == "__main__":
    main()
