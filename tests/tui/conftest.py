import os
import shlex

import pytest
from tui_vault import write_vault


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("NO_COLOR", "VISUAL", "EDITOR", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def tides(site):
    return write_vault(site)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Installs stand-ins as the only programs on PATH, and returns the commands that they got."""
    folder, log = tmp_path / "bin", tmp_path / "commands"
    folder.mkdir()
    log.touch()
    monkeypatch.setenv("PATH", str(folder))

    def install(*names):
        for name in names:
            (folder / name).write_text(f'#!/bin/sh\necho "{name} $*" >> {shlex.quote(str(log))}\n')
            os.chmod(folder / name, 0o755)
        return lambda: log.read_text().splitlines()

    return install
