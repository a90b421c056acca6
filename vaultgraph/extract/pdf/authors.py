"""Finds the authors' names in a byline."""

import re

from vaultgraph.extract.pdf.hyphens import Vocabulary
from vaultgraph.extract.pdf.layout import SEPARATOR, Line
from vaultgraph.text.surnames import PARTICLES

_INSTITUTION = re.compile(
    r"\b(?:univ|institu|istitut|depart|dipart|dept|laborat|labs?\b|school|college|facul|cent(?:er|re|ro)\b"
    r"|research|academ|hospital|corporat|inc\b|ltd|gmbh|llc|compan|foundation|societ|observator"
    r"|museum|division|group|team|scien|technolog|polytech|engineer|[ée]cole|hochschule|national"
    r"|council|ministry|bureau|clinic|consorti|collaborat|google|microsoft|facebook|deepmind"
    r"|street|road|avenue|united|campus|publish)",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"\b(?:abstract|keywords?|received|accepted|published|revised|version|draft|edition|manual"
    r"|correspond\w*|e-?mail|editor|member|fellow|the|of|for|with|from|et al|article|info|paper"
    r"|report|p\.? ?o\.? box|\w{4,}(?:tions?|ments?|ology|ysis))\b",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"^(?:by|von|authors?(?:\(s\))?:|written by)\s+", re.IGNORECASE)
_BETWEEN = re.compile(
    r"[\t,;·•|&∗*⋆†‡§¶‖♠♣♦♢♡♥◊✉#\d]+|(?<![^\s])(?:and|AND|und|et(?! al))(?![^\s])"
)
_ASIDES = re.compile(r"\([^()]*\)|\S*@\S*|\{[^{}]*\}|<[^<>]*>")
_TITLES = re.compile(r"^(?:(?:Prof|Dr|Mrs?|Ms|Sir)\.? )+| (?:Ph\.?D|M\.?D|MSc|MPH|iD|ID)\.?$")
_INITIALS = re.compile(r"(?:-?[^\W\d_]\.)+(?:-[^\W\d_]\.?)?|[^\W\d_]")
_WORD = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]+(?:[-'’][^\W\d_]+)*\.?")
_DATE = re.compile(r"(?:\d\d? )?\w+\.? (?:\d\d?,? )?\d{4}")
_MISREAD_MARKS = " '’\"”?!®°"  # how OCR misreads superscripts
_GROUP = re.compile(r"(?:[A-Z][\w-]* ){1,6}(?i:collaboration|consortium|team|group)")
_HAN_NAME = re.compile("[\u4e00-\u9fff]{2,4}|[\uac00-\ud7af]{3}")


def find_authors(lines: list[Line], words: Vocabulary) -> list[str]:
    """Return the names in the lines between the title and the text, in their printed order."""
    authors: list[str] = []
    byline: Line | None = None
    addresses: list[Line] = []
    for line, bare in _unwrapped(lines):
        if byline and not _same_font(line, byline):
            continue
        names = _names(bare, words)
        # An address in the authors' font may continue with what looks like a name: "Palo Alto".
        in_address = any(
            0 < line.base - above.base < 1.5 * line.size
            and above.x0 < line.x1
            and line.x0 < above.x1
            for above in addresses
        )
        numbered = bare.startswith(SEPARATOR) and not bare.endswith(SEPARATOR)
        if byline and (in_address or (not names and _INSTITUTION.search(bare)) or numbered):
            addresses.append(line)
        elif names:
            byline = byline or line
            authors += names
    return list(dict.fromkeys(authors))


def group_authors(lines: list[Line]) -> list[str]:
    """Return groups that are named as the author, such as "The ATLAS Collaboration"."""
    pieces = (piece.strip() for line in lines for piece in _BETWEEN.split(line.bare))
    return [piece for piece in pieces if _GROUP.fullmatch(piece)]


def names_in(line: Line, words: Vocabulary) -> list[str]:
    return _names(line.bare, words) if len(line.bare) < 250 else []


def is_address(text: str) -> bool:
    return "@" in text or bool(_INSTITUTION.search(text))


def _same_font(line: Line, byline: Line) -> bool:
    return line.sized(byline.size) and (line.bold, line.font) == (byline.bold, byline.font)


def _unwrapped(lines: list[Line]) -> list[tuple[Line, str]]:
    """Pair each line with its text, joining two lines if a name is split between them."""
    result: list[tuple[Line, str]] = []
    last = None
    for line in lines:
        if last and _same_font(line, last) and 0 < line.base - last.base < 2.6 * line.size:
            head, before = result[-1]
            ending, opening = _BETWEEN.split(before), _BETWEEN.split(line.bare)
            tail = ending[-1].split()
            halved = len(tail) == 1 or len(opening[0].split()) == 1 or before.endswith((".", "-"))
            halved = halved and ending[-1].isupper() == opening[0].isupper()
            is_other = is_address(before + opening[0]) or _DATE.match(line.bare)
            if len(ending) > 2 and tail and halved and not is_other:
                result[-1] = head, before + ("" if before.endswith("-") else " ") + line.bare
                last = line
                continue
        result.append((line, line.bare))
        last = line
    return result


def _names(text: str, words: Vocabulary) -> list[str]:
    names: list[str] = []
    non_names = 0
    all_caps = False  # names in capitals may share their line with an address that is not
    for piece in _BETWEEN.split(_ASIDES.sub(SEPARATOR, _LEAD_IN.sub("", text))):
        piece = _TITLES.sub("", piece.strip(_MISREAD_MARKS))
        if len(piece) < 2 or piece.islower():
            non_names += len(piece) > 12
        elif _INSTITUTION.search(piece) or (all_caps and not piece.isupper()):
            break
        elif name := _name(piece, words):
            all_caps = piece.isupper()
            names.append(name)
        elif not names:
            return []
        elif re.fullmatch(r"[A-Z][a-z]+ [A-Z]", piece) and not words.is_common(piece[:-2]):
            names.append(piece)  # among other names, a family name of one letter
        else:
            non_names += len(piece.split()) > 3
    return names if non_names < len(names) else []


def _name(piece: str, words: Vocabulary) -> str:
    if _HAN_NAME.fullmatch(piece):
        return "" if piece == "摘要" else piece
    tokens = piece.split()
    while len(tokens) > 2 and len(tokens[-1]) == 1:  # a footnote mark that is not a superscript
        tokens.pop()
    if not 2 <= len(tokens) <= 6 or _NO_NAME.search(piece):
        return ""
    proper = [token for token in tokens if token not in PARTICLES]
    if not all(_INITIALS.fullmatch(token) or _WORD.fullmatch(token) for token in proper):
        return ""
    if not all(token[0].isupper() or re.match(r"(?:d['’]|al-|el-)\w", token) for token in proper):
        return ""
    full = [token for token in proper if not _INITIALS.fullmatch(token)]
    if not full or len(full) > 4 or len(proper) < 2 or tokens[-1] not in full:
        return ""
    initialled = any("." in token for token in proper[:-1])
    if not initialled and all(words.is_common(token) for token in full):
        return ""
    if not piece.isupper() and len(full[-1]) == 2 and full[-1].isupper():  # "Meta AI"
        return ""
    name = " ".join(_cased(token, piece.isupper()) for token in tokens)
    return name if name.endswith(("Jr.", "Sr.")) else name.removesuffix(".")


def _cased(token: str, all_caps: bool) -> str:
    if not token.isupper() or (len(token) < 4 and not all_caps) or token in ("II", "III"):
        return token
    if token.lower() in PARTICLES and len(token) > 2:
        return token.lower()
    return re.sub(r"^Mc(.)", lambda match: "Mc" + match[1].upper(), token.title())
