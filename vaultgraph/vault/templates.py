"""Renders the templates of notes, views and Bases. A vault may override them with its own."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from vaultgraph.errors import VaultgraphError
from vaultgraph.vault.layout import Layout
from vaultgraph.vault.names import digest

if TYPE_CHECKING:
    from jinja2 import Environment

SHIPPED = Path(str(files("vaultgraph_templates")))
OVERRIDES = "Templates"


class Templates:
    def __init__(self, layout: Layout) -> None:
        self._files = {
            file.stem: file
            for folder in (SHIPPED / "notes", SHIPPED / "obsidian", layout.home / OVERRIDES)
            for file in sorted(folder.glob("*.jinja"))
        }
        self._texts = {
            name: file.read_text("utf-8-sig", "replace") for name, file in self._files.items()
        }
        self.fingerprint = digest(repr(self._texts))
        self._environment: Environment | None = None

    def render(self, name: str, /, **values: object) -> str:
        """Render with `values`, which are escaped already. An unknown name renders `default`."""
        name = name if name in self._texts else "default"
        self._environment = self._environment or _sandbox(tuple(self._texts.items()))
        try:
            text = self._environment.get_template(name).render(values)
        except Exception as error:  # a user's template can raise anything
            line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
            raise VaultgraphError(f"template {self._files[name]}{line}: {error}") from error
        return text.strip("\n") + "\n" if text.strip() else ""


@lru_cache(maxsize=4)
def _sandbox(texts: tuple[tuple[str, str], ...]) -> "Environment":
    """Compile the templates. They are cached, since compiling is much of a small update."""
    from jinja2 import DictLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    # Vaults get shared, so a template must not be able to run code.
    return SandboxedEnvironment(
        loader=DictLoader(dict(texts)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
