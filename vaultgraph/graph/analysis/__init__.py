"""Analyses the whole graph: topics, hubs, surprising links and the reading list."""
