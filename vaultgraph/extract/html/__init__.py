"""Reads saved web pages, and turns HTML into Markdown for other formats too."""
