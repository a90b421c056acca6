"""Reads screenshots and photos."""
