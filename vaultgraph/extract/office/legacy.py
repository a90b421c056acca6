"""Refuses old Office formats and RTF, with advice on how to convert each."""

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.options import Options
from vaultgraph.facts import Facts

# By the name of a stream in the file. Excel comes last: the others often embed a workbook.
_OLD = {
    "PowerPoint Document": "an old binary PowerPoint file: save it as PPTX or PDF",
    "WordDocument": "an old binary Word file: save it as DOCX or PDF",
    "Workbook": "an old binary Excel file: save it as XLSX or CSV",
}


def extract(data: bytes, options: Options) -> Facts:
    if data.startswith(b"{\\rtf"):
        raise Unsupported("a Rich Text file: save it as DOCX or PDF")
    if not data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("its content is not what its name says: it is no Office file")
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable("it is protected by a password")
    reasons = (reason for stream, reason in _OLD.items() if stream.encode("utf-16-le") in data)
    raise Unsupported(next(reasons, "an old Office format: save it as DOCX, PPTX, XLSX or PDF"))
