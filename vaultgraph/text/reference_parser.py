"""Parses one entry of a reference list, in any citation style."""

import re
from dataclasses import dataclass
from functools import lru_cache

from vaultgraph.text.normalize import one_line, shorten
from vaultgraph.text.sentences import QUOTE_LENGTH
from vaultgraph.text.surnames import PARTICLES

_LABEL = re.compile(
    r"(?:\[[^\[\]]{1,60}\]|\(\d{1,3}\)|\d{1,3}(?:[.)]|(?= ?[^\W\d]))|[⁰¹²³⁴⁵⁶⁷⁸⁹]+)?\s*"
    r"(?:(?:See|Cf\.)(?: also|,? e\.g\.)?(?:(?<=\.),)? )?"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|\b10\.\d{4,9}/)\S+|(?:arXiv:|abs/) ?\S+", re.IGNORECASE)
_YEAR = re.compile(
    r"(?=[12])(?<![\w/–-])(?<!\d[.:])(1[6-9][0-9]{2}|20[0-4][0-9])[a-z]?(?![\w/]|[–-]\d|\.\d)"
)
_UNDATED = re.compile(r"\b(?:in press|forthcoming|to appear|submitted|n\.d\.|preprint)", re.I)

_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-ſΑ-ΩА-Я]"
_PARTICLES = "|".join(sorted(PARTICLES))
_PARTICLE = rf"(?:(?:{_PARTICLES}) |d['’]|al-|el-)"
_WORD = rf"{_CAPITAL}(?:[^\W\d_]|[\u0300-\u036f]|['’](?=\w))+(?:-[^\W\d_]+)*"
_FAMILY = rf"{_PARTICLE}{{0,2}}{_WORD}(?: {_PARTICLE}{{0,2}}{_WORD}){{0,2}}"
# A Cyrillic initial may take two Latin letters: "Yu. I. Manin".
_INITIALS = rf"(?:{_CAPITAL}|Y[au]\.(?= ?[A-Z]\.) ?[A-Z])\.(?: ?-?{_CAPITAL}\.|-[^\W\d_]\.){{0,3}}"
_JUNIOR = r"(?:,? (?:Jr|Sr|III|II|2nd|3rd)\b\.?)?"
_NEXT = r"[,;:/]| [(\[]| and | & | et al| \d{4}"
_CLOSED = rf"(?={_NEXT}|\.|$)"
_FORWARD = re.compile(
    rf"(?P<given>(?:(?:{_INITIALS} ?|{_CAPITAL}(?:-{_CAPITAL})? |{_WORD} )){{1,4}})"
    rf"(?P<family>{_PARTICLE}{{0,2}}{_WORD}){_JUNIOR}{_CLOSED}"
)
# The ways to write a name, from the most to the least distinctive.
_STYLES = (
    re.compile(  # Watson, J. D.
        rf"(?P<family>{_FAMILY}), ?(?P<given>{_INITIALS}|[A-Z]{{1,3}}(?={_NEXT})){_JUNIOR}"
    ),
    re.compile(  # Watson JD, or Watson J D
        rf"(?P<family>{_FAMILY}) (?P<given>{_CAPITAL}(?:[ -]?{_CAPITAL}){{0,2}}){_JUNIOR}"
        rf"(?={_NEXT}|\.(?! ?{_CAPITAL}\.))"
    ),
    re.compile(  # Watson J. D.
        rf"(?P<family>{_FAMILY}) (?P<given>{_INITIALS})(?={_NEXT}| \w+(?: [\w-]+){{2}})"
    ),
    _FORWARD,
    re.compile(  # Watson, James D.
        rf"(?P<family>{_FAMILY}), (?P<given>{_WORD}(?: {_WORD}){{0,2}}"
        rf"(?: {_INITIALS}| {_CAPITAL}\b)?)(?:(?<=\.)|{_CLOSED})"
    ),
)
_BETWEEN = re.compile(r"[,;]? (?:and|&|und|et(?! al)|\. ?\. ?\.|…) |[,;] ?| ?/ ?")
# A year, a span of years, or a reprint's year with the original's.
_DATE = r"(?:\d{4}[a-z]?(?:[–/-]\d{2,4}| \[\d{4}\])?|[Ii]n press|[Ff]orthcoming)"
_AFTER_NAMES = re.compile(
    r"(?:[,;]? (?:et\.? al\b\.?|and (?:\d+ )?others))?(?:[,;] (?:for|on behalf of) the [^.]{3,90})?"
    r"(?:,? \(?(?:[Ee]ds?|[Ee]ditors?|Hrsg)\b\.?\)?)?\.?[,:;]? ?"
    rf"(?:[(\[](?:{_DATE}(?:, [\w ]+)?|n\.d\.)[)\]][.,:]? ?|{_DATE}(?:[.,:] ?| (?=[A-Z])))?"
)
_NAME_LIKE = rf"(?:(?:{_CAPITAL}|[dl]['’])[^\s,;()]*(?<![a-z]{{2}}\.)|{_PARTICLES}|[a-z]\.|&)"
# The rest of a list of names in any style, if it has a clear end.
_MORE_NAMES = re.compile(
    rf"[,;]? ?(?:{_NAME_LIKE}[,;]? |, )*?"
    rf"(?:et al\b|and (?:{_NAME_LIKE},? ){{0,3}}{_WORD}(?=\. [A-Z\d])"
    rf"|{_NAME_LIKE}(?= \(\d{{4}}[a-z]?\)\. ))"
)
# An organisation, or the dash that stands for the author of the entry before.
_GROUP = re.compile(
    r"[—–_-]{2,}[.,]? ?|[^.,()“”]{2,70}?(?=\.? \(\d{4}[a-z]?\)|[.,] \d{4}[a-z]?\. )"
    r"|[\w.-]+(?=\.? \d{4}\. |\. )"
    r"|[A-Z][^.,()“”]{2,70} (?:Collaborat\w+|Consortium|Group|Investigators|Committee)(?=\. )"
)
_QUOTED = re.compile(
    r"(?:[“”\"«„]|‘‘|``) ?((?:(?<= )“[^“”]{1,60}”|.)+?)[,.]? ?(?:[”\"»]|(?<! )“|’’|'')"
    r"|‘(.+?)[,.]?’(?!\w)"
)
_TITLE_END = re.compile(
    r"(?<!\bvs)(?<!\b[A-Z])(?<!\bSt)\.(?: |$)(?!(?:(?<=sp\. )|(?<=spp\. )|(?<=var\. ))[a-z(])"
    r"|(?<=[a-z] [A-Z])\. (?=(?:[A-Z] )?[A-Z][a-z])"
    r"| ?//| ?\[(?:[A-Z]{1,2}|[A-Z][a-z]+ [a-z]+[^]]*)\]"
    r"|(?<=[?!]) (?=In\b|arXiv|[A-Z][\w.]*(?: [\w.&]+){0,7}[,.]? \(?\d)"
    r"|, (?:in:? [A-Z]|arXiv|(?:19|20)\d\d[a-z]?(?:\.|$))"
    r"| \((?:[^()]*[ :])?\d{4}\)| (?:arXiv|https?:|URL |doi:)"
)
# Where no full stop ends the title, the journal does: ", J. Geophys. Res., 106, 1-9".
_VENUE = re.compile(
    r"[,:] (?:[A-Z][\w&'’-]*\.?)(?: (?:[A-Z&][\w&'’-]*\.?|of|and|the|in|for|on)){0,8}"
    r",? (?:v(?:ol)?\. )?\d{1,4}(?:[,:(]| \()"
)
# "Graphical Enumeration, Academic Press, 1973." is a book, though it looks like a locator.
_BOOK = re.compile(r"[^.,\d]+ [^.,\d]+, [^,\d]+(?:, [^,\d]+)?, \d{4}\.?$")
_COMMA_END = re.compile(r", (?=[A-Z]|in |vol|pp?\. |\d)")
# "Phys. Rev. Lett. 116, 061102" or "ApJ, 500, 525": where a title would be, the venue is.
_LOCATOR = re.compile(
    r"(?:(?:[A-Z][A-Za-z&]{0,13}|of|and|the|&|\(\w+\)),? |[A-Za-z]{1,9}\.,? ?){1,7}"
    r"\(?[A-Z]?\d+\)?(?:[,;(]|:(?! [A-Z][a-z])| [(\d]|\.?$)"
    r"|in [A-Z]|\(?unpublished|[a-z-]+/\d{7}|arXiv|e-print|preprint|ibid|https?:|doi\b"
    r"|in press|\(?\d+\)?[,.(]|[\w.]+ thesis,"
)


@dataclass(frozen=True, slots=True)
class Reference:
    """The fields parsed from an entry. Any of them may be missing."""

    title: str = ""
    authors: tuple[str, ...] = ()  # given names or initials first
    year: int | None = None


@lru_cache(maxsize=2000)  # each entry is asked for more than once
def parse_reference(entry: str) -> Reference:
    text = one_line(entry)
    label = _LABEL.match(text)
    text = text[label.end() if label else 0 :]
    authors, end = max((_names(text, style) for style in _STYLES), key=_coverage)
    # Skip any names that no style matched, so that the title is still found.
    rest = _MORE_NAMES.match(text, end)
    if rest and (authors or "," in rest[0]):
        end = rest.end()
    if not authors and (group := _GROUP.match(text)):
        end = group.end()
        authors = [group[0]] if group[0][0].isalpha() else []
    joint = _AFTER_NAMES.match(text, end)
    title = _title(text[joint.end() :], joint[0]) if end and joint else ""
    if not title and (quoted := _QUOTED.search(text)):
        title = quoted[1] or quoted[2]
    elif joint and joint[0] == ", " and _may_be_name(title, closed=" and " in text[:end]):
        title = "" if text.startswith(title, joint.end()) else title
    year = re.search(r"\b(?:1[6-9]|20)[0-9]{2}(?!\d)", joint[0]) if joint else None
    return Reference(title, tuple(authors), int(year[0]) if year else reference_year(text))


@lru_cache(maxsize=2000)
def reference_year(entry: str) -> int | None:
    text = _ADDRESS.sub("", entry)
    years = list(_YEAR.finditer(text))
    for year in years:
        before, after = text[: year.start()], text[year.end() :]
        if (before.endswith("(") and after.startswith(")")) or (
            before.endswith(". ") and after.startswith((". ", ";"))
        ):
            return int(year[1])
    return int(years[-1][1]) if years else None


def looks_like_reference(text: str) -> bool:
    """Whether it has a date or an address, and the capitals and punctuation that prose lacks."""
    tokens = text.split()
    if len(tokens) < 3 or not (
        _YEAR.search(text) or _ADDRESS.search(text) or _UNDATED.search(text)
    ):
        return False
    marked = sum(not token[0].islower() or token[-1] in ".," for token in tokens)
    return marked > 0.33 * len(tokens) and text.count(".") + text.count(",") > 1


def entry_quote(entry: str, start: int = 0, end: int = 0) -> str:
    """A quote from an entry that shows `entry[start:end]`, or as much of it as is unbroken.

    A line break in an entry marks a change of page or column, which a quote does not cross.
    """
    if len(entry) <= QUOTE_LENGTH and "\n" not in entry:
        return one_line(entry)
    stretches = [match.span() for match in re.finditer(r"[^\n]+", entry)] or [(0, 0)]
    left, right = max(stretches, key=lambda s: (min(s[1], end) - max(s[0], start), s[1] - s[0]))
    if right - left > QUOTE_LENGTH and end - left > QUOTE_LENGTH - 40:
        left = max(left, entry.rfind(" ", left, max(left, min(start, end - QUOTE_LENGTH // 2))) + 1)
    return shorten(one_line(entry[left:right]), QUOTE_LENGTH)


def _may_be_name(title: str, closed: bool) -> bool:
    """Whether the supposed title is more likely an author's name that was not parsed."""
    words = title.split()
    if re.fullmatch(r"\w{5,} \w{5,}", title) and (closed or words[1].islower()):
        return False
    return 0 < len(words) < 3 and not title[-1].isdigit()


def _coverage(found: tuple[list[str], int]) -> tuple[int, bool]:
    """Rank a parse by its number of names, preferring "Donald E. Knuth" to "Donald E."."""
    names, _ = found
    return len(names), bool(names and re.fullmatch(r"\w\w+ (?:\w\. ?)+ \S+", names[0]))


def _names(text: str, style: re.Pattern[str]) -> tuple[list[str], int]:
    """The names that the text starts with, and where they end."""
    names: list[str] = []
    position = end = 0
    closing = False
    while match := style.match(text, position):
        given = match["given"].strip()
        unlike = names and style is _FORWARD and "." in names[0][:2] and "." not in given
        if unlike and not closing and not _MORE_NAMES.match(text, end):
            break  # after "A. Turing," a capitalised title is no further name
        if given.isupper() and (given.isalpha() or re.fullmatch(r"\w(?: \w)+", given)):
            given = " ".join(f"{initial}." for initial in given.replace(" ", ""))
        names.append(f"{given} {match['family']}")
        end = match.end()
        between = _BETWEEN.match(text, end)
        if closing or not between:
            break
        position, closing = between.end(), bool(between[0].strip(" ,;.…"))
        # Some styles turn only the first name around: "Watson, J. D., and F. H. Crick".
        if (
            len(names) == 1
            and style in (_STYLES[0], _STYLES[-1])
            and not _STYLES[0].match(text, position)
        ):
            forward = _FORWARD.match(text, position)
            if forward and (closing or re.match(r".{0,300}?(?: and | & |et al)", text[position:])):
                style = _FORWARD
    return names, end


def _title(rest: str, joint: str) -> str:
    """The title that `rest` opens with. `joint` is what stood between it and the names."""
    if quoted := _QUOTED.match(rest):
        following = rest[quoted.end() :].lstrip()
        if not following[:1].islower() or following.startswith("in"):
            return quoted[1] or quoted[2]
    locator = _LOCATOR.match(rest)
    # "Deep Learning. Nature 521, 436" has a title: whole words before its first full stop.
    worded = locator and re.match(
        r"(?:\w+ )+[A-Z]?[a-z]{5,}\. |\w+(?: \w+){2,}[.,] [A-Z]", locator[0]
    )
    if locator and not worded and not _BOOK.match(rest):
        return ""
    end = _TITLE_END.search(rest)
    title = rest[: end.start()] if end else rest
    if joint.strip(". ") == ",":
        title = _COMMA_END.split(title)[0]
    elif joint.endswith((", ", ": ")) and (venue := _VENUE.search(rest)):
        title = title[: venue.start()]
    title = title.strip(" ,.;:")
    return title if 3 < len(title) < 300 else ""
