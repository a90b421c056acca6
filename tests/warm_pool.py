"""Real worker processes that serve one build after another.

Starting them takes longer than the rest of a test's small build. A build on the command line
starts its own, as do the tests of the pool.
"""

import os
from typing import ClassVar

from vaultgraph.builder.workers.pool import Pool
from vaultgraph.builder.workers.protocol import Job


class WarmPool(Pool):
    idle: ClassVar[dict] = {}

    def __class_getitem__(cls, task):
        """Only readers stay: a worker that renders notes holds the settings of its build."""
        return cls if task is Job else Pool[task]

    def __new__(cls, size):
        # A worker has the variables and the working folder of its start.
        variables = {it for it in os.environ.items() if it[0] != "PYTEST_CURRENT_TEST"}
        key = (size, os.getcwd(), frozenset(variables))
        if not (pool := cls.idle.pop(key, None)):
            pool = super().__new__(cls)
            Pool.__init__(pool, size)
            pool.key = key
        return pool

    def __init__(self, size):
        """A pool that is used again must not be reset."""

    def close(self):
        if self.pending or self.idle.setdefault(self.key, self) is not self:
            super().close()

    @classmethod
    def dismiss(cls):
        while cls.idle:
            Pool.close(cls.idle.popitem()[1])
