"""Opens a PDF with MuPDF's messages silenced, or raises an error that says why it cannot."""

from collections.abc import Iterator
from contextlib import contextmanager

import pymupdf

from vaultgraph.errors import Unreadable

# What MuPDF raises on a damaged object, depending on the layer that notices.
DAMAGE = (RuntimeError, pymupdf.mupdf.FzErrorBase)

_SIGNATURES = (
    ((b"<!doctype html", b"<html", b"<head", b"<body"), "a web page"),
    ((b"\x89png", b"\xff\xd8\xff", b"gif8"), "a picture"),
    ((b"pk\x03\x04",), "a ZIP archive or an Office file"),
    ((b"%!ps",), "PostScript"),
)


@contextmanager
def opened(data: bytes) -> Iterator[pymupdf.Document]:
    _check_header(data)
    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.mupdf_display_warnings(False)
    try:
        with _open(data) as document:
            yield document
    finally:
        pymupdf.TOOLS.reset_mupdf_warnings()  # they would pile up in a long-lived worker


def is_truncated(data: bytes) -> bool:
    return b"%%EOF" not in data.rstrip(b"\0 \r\n")[-8192:]


def damaged(data: bytes) -> Unreadable:
    state = "truncated" if is_truncated(data) else "damaged"
    return Unreadable(f"the PDF is {state}, and no page of it can be read")


def _check_header(data: bytes) -> None:
    if not data.strip():
        raise Unreadable("the file is empty")
    if b"%PDF-" not in data[:4096]:
        start = data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
        for signatures, what in _SIGNATURES:
            if start.startswith(signatures):
                raise Unreadable(f"not a PDF: the file holds {what}")
        raise Unreadable("not a PDF: the file has no PDF header")


def _open(data: bytes) -> pymupdf.Document:
    try:
        document = pymupdf.open(stream=data, filetype="pdf")
        if document.needs_pass:
            raise Unreadable("the PDF is encrypted and needs a password")
        if not document.is_pdf or not document.page_count:
            raise damaged(data)
    except (*DAMAGE, ValueError) as error:
        if b"/Encrypt" in data and not is_truncated(data):
            raise Unreadable("the PDF is encrypted with a scheme that cannot be opened") from error
        raise damaged(data) from error
    return document
