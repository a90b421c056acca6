"""Reads audio and video: a bare note in the first pass, and a transcript in the slow pass."""

import io
import re
from dataclasses import replace
from typing import BinaryIO

from vaultgraph.errors import Unreadable, VaultgraphError
from vaultgraph.extract.bylines import date_properties, split_names
from vaultgraph.extract.options import Options
from vaultgraph.extract.speech import whisper
from vaultgraph.extract.speech.transcript import clock, paragraphs_of
from vaultgraph.facts import Author, Facts, Item

# A larger recording stays where it is, and its note links to it there.
LARGEST_COPY = 10_000_000

# The kinds that Obsidian plays.
_PLAYABLE = {
    ".mp3": rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    ".wav": rb"RIFF....WAVE",
    ".flac": rb"fLaC",
    ".ogv": rb"OggS.{24,80}theora",
    ".ogg": rb"OggS",
    ".webm": rb"\x1a\x45\xdf\xa3.{0,60}webm",
    ".mkv": rb"\x1a\x45\xdf\xa3",
    ".m4a": rb"....ftypM4[AB]",
    ".mov": rb"....ftypqt",
    ".mp4": rb"....ftyp",
}
_TEXT = re.compile(rb"[^\x00-\x08\x0e-\x1f\xff]*")


def extract(file: BinaryIO, options: Options) -> Facts:
    head, size = file.read(4096), file.seek(0, io.SEEK_END)
    if _TEXT.fullmatch(head):
        raise Unreadable("it holds text, not audio or video")
    suffix = next((s for s, magic in _PLAYABLE.items() if re.match(magic, head, re.DOTALL)), "")
    bare = Facts((Item("media"),), attachment=suffix if size <= LARGEST_COPY else "")
    if not options.ocr:
        return replace(bare, wants_ocr=True)
    if missing := whisper.missing_requirement():
        raise VaultgraphError(missing)  # not the file's fault, so it is tried again
    try:
        item, warnings = _transcribed(file)
    except Unreadable as error:
        return replace(bare, warnings=(str(error),))
    return replace(bare, items=(item,), warnings=warnings)


def _transcribed(file: BinaryIO) -> tuple[Item, tuple[str, ...]]:
    from vaultgraph.extract.speech.audio import Recording

    file.seek(0)
    with Recording(file) as recording:
        text = paragraphs_of(whisper.transcribe(recording.stretches()))
    tags = recording.tags
    properties = date_properties(tags.get("date") or tags.get("creation_time", ""))
    item = Item(
        "media",
        title=tags.get("title", ""),
        place="t0",
        authors=tuple(map(Author, split_names(tags.get("artist", "")))),
        properties={**properties, "duration": clock(recording.seconds)},
        text=text,
    )
    if recording.is_damaged:
        return item, ("parts of its sound are damaged and were left out",)
    return item, () if text else ("no speech was heard in it",)
