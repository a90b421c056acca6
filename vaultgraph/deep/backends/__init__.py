"""Connects to the server that runs the model, importing only that backend's SDK."""

from vaultgraph.deep.backends.base import Backend
from vaultgraph.deep.config import Setup


def connect(setup: Setup) -> Backend:
    if setup.backend == "anthropic":
        from vaultgraph.deep.backends.claude import Claude

        return Claude(setup)
    from vaultgraph.deep.backends.openai_compatible import OpenAICompatible

    return OpenAICompatible(setup)
