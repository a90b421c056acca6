"""Links reference entries to the papers and references that they cite."""
