"""Lists where each agent looks for skills and for its instructions file."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Place:
    """One agent's files, either in a project or in the user's home folder."""

    platform: str
    folder: Path
    instructions: Path | None
    project: Path | None

    @property
    def skills(self) -> Path:
        return self.folder / "skills"

    @property
    def settings(self) -> Path | None:
        """The settings file that holds the guard. Only Claude Code has one."""
        return self.folder / "settings.json" if self.platform == "claude" else None


# Each agent's instructions file, and the environment variable that overrides its user folder.
_AGENTS = {
    "claude": ("CLAUDE.md", "CLAUDE_CONFIG_DIR"),
    "codex": ("AGENTS.md", "CODEX_HOME"),
    "gemini": ("GEMINI.md", ""),
    "opencode": ("AGENTS.md", ""),
    "cursor": ("AGENTS.md", ""),
}
PLATFORMS = tuple(_AGENTS)


def place_of(platform: str, project: Path | None) -> Place:
    instructions, variable = _AGENTS[platform]
    if project:
        return Place(platform, project / f".{platform}", project / instructions, project)
    folder = Path(os.environ.get(variable) or Path.home() / f".{platform}").expanduser()
    if platform == "opencode":
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / platform
    # Cursor keeps a user's own rules in the application, and not in a file.
    return Place(platform, folder, None if platform == "cursor" else folder / instructions, None)
