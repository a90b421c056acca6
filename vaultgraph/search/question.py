"""Classifies a question as single, two-hop or about a path, and splits it into its parts.

The patterns are English. A question that matches none is searched for as a whole.
"""

import re
from typing import NamedTuple

from vaultgraph.search.lexicon import STOP_WORDS
from vaultgraph.text.sentences import sentence_spans

_SOURCE = (
    r"(?:paper|article|work|study|book|essay|report|note|post|page|tweet|thread|document|source"
    r"|file|function|class|module)s?"
)
_LINKING = (
    r"(?:cit(?:es?|ed|ing)|mention(?:s|ed)?|referenc(?:es|ed)|refer(?:s|red)? to"
    r"|link(?:s|ed)?(?: to)?|points? (?:back )?to|(?:is |are )?based on|buil(?:ds?|t) on"
    r"|summari[sz](?:es?|ed)|quot(?:es|ed)|call(?:s|ed)|import(?:s|ed))"
)
# "... the paper that BERT is based on ...", "... the work cited by LLaMA for its tokenizer, ..."
_CLAUSE = re.compile(
    rf"\bthe (?:\w+ )?{_SOURCE} (?:(?:{_LINKING} (?:by|in|from)|behind) [^,?]+"
    rf"|(?:that|which) [^,?]+? {_LINKING}\b(?: (?:for|as) [^,?]+)?)",
    re.IGNORECASE,
)
_OTHER_NOTE = re.compile(
    rf"\b(?:{_LINKING}|that|those|another|whose"
    rf"|(?:the|its|this) (?:\w+ )?(?:{_SOURCE}|authors?))\b",
    re.IGNORECASE,
)
# Words that speak of the sources themselves, and not of what they say.
_OF_SOURCES = re.compile(
    r"\b(?:papers?|articles?|authors?|according|another|cit(?:es?|ed|ing)|says?|said|mentions?"
    r"|one|blog posts?|tweet(?:s|ed)?|screenshots?)\b",
    re.IGNORECASE,
)
_KIND_WORDS = {
    "tweet": r"tweet(?:s|ed)?|threads?",
    "image": r"screenshots?|pictures?|photos?|slides?|diagrams?|handwritten|whiteboards?",
    "paper": r"papers?",
    "document": r"blogs?|posts?|notes?|articles?",
    "note": r"notes?",
    "media": r"recordings?|podcasts?|videos?|talks?",
}
_HOW_MUCH = re.compile(
    r"\bhow (?:many|much|long|large|big|fast|far|often|deep|high|old|small|short|heavy|wide)\b"
    r"|\bwhat (?:share|fraction|percentage|proportion)\b",
    re.IGNORECASE,
)
_WHAT_IS = re.compile(r"^(?:what|who)(?: is| are| was|'s) (?:an? )?", re.IGNORECASE)
_AS_CODE = re.compile(r"_|[a-z][A-Z]|\w\.\w|\(\)|`")
_RELATED = r"(?:connect(?:ed)?|related?|link(?:ed)?|tied?)"
_CONNECTIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"what (?:connects|links|relates|ties|joins) (.+?) (?:to|and|with) (.+)",
        rf"how (?:is|are|was|were|does|do|did) (.+?) {_RELATED} (?:to|with) (.+)",
        rf"how (?:are|were|do|did) (.+?) and (.+?) {_RELATED}",
        r"(?:.* )?(?:connection|link|relation|relationship|path)s? between (.+?) and (.+)",
        r"(?:.* )?path from (.+?) to (.+)",
    )
]


class Parts(NamedTuple):
    lead: str  # describes a note, and why it links to another
    ask: str  # asks about that other note
    points_on: bool  # the wording says that the answer is in another note


def parts_of(question: str) -> Parts | None:
    spans = sentence_spans(question.replace("; ", ". "))
    if len(spans) > 1:
        cut = spans[-1][0]
        points_on = _OTHER_NOTE.search(question, cut) or re.search(_LINKING, question)
        return Parts(question[:cut], question[cut:], bool(points_on))
    if clause := _CLAUSE.search(question):
        rest = f"{question[: clause.start()]} {question[clause.end() :]}"
        if STOP_WORDS.issuperset(re.findall(r"\w+", _HOW_MUCH.sub("", rest).lower())):
            # Nothing marks the clause's end in "What does the paper that X cites for Y say of Z?".
            asked = re.split(_LINKING, clause[0], maxsplit=1, flags=re.IGNORECASE)[-1]
            rest = f"{rest} {asked}"
        return Parts(clause[0], rest, True)
    return None


def subject_of(text: str) -> str:
    return _OF_SOURCES.sub(" ", text)


def name_in(text: str) -> str:
    """Return the possible name of a note: the whole text, or the X of "What is X?"."""
    name = _WHAT_IS.sub("", " ".join(text.split())).rstrip("?？").removesuffix("()")
    return name.strip("\"'“”`")


def identifiers_in(text: str) -> list[str]:
    """Return the words that look like code: snake_case, camelCase, a.b, call() or `x`."""
    words = (word.strip("?,;:!.\"'") for word in text.split())
    return [word.strip("`").removesuffix("()") for word in words if _AS_CODE.search(word)]


def kinds_in(text: str) -> set[str]:
    """Return the kinds of note that `text` mentions."""
    return {kind for kind, words in _KIND_WORDS.items() if re.search(rf"(?i)\b(?:{words})\b", text)}


def asks_how_much(text: str) -> bool:
    return bool(_HOW_MUCH.search(text))


def ends_of(question: str) -> tuple[str, str] | None:
    """Return X and Y if the question asks what connects them."""
    text = " ".join(question.split()).rstrip("?.! ")
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _CONNECTIONS)), None)
    return (match[1].strip("\"'“” "), match[2].strip("\"'“” ")) if match else None
