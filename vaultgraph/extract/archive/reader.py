"""Chooses the reader for a zip container by its members, not by its file name."""

import re
from importlib import import_module
from typing import BinaryIO

from vaultgraph.errors import Unreadable, Unsupported, VaultgraphError
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.extract.options import Options
from vaultgraph.facts import Facts

# A member that identifies the format, the module with `read(archive, options)`, and its name.
_READERS = (
    (r"word/document\d*\.xml", "office.word", "Word document"),
    (r"ppt/presentation\.xml", "office.powerpoint", "presentation"),
    (r"xl/workbook\.xml", "office.excel", "workbook"),
    (r"META-INF/container\.xml", "epub", "EPUB"),
    (
        r"(?:[^/]+/)?(?:data/(?:manifest|account|tweets?|like)\.js|tweet\.js|data/js/tweets/.+)",
        "tweets.archive_zip",
        "Twitter archive",
    ),
)
_REFUSALS = {
    "META-INF/manifest.xml": "an OpenDocument file: save it as DOCX, PPTX, XLSX or PDF",
    "Index/Document.iwa": "a Pages, Numbers or Keynote file: export it as DOCX, XLSX, PPTX or PDF",
    "xl/workbook.bin": "a binary workbook: save it as XLSX",
}


def extract(file: BinaryIO, options: Options) -> Facts:
    head = file.read(1024)
    if b"PK\x03\x04" not in head and not head.startswith(b"PK"):
        raise Unreadable("its content is not what its name says: it is no Office, EPUB or zip file")
    archive = ZipArchive(file, options.limits)
    for sign, module, noun in _READERS:
        if any(map(re.compile(sign).fullmatch, archive.names)):
            reader = import_module(f"vaultgraph.extract.{module}")
            try:
                facts: Facts = reader.read(archive, options)
            except (VaultgraphError, MemoryError):
                raise
            except Exception as error:  # the libraries have no error of their own for damage
                cause = f"{type(error).__name__}: {error}"[:120]
                raise Unreadable(f"it is a damaged {noun} ({cause})") from error
            return facts
    reasons = (reason for member, reason in _REFUSALS.items() if member in archive.names)
    raise Unsupported(next(reasons, "a zip file: unpack it to have its files read"))
