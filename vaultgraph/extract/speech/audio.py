"""Decodes a recording a stretch at a time, so that a long one need not fit in memory."""

from collections.abc import Iterator
from typing import Any, BinaryIO, Self

import av
import numpy as np

from vaultgraph.errors import Unreadable
from vaultgraph.text.normalize import clean, one_line

RATE = 16_000
# FFmpeg also knows playlists, which would make it open other files and addresses.
_CONTAINERS = "mp3,wav,w64,flac,ogg,matroska,mov,avi,aac,aiff,asf,amr,caf,flv,mpeg,mpegts"
_DAMAGED = "its sound cannot be decoded: it is damaged, cut off or of an unknown kind"


class Recording:
    def __init__(self, file: BinaryIO) -> None:
        guards = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
        try:
            self._file = av.open(file, "r", container_options=guards, metadata_errors="ignore")
        except (av.FFmpegError, OSError, ValueError) as error:
            raise Unreadable(_DAMAGED) from error
        if not self._file.streams.audio:
            self._file.close()
            raise Unreadable("it has no sound track")
        self._track = self._file.streams.audio[0]
        tags = self._track.metadata | self._file.metadata
        self.tags = {key.lower(): one_line(clean(value)) for key, value in tags.items()}
        self.seconds = 0.0  # decoded so far
        self.is_damaged = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def stretches(self, seconds: int = 600) -> Iterator[tuple[float, Any]]:
        """Yield (start in seconds, samples). Each ends at a quiet moment, so no word is cut."""
        held: list[Any] = []
        count = 0
        for samples in self._samples():
            held.append(samples)
            count += len(samples)
            if count >= seconds * RATE:
                sound = np.concatenate(held)
                cut = _quietest(sound)
                yield self._next(sound[:cut])
                held, count = [sound[cut:]], len(sound) - cut
        if count:
            yield self._next(np.concatenate(held))
        elif self.is_damaged and not self.seconds:
            raise Unreadable(_DAMAGED)

    def _next(self, sound: Any) -> tuple[float, Any]:
        start, self.seconds = self.seconds, self.seconds + len(sound) / RATE
        return start, sound

    def _samples(self) -> Iterator[Any]:
        resampler = av.AudioResampler(format="flt", layout="mono", rate=RATE)
        try:
            for packet in self._file.demux(self._track):
                try:
                    for frame in packet.decode():
                        yield from (part.to_ndarray()[0] for part in resampler.resample(frame))
                except av.InvalidDataError:
                    self.is_damaged = True
            yield from (part.to_ndarray()[0] for part in resampler.resample(None))
        except (av.FFmpegError, OSError, ValueError):
            self.is_damaged = True


def _quietest(sound: Any) -> int:
    """Return the index of the middle of the quietest fifth of a second near the end."""
    window = RATE // 5
    count = min(100, len(sound) // (2 * window))
    loudness = np.abs(sound[-count * window :]).reshape(count, window).sum(axis=1)
    return len(sound) - (count - int(loudness.argmin())) * window + window // 2
