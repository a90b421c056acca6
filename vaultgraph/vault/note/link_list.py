"""Writes and parses the list under "Links", which gives each link's place and quote."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from vaultgraph.model import RANK
from vaultgraph.text.markup import INLINE, as_link
from vaultgraph.vault.names import name_key
from vaultgraph.vault.note.escape import escape_inline, unescape
from vaultgraph.vault.note.state import State, StoredLink

HEADING = "## Links\n"
FOLD_ABOVE = 10

_LINE = re.compile(
    r"^(?:> )?- (?P<relation>[a-z ]+) \[\[(?P<name>[^\]|]+)[^\]]*\]\] · [A-Z]+"
    r"(?: by a model(?:, quote unverified)?)?"
    r"(?: · (?P<place>\[\[[^\]]+\]\]|L\d+|p\. \d+|[\d:]+))?"
    r'(?: · "(?P<quote>(?:[^"\\\n]|\\.)*)")?',
    re.MULTILINE,
)
_HIGHLIGHT = re.compile(r"(\\.)|==")
_PLAIN_LINK = re.compile(r'\[[^\[\]\\<`$#%"=&]+\]\(https?://[\w.~:/?#@!&+,;=-]+\)')
_EMPHASIS = re.compile(r"((?:\\\*){1,3})([^\s*\\][^*\\]*?(?<! ))\1")


def in_order(links: Iterable[StoredLink]) -> list[StoredLink]:
    """Sort by relation, then by certainty, then by place in the source."""
    return sorted(
        links,
        key=lambda link: (
            RANK.get(link.relation, len(RANK)),
            link.relation,
            link.provenance.doubt,
            int(link.place[1:] or 0),
        ),
    )


def place_label(place: str, attachment: str) -> str:
    """A place as a reader sees it: a link to that page or moment, where there is one."""
    if place.startswith("p"):
        label, fragment = f"p. {place[1:]}", f"page={place[1:]}"
    elif place.startswith("t"):
        label, fragment = "{}:{:02}".format(*divmod(int(place[1:]), 60)), f"t={place[1:]}"
    else:
        return place
    return f"[[{attachment}#{fragment}|{label}]]" if attachment else label


def parse_place(label: str) -> str:
    label = label.rstrip("]").rpartition("|")[2]
    if clock := re.fullmatch(r"(\d+):(\d\d)", label):
        return f"t{int(clock[1]) * 60 + int(clock[2])}"
    label = label.replace("p. ", "p")
    return label if re.fullmatch(r"[Lp]\d+", label) else ""


def render_links(links: Sequence[StoredLink], attachment: str, markup: bool) -> str:
    groups = []
    for relation, group in groupby(links, key=lambda link: link.relation):
        lines = [_line(link, attachment, markup) for link in group]
        if len(lines) > FOLD_ABOVE:
            title = f"> [!info]- {relation.replace('_', ' ').capitalize()} ({len(lines)})\n"
            groups.append(f"\n{title}{''.join(f'> {line}' for line in lines)}\n")
        else:
            groups.append("".join(lines))
    return f"{HEADING}{''.join(groups)}".replace("\n\n\n", "\n\n").rstrip() + "\n" if links else ""


def with_evidence(state: State, block: str, edited: bool) -> tuple[StoredLink, ...]:
    """The state's links, each with the place and quote that its line in `block` gives."""
    lines = list(_LINE.finditer(block, max(0, block.rfind(HEADING))))
    shown = [link for link in state.links if link.status != "rejected"]
    if edited or len(lines) != len(shown):
        found = _pair(shown, lines)
    else:
        found = dict(zip(shown, lines, strict=True))
    return tuple(_read(link, found[link]) if link in found else link for link in state.links)


def listed_names(block: str) -> set[str]:
    return {line["name"].partition("#")[0] for line in _LINE.finditer(block)}


def without_link_lines(block: str) -> str:
    return _LINE.sub("", block)


def _line(link: StoredLink, attachment: str, markup: bool) -> str:
    by = " by a model" if link.origin == "model" else ""
    by += ", quote unverified" if link.unverified else ""
    line = f"- {link.relation.replace('_', ' ')} [[{link.name}]] · {link.provenance}{by}"
    if link.place:
        line += f" · {place_label(link.place, attachment)}"
    if link.quote:
        line += f' · "{_marked_up(link.quote) if markup else _escaped(link.quote)}"'
    return line + "\n"


def _escaped(quote: str) -> str:
    return escape_inline(quote).replace('"', '\\"')


def _marked_up(quote: str) -> str:
    """Escape a quote from Markdown, but let its emphasis and plain web links render."""
    pieces, position = [], 0
    for match in INLINE.finditer(quote):
        joins = quote[match.start() - 1 : match.start()] in ("[", "!", "]")
        if (
            as_link(match)
            and _PLAIN_LINK.fullmatch(match[0])
            and "==" not in match[0]
            and not joins
        ):
            pieces += [_escaped(quote[position : match.start()]), match[0]]
            position = match.end()
    text = "".join(pieces) + _escaped(quote[position:])
    return _EMPHASIS.sub(lambda match: unescape(match[0]), text)


def _read(link: StoredLink, line: re.Match[str]) -> StoredLink:
    quote = line["quote"] or ""
    if "==" in quote:
        quote = _HIGHLIGHT.sub(lambda match: match[1] or "", quote)
    return replace(link, place=parse_place(line["place"] or ""), quote=unescape(quote))


def _pair(links: list[StoredLink], lines: list[re.Match[str]]) -> dict[StoredLink, re.Match[str]]:
    """Pair links with their lines by name, and those whose notes were renamed by order."""
    spare = {(line["relation"].replace(" ", "_"), name_key(line["name"])): line for line in lines}
    found = {
        link: spare.pop(key)
        for link in links
        if (key := (link.relation, name_key(link.name))) in spare
    }
    for relation in {relation for relation, _ in spare}:
        lost = [link for link in links if link.relation == relation and link not in found]
        left = [line for (other, _), line in spare.items() if other == relation]
        if len(lost) == len(left):
            found.update(zip(lost, left, strict=True))
    return found
