"""Finds the file behind an import, with one layout for each family of languages."""
