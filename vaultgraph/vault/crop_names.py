"""Names the crops of a file. The names follow from its note's state, so none has to be stored."""

import re
from collections import Counter
from collections.abc import Iterable

from vaultgraph.facts import Block
from vaultgraph.vault.layout import ATTACHMENTS
from vaultgraph.vault.names import digest, portable

CROPS = f"{ATTACHMENTS}/Crops"

_NAME = re.compile(r"(.+) p\d+-\d+\.webp")


def crop_names(stem: str, blocks: Iterable[Block]) -> dict[Block, str]:
    """`Paper p3-2.webp` is the second crop of page 3. A changed PDF keeps these names."""
    names: dict[Block, str] = {}
    on_page: Counter[str] = Counter()
    for block in blocks:
        if block.kind == "crop" and block not in names:
            page = f"p{page_of(block)}"
            on_page[page] += 1
            names[block] = f"{stem} {page}-{on_page[page]}.webp"
    return names


def page_of(block: Block) -> int:
    return int(block.place[1:]) if block.place.startswith("p") else 1


def crop_stem(attachment: str, id: str) -> str:
    if not attachment:  # a DOCX is not copied, and only its note's id is sure to stay the same
        return id
    folder, _, name = attachment.rpartition("/")
    stem, _, suffix = name.rpartition(".")
    if folder:  # a source inside the vault, which may have a namesake
        return f"{portable(stem, 100)} {digest(attachment)[:6]}"
    return stem if suffix == "pdf" else name


def crops_among(paths: Iterable[str], prefix: str) -> dict[str, list[str]]:
    """The vault paths of the crops that exist, by their stem."""
    folder, found = f"{prefix}{CROPS}/", dict[str, list[str]]()
    for path in paths:
        if path.startswith(folder) and (match := _NAME.fullmatch(path, len(folder))):
            found.setdefault(match[1], []).append(path)
    return found
