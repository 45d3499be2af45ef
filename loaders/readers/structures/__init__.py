"""Structures, their proteins and their similarities."""
