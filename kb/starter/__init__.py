"""The human starter set that ships with the package. CREDITS.md gives its sources and licences."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
TAXON = 9606
ORIGIN = "demo"  # marks its datasets in a knowledge base


@dataclass(frozen=True)
class StarterFile:
    """An ordinary input file, and the dataset that it becomes."""

    name: str
    path: Path
    release: str
    superseded_by: str = ""  # the dataset of `ppikb build human` that is its complete and current form


FILES = (
    StarterFile("starter_hgnc", FOLDER / "hgnc.tsv.gz", "2026-06-20"),
    StarterFile("starter_string", FOLDER / "string.tsv.gz", "12.0", "human_string"),
    StarterFile("starter_scnet", FOLDER / "scnet.tsv.gz", "0.2.4"),
    StarterFile("starter_ontology", FOLDER / "go.obo.gz", "2026-01-23"),
    StarterFile("starter_go", FOLDER / "gene2go.tsv.gz", "2026-03-18", "human_go"),
    StarterFile("starter_reactome", FOLDER / "reactome.gmt.gz", "2024-04", "human_reactome"),
    StarterFile("starter_sequences", FOLDER / "sequences.fasta.gz", "2025-10", "human_uniprot"),
    StarterFile("starter_structures", FOLDER / "structures", "theseus-examples 3.3.0"),
    StarterFile("starter_structure_genes", FOLDER / "structures.tsv", "theseus-examples 3.3.0"),
)
