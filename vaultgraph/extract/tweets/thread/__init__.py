"""Reads threads of tweets that were saved as Markdown."""
