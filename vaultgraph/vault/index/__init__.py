"""The SQLite index, which is made from the notes alone."""
