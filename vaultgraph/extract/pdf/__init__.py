"""Reads PDFs. `reader.py` lists the steps."""
