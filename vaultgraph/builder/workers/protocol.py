"""Defines the messages that a build and its workers exchange over a pipe."""

from typing import BinaryIO

import msgspec

from vaultgraph.extract.crop_request import CropRequest
from vaultgraph.limits import Limits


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


class CropJob(Job, frozen=True, tag=True):
    """A file to draw crops of."""

    crops: tuple[CropRequest, ...] = ()


class Batch(msgspec.Struct, frozen=True, tag=True):
    """New notes to render: each one's path, and its `RenderInput` in MessagePack."""

    vault: str
    notes: list[tuple[str, bytes]]


class Reply(msgspec.Struct, frozen=True):
    state: str
    reason: str = ""
    wants_ocr: bool = False
    # In MessagePack: a file's facts, its crops, or a batch's notes.
    payload: bytes = b""
    # The same bytes would give the same reply, so it can be cached.
    cacheable: bool = True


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
