"""Downloading, and the cache that keeps what arrived."""
