"""Finds the passages that answer a question: by words, by links and by similarity."""
