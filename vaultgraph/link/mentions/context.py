"""Examines the words around a name for signs that it does or does not mean a paper."""

import re
from functools import cached_property

from vaultgraph.link.mentions.paper_names import FUNCTION_WORDS, MentionTarget, stems
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.markup import InlineLink, links_in
from vaultgraph.text.normalize import fold

_REACH = 80
_ADDRESS = re.compile(r"(?:://|www\.|\]\()[^\s()\[\]]*$")
_ENCYCLOPEDIA = re.compile(r"wikipedia\.org/|wiktionary\.org/")
_SCHOLARLY = re.compile(
    r"\.pdf\b|arxiv|doi|pubmed|/(?:abs|pdf|stable|papers?|articles?|publications?)\b|proceedings",
    re.IGNORECASE,
)
_OPENING = re.compile(r"[\"“„«‘「『《][*_]*$")
_CLOSING = re.compile(r"[.,?!]?[*_]*[\"”“»’」』》]")
_PAPER_AFTER = re.compile(
    r"[\"”’*_)\]]*\s*(?:\(?(?:paper|preprint|article)\b|的?(?:论文|論文)|の論文)", re.IGNORECASE
)
_PAPER_BEFORE = re.compile(
    r"(?<!this )(?<!our )(?<!present )(?:\b(?:paper|preprint|article)|论文|論文)"
    r"(?: (?:called|titled|entitled|named))?[:：]?[\s\"“‘*_\[《]*$",
    re.IGNORECASE,
)
_YEAR_AFTER = re.compile(r"[\"”’*_]*,? ?\((\d{4})\)")
_WORD_BEFORE = re.compile(r"(?P<edge>^|[^\w\s,'’-]\s*|- |\n\s*)?(?P<word>[^\W\d_][\w'’]*)[ -]$")
_WORDS_AFTER = re.compile(r"(?P<link>(?: [a-z]{1,7}){0,2})[ -](?P<word>[^\W\d_][\w'’]*)")
# The rest of a title in a reference list, where only its first word has a capital.
_TITLE_GOES_ON = re.compile(r" (?:for|in|with|to|of|via|using|on|from)(?: [\w-]+){1,6}[.?”\"]")
_QUOTED_BEFORE = re.compile(r"(?:(?<!\w)[\"“](?!\s)|\[)([^\"“”\[\]]{0,60})$")
_QUOTED_AFTER = re.compile(r"([^\"“”\[\]]{0,60})[\"”\]]")
# Words that are used to talk about a title, and so do not make it a longer title.
_FRAMING = frozenset({
    "paper", "papers", "preprint", "article", "pdf", "arxiv", "notes", "note", "review", "summary",
    "explained", "annotated", "revisited", "by", "read", "reading", "see", "the", "about", "on",
    "of", "in", "from", "and", "or", "implementation", "implements", "implementing", "original",
    "i", "is", "was",
})  # fmt: skip


class Context:
    """One occurrence of a paper's title or name, with the text around it."""

    def __init__(self, text: str, start: int, end: int, markdown: bool, implemented: bool) -> None:
        self.implemented = implemented  # code says that it implements what is named here
        self.written = text[start:end]
        self.before = text[max(0, start - _REACH) : start]
        self.after = text[end : end + _REACH]
        self._text, self._start, self._end, self._markdown = text, start, end, markdown

    @cached_property
    def link(self) -> InlineLink | None:
        """The link whose label this is, or is part of."""
        if not self._markdown or "[" not in self.before:
            return None
        offset = self._start - len(self.before)
        links = links_in(self._text[offset : self._end + 600])
        return next((k for k in links if k.start < len(self.before) < k.end), None)

    @property
    def in_address(self) -> bool:
        return bool(_ADDRESS.search(self.before))

    @property
    def capitalised(self) -> bool:
        words = [word for word in self.written.split() if word.lower() not in FUNCTION_WORDS]
        return not any(word[0].islower() for word in words)

    @property
    def quoted(self) -> bool:
        return bool(_OPENING.search(self.before[-4:]) and _CLOSING.match(self.after))

    @property
    def is_label(self) -> bool:
        """Whether it is the whole label of a link that could lead to a paper."""
        link = self.link
        if link is None or link.embed or _ENCYCLOPEDIA.search(link.target):
            return False
        if not (link.wiki or link.remote or _SCHOLARLY.search(link.target)):
            return False
        return fold(link.target if link.wiki else link.label) == fold(self.written)

    @property
    def links_to_a_paper(self) -> bool:
        """Whether its link names a work, as opposed to a course, a product or a blog."""
        link = self.link
        return self.is_label and bool(link and (link.wiki or _SCHOLARLY.search(link.target)))

    def paper_follows(self, work: MentionTarget) -> bool:
        """Whether its sentence goes on to speak of a paper that could be this one."""
        rest = re.split(r"[.!?]\s", self.after)[0]
        spoken_of = re.search(r"(?<!this )(?<!our )\bpaper\b|arxiv|\bdoi\b", rest, re.IGNORECASE)
        return bool(spoken_of) and not _identifies_other(rest, work)

    @property
    def called_a_paper(self) -> bool:
        return bool(_PAPER_AFTER.match(self.after) or _PAPER_BEFORE.search(self.before[-30:]))

    def links_elsewhere(self, work: MentionTarget) -> bool:
        return self.link is not None and _identifies_other(self.link.target, work)

    def credits(self, work: MentionTarget) -> bool:
        """Whether the paper's first author or its year stands beside it."""
        year = _YEAR_AFTER.match(self.after)
        if year and int(year[1]) == work.year:
            return True
        if not work.surnames:
            return False
        near, first = f"{self.before} {self.after}", work.surnames[0]
        # A short surname may be a word ("He", "Long"), so it must look like a citation.
        cited = r"(?= et al| (?:and|&) [A-Z]|,? \(?\d{4}|, [A-Z])" if len(first) <= 4 else ""
        return any(fold(word) == first for word in re.findall(rf"\b[^\W\d_a-z][\w-]+{cited}", near))

    def describes(self, work: MentionTarget) -> bool:
        """Whether the next word is one of the title's, as in "the Adam optimizer"."""
        following = re.match(r" (\w+)", self.after)
        return bool(following and stems(following[1]) & (work.topic - stems(self.written)))

    @property
    def in_longer_title(self) -> bool:
        opened, closed = _QUOTED_BEFORE.search(self.before), _QUOTED_AFTER.match(self.after)
        # In quotation marks or a label, a few more words belong to the title whatever their case.
        enclosed = bool(opened and closed and len(f"{opened[1]} {closed[1]}".split()) <= 5)
        previous = _WORD_BEFORE.search(self.before[-30:])
        if previous and _could_extend(previous["word"]):
            mid_sentence = previous["edge"] is None and previous["word"][0].isupper()
            if enclosed or (mid_sentence and self.capitalised) or self.before.endswith("-"):
                return True
        following = _WORDS_AFTER.match(self.after)
        if following is None:
            return False
        linking = following["link"].split()
        if enclosed and (linking or [following["word"]])[0].lower() in ("for", "in", "of", "on"):
            return True
        if enclosed:
            return _could_extend((linking or [following["word"]])[0])
        if self.capitalised and following["word"][0].isupper():
            joined = set(linking) <= {"for", "with", "of", "via", "using", "in", "to", "a", "the"}
            word = following["word"]
            return joined and (_could_extend(word) or word in ("In", "On", "Of"))
        listed = self.before.endswith(". ") and bool(re.search(r"\d{4}", self.before + self.after))
        return listed and self.written[0].isupper() and bool(_TITLE_GOES_ON.match(self.after))

    @property
    def in_longer_name(self) -> bool:
        """Whether it is part of another name: Sentence-BERT, GPT-4, LLaMA 2."""
        prefixed = re.search(r"[^\W\d_]-$", self.before[-2:])
        return bool(prefixed or re.match(r"[- ]?v?\d(?:\.\d)?(?![\w%]|[.,]\d)|\+", self.after))

    @property
    def in_proper_name(self) -> bool:
        """Whether a capitalised word joins it, as in Adam Smith or Swin Transformer."""
        previous = _WORD_BEFORE.search(self.before[-30:])
        if previous and previous["edge"] is None and previous["word"][0].isupper():
            return _could_extend(previous["word"])
        following = re.match(r" ([A-Z](?:[a-z]+|\.))", self.after)
        return bool(following and _could_extend(following[1]))

    @property
    def opens_sentence(self) -> bool:
        return bool(re.search(r"(?:^|[.:!?]\s|\n)[\s*>#-]*$", self.before))

    @property
    def is_code(self) -> bool:
        return self.before.endswith("`") and self.after.startswith("`")

    @property
    def shouted(self) -> bool:
        """Whether the nearby words are in capitals too, so that its capitals mean nothing."""
        words = self.before.split()[-2:] + self.after.split()[:2]
        words = [word for word in words if any(map(str.isalpha, word))]
        return len(words) >= 2 and all(w.isupper() and w.strip(".!?").isalpha() for w in words)


def _could_extend(word: str) -> bool:
    return word.lower() not in _FRAMING and not word.endswith(("'s", "’s")) and word < "\u0e00"


def _identifies_other(address: str, work: MentionTarget) -> bool:
    """Whether the address holds an arXiv id or DOI, and the paper has a different one."""
    own = work.item.identifiers
    schemes = {identifier.partition(":")[0] for identifier in own} & {"arxiv", "doi"}
    found = [each.identifier for each in find_identifiers(address)]
    comparable = [each for each in found if each.partition(":")[0] in schemes]
    return bool(comparable) and not any(each.startswith(own) for each in comparable)
