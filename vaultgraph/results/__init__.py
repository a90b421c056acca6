"""Defines the frozen dataclasses that the public calls return.

Each takes about a millisecond to import, so they are split by subject.
"""
