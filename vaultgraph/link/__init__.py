"""Turns the facts of all files into nodes and links, with no I/O."""
