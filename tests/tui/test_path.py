from tui_user import piloted, using
from tui_vault import CHART, DOODSON, KELVIN, LAPLACE, NEWTON


@piloted
async def test_routes_are_completed_drawn_filtered_and_saved(tides):
    async with using(tides, size=(100, 40)) as user:
        await user.press("f3")
        await user.type("predic")
        assert KELVIN in user.screen
        await user.press("enter")
        await user.type("harmon", "enter")
        assert "▼   mentions  ◐ INFERRED · kelvin.pdf p. 2" in user.screen
        assert "▲   cites  ● EXTRACTED" in user.screen and "“Laplace, 1799.”" in user.screen
        await user.press("ctrl+n")
        assert f"■ {NEWTON}" in user.screen
        await user.press("ctrl+t")
        assert "INFERRED" not in user.screen and "3 hops" in user.screen

        await user.press("ctrl+s")
        saved = tides.root / "Routes" / f"{KELVIN} to {DOODSON}.md"
        assert f"3. [[{DOODSON}]] cites [[{LAPLACE}]] · EXTRACTED" in saved.read_text()
        saved.write_text(saved.read_text() + "Mine.\n")
        await user.press("ctrl+s")
        assert saved.read_text().endswith("Mine.\n") and len(list(saved.parent.iterdir())) == 2

        await user.press("down", "enter")
        assert "▌Newton, Principia, III." in user.screen
    assert [node.label for node in tides.vault.path(KELVIN, DOODSON).nodes][1] == LAPLACE


@piloted
async def test_affected_is_a_tree(tides):
    async with using(tides, words="Moon") as user:
        await user.press("tab", "a")
        assert f"├─ ● {LAPLACE}" in user.screen and f"│  └─ ● {DOODSON}" in user.screen
        await user.press("minus")
        assert DOODSON not in user.screen and "within 1 step" in user.screen


@piloted
async def test_no_path_and_an_unknown_name_say_what_to_do(tides):
    async with using(tides, words="Moon") as user:
        await user.press("tab", "p")
        await user.type(CHART, "enter")
        assert "No path joins these two" in user.screen and "Obsidian" in user.screen
        await user.press("tab", "ctrl+k")
        await user.type("zzz", "enter")
        assert "No note is named “zzz”" in user.screen


@piloted
async def test_an_ambiguous_name_offers_its_candidates(tides):
    for folder, target in (("A", NEWTON), ("B", DOODSON)):
        (tides.root / folder).mkdir()
        (tides.root / folder / "Ideas.md").write_text(f"On [[{target}]].")
    async with using(tides, words="Moon") as user:
        await user.press("tab", "p")
        await user.type("ideas")
        await user.press("escape", "enter")
        assert '"ideas" names 2 notes. Pick one' in user.screen
        await user.press("down", "enter")
        assert f"■ {DOODSON}" in user.screen
        await user.press("G", "y")
        assert user.app.clipboard == "[[B/Ideas]]"
