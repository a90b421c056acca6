"""Answers questions about nodes and links from the index: lookup, paths, neighbours, checks."""
