"""Made-up proteins and their relatives."""

import numpy as np

AMINO_ACIDS = list("ARNDCQEGHILKMFPSTWYV")


def protein(seed, length=300):
    return "".join(np.random.default_rng(seed).choice(AMINO_ACIDS, length))


def relative(sequence, seed, changed=0.4):
    """With just that share of its residues replaced by other ones."""
    random, letters = np.random.default_rng([seed, 1]), list(sequence)
    for at in random.choice(len(letters), round(changed * len(letters)), replace=False):
        letters[at] = random.choice([letter for letter in AMINO_ACIDS if letter != letters[at]])
    return "".join(letters)


def fasta(sequences, about=""):
    return "".join(f">{name}{about}\n{sequence}\n" for name, sequence in sequences.items())
