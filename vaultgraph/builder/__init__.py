"""Builds a vault from source folders. `pipeline.py` lists the stages."""
