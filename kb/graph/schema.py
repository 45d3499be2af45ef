"""The labels and relationship types that ppikb owns. docs/graph.md describes them."""

VERSION = 2  # raised with each entry of migrations.MIGRATIONS

# Made from all sources together.
SHARED_LABELS = ("Protein", "GOTerm", "Structure")
# Each node belongs to the one dataset or run that its `dataset` or `run` property names.
OWNED_LABELS = (
    "Dataset",
    "Run",
    "Complex",
    "GeneSet",
    "FunctionPrediction",
    "StructureClass",
    "Trajectory",
    "Soap",
    "FoldingEvent",
)
# Bookkeeping: the schema version, the writers' lock, and the sources that the rest is made from.
INTERNAL_LABELS = ("Meta", "KbLock", "KbSource", "KbTable")
LABELS = (*SHARED_LABELS, *OWNED_LABELS, *INTERNAL_LABELS)

RELATIONSHIP_TYPES = (
    "INTERACTS_WITH",
    "PREDICTED_INTERACTION",
    "INTERACTION_CONFIDENCE",
    "ANNOTATED_WITH",
    "NOT_ANNOTATED_WITH",
    "IS_A",
    "PART_OF",
    "MEMBER_OF",
    "HAS_VALUES",
    "HAS_SEQUENCE",
    "HOMOLOGOUS_TO",
    "VARIANT_OF",
    "ENRICHED_FOR",
    "HAS_PREDICTION",
    "OF_TERM",
    "HAS_STRUCTURE",
    "SIMILAR_TO",
    "HAS_TRAJECTORY",
    "HAS_EVENT",
    "HAS_SOAP",
    "SCORED",
    "PRODUCED",
    "USED",
)
