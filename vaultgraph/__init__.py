"""Turn a folder of papers, screenshots, tweets and code into an Obsidian vault.

The names in `__all__` are the public API, which docs/python.md describes. Every submodule is
private, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from vaultgraph.api.build import build
    from vaultgraph.api.vault import Vault
    from vaultgraph.errors import AmbiguousName, NotFound, VaultgraphError
    from vaultgraph.model import Link, Node, Provenance
    from vaultgraph.results.build import Added, BuildResult, ModelReport
    from vaultgraph.results.deep import Response, Statement
    from vaultgraph.results.graph import (
        Dependent,
        Explanation,
        Hub,
        Impact,
        Neighbour,
        Route,
        Topic,
    )
    from vaultgraph.results.page import Doubt, Page, PageBlock
    from vaultgraph.results.query import Answer, Passage
    from vaultgraph.results.status import FileStatus, Pending, Problem, ReviewItem, Status

__all__ = [
    "Added",
    "AmbiguousName",
    "Answer",
    "BuildResult",
    "Dependent",
    "Doubt",
    "Explanation",
    "FileStatus",
    "Hub",
    "Impact",
    "Link",
    "ModelReport",
    "Neighbour",
    "Node",
    "NotFound",
    "Page",
    "PageBlock",
    "Passage",
    "Pending",
    "Problem",
    "Provenance",
    "Response",
    "ReviewItem",
    "Route",
    "Statement",
    "Status",
    "Topic",
    "Vault",
    "VaultgraphError",
    "build",
]
_HOMES = (
    "errors",
    "model",
    "api.vault",
    "api.build",
    "results.build",
    "results.deep",
    "results.graph",
    "results.page",
    "results.query",
    "results.status",
)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> object:
    # Lazy, so that worker processes and `--version` do not load the API.
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"vaultgraph.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'vaultgraph' has no attribute '{name}'")
