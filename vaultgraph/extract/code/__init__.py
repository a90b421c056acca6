"""Reads source code with one engine, driven by a query file and a table row for each language."""
