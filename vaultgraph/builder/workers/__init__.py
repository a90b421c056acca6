"""Runs work in separate processes, so that a crash or a hang costs only one file."""
