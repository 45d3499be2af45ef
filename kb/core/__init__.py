"""The types that every part shares."""
