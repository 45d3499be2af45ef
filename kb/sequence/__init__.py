"""Homologues: a seeded filter proposes pairs, and a library aligns them."""
