"""Finds an item's key terms, from its own text alone."""
