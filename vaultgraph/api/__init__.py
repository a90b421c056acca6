"""The Python API, which every front end uses. Each call imports the heavy modules it needs."""
