"""Reads tweets from archives, JSON, CSV and threads saved as Markdown."""
