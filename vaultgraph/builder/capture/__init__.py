"""Adds something new to a source folder, from the web, a file or a pipe."""
