"""Reads LaTeX sources."""
