"""Renders the skill and the instructions section from their templates."""

import shlex
import sys
from importlib import resources
from pathlib import Path

from vaultgraph.agents.platforms import Place


def full_command() -> str:
    """Return a command that runs this installation, whatever is on PATH or in the cwd."""
    return f"{shlex.quote(Path(sys.executable).as_posix())} -P -m vaultgraph"


def skill_text(place: Place, name: str, vault: str) -> str:
    return _render("skill.md.jinja", vault, name=name, platform=place.platform)


def section_text(place: Place, name: str, vault: str) -> str:
    return _render("section.md.jinja", vault, name=name, in_project=place.project is not None)


def _render(file: str, vault: str, **values: object) -> str:
    import jinja2

    source = resources.files("vaultgraph.agents").joinpath(file).read_text("utf-8")
    template = jinja2.Template(
        source, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    flag = f"--vault {shlex.quote(vault)}" if vault else ""
    return str(template.render(vault=vault, flag=flag, full_command=full_command(), **values))
