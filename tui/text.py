"""Formats text from a vault for the screen, without ever parsing it as markup."""

import re
from collections.abc import Iterable

from textual.content import Content

from vaultgraph import Link, Node, Provenance

MUTED = "$text-muted"
MARKED = "bold $text-warning on $warning 18%"
# The sign carries the meaning for those who cannot see the colour.
SIGNS = {
    Provenance.EXTRACTED: ("●", "$text-success"),
    Provenance.INFERRED: ("◐", "$text-primary"),
    Provenance.AMBIGUOUS: ("?", "$text-warning"),
}

_CONTROLS = re.compile(
    "\x1b\\[[0-9;?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069"
    "\ud800-\udfff]"
)
_LINK = re.compile(
    r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[((?:[^\[\]\\]|\\.)*)\]\((?:[^\s()]|\([^\s()]*\))*\)"
)
_NOT_ALNUM = re.compile(r"[\W_]+")


def safe(text: str) -> str:
    """Remove the control characters and escape sequences that a terminal would act on."""
    return _CONTROLS.sub("", text)


def line(text: str, style: str = "") -> Content:
    return styled(" ".join(text.split()), style)


def styled(text: str, style: str = "") -> Content:
    text = safe(text).expandtabs(4)
    return Content.styled(text, style) if style else Content(text)


def without_links(markdown: str) -> str:
    """Replace each link with its label."""
    return _LINK.sub(lambda link: link[1] or link[2] or "", markdown)


def fold(text: str) -> str:
    """Keep only letters and digits, to find a passage however it is wrapped or styled."""
    return _NOT_ALNUM.sub("", text.lower())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def place_label(place: str | None) -> str:
    kind, number = (place or " ")[0], (place or "")[1:]
    if kind == "t" and number.isdecimal():
        return "{}:{:02}".format(*divmod(int(number), 60))
    return f"p. {number}" if kind == "p" else place or ""


def relation_label(relation: str) -> str:
    return relation.replace("_", " ")


def about(node: Node) -> str:
    """Describe a node well enough to tell it from others with the same name."""
    return dotted(node.kind, node.year, node.note if node.kind == "note" else node.source_file)


def sign(provenance: Provenance) -> Content:
    return styled(*SIGNS[provenance])


def receipt(link: Link, *, full: bool = False) -> Content:
    """Show a link's provenance, maker and place. `full` adds its sign and its source file."""
    by = "by you" if link.origin == "user" else link.maker
    where = f"{(full and link.source_file) or ''} {place_label(link.source_location)}".strip()
    rest = dotted(by, where)
    word = styled(link.confidence.value, SIGNS[link.confidence][1])
    text = word + styled(f" · {rest}" if rest else "", MUTED)
    return sign(link.confidence) + " " + text if full else text


def quotation(link: Link) -> Content:
    quote = without_links(link.quote or "").strip() or link.quote  # it may be a bare embed
    return line(f"“{quote}”" if quote else "", f"italic {MUTED}")


def excerpt(text: str, matches: Iterable[tuple[int, int]], room: int) -> Content:
    """Return about `room` characters of a passage, around its densest matches, highlighted."""
    spans = sorted(matches)

    def variety(at: int) -> int:
        return len({text[a:b].lower() for a, b in spans if at <= a and b <= at + room * 2 // 3})

    first = max((a for a, _ in spans), key=variety, default=0)
    early = min(first - room // 6, len(text) - room + 8)
    start = 0 if first < room // 3 or early <= 0 else text.find(" ", early, first) + 1 or early
    end = start + room + 40
    parts: list[Content | str] = ["… " if start else ""]
    for a, b in (*(span for span in spans if start <= span[0] < end), (end, end)):
        if a >= start:
            parts += [safe(re.sub(r"\s+", " ", text[start:a])), line(text[a:b], MARKED)]
            start = b
    return Content.assemble(*parts)


def advice(title: str, *steps: str) -> Content:
    """Format the message of an empty screen: a title, then what to do next."""
    return Content("\n").join([line(title, "bold"), Content(), *map(styled, steps)])
