"""Defines what the link steps take and return: drafts of nodes, and claims of links."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from vaultgraph.facts import Facts, Item
from vaultgraph.model import Provenance, SourceFile


@dataclass(frozen=True, slots=True)
class Source:
    """A file that was read."""

    file: SourceFile
    sha256: str
    facts: Facts


@dataclass(frozen=True, slots=True)
class Draft:
    """A node that has no id or note yet."""

    # Unique in one build. For a node with no source it must be the same in every build, as
    # `person:ada lovelace` is, because its id is minted from it.
    key: str
    item: Item
    # Each file that holds it; the first supplies its text. Empty for people and packages.
    sources: list[Source] = field(default_factory=list)
    # Links in its Markdown that were resolved: the target as written, and that node's key.
    inline: Mapping[str, str] = field(default_factory=dict)
    # The title that the user gave a paper. It is matched like an alias, but is not written as one.
    corrected_title: str = ""

    @property
    def aliases(self) -> tuple[str, ...]:
        title, aliases = self.corrected_title, self.item.aliases
        return (*aliases, title) if title and title not in aliases else aliases


@dataclass(frozen=True, slots=True)
class Claim:
    """A link between two drafts' keys. The quote is a stretch of one block of the source's text."""

    source: str
    target: str
    relation: str
    provenance: Provenance
    place: str = ""
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Findings:
    """What a link step returns."""

    claims: tuple[Claim, ...] = ()
    drafts: tuple[Draft, ...] = ()  # new ones
    # By a draft's key: its completed item, and its resolved inline links.
    items: Mapping[str, Item] = field(default_factory=dict)
    inline: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


# Every draft by its key, in an order that does not vary between runs. Steps get the view.
Drafts = dict[str, Draft]
DraftView = Mapping[str, Draft]
# For each duplicate, such as a preprint, the key of the version that is cited.
Works = Mapping[str, str]


def key_of(file: SourceFile, symbol: str = "") -> str:
    """Return the key of a file's item, unless the item was merged into another file's."""
    return f"{file}::{symbol}"
