"""Searches by meaning, with an embedding model."""
