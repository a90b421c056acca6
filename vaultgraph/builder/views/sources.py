"""Writes `Sources.md`, which lists the files that were skipped, failed or only partly read."""

from collections import Counter
from collections.abc import Iterator
from typing import cast

from vaultgraph.builder.progress import BuildLog
from vaultgraph.builder.sources.inventory import Inventory
from vaultgraph.extract import registry
from vaultgraph.text.normalize import counted
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.merge.edit import LeftAlone
from vaultgraph.vault.note.escape import escape
from vaultgraph.vault.templates import Templates
from vaultgraph.vault.views import FileState, Unread, unread_line, write_view

_SECTIONS = {"failed": "Failed", "read": "Read, with remarks", "skipped": "Skipped"}


def write_sources(
    index: Index, inventory: Inventory, without_ocr: str, templates: Templates, log: BuildLog
) -> None:
    resolver, files = index.resolver(), sorted(_unread(inventory, without_ocr))
    read = Counter(found.file.root for found in inventory.files if found.outcome.state == "read")
    folders = [(name, f"{counted(read[name], 'source file')} read") for name in inventory.skipped]
    folders += [(name, "the folder is missing") for name in inventory.missing_folders]
    text = templates.render(
        "sources",
        folders=[{"name": escape(name), "about": about} for name, about in sorted(folders)],
        sections=[
            (title, [unread_line(file) for file in files if file.state == state])
            for state, title in _SECTIONS.items()
        ],
    )
    with index.changing():
        try:
            write_view(index, resolver, "Sources", text)
        except LeftAlone as error:
            log.warn(str(error))


def _unread(inventory: Inventory, without_ocr: str) -> Iterator[Unread]:
    """Yield each file that has a remark. `without_ocr` says why OCR has not run."""
    for root, skips in inventory.skipped.items():
        yield from (Unread("skipped", root, skip.path, skip.reason) for skip in skips)
    for found in inventory.files:
        state, reason, wants_ocr = found.outcome
        if wants_ocr and found.reader == "media":
            reason = _without_transcript(reason, without_ocr)
        elif wants_ocr and not reason.startswith("OCR failed"):
            reason = "; ".join(filter(None, (reason, without_ocr)))
        if state == "read" and (remark := registry.mislabelling(found.file.path, found.reader)):
            reason = "; ".join(filter(None, (remark, reason)))
        if found.reader == "config" and state == "read":
            state, reason = "skipped", "a project file: it helps resolve imports, but gets no note"
        if reason:
            yield Unread(cast(FileState, state), found.file.root, found.file.path, reason)


def _without_transcript(failure: str, without_ocr: str) -> str:
    """Reword an OCR message for a recording, since transcription runs in the OCR pass."""
    if missing := registry.missing_requirement("media"):
        return f"no transcript: {missing}"
    if failure:
        return failure.replace("OCR failed", "transcription failed", 1)
    if without_ocr.startswith("waiting"):
        return "waiting for its transcript"
    return f"no transcript: recordings are read in the OCR pass, and {without_ocr}"
