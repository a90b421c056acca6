"""A reader that hangs or crashes costs its own file only."""

import hashlib
import os
import signal
import threading

import pytest

from vaultgraph.builder.workers import pool
from vaultgraph.builder.workers.protocol import Job
from vaultgraph.limits import Limits


@pytest.fixture(scope="module")
def warm_workers():
    """These tests use the pool as it is."""


def jobs(folder, seconds):
    """Reading a pipe that no one writes to hangs, as a parser might."""
    os.mkfifo(folder / "stuck.txt")
    (folder / "fine.txt").write_bytes(b"Fine")
    digest = hashlib.sha256(b"Fine").hexdigest()
    return [
        Job(str(folder / "stuck.txt"), digest, "text", False, Limits(seconds=seconds)),
        Job(str(folder / "fine.txt"), digest, "text", False, Limits()),
    ]


def test_a_hang_ends_at_the_time_limit(tmp_path):
    stuck, fine = (reply for _, reply in pool.run_jobs(jobs(tmp_path, 1), workers=1))
    assert stuck.state == "failed" and "`seconds = 1`" in stuck.reason and not stuck.cacheable
    assert fine.state == "read"


def test_a_crash_is_reported_and_a_new_worker_goes_on(tmp_path):
    waiting = jobs(tmp_path, 100)

    def crash_the_reader():
        with open(tmp_path / "stuck.txt", "wb"):  # returns once the worker has opened it
            # Those of an earlier test's pool may not have ended yet.
            crew = (it for it in threading.enumerate() if isinstance(it, pool._Worker))
            (worker,) = (it for it in crew if not it._pool.closed)
            worker._process.send_signal(signal.SIGSEGV)
            worker._process.wait()

    threading.Thread(target=crash_the_reader).start()
    crashed, fine = (reply for _, reply in pool.run_jobs(waiting, workers=1))
    assert crashed.state == "failed" and "crashed" in crashed.reason
    assert fine.state == "read"
