"""Defines the errors that a user can act on. Each message says what failed and why."""


class VaultgraphError(Exception):
    """An expected failure, shown as a message and never as a traceback."""


class NotFound(VaultgraphError):
    """No note has that name."""


class AmbiguousName(VaultgraphError):
    """Several notes have that name. Each candidate is (a name that picks it, a description)."""

    def __init__(self, name: str, candidates: tuple[tuple[str, str], ...]) -> None:
        super().__init__(f'"{name}" names {len(candidates)} notes')
        self.candidates = candidates


class Unreadable(VaultgraphError):
    """A source file cannot be read. The message is the cause; the caller adds the file's name."""


class Unsupported(VaultgraphError):
    """A source file is valid but holds nothing we read. It is skipped, for the reason given."""


class OverLimit(Unreadable):
    """A source file is past one of the limits. It is tried again once that limit is raised."""
