"""Stores the graph on disk: the note format, the merge with the user's edits, and the index."""
