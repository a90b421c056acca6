"""Indexes the notes in SQLite. The index is made from the notes alone."""
