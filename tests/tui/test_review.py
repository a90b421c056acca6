from tui_user import piloted, using
from tui_vault import KELVIN, LAPLACE, LOG, NEWTON


@piloted
async def test_decisions_are_written_to_the_note_and_undone(tides):
    async with using(tides) as user:
        assert "Review 3" in user.screen
        await user.press("f4")
        assert "1 of 3" in user.screen and "High water came at noon. The old theory" in user.screen
        assert "which of these?" in user.screen
        first, second = (row.entry.head.plain for row in user.app.screen.pane.candidates.rows)
        assert {first, second} == {NEWTON, LAPLACE}

        await user.press("down", "a")
        assert tides.properties(LOG)["mentions"] == [f"[[{second}]]"]
        await user.press("n")
        assert "2 of 2" in user.screen and KELVIN in user.screen
        await user.press("r")
        assert tides.properties(LOG)["vg_rejected"] == [f"mentions {tides.vault.node(KELVIN).id}"]
        await user.press("u")
        assert "vg_rejected" not in tides.properties(LOG) and "Review 2" in user.screen

    async with using(tides) as user:  # undo reaches into the last session
        await user.press("f4", "u")
        assert len(tides.properties(LOG)["mentions_ambiguous"]) == 3
        await user.press("u")
        assert "nothing to undo" in user.screen
        await user.press("enter")
        assert "▌High water" in user.screen


@piloted
async def test_quick_keys_are_all_written_in_order(tides):
    async with using(tides) as user:
        await user.press("f4")
        await user.type("rrua")
        await user.press("a")
        assert "No link is in doubt" in user.screen
    properties = tides.properties(LOG)
    assert (len(properties["vg_rejected"]), len(properties["mentions"])) == (1, 2)


@piloted
async def test_a_decision_that_cannot_be_written_is_reported_and_stays_open(tides):
    tides.edit(LOG, "<!-- vg:end text -->\n", "")
    before = tides.read(LOG)
    async with using(tides) as user:
        await user.press("f4", "a")
        assert "vg:end text" in user.messages and "of 3" in user.screen
    assert tides.read(LOG) == before
