"""Has a model read the sources, and checks each of its claims against their text."""
