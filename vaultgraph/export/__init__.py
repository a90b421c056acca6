"""Exports the graph to other formats, using only what the notes hold."""
