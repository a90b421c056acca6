"""Finds the mentions of papers in each source, and claims the best one for each paper."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from vaultgraph.facts import Block, Item
from vaultgraph.link.drafts import Claim, Draft, DraftView, Findings
from vaultgraph.link.mentions.context import Context
from vaultgraph.link.mentions.paper_names import Form, MentionTarget, word_count
from vaultgraph.link.mentions.rules import AMBIGUOUS, EXTRACTED, INFERRED, judge
from vaultgraph.link.mentions.search import NameMatch, Search, Sign
from vaultgraph.model import CODE_KINDS, Provenance
from vaultgraph.text.normalize import fold
from vaultgraph.text.sentences import place_at, quote_around

_REFERENCES = re.compile(
    r"[\d.\sIVX]*(?:references?(?: and notes| cited)?|bibliography|(?:works|literature) cited)$",
    re.IGNORECASE,
)
_IMPLEMENTS = re.compile(
    r"\b(?:(?:re-?)?implement(?:s|ing|ation (?:of|from|follows)|ed (?:from|after|as in))?"
    r"|(?:described|proposed|introduced|defined|presented) (?:in|by)|based on"
    r"|(?:adapted|taken) from|port(?:ed)? (?:of|from)|(?<!the )follow(?:s|ing)(?!:)"
    r"|(?:algorithm|eq(?:uation|\.)?)"
    r" \(?\d+\)? (?:of|in|from))\b(?P<between>(?:[^.;]|\.(?!\s+[A-Z])|(?<=al)\.){0,100})$",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:not|never|unlike|instead|rather|than|todo|but|see)\b|n't", re.I)
# A PDF's reading order is our reconstruction, so a short quote is likelier to be found in it.
_PDF_REACH = 70
# A name that was ambiguous this many times in one source is unlikely to become certain.
_MOST_ATTEMPTS = 25


class _Mention(NamedTuple):
    work: MentionTarget
    provenance: Provenance
    block: Block
    start: int
    end: int
    implemented: bool = False


def link_mentions(drafts: DraftView) -> Findings:
    """Make one claim, with the best evidence, for each source and each paper that it names."""
    works = {key: MentionTarget(d) for key, d in drafts.items() if d.item.kind == "paper"}
    if not works:
        return Findings()
    search = Search(works.values())
    claims: list[Claim] = []
    for draft in (draft for draft in drafts.values() if draft.sources):
        by_target: dict[str, list[_Mention]] = {}
        for mention in _MentionFinder(draft, works.get(draft.key), search).mentions():
            by_target.setdefault(mention.work.key, []).append(mention)
        claims += (_claim(draft, mentions) for mentions in by_target.values())
    return Findings(tuple(claims))


def _claim(draft: Draft, mentions: list[_Mention]) -> Claim:
    best = min(mentions, key=lambda mention: mention.provenance.doubt)
    provenance, relation = best.provenance, "mentions"
    # One sentence may say that the code implements Adam, and another which paper that is.
    if stated := [mention for mention in mentions if mention.implemented]:
        best, relation = min(stated, key=lambda mention: mention.provenance.doubt), "implements"
    text, start, end = best.block.text, best.start, best.end
    place = place_at(best.block.place, text, start)
    if place.startswith("p"):
        left = text.rfind(" ", 0, max(0, start - _PDF_REACH)) + 1
        right = text.find(" ", end + _PDF_REACH)
        text, start, end = text[left : right if right > 0 else None], start - left, end - left
    quote = quote_around(text, start, end)
    return Claim(draft.key, best.work.key, relation, provenance, place, quote)


class _MentionFinder:
    """Finds the mentions in one draft."""

    def __init__(self, draft: Draft, itself: MentionTarget | None, search: Search) -> None:
        self._draft, self._itself, self._search = draft, itself, search
        self._is_code = draft.item.kind in CODE_KINDS
        # With a reference list, "Lee, 2019" means an entry, which the citation step has resolved.
        self._has_references = any(ref.relation == "cites" for ref in draft.item.refs)
        self._doubts: dict[str, int] = {}
        self._attempts: dict[tuple[str, Form], int] = defaultdict(int)

    def mentions(self) -> Iterator[_Mention]:
        blocks = list(_searchable_blocks(self._draft.item, self._has_references))
        signs = self._search.prefilter.sift([block.text for block in blocks])
        # Without a reference list, any block may cite by author and year.
        for index in sorted(signs) if self._has_references else range(len(blocks)):
            block = blocks[index]
            for mention in self._in_block(block, signs.get(index, ())):
                # A doubtful word in a paper's tables and figures is not worth anyone's review.
                noise = self._itself and block.kind == "aside" and mention.provenance is AMBIGUOUS
                if self._is_other(mention.work) and not noise:
                    key, doubt = mention.work.key, mention.provenance.doubt
                    self._doubts[key] = min(doubt, self._doubts.get(key, doubt))
                    yield mention
        if self._draft.item.kind == "document":
            yield from self._in_own_name(blocks)

    def _is_other(self, work: MentionTarget) -> bool:
        return self._itself is None or self._itself.identity != work.identity

    def _in_block(self, block: Block, signs: Collection[Sign]) -> Iterator[_Mention]:
        text, markdown = block.text, block.kind == "markdown"
        found = self._search.titles(text) if Sign.TITLE in signs else ()
        titles = sorted(found, key=lambda hit: hit.start - hit.end)
        # An entry of a bibliography names one work in full; other names in it are not its subject.
        names = self._search.names(text) if Sign.NAME in signs and block.kind != "item" else ()
        covered = bytearray(len(text) if titles else 0)
        for hit in (*titles, *names):
            if titles and all(covered[hit.start : hit.end]):
                continue  # part of another paper's title
            yield from self._judged(block, hit)
            if titles:
                covered[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
        for start, end, works in self._search.identifiers(text) if Sign.IDENTIFIER in signs else ():
            implemented = self._implements(text, start)
            for work in works:
                yield _Mention(work, _if_single(works, EXTRACTED), block, start, end, implemented)
        if not self._has_references and block.kind != "item":
            for start, end, work, provenance in self._search.author_years.find(text, markdown):
                yield _Mention(work, provenance, block, start, end, self._implements(text, start))

    def _judged(self, block: Block, hit: NameMatch) -> Iterator[_Mention]:
        improvable = [work for work, name in hit.namesakes if self._may_improve(work, name.form)]
        if not improvable or not all(self._is_other(work) for work, _ in hit.namesakes):
            return
        implemented = self._implements(block.text, hit.start)
        context = Context(block.text, hit.start, hit.end, block.kind == "markdown", implemented)
        verdicts = [
            (work, verdict)
            for work, name in hit.namesakes
            if not self._predates(work) and (verdict := judge(name, work, context))
        ]
        if len(verdicts) > 1:
            verdicts = [pair for pair in verdicts if context.credits(pair[0])] or verdicts
            surest = min(verdict.doubt for _, verdict in verdicts)
            verdicts = [pair for pair in verdicts if pair[1].doubt == surest]
        for work, verdict in verdicts:
            provenance = _if_single([work for work, _ in verdicts], verdict)
            yield _Mention(work, provenance, block, hit.start, hit.end, implemented)

    def _may_improve(self, work: MentionTarget, form: Form) -> bool:
        """Whether another occurrence could give a better claim. Skipping the rest saves time."""
        if self._is_code:
            return True
        at_best = EXTRACTED if form in (Form.TITLE, Form.PHRASE) else INFERRED
        self._attempts[work.key, form] += 1
        spent = self._itself is not None and self._attempts[work.key, form] > _MOST_ATTEMPTS
        return self._doubts.get(work.key, len(Provenance)) > at_best.doubt and not spent

    def _predates(self, work: MentionTarget) -> bool:
        """Whether the source is a paper that came out years before `work`, so cannot mean it."""
        year = self._itself.year if self._itself else None
        return year is not None and work.year is not None and year + 2 < work.year

    def _implements(self, text: str, start: int) -> bool:
        cue = _IMPLEMENTS.search(text, max(0, start - 130), start) if self._is_code else None
        if cue is None:
            return False
        lead_in = re.split(r"[.;]\s", text[max(0, cue.start() - 20) : cue.start()])[-1]
        return not _DENIAL.search(f"{lead_in} {cue['between']}")

    def _in_own_name(self, blocks: list[Block]) -> Iterator[_Mention]:
        """Yield the papers that a note's title, file name or address names."""
        item = self._draft.item
        stems = (PurePosixPath(source.file.path).stem for source in self._draft.sources)
        for label in dict.fromkeys((item.title, *stems, str(item.properties.get("url", "")))):
            for _, _, works in self._search.identifiers(label):
                for work in works:
                    yield _Mention(work, _if_single(works, EXTRACTED), *_evidence(label, blocks))
            for hit in (*self._search.titles(label), *self._search.names(label)):
                whole = fold(label[hit.start : hit.end]) == fold(label)
                for work, name in hit.namesakes if "://" not in label else ():
                    verdict: Provenance | None
                    if whole:
                        verdict = _as_own_name(name.form, word_count(name.text))
                    else:
                        context = Context(
                            label, hit.start, hit.end, markdown=False, implemented=False
                        )
                        verdict = judge(name, work, context)
                    if verdict:
                        verdict = _if_single([work for work, _ in hit.namesakes], verdict)
                        yield _Mention(work, verdict, *_evidence(label, blocks))


def _as_own_name(form: Form, words: int) -> Provenance:
    if form is Form.WORD or (form is Form.PHRASE and words == 1):
        return AMBIGUOUS
    return EXTRACTED if form in (Form.TITLE, Form.PHRASE) else INFERRED


def _evidence(label: str, blocks: list[Block]) -> tuple[Block, int, int]:
    """Return the heading that matches a note's name, or else the start of its prose."""
    for block in blocks:
        if block.kind == "heading" and fold(block.text) == fold(label):
            return block, 0, len(block.text)
    prose = [block for block in blocks if block.kind != "aside" and word_count(block.text) > 3]
    return next(iter(prose or blocks), Block("prose", "")), 0, 1


def _if_single(works: list[MentionTarget], provenance: Provenance) -> Provenance:
    return provenance if len({work.identity for work in works}) == 1 else AMBIGUOUS


def _searchable_blocks(item: Item, has_references: bool) -> Iterator[Block]:
    """Yield every block except source code and a paper's reference list."""
    in_references = False
    for block in item.text:
        if block.kind == "heading" and item.kind == "paper":
            in_references = bool(_REFERENCES.match(block.text))
        listed = in_references or (has_references and block.kind == "item")
        if block.kind != "code" and not listed:
            yield block
