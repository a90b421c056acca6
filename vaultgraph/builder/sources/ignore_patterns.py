"""Matches paths against ignore files and `--exclude` patterns, as git does."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

# Lowest priority first. Priority outranks depth, so that a top `.vaultgraphignore` can overrule
# the `.gitignore` of a cloned repository further down.
IGNORE_FILES = (".gitignore", ".graphifyignore", ".vaultgraphignore")
EXCLUDE_RANK = len(IGNORE_FILES)

# pathspec's patterns also match everything below a match, whereas git judges each entry alone
# (`!docs` does not bring back `docs/a.log`). This suffix on patterns and paths anchors the match.
_END = "/\0"
_GROUP_NAME = re.compile(r"\(\?P<\w+>")
_TRAILING_SPACE = re.compile(r"(?<![\\ ]) +$|(?<=\\ ) +$")


@dataclass(frozen=True, slots=True)
class Rule:
    line: str
    origin: str  # the ignore file's path, or "--exclude"
    regex: re.Pattern[str]
    by_name: bool
    folders_only: bool
    keeps: bool
    # It also overrides the default exclusions. Never true of a `!` line in .gitignore, nor of a
    # catch-all such as `!*/`, which would bring back every `node_modules`.
    forces: bool


class RuleSet:
    """The rules of one file, for the paths below `base`."""

    def __init__(self, lines: Iterable[str], origin: str, rank: int, base: str = "") -> None:
        self.rank = rank
        self._base_length = len(_composed(base))
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # as for `[[a]`
            rules = [rule for line in lines if (rule := _parse(line, origin, rank))]
            # Most paths match no rule, and one combined pattern finds that out much faster.
            self._any_name = _combined(rule for rule in rules if rule.by_name)
            self._any_path = _combined(rule for rule in rules if not rule.by_name)
        self._last_first = rules[::-1]

    def match(self, path: str, is_folder: bool) -> Rule | None:
        below = path[self._base_length :]
        name = below.rpartition("/")[2] + _END
        below += _END
        if self._any_name.match(name) or self._any_path.match(below):
            for rule in self._last_first:
                applies = is_folder or not rule.folders_only
                if applies and rule.regex.match(name if rule.by_name else below):
                    return rule
        return None


def stacked(outer: tuple[RuleSet, ...], inner: RuleSet) -> tuple[RuleSet, ...]:
    """Add `inner` to the rule sets in force, keeping the highest priority first."""
    return tuple(sorted((inner, *outer), key=lambda rules: -rules.rank))


def deciding_rule(sets: tuple[RuleSet, ...], path: str, is_folder: bool) -> Rule | None:
    path = _composed(path)
    for rules in sets:
        if rule := rules.match(path, is_folder):
            return rule
    return None


def _composed(text: str) -> str:
    # macOS returns decomposed (NFD) names, while people type composed ones.
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _combined(rules: Iterable[Rule]) -> re.Pattern[str]:
    return re.compile("|".join(rule.regex.pattern for rule in rules) or "(?!)", re.DOTALL)


def _parse(line: str, origin: str, rank: int) -> Rule | None:
    line = _TRAILING_SPACE.sub("", _composed(line))
    keeps = line.startswith("!")
    body = line.removeprefix("!").removesuffix("/")
    if line.startswith("#") or not body.strip("/"):
        return None
    by_name = "/" not in body
    if body.endswith("/**"):  # everything inside, but not the folder itself
        body += "/*"
    try:
        source, _ = GitIgnoreSpecPattern.pattern_to_regex("/" + body.removeprefix("/") + _END)
        if source is None:
            return None
        regex = re.compile(_GROUP_NAME.sub("(?:", source), re.DOTALL)
    except (ValueError, re.error):  # git passes over a malformed line too
        return None
    forces = keeps and rank > 0 and bool(body.rpartition("/")[2].strip("*?."))
    return Rule(line, origin, regex, by_name, line.endswith("/"), keeps, forces)
