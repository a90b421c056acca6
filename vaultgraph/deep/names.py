"""Resolves the names in a model's reply to notes, and picks the known concepts to show it."""

import re
from collections.abc import Iterable

from vaultgraph.facts import Item
from vaultgraph.link.drafts import Draft, Drafts
from vaultgraph.text.normalize import fold
from vaultgraph.text.secrets.values import MASK
from vaultgraph.text.terms.english import key_of_term
from vaultgraph.vault.index.tokenize import terms

_WORKS = ("paper", "reference", "document", "media", "file")
_LONGEST_CONCEPT = 70
_MOST_SHOWN = 60
_STEM = 6
_GLOSS = re.compile(r"(.{3,}?) \([^()]+\)")


def concept_name(name: str) -> str:
    """Remove a trailing explanation in brackets from a name."""
    return match[1] if (match := _GLOSS.fullmatch(name)) else name


class Targets:
    """Looks up the concept or work that a name in a reply refers to."""

    def __init__(self, drafts: Drafts) -> None:
        concepts = [draft for draft in drafts.values() if draft.item.kind == "concept"]
        works = [draft for draft in drafts.values() if draft.item.kind in _WORKS]
        works.sort(key=lambda draft: _WORKS.index(draft.item.kind))
        self._concepts = {key_of_term(a): d.key for d in concepts[::-1] for a in d.item.aliases}
        self._concepts |= {key_of_term(d.item.title): d.key for d in concepts[::-1]}
        self._titles = {fold(d.item.title): d.key for d in works[::-1]}
        self._papers = {d.key for d in works if d.item.kind in ("paper", "reference")}
        self._short = {fold(alias): d.key for d in works[::-1] for alias in d.item.aliases}

    def key_for(self, relation: str, name: str, source: str) -> str:
        """Return the key of the matching draft or of a new concept, or "" for an unusable name."""
        term = key_of_term(concept_name(name))
        concept, title = self._concepts.get(term), self._titles.get(fold(name))
        # When a paper and a concept share a name, `about` means the concept and other relations
        # mean the paper. A document with a concept's name ranks below the concept.
        paper = title if title in self._papers and relation != "depicts" else None
        short = self._short.get(fold(name))
        known = (concept,) if relation == "about" else (paper, concept, title, short)
        if found := next((key for key in known if key and key != source), None):
            return found
        is_fit = fold(term) and len(name) <= _LONGEST_CONCEPT and MASK not in name
        return f"concept:{term}" if is_fit else ""


def new_concept(key: str, name: str) -> Draft:
    return Draft(key, Item("concept", title=concept_name(name)))


class ConceptNames:
    """The vault's concept names. A prompt lists the related ones so that the model reuses them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._stems: dict[str, tuple[str, set[str]]] = {}
        self._by_stem: dict[str, list[str]] = {}
        self.add(names)

    def add(self, names: Iterable[str]) -> None:
        for name in map(concept_name, names):
            if (key := key_of_term(name)) not in self._stems:
                self._stems[key] = name, _stems(name)
                for stem in self._stems[key][1]:
                    self._by_stem.setdefault(stem, []).append(key)

    def related(self, text: str) -> list[str]:
        """Return the names with at least half their words in `text`, preferring exact matches."""
        present, letters = _stems(text), fold(text)
        ranked = []
        for key in {key for stem in present for key in self._by_stem.get(stem, ())}:
            name, stems = self._stems[key]
            if (share := len(stems & present) / len(stems)) >= 0.5:
                ranked.append((-share, share == 1 and fold(name) not in letters, -len(stems), name))
        return sorted(name for *_, name in sorted(ranked)[:_MOST_SHOWN])


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in terms(text)}
