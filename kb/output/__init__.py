"""Results as files: tables, exchange formats and pictures."""
