from urllib.parse import unquote

from tui_user import piloted, using
from tui_vault import CHART, KELVIN, LAPLACE, LOG, NEWTON


@piloted
async def test_a_note_opens_at_the_passage_and_history_keeps_the_place(tides):
    async with using(tides, size=(160, 30), words="pulleys") as user:
        await user.press("enter")
        assert "▌The machine adds ten waves" in user.screen and "Reading 0 " not in user.screen
        for part in ("cites →", "● Principia", "◐ Celestial", "← mentions", "? Harbour log"):
            assert part in user.screen
        assert "“Newton, Principia, III.”" in user.screen
        await user.press("G")
        assert "Reading 59 " in user.screen
        await user.press("tab", "down", "enter")
        assert "The ocean answers" in user.screen
        await user.press("b")
        assert "Reading 59 " in user.screen
        await user.press("up", "space")
        assert "▌Newton, Principia, III." in user.screen
        await user.press("f", "f", "escape")
        assert "1 passage" in user.screen
        await user.press("f2")
        assert "The ocean answers" in user.screen


@piloted
async def test_an_incoming_link_opens_at_its_quote(tides):
    async with using(tides, words="ocean depth") as user:
        await user.press("enter", "enter", "G", "k", "enter")
        assert "▌The machine adds ten waves" in user.screen


@piloted
async def test_markdown_is_rendered_and_its_links_take_clicks(tides):
    async with using(tides, size=(160, 40), words="noon") as user:
        await user.press("enter")
        assert "at noon." in user.screen and "height = sum(waves)" in user.screen
        assert not any(mark in user.screen for mark in ("**", "[[", "vg:", "```", "|---"))
        await user.click("the numbers")
        assert "six digits" in user.screen


@piloted
async def test_a_picture_has_a_preview_unless_it_is_damaged(tides):
    async with using(tides, words="neaps") as user:
        await user.press("enter")
        assert "▀" * 40 in user.screen and CHART in user.screen
        (tides.root / "Attachments/chart.png").write_bytes(b"not a picture")
        await user.press("escape", "escape")
        await user.type("pulleys", "enter")
        await user.press("b")
        assert "▣ chart.png" in user.screen and "▀" not in user.screen


@piloted
async def test_edits_made_elsewhere_show_up(tides):
    async with using(tides, words="ocean depth") as user:
        await user.press("enter")
        tides.edit(LAPLACE, "---\n\n", f"---\nI doubt this, given [[{LOG}]].\n\n")
        await user.sees("I doubt this")
        assert "links to →" in user.screen
        tides.note(LAPLACE).unlink()
        await user.sees("This note is gone")
        await user.press("slash")
        assert "Nothing matches" in user.screen


@piloted
async def test_keys_hand_the_note_and_its_source_to_other_programs(tides, programs, monkeypatch):
    commands = programs("xdg-open", "open", "zathura", "vim")
    monkeypatch.setenv("EDITOR", "vim -p")
    note = tides.note(KELVIN)
    line = next(n for n, it in enumerate(note.read_text().split("\n"), 1) if "A pen draws" in it)
    async with using(tides, words="pulleys") as user:
        await user.press("enter")
        for count, key in enumerate("seo", 1):
            await user.press(key)
            await user.until(lambda count=count: len(commands()) == count)
        await user.press("y")
        assert user.app.clipboard == f"[[{KELVIN}]]"
        await user.press("tab", "G", "s")  # the evidence of the link from the log
    assert commands()[:2] == [f"zathura --page=2 {tides.raw}/kelvin.pdf", f"vim -p +{line} {note}"]
    assert unquote(commands()[2]).endswith(f"open obsidian://open?path={note}")
    assert commands()[3:] == [f"vim -p +3 {tides.raw}/log.md"]


@piloted
async def test_a_missing_program_or_source_is_explained(tides, programs):
    programs()
    (tides.raw / "newton.pdf").unlink()
    async with using(tides, words="Moon") as user:
        await user.press("enter", "e", "o", "s")
        assert NEWTON in user.screen
        for text in ("Set $EDITOR", "is not installed", "raw/newton.pdf is not on this machine"):
            assert text in user.messages
