"""Defines a task, which is one request to a model, and checks a reply against its task."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from vaultgraph.deep import prompts, replies
from vaultgraph.deep.pictures import TaskPicture
from vaultgraph.deep.prices import Usage
from vaultgraph.deep.quotes import QuoteFinder
from vaultgraph.deep.replies import tidy
from vaultgraph.text.normalize import clean, fold, shorten
from vaultgraph.text.secrets.mask import mask
from vaultgraph.text.sentences import QUOTE_LENGTH
from vaultgraph.text.tokens import tokens
from vaultgraph.vault.names import digest
from vaultgraph.vault.note.model_readings import Finding, Reading

PICTURE_TOKENS = 1_600
# Tokens sent besides the source: the schema, and the names of known concepts.
_OVERHEAD = 500
_LONGEST_NAME = 200  # a work's title
_LONGEST_SUMMARY = 700
_LONGEST_SEEN = 6_000


class Shown(Struct, frozen=True):
    """A source, or a part of one, as the model sees it."""

    note: str
    caption: str
    text: str


class Task(Struct, frozen=True):
    kind: Literal["read", "picture", "posts", "summary", "compare", "synthesis"]
    about: str
    shown: tuple[Shown, ...]
    # The readings that the reply fills in: one, or one for each post.
    blanks: tuple[Reading, ...]
    # Titles of the works that the source links to; for a synthesis, the concept's names.
    names: tuple[str, ...] = ()
    picture: TaskPicture | None = None

    @property
    def id(self) -> str:
        return digest(repr([(b.kind, b.version, b.part, b.parts) for b in self.blanks]))[:10]

    @property
    def names_concepts(self) -> bool:
        return self.blanks[0].kind == "read"

    def text(self, concepts: Sequence[str] = ()) -> str:
        title = "the concept" if self.kind == "synthesis" else "known works"
        parts = [prompts.names(title, self.names), prompts.names("known concepts", concepts)]
        parts += (prompts.source(n, it.caption, it.text) for n, it in enumerate(self.shown, 1))
        return "\n\n".join(filter(None, parts))

    def likely_usage(self) -> Usage:
        size = sum(tokens(it.text) + 30 for it in self.shown)
        size += PICTURE_TOKENS * self.picture.strips if self.picture else 0
        fixed = tokens(prompts.instructions(self.kind)) + tokens("\n".join(self.names)) + _OVERHEAD
        return Usage(size + fixed, min(1_500, 400 + size // 4))


@dataclass(slots=True)
class CheckedReply:
    readings: list[Reading] = field(default_factory=list)
    quotes: int = 0
    found: int = 0
    # What to fix, for each claim that is doubtful or was dropped.
    problems: list[str] = field(default_factory=list)


def check_reply(task: Task, text: str, model: str) -> CheckedReply:
    """Turn a reply into readings and check its quotes. Raises `BadReply` if it is malformed."""
    reply: object = replies.parse(text, replies.SHAPES[task.kind])
    checker = _Checker(task)
    blanks = [replace(blank, model=tidy(model, 80)) for blank in task.blanks]
    match reply:
        case replies.TextReply():
            seen = reply.seen if isinstance(reply, replies.PictureReply) else ""
            blanks[0] = replace(
                blanks[0],
                summary=tidy(reply.summary, _LONGEST_SUMMARY),
                seen=shorten(mask(clean(seen)).strip(), _LONGEST_SEEN),
                findings=checker.claims(1, reply),
            )
        case replies.SummaryReply():
            blanks[0] = replace(blanks[0], summary=tidy(reply.summary, _LONGEST_SUMMARY))
        case replies.PostsReply():
            for post in reply.posts:
                if checker.has_source(post.source):
                    findings = checker.claims(post.source, post)
                    blanks[post.source - 1] = replace(blanks[post.source - 1], findings=findings)
        case replies.CompareReply():
            blanks[0] = replace(blanks[0], findings=checker.pairs(reply.links))
        case replies.ProseReply():
            blanks[0] = replace(blanks[0], findings=checker.sentences(reply.sentences))
    checker.result.readings = blanks
    return checker.result


class _Checker:
    def __init__(self, task: Task) -> None:
        self._task, self.result = task, CheckedReply()
        self._finders = [QuoteFinder(shown.text.split("\n\n")) for shown in task.shown]

    def has_source(self, number: int) -> bool:
        if not 1 <= number <= len(self._finders):
            self.result.problems.append(f"there is no source {number}")
        return 1 <= number <= len(self._finders)

    def claims(self, number: int, reply: replies.TextReply | replies.Post) -> tuple[Finding, ...]:
        made = [("about", it.name, it.quote) for it in reply.concepts[: replies.MOST_CONCEPTS]]
        for it in reply.relations[: replies.MOST_RELATIONS]:
            is_apt = it.relation != "depicts" or self._task.kind == "picture"
            made.append((it.relation if is_apt else "about", it.target, it.quote))
        named = [(relation, tidy(name, _LONGEST_NAME), quote) for relation, name, quote in made]
        return tuple(
            self._with_quote(Finding(relation, name), number, quote)
            for relation, name, quote in dict.fromkeys(named)
            if fold(name)
        )

    def pairs(self, links: list[replies.Pair]) -> tuple[Finding, ...]:
        findings = []
        for link in links[: replies.MOST_RELATIONS]:
            if (link.source == 1) == (link.target == 1):
                self.result.problems.append("each link must join source 1 and one other source")
            elif self.has_source(other := link.source + link.target - 1):
                note = self._task.shown[other - 1].note
                finding = Finding(link.relation, note=note, back=link.target == 1)
                findings.append(self._with_quote(finding, link.source, link.quote))
        return tuple(findings)

    def sentences(self, sentences: list[replies.Sentence]) -> tuple[Finding, ...]:
        findings = []
        for it in sentences[: replies.MOST_SENTENCES]:
            if self.has_source(it.source) and (text := tidy(it.text, 500)):
                finding = Finding(name=text, note=self._task.shown[it.source - 1].note)
                findings.append(self._with_quote(finding, it.source, it.quote))
        return tuple(finding for finding in findings if not finding.missed)

    def _with_quote(self, finding: Finding, number: int, quote: str) -> Finding:
        finder, quote = self._finders[number - 1], tidy(quote, QUOTE_LENGTH + 100)
        found = finder.find(quote, finding.name) is not None
        self.result.quotes += 1
        self.result.found += found
        if not found:
            fault = (
                "is too short"
                if finder.find(quote, quote)
                else f"is not in the text shown of source {number}"
            )
            nearest = finder.nearest(quote)
            hint = f' The source says: "{nearest}"' if nearest else ""
            self.result.problems.append(f'the quote "{quote}" {fault}.{hint}')
        return replace(finding, quote=quote, missed=not found)
