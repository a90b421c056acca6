"""Records when a vault was last queried, because the guard stays quiet for a while afterwards."""

import math
import time
from contextlib import suppress
from pathlib import Path

from vaultgraph.errors import VaultgraphError
from vaultgraph.vault.layout import Layout, open_layout

_FILE = "last-query"


def record_query(root: Path) -> None:
    """Record the time, ignoring errors so that a vault on a read-only disk still answers."""
    with suppress(OSError, VaultgraphError):
        (open_layout(root).private / _FILE).touch()


def seconds_since_query(layout: Layout) -> float:
    try:
        # A time in the future, after a change of the clock, must not silence the guard for good.
        return abs(time.time() - (layout.private / _FILE).stat().st_mtime)
    except OSError:
        return math.inf
