"""Defines the note format: how a note is parsed and rendered."""
