"""Chooses the extractor for a file. A new file type needs a module and a row in `FORMATS`."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import BinaryIO

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.code.config import is_config
from vaultgraph.extract.code.languages import language_of
from vaultgraph.extract.crop_request import CropRequest
from vaultgraph.extract.options import Options
from vaultgraph.facts import Facts
from vaultgraph.limits import Limits

HEAD_BYTES = 512

_PROLOGUE = rb"(?:<\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*+"
_TEX_COMMENTS = rb"(?:%[^\n]*\n\s*)*+"
# Formats that are never text, and those that browsers and mail programs fall back on.
_OFTEN_MISNAMED = ("pdf", "picture", "media", "zip", "legacy", "text")


@dataclass(frozen=True, slots=True)
class Format:
    module: str  # in this package; it has `extract(data, options)`
    # Raise it when the same bytes give other facts, so that cached ones are not used.
    version: int
    suffixes: str = ""
    # Bytes that start such a file. They take precedence over its name.
    magic: bytes = b""
    dialect: str = ""
    # How such a text starts. It is used only if the file's suffix is missing or clearly wrong.
    opening: bytes = b""
    # Its `extract` takes the open file, not the bytes, which may not fit in memory.
    streamed: bool = False
    # If its notes show pictures of it: the module that has `render_crops(data, crops, limits)`.
    crops: str = ""


FORMATS = {
    "pdf": Format("pdf.reader", 2, ".pdf", rb"%PDF-\d", crops="pdf.render_crops"),
    "picture": Format(
        "image.reader",
        1,
        ".png .jpg .jpeg .jfif .gif .webp .bmp .tif .tiff .heic .heif",
        rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:he[iv][cxms]|m[is]f1)",
        crops="image.reader",
    ),
    "media": Format(
        "audio_video",
        2,
        ".mp3 .m4a .m4b .wav .flac .ogg .oga .opus .aac .aif .aiff .wma .amr .caf"
        " .mp4 .m4v .mov .mkv .webm .avi .wmv .ogv .flv .mpg .mpeg .3gp",
        rb"ID3[\x02-\x04]\0|RIFF....(?:WAVE|AVI )|OggS\0|fLaC[\0\x80]|\x1a\x45\xdf\xa3"
        rb"|\0...ftyp(?:iso|mp4|M4[ABV]|qt|3gp|avc1|dash)",
        streamed=True,
    ),
    "zip": Format(
        "archive.reader",
        5,
        ".docx .docm .dotx .pptx .pptm .ppsx .potx .xlsx .xlsm .xltx .epub .zip .odt .odp .ods",
        # Most zip files of other names are programs and backups, and are not worth opening.
        rb"PK\x03\x04.{26}(?:\[Content_Types\]|_rels/|docProps/|word/|ppt/|xl/|mimetype)",
        opening=rb"PK\x03\x04",
        streamed=True,
        crops="archive.images",
    ),
    "legacy": Format(
        "office.legacy", 1, ".doc .ppt .pps .xls .rtf", opening=rb"\xd0\xcf\x11\xe0|\{\\rtf"
    ),
    "archive": Format("tweets.reader", 2, "", rb"(?:\xef\xbb\xbf)?\s*window\.YTD\.", "archive"),
    "notebook": Format("notebook", 3, ".ipynb", opening=rb'\{\s*"(?:cells|nbformat)"'),
    "json": Format(
        "tweets.reader",
        2,
        ".json .jsonl .ndjson",
        dialect="json",
        opening=rb'\[?\s*\{\s*".*(?<=")(?:full_text|id_str|tweet_?id|edit_history_tweet_ids)"',
    ),
    "csv": Format("csv_table", 3, ".csv .tsv"),
    "markdown": Format("markdown.reader", 2, ".md .markdown .mdown .mkd .mdx"),
    "text": Format("plain_text", 2, ".txt .text"),
    "svg": Format("svg", 3, ".svg", opening=_PROLOGUE + rb"<(?:!DOCTYPE )?svg\b"),
    "html": Format(
        "html.reader",
        3,
        ".html .htm .xhtml",
        opening=_PROLOGUE + rb"(?i:<(?:!doctype )?html\b|<head>)",
    ),
    "bibtex": Format("bibtex", 3, ".bib .bibtex", opening=_TEX_COMMENTS + rb"@[a-zA-Z]+\{[^\s,]+,"),
    "latex": Format(
        "latex.reader", 3, ".tex .ltx .latex .bbl", opening=_TEX_COMMENTS + rb"\\documentclass"
    ),
    "rst": Format("rst.reader", 3, ".rst .rest"),
    "subtitles": Format(
        "subtitles",
        2,
        ".srt .vtt .ass .ssa",
        opening=rb"WEBVTT|\d+\s+\d\d:\d\d:\d\d[,.]\d+ -->|\[Script Info\]",
    ),
    "shortcut": Format("shortcut", 2, ".url .webloc", opening=rb"\[InternetShortcut\]"),
    "code": Format("code.reader", 2),
    "config": Format("code.config", 2),
}
_BY_SUFFIX = {suffix: name for name, row in FORMATS.items() for suffix in row.suffixes.split()}
_BY_MAGIC = {name: re.compile(row.magic, re.DOTALL) for name, row in FORMATS.items() if row.magic}
_BY_OPENING = {
    name: re.compile(row.opening, re.DOTALL) for name, row in FORMATS.items() if row.opening
}


def choose(name: str, head: bytes) -> str:
    """Return the reader for a file, as `format` or `format:dialect`, or '' if there is none."""
    if head[:2] in (b"\xff\xfe", b"\xfe\xff"):
        head = head.decode("utf-16", "ignore").encode()
    for reader, magic in _BY_MAGIC.items():
        if magic.match(head):
            return reader
    if is_config(name):
        return "config"
    if language := language_of(name):
        return f"code:{language}"
    if name.upper() in ("README", "NOTES", "TODO"):
        return "text"
    suffix = name[name.rfind(".") :].lower() if "." in name else ""
    named = _BY_SUFFIX.get(suffix, "")
    # "2103.00020v2" and "Dr. Snow's map" have no suffix either.
    if named or not re.fullmatch(r"\.[a-z]\w*", suffix):
        return _by_opening(head, named) or named
    return ""


def _by_opening(head: bytes, named: str) -> str:
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    found = next((reader for reader, sign in _BY_OPENING.items() if sign.match(head)), "")
    if not named or named in _OFTEN_MISNAMED or found in ("zip", "legacy"):
        # Web sites serve delimited text as .xls, so that Excel opens it.
        is_table = named == "legacy" and re.match(rb"(?:[^\0\n<]*[,;\t][^\0\n]*\n){2}", head)
        return found or ("csv" if is_table else "")
    # A download that failed leaves the server's page under the name that was asked for.
    is_misnamed = found == "html" and named != "markdown"
    return found if is_misnamed or (found, named) == ("notebook", "json") else ""


def mislabelling(name: str, reader: str) -> str:
    """Return a warning if the file's suffix does not match the reader that read it."""
    suffix = name[name.rfind(".") :].lower()
    named = _BY_SUFFIX.get(suffix)
    if named == reader or named not in ("pdf", "picture", "media", "zip"):
        return ""
    if reader == "html":
        return f"it is a web page and no {suffix} file, so its download may have failed"
    return f"it is no {suffix} file, and was read by its content"


def is_code(reader: str) -> bool:
    return reader.startswith(("code:", "config"))


def missing_requirement(reader: str) -> str:
    """Return what the user must set up before such a file can be transcribed, or ''."""
    if reader != "media":
        return ""
    from vaultgraph.extract.speech import whisper

    return whisper.missing_requirement()


def _format(reader: str) -> Format:
    return FORMATS[reader.partition(":")[0]]


def version_of(reader: str) -> int:
    return _format(reader).version


def is_streamed(reader: str) -> bool:
    return _format(reader).streamed


def has_crops(reader: str) -> bool:
    return bool(_format(reader).crops)


def check_size(reader: str, size: int, limits: Limits) -> None:
    setting = "media_megabytes" if is_streamed(reader) else "file_megabytes"
    limits.check(setting, size / 1e6, f"it has {size / 1e6:,.0f} MB")


def read(reader: str, content: bytes | BinaryIO, ocr: bool, limits: Limits) -> Facts:
    """Extract the facts from a file's bytes, or from the open file."""
    from vaultgraph.extract.code.generated import generated_reason
    from vaultgraph.extract.masking import mask_facts
    from vaultgraph.text.digest import with_digests

    name, _, dialect = reader.partition(":")
    row = FORMATS[name]
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    # An empty module is still one that others import.
    if not file.seek(0, io.SEEK_END) and not is_code(reader):
        raise Unreadable("the file is empty")
    file.seek(0)
    data = b"" if row.streamed else file.read()
    if name == "code" and (reason := generated_reason(data)):
        raise Unsupported(reason)
    extractor = import_module(f"vaultgraph.extract.{row.module}")
    options = Options(ocr, dialect or row.dialect, limits)
    return with_digests(mask_facts(extractor.extract(file if row.streamed else data, options)))


def render_crops(
    reader: str, content: bytes | BinaryIO, crops: Sequence[CropRequest], limits: Limits
) -> list[bytes]:
    """Draw each crop. `content` is the open file if the format is streamed, and else its bytes."""
    renderer = import_module(f"vaultgraph.extract.{_format(reader).crops}")
    return list(renderer.render_crops(content, crops, limits))
