"""Links code, and texts too short to have terms of their own, to the concepts they name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from vaultgraph.facts import Block
from vaultgraph.link.drafts import Claim, Draft, DraftView, Findings
from vaultgraph.link.string_search import StringFinder
from vaultgraph.model import CODE_KINDS, Provenance
from vaultgraph.text.sentences import place_at, quote_around
from vaultgraph.text.terms.english import is_marked

_MOST = 3
_PROSE_KINDS = frozenset({"tweet", "image", "document", "paper", "media"})
# Keeps the length, so that a match has the same position in the text as written.
_PLAIN = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ-_\n", "abcdefghijklmnopqrstuvwxyz   ")
_ADDRESS_SO_FAR = re.compile(r"(?://|www\.|@)\S*$")


class _ConceptFinder:
    """Finds only distinctive names: those of several words, or with a spelling like mRNA."""

    def __init__(self, concepts: Iterable[Draft], *, in_code: bool) -> None:
        self._in_code = in_code
        meanings: dict[str, dict[str, str]] = {}
        for concept in concepts:
            for name in (concept.item.title, *concept.item.aliases):
                text = name.translate(_PLAIN)
                if " " in text or (is_marked(name) and len(name) > 2):
                    exact = name if " " not in text and not (in_code and len(name) > 3) else ""
                    for form in (text, text.replace(" ", "")) if in_code else (text,):
                        meanings.setdefault(form, {})[concept.key] = exact
        single = {form: found.popitem() for form, found in meanings.items() if len(found) == 1}
        self._finder = StringFinder(single, longest=True)

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        for start, end, (key, exact) in self._finder.find(text.translate(_PLAIN)):
            if exact and text[start:end] != exact:
                continue
            end += text[end : end + 1] == "s"
            whole = self._is_boundary(text, start) and self._is_boundary(text, end)
            if whole and not _ADDRESS_SO_FAR.search(text, max(0, start - 200), start):
                yield key, start, end

    def _is_boundary(self, text: str, at: int) -> bool:
        pair = text[at - 1 : at + 1] if at else ""
        if len(pair) < 2 or not (pair.isalnum() and pair.isascii()):
            return True
        return self._in_code and pair[0].islower() and pair[1].isupper()


def link_short_texts(drafts: Sequence[Draft], concepts: Sequence[Draft]) -> Iterator[Claim]:
    """Link tweets, pictures and short notes to the concepts that longer texts gave."""
    names = _ConceptFinder(concepts, in_code=False)
    for draft in drafts if concepts else ():
        if draft.item.kind in _PROSE_KINDS:
            blocks = (b for b in draft.item.text if b.kind not in ("code", "item"))
            yield from islice(_claims(draft, blocks, names), _MOST)


def link_code_concepts(drafts: DraftView) -> Findings:
    """Link code that names a concept in an identifier, a comment or a docstring."""
    concepts = [draft for draft in drafts.values() if draft.item.kind == "concept"]
    names = _ConceptFinder(concepts, in_code=True)
    code = (draft for draft in drafts.values() if concepts and draft.item.kind in CODE_KINDS)
    return Findings(tuple(c for d in code for c in islice(_claims(d, d.item.text, names), _MOST)))


def _claims(draft: Draft, blocks: Iterable[Block], names: _ConceptFinder) -> Iterator[Claim]:
    seen = set()
    for block in blocks:
        for key, start, end in names.find(block.text):
            if key in seen:
                continue
            seen.add(key)
            in_tweet = draft.item.kind == "tweet"
            place = block.place if in_tweet else place_at(block.place, block.text, start)
            text, offset = block.text, 0
            if block.kind == "code":
                offset = text.rfind("\n", 0, start) + 1
                text = text[offset:end] + text[end:].partition("\n")[0]
            quote = quote_around(text, start - offset, end - offset)
            yield Claim(draft.key, key, "about", Provenance.INFERRED, place, quote)
