"""Reads subtitles: SRT, WebVTT and SubStation Alpha."""

import re
import warnings
from collections.abc import Iterator
from html import unescape

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.options import Options
from vaultgraph.extract.speech.transcript import Cue, clock, paragraphs_of
from vaultgraph.facts import Facts, Item

_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
# The library would take these for words of the cue before: comments, styles and cue names.
_NO_SPEECH = re.compile(r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|(?!.*-->).+\n(?=.*-->))")
# Word timings. The library would take a line with two of them for the start of a new cue.
_WORD_TIME = re.compile(r"<\d[\d:.]+>")


def extract(data: bytes, options: Options) -> Facts:
    cues = sorted(_cues(decode(data).lstrip()), key=lambda cue: cue.start)
    blocks = paragraphs_of(_without_repeats(cues))
    if not blocks:
        raise Unsupported("it has no timed lines of text")
    duration = clock(max(cue.end for cue in cues))
    return Facts((Item("document", place="t0", properties={"duration": duration}, text=blocks),))


def _cues(text: str) -> Iterator[Cue]:
    import pysubs2

    form = "vtt" if text.startswith("WEBVTT") else "srt" if "-->" in text else None
    if form:
        text = _NO_SPEECH.sub("", _WORD_TIME.sub("", text))
    try:
        with warnings.catch_warnings(action="ignore"):
            events = pysubs2.SSAFile.from_string(text, form, keep_html_tags=True)
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise Unreadable("it is not valid SRT, WebVTT or SubStation Alpha") from error
    for event in events:
        if not event.is_comment and not event.is_drawing:
            voice = _VOICE.search(event.text)
            tagged = event.text.replace(r"\N", "\n") if form else event.plaintext
            words = unescape(_TAG.sub("", tagged))
            speaker = unescape(voice[1]) if voice else event.name
            yield Cue(event.start / 1000, event.end / 1000, words, speaker)


def _without_repeats(cues: list[Cue]) -> Iterator[Cue]:
    """Drop a cue's first line if it repeats the line before, as scrolling captions do."""
    last, until = "", 0.0
    for cue in cues:
        lines = list(filter(None, map(str.strip, cue.text.split("\n"))))
        if lines:
            repeats = lines[0] == last and cue.start - until < 0.05
            yield cue._replace(text=" ".join(lines[repeats:]))
            last, until = lines[-1], cue.end
