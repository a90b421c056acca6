"""Turns a local file or piped data into a capture: the content to save, and a name for it."""

import hashlib
import io
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from vaultgraph.builder.sources.default_excludes import secret_reason
from vaultgraph.errors import VaultgraphError
from vaultgraph.extract import registry
from vaultgraph.extract.decoding import decode
from vaultgraph.limits import Limits
from vaultgraph.text.normalize import shorten
from vaultgraph.text.secrets.mask import mask

_SIGNATURES = {
    rb"%PDF-": ".pdf", rb"\x89PNG": ".png", rb"\xff\xd8\xff": ".jpg", rb"GIF8": ".gif",
    rb"RIFF....WEBP": ".webp", rb"II\*\0|MM\0\*": ".tiff", rb"....ftyp(?:he|m[is]f1)": ".heic",
}  # fmt: skip


@dataclass(frozen=True)
class Capture:
    content: bytes | Path  # a file may be too large for memory
    stem: str  # not yet safe as a file's name
    suffix: str
    origin: str

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @cached_property
    def sha256(self) -> str:
        with self._open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def reader(self) -> str:
        with self._open() as file:
            return registry.choose(self.stem + self.suffix, file.read(registry.HEAD_BYTES))

    def _open(self) -> io.BytesIO | io.BufferedReader:
        content = self.content
        return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def from_file(path: Path, limits: Limits) -> Capture:
    if not path.is_file():
        if path.is_dir():
            raise VaultgraphError("it is a folder; `vaultgraph build` adds those")
        raise VaultgraphError("it is no file, web address or arXiv id")
    if reason := secret_reason(path.name, str(path)):
        raise VaultgraphError(f"it {reason}")
    origin = Path(os.path.abspath(path))
    if origin.is_relative_to(Path.home()):  # hide the user's name, as vaults get shared
        origin = "~" / origin.relative_to(Path.home())
    capture = readable(Capture(path, path.stem, path.suffix, origin.as_posix()))
    registry.check_size(capture.reader(), capture.size, limits)
    return capture


def from_stream(stream: BinaryIO, limits: Limits) -> Capture:
    data = stream.read(int(limits.file_megabytes * 1e6) + 1)
    limits.check("file_megabytes", len(data) / 1e6, "it is too large")
    if suffix := suffix_by_content(data):
        return Capture(data, "Pasted", suffix, "standard input")
    text = decode(data)
    if not text.strip():
        raise VaultgraphError("it is empty")
    is_page = registry.choose("", data[: registry.HEAD_BYTES]) == "html"
    stem = page_title(text) if is_page else _first_words(text)
    return Capture(data, stem or "Pasted", ".html" if is_page else ".md", "standard input")


def suffix_by_content(data: bytes) -> str:
    return next((end for sign, end in _SIGNATURES.items() if re.match(sign, data, re.DOTALL)), "")


def readable(capture: Capture) -> Capture:
    if not capture.size:
        raise VaultgraphError("it is empty")
    if not capture.reader():
        raise VaultgraphError(f"vaultgraph does not read {capture.suffix or 'such'} files")
    return capture


def page_title(page: str) -> str:
    from html import unescape

    title = re.search(r"<title[^<>]*>([^<]*)", page[:500_000], re.IGNORECASE)
    return unescape(title[1]).strip() if title else ""


def _first_words(text: str) -> str:
    body = re.sub(r"\A---\n.*?\n---\n", "", text[:20_000], flags=re.DOTALL)
    return shorten(mask(body).strip("#>*- \n\t").partition("\n")[0], 60)
