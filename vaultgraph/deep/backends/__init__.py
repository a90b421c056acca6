"""Servers that run a model. Each SDK is imported only when its backend is used."""

from vaultgraph.deep.backends.base import Backend
from vaultgraph.deep.config import Setup


def connect(setup: Setup) -> Backend:
    if setup.backend == "anthropic":
        from vaultgraph.deep.backends.claude import Claude

        return Claude(setup)
    from vaultgraph.deep.backends.openai_compatible import Compatible

    return Compatible(setup)
