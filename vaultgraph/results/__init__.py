"""The frozen dataclasses that the public calls return.

Each class costs about a millisecond to import, so they are split by subject and a command loads
only its own.
"""
