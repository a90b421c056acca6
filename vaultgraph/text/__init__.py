"""Provides pure text helpers for every layer above the model."""
