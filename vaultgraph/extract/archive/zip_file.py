"""Unpacks a zip file's members within the size limits, whatever its headers claim."""

import copy
import io
import sys
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import BinaryIO

from vaultgraph.errors import Unreadable
from vaultgraph.extract.safe_xml import vet_xml
from vaultgraph.limits import Limits

_CHUNK = 1 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)
_DAMAGED = "it is a damaged or cut-off zip file"


class ZipArchive:
    def __init__(self, file: BinaryIO, limits: Limits) -> None:
        self._file, self._limits = file, limits
        try:
            self._zip = zipfile.ZipFile(file)
        except _DAMAGE as error:
            raise Unreadable(_DAMAGED) from error
        self.names = dict.fromkeys(self._zip.namelist())
        self._sizes: dict[str, int] = {}
        self._unpacked = 0

    def measure(self, names: Iterable[str]) -> None:
        """Count these members against the limit, without holding any of them in memory."""
        names = [name for name in names if name not in self._sizes]
        self._check(self._unpacked + sum(self._zip.getinfo(name).file_size for name in names))
        for name in names:
            self._sizes[name] = 0
            for chunk in self._chunks(name):
                self._sizes[name] += len(chunk)
                self._unpacked += len(chunk)
                self._check(self._unpacked)

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise Unreadable(f"its part {name} is missing")
        self.measure([name])
        return b"".join(self._chunks(name))

    def read_alone(self, name: str) -> bytes:
        """Read a member that is not kept, so only its own size counts against the limit."""
        data = bytearray()
        for chunk in self._chunks(name):
            data += chunk
            self._check(len(data))
        return bytes(data)

    def head(self, name: str) -> bytes:
        return next(self._chunks(name), b"")

    def vetted(self) -> BinaryIO:
        """Return the file, after checking that a library can safely unpack and parse any member."""
        self._vet(self.names)
        return self._file

    def markup_only(self, change: Callable[[str, bytes], bytes] | None = None) -> BinaryIO:
        """Return a checked copy for a library to load whole. Non-XML members hold their number."""
        markup = dict.fromkeys(n for n in self.names if n.lower().endswith((".xml", ".rels")))
        self._vet(markup)
        with zipfile.ZipFile(file := io.BytesIO(), "w") as slim:
            for number, name in enumerate(self.names):
                data = self.read(name) if name in markup else b"%d" % number
                slim.writestr(name, change(name, data) if change else data)
        return file

    def _vet(self, names: Collection[str]) -> None:
        self.measure(names)
        for name in names:
            vet_xml(self._chunks(name), self._limits)

    def _check(self, size: int) -> None:
        finding = f"it unpacks to at least {size / 1e6:,.0f} MB"
        self._limits.check("unpacked_megabytes", size / 1e6, finding)

    def _chunks(self, name: str) -> Iterator[bytes]:
        member = copy.copy(self._zip.getinfo(name))
        if member.flag_bits & 1:
            raise Unreadable("it is protected by a password")
        # `zipfile` unpacks the other methods in one piece, however large.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("it is packed in an unusual way; pack it again as a plain zip file")
        member.file_size = sys.maxsize  # read what is there, not what the header says
        try:
            with self._zip.open(member) as file:
                while chunk := file.read(_CHUNK):
                    yield chunk
        except _DAMAGE as error:
            raise Unreadable(_DAMAGED) from error
