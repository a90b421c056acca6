"""Finds the source files, reads them, and caches their facts."""
