"""The analysis of a hit list: its complexes, its figure and its report."""

# What an edge among the hits is.
KNOWN, BAIT_KNOWN, BAIT_NEW = "known", "known bait-prey", "new bait-prey"
