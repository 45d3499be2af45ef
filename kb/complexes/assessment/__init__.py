"""Judging predicted complexes side by side, as the papers do."""
