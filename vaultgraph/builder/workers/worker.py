"""Runs a worker process, which reads files, draws crops and renders new notes."""

import faulthandler
import gc
import hashlib
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import msgspec

from vaultgraph.builder.workers.protocol import Batch, CropJob, Job, Reply, receive, send
from vaultgraph.errors import OverLimit, Unreadable, Unsupported, VaultgraphError
from vaultgraph.text.normalize import clean
from vaultgraph.text.secrets.mask import mask


@contextmanager
def _content(job: Job, streamed: bool) -> Iterator[bytes | BinaryIO]:
    """Open the job's file, and fail if it has changed, because results are cached by its hash."""
    changed = VaultgraphError("it changed while it was being read")
    with open(job.path, "rb") as file:
        if not streamed:
            data = file.read()
            if hashlib.sha256(data).hexdigest() != job.sha256:
                raise changed
            yield data
            return
        # Hashing gigabytes again could use up the time limit.
        before = _stamp(file)
        if before != job.stamp and hashlib.file_digest(file, "sha256").hexdigest() != job.sha256:
            raise changed
        try:
            yield file
        finally:
            if _stamp(file) != before:
                raise changed


def _stamp(file: BinaryIO) -> tuple[int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns


def run(job: Job) -> Reply:
    from vaultgraph.extract import registry

    try:
        with _content(job, registry.is_streamed(job.reader)) as content:
            if isinstance(job, CropJob):
                pictures = registry.render_crops(job.reader, content, job.crops, job.limits)
                return Reply("read", payload=msgspec.msgpack.encode(pictures))
            facts = registry.read(job.reader, content, job.ocr, job.limits)
        encoded = msgspec.msgpack.encode(facts)
    except Unsupported as error:
        return Reply("skipped", str(error))
    except Unreadable as error:
        return Reply("failed", str(error), cacheable=not isinstance(error, OverLimit))
    except VaultgraphError as error:
        return Reply("failed", str(error), cacheable=False)
    except OSError as error:
        return Reply("failed", error.strerror or str(error), cacheable=False)
    except Exception as error:  # a fault of ours or of a library must not stop the other files
        cause = f"{type(error).__name__}: {error}".rstrip(": ")[:200]
        return Reply("failed", f"the reader failed ({cause})", cacheable=False)
    return Reply("read", "; ".join(facts.warnings), facts.wants_ocr and not job.ocr, encoded)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the build decides when we stop
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get into the replies
    gc.set_threshold(50_000)
    decode = msgspec.msgpack.Decoder(Job | CropJob | Batch).decode
    while True:
        try:
            job = decode(receive(sys.stdin.buffer))
        except EOFError:
            return
        if isinstance(job, Batch):
            from vaultgraph.builder.workers.render import render_in_worker

            send(replies, Reply("read", payload=render_in_worker(job)))
            continue
        # This timer ends the process even when a C parser holds the interpreter's lock.
        faulthandler.dump_traceback_later(job.seconds, exit=True)
        reply = run(job)
        reply = msgspec.structs.replace(reply, reason=mask(clean(reply.reason)))
        faulthandler.cancel_dump_traceback_later()
        send(replies, reply)


if __name__ == "__main__":
    main()
