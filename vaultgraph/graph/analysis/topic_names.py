"""Names each topic so that it can be told from the others."""

import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from vaultgraph.graph.analysis.network import Network
from vaultgraph.graph.analysis.topic_summary import TopicSummary
from vaultgraph.text.normalize import shorten

_NAME_LENGTH, _TITLE_LENGTH = 60, 80
# These kinds have no real title to name a topic after.
_UNTITLED_KINDS = {"tweet": "Tweets", "image": "Pictures", "media": "Recordings", "file": "Code"}
# Files that are named for their role, so that only their folder tells them apart.
_GENERIC_STEMS = frozenset({"__init__", "__main__", "index", "mod", "lib", "main"})
_PLAIN_FOLDERS = frozenset({"src", "lib", "main"})
_MOST_TRIED = 12
# The optional prefix of a name: a folder, a phrase such as "Tweets on", or "Around".
_SCOPE = re.compile(rf"(?:(\S+)(?::| -) |((?:{'|'.join(_UNTITLED_KINDS.values())}) on) |Around )?")


class TopicNamer:
    """Makes topic names that avoid the terms in the names given to `take`."""

    def __init__(self, network: Network) -> None:
        self._network = network
        # Maps a prefix and a word to the word sets of the taken terms that contain the word.
        self._taken: dict[tuple[str, str], list[set[str]]] = defaultdict(list)

    def take(self, name: str) -> None:
        scope = _SCOPE.match(name)
        assert scope
        for words in map(_words, re.split(r", | and ", name[scope.end() :])):
            for word in words:
                self._taken[scope[1] or scope[2] or "", word].append(words)

    def title(self, topic: TopicSummary) -> str:
        nodes = self._network.nodes
        works = [nodes[node] for node in topic.works]
        files = [PurePosixPath(work.file) for work in works if work.kind == "file"]
        if 2 * len(files) > len(works):
            return self._code_title(files)
        concepts = [nodes[node].label for node in topic.concepts[:_MOST_TRIED]]
        titles = [work.label for work in works[:_MOST_TRIED]]
        terms = _distinct(self._unused(concepts), 3)
        if len(terms) > 1:
            return _capitalised(f"{', '.join(terms[:-1])} and {terms[-1]}", titles)
        if plural := _UNTITLED_KINDS.get(works[0].kind):
            for term in self._unused([*terms, *concepts], f"{plural} on"):
                return f"{plural} on {term}"
        leads = [shorten(re.split(r": | \(| - ", title)[0], _TITLE_LENGTH) for title in titles]
        lead = (self._unused(leads) or titles)[0]
        return "Around " + " and ".join(_distinct([shorten(lead, _TITLE_LENGTH), *terms], 2))

    def _code_title(self, files: list[PurePosixPath]) -> str:
        """Name a topic after the deepest folder with 40% of its files, and its central files."""
        held = Counter(file.parts[:depth] for file in files for depth in range(len(file.parts)))
        folders = [folder for folder, count in held.items() if 5 * count >= 2 * len(files)]
        lead = files[0].parts
        folder = max(folders, key=lambda it: (lead[: len(it)] == it, len(it), held[it]))
        place = ".".join([part for part in folder if part not in _PLAIN_FOLDERS][-2:])
        stems = [f.parent.name if f.stem in _GENERIC_STEMS else f.stem for f in files[:_MOST_TRIED]]
        stems = [stem for stem in stems if stem and stem not in folder]
        names = ", ".join(_distinct(self._unused(stems, place) or stems, 3))
        return ": ".join(filter(None, (place, names))) or files[0].name

    def _unused(self, terms: list[str], scope: str = "") -> list[str]:
        """Drop each term that is part of a taken term, or that is mostly made of one."""
        return [
            term
            for term, words in zip(terms, map(_words, terms), strict=True)
            if not any(
                words <= other or (other < words and 2 * len(other) > len(words))
                for word in words
                for other in self._taken.get((scope, word), ())
            )
        ]


def _capitalised(name: str, titles: list[str]) -> str:
    """Capitalise a name, unless titles keep its first word in lower case, as for a program."""
    first = name.split()[0].rstrip(",")
    for words in (re.findall(r"[\w-]+", title) for title in titles):
        others = [word for word in words if len(word) > 4 and word != first]
        is_headline = len(others) > 1 and not any(map(str.islower, others))
        if first in words and (is_headline or words[0] == first):
            return name
    return name[0].upper() + name[1:] if first.islower() else name


def _distinct(terms: list[str], most: int) -> list[str]:
    """Return the first terms that share no word and together fit in a name."""
    chosen: list[str] = []
    used: set[str] = set()
    for term in terms:
        fits = not chosen or sum(map(len, chosen)) + len(term) <= _NAME_LENGTH
        if fits and used.isdisjoint(words := _words(term)):
            chosen.append(term)
            used |= words
        if len(chosen) == most:
            break
    return chosen


def _words(term: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\W_]+", term.casefold())}
