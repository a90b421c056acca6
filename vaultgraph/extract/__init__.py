"""Turns one file's bytes into facts. An extractor knows nothing of other files or the vault."""
