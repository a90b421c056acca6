"""Plans which note each node gets, and writes the notes."""
