"""What a search for homologues takes and gives. Quick to import."""

MAX_EVALUE = 1e-3
MOST_HOMOLOGUES = 160  # of a protein in one organism; it has more only where it is among the closest of others
MAX_RESIDUES = 100_000_000
