"""Organisms by NCBI taxon, and the strains that count as their species."""

from kb.errors import KbError

UNKNOWN = 0
HUMAN = 9606
UNIDENTIFIED = 32644  # NCBI's number for it; here, a species that a row names and ppikb does not know
NAMES = {
    562: "E. coli",
    3702: "arabidopsis",
    4896: "fission yeast",
    4932: "yeast",
    6239: "worm",
    7227: "fly",
    7955: "zebrafish",
    9606: "human",
    10090: "mouse",
    10116: "rat",
}
# Databases disagree on the rank: a yeast GAF says 559292 where STRING says 4932.
STRAINS = {
    559292: 4932,  # S. cerevisiae S288C
    580240: 4932,  # S. cerevisiae W303
    284812: 4896,  # S. pombe 972h-
    83333: 562,  # E. coli K-12
    511145: 562,  # E. coli K-12 MG1655
    316407: 562,  # E. coli K-12 W3110
    595496: 562,  # E. coli K-12 BW2952
    224308: 1423,  # B. subtilis 168
    83332: 1773,  # M. tuberculosis H37Rv
    208964: 287,  # P. aeruginosa PAO1
    237561: 5476,  # C. albicans SC5314
    36329: 5833,  # P. falciparum 3D7
    352472: 44689,  # D. discoideum AX4
    39947: 4530,  # O. sativa japonica
}
# Beside its species' reference strain, each of these has NCBI gene ids of its own for the same genes.
SECOND_STRAINS = (580240, 316407, 595496)


def species(taxon: int) -> int:
    return STRAINS.get(taxon, taxon)


def parse_organism(organism: str | int) -> int:
    """The species of a common name or an NCBI taxon number.

    >>> parse_organism("Yeast"), parse_organism(559292)
    (4932, 4932)
    """
    text = str(organism).strip().lower()
    by_name = {name.lower(): taxon for taxon, name in NAMES.items()}
    if text in by_name:
        return by_name[text]
    if not text.isdecimal() or len(text) > 9:
        raise KbError(f"{organism!r} is not an organism: give an NCBI taxon number or one of {', '.join(by_name)}")
    return species(int(text))


def organism_label(taxon: int | None) -> str:
    if not taxon:
        return "unknown organism"
    if taxon == UNIDENTIFIED:
        return f"unidentified species ({taxon})"
    return f"{NAMES[taxon]} ({taxon})" if taxon in NAMES else f"taxon {taxon}"
