"""Runs the model pass, and adds a model's stored replies to the graph."""
