"""Provides the Python API that every front end uses. Calls import heavy modules lazily."""
