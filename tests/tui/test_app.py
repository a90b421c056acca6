import ast
from pathlib import Path

import pytest
import vaultgraph_tui
from tui_user import User, piloted, using
from vaultgraph_tui.app import VaultApp

import vaultgraph


@piloted
async def test_help_palette_theme_and_tabs(tides):
    async with using(tides) as user:
        await user.press("question_mark")
        assert "Command palette" in user.screen
        await user.press("escape", "ctrl+p")
        await user.type("harmonic")
        await user.sees("Harmonic Development  paper")
        await user.press("enter")
        await user.sees("six digits")
        await user.press("ctrl+p")
        await user.type("dark")
        await user.until(lambda: "Go to" not in user.screen and "dark and light" in user.screen)
        await user.press("enter")
        await user.until(lambda: not user.app.current_theme.dark)
        await user.click("Sources")
        assert "7 read" in user.screen
        await user.pilot.press("q")
    assert user.app.return_code == 0


def test_without_a_terminal_the_command_says_so(tides):
    done = tides.run("tui")
    assert done.returncode == 1 and "needs a terminal" in done.stderr


def test_only_public_names_are_imported():
    for file in Path(vaultgraph_tui.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "vaultgraph":
                assert node.module == "vaultgraph", file
                assert {name.name for name in node.names} <= set(vaultgraph.__all__), file


SCENES = {
    "start": [],
    "search": ["pulleys"],
    "note": ["noon", ("enter",)],
    "path": [("f3",), "predic", ("enter",), "harmon", ("enter",)],
    "review": [("f4",)],
    "sources": [("f5",)],
}


@pytest.mark.parametrize("size", [(80, 24), (160, 50)], ids=["80x24", "160x50"])
@pytest.mark.parametrize("scene", SCENES)
def test_snapshot(tides, snap_compare, scene, size):
    async def play(pilot):
        user = User(pilot)
        await user.wait()
        for step in SCENES[scene]:
            await (user.type(step) if isinstance(step, str) else user.press(*step))

    app = VaultApp(tides.root, theme="light" if scene == "note" else "dark")
    assert snap_compare(app, terminal_size=size, run_before=play)
