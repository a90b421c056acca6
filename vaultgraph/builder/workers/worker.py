"""A process that works for a build, on another core. A crash or hang in it costs one file."""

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

from vaultgraph.errors import OverLimit, Unreadable, Unsupported, VaultgraphError
from vaultgraph.limits import Limits
from vaultgraph.text.normalize import clean
from vaultgraph.text.secrets.mask import mask


class Job(msgspec.Struct, frozen=True, tag=True):
    """A file to read."""

    path: str
    sha256: str
    reader: str
    ocr: bool
    limits: Limits
    stamp: tuple[int, int] = (0, 0)  # its size and mtime when it had that hash

    @property
    def time_limit(self) -> str:
        return "slow_seconds" if self.ocr else "seconds"

    @property
    def seconds(self) -> int:
        return max(1, int(getattr(self.limits, self.time_limit)))


class Batch(msgspec.Struct, frozen=True, tag=True):
    """New notes to render: each one's path, and its subject in MessagePack."""

    vault: str
    notes: list[tuple[str, bytes]]


class Reply(msgspec.Struct, frozen=True):
    state: str
    reason: str = ""
    wants_ocr: bool = False
    # In MessagePack: a file's facts, or a batch's notes.
    payload: bytes = b""
    # The same bytes would give the same reply, so it can be cached.
    lasting: bool = True


def send(pipe: BinaryIO, message: Job | Batch | Reply) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def receive(pipe: BinaryIO) -> bytes:
    size = int.from_bytes(pipe.read(8))
    data = pipe.read(size)
    if not size or len(data) < size:
        raise EOFError
    return data


@contextmanager
def _content(job: Job, streamed: bool) -> Iterator[bytes | BinaryIO]:
    """The bytes that have the job's hash, under which whatever comes of them is cached."""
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
            facts = registry.read(job.reader, content, job.ocr, job.limits)
        encoded = msgspec.msgpack.encode(facts)
    except Unsupported as error:
        return Reply("skipped", str(error))
    except Unreadable as error:
        return Reply("failed", str(error), lasting=not isinstance(error, OverLimit))
    except VaultgraphError as error:
        return Reply("failed", str(error), lasting=False)
    except OSError as error:
        return Reply("failed", error.strerror or str(error), lasting=False)
    except Exception as error:  # a fault of ours or of a library must not stop the other files
        cause = f"{type(error).__name__}: {error}".rstrip(": ")[:200]
        return Reply("failed", f"the reader failed ({cause})", lasting=False)
    return Reply("read", "; ".join(facts.warnings), facts.wants_ocr and not job.ocr, encoded)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the build decides when we stop
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get into the replies
    gc.set_threshold(50_000)
    decode = msgspec.msgpack.Decoder(Job | Batch).decode
    while True:
        try:
            job = decode(receive(sys.stdin.buffer))
        except EOFError:
            return
        if isinstance(job, Batch):
            from vaultgraph.builder.notes.create import render_batch

            send(replies, Reply("read", payload=render_batch(job)))
            continue
        # This timer ends the process even when a C parser holds the interpreter's lock.
        faulthandler.dump_traceback_later(job.seconds, exit=True)
        reply = run(job)
        reply = msgspec.structs.replace(reply, reason=mask(clean(reply.reason)))
        faulthandler.cancel_dump_traceback_later()
        send(replies, reply)


if __name__ == "__main__":
    main()
