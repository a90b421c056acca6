import threading

from tui_user import piloted, using
from tui_vault import CHART, DOODSON, KELVIN, LAPLACE, LOG, NEWTON, ODD
from vaultgraph_tui.text import excerpt

import vaultgraph


def titles(user):
    rows = user.app.screen.pane.results.rows
    return {row.entry.head.plain for row in rows if not row.disabled}


@piloted
async def test_results_come_as_you_type_with_the_words_marked(tides):
    async with using(tides) as user:
        assert "Hubs" in user.screen and "Added lately" in user.screen
        await user.press("p")
        assert NEWTON in titles(user) and "Names" in user.screen
        await user.press(*"ull")
        entry = user.app.screen.pane.results.rows[0].entry
        assert titles(user) == {KELVIN} and "p. 2" in user.screen
        assert [entry.body.plain[span.start : span.end] for span in entry.body.spans] == ["pulleys"]
        await user.type("zzzz")
        assert "Nothing matches “pullzzzz”" in user.screen and "fewer words" in user.screen
        await user.press("escape")
        assert "Hubs" in user.screen


@piloted
async def test_filters_narrow_the_results_and_list_notes_by_themselves(tides):
    async with using(tides, words="bulges") as user:
        assert titles(user) == {NEWTON, LOG}
        await user.press("ctrl+k")
        await user.type("doc", "enter")
        assert titles(user) == {LOG}
        await user.press("escape", "escape")
        await user.click("any provenance")
        await user.click("INFERRED")
        assert titles(user) == {KELVIN, LAPLACE}
        await user.press("escape", "ctrl+r")
        await user.type("cites", "enter")
        assert titles(user) == {KELVIN, LAPLACE, NEWTON, DOODSON}
        await user.type("bulges")
        assert titles(user) == {NEWTON}


@piloted
async def test_enter_opens_the_result_of_what_was_typed_however_fast(tides):
    async with using(tides) as user:
        await user.type("six digits", "enter")
        assert "▌Each wave gets a number of six digits." in user.screen


@piloted
async def test_a_late_result_does_not_replace_a_newer_one(tides, monkeypatch):
    started, release, search = threading.Event(), threading.Event(), vaultgraph.Vault.search

    def slow(vault, text, **options):
        if text == "p":
            started.set()
            release.wait(60)
        return search(vault, text, **options)

    monkeypatch.setattr(vaultgraph.Vault, "search", slow)
    async with using(tides) as user:
        await user.pilot.press("p")
        await user.until(started.is_set)
        await user.press("backspace")
        await user.type("neaps")
        release.set()
        await user.app.workers.wait_for_complete()
        await user.wait()
        assert titles(user) == {CHART}


@piloted
async def test_brackets_escapes_and_cjk_are_text(tides):
    async with using(tides, size=(160, 50), words="slack") as user:
        assert user.screen.count(ODD) == 2  # the result and the preview
        await user.press("enter")
        assert ODD in user.screen and "[b]stays[/b]" in user.screen
        assert "\x1b" not in user.screen and "\x07" not in user.screen
        await user.press("a")
        assert f"Nothing rests on “{ODD}”" in user.screen
        await user.press("f1")
        await user.type('[/] "( OR *')
        assert "failed" not in user.screen


@piloted
async def test_a_topic_lists_its_members(tides, monkeypatch):
    members = tuple(map(tides.vault.node, (NEWTON, CHART)))
    topic = vaultgraph.Topic(1, "The sea", "Topics/The sea.md", members)
    monkeypatch.setattr(vaultgraph.Vault, "topics", lambda vault: (topic,))
    monkeypatch.setattr(vaultgraph.Vault, "topic_sizes", lambda vault, limit: {"The sea": 2})
    async with using(tides) as user:
        await user.click("The sea")
        assert titles(user) == {NEWTON, CHART}
        await user.press("escape")
        assert "Hubs" in user.screen


def test_an_excerpt_starts_where_the_different_words_are():
    text = "tide " + "and so on " * 40 + "spring tide " + "and so on " * 40
    spans = [(0, 4), (405, 411), (412, 416)]
    shown = excerpt(text, spans, 100)
    assert shown.plain.startswith("… ") and shown.plain.index("spring tide") < 30
    assert [shown.plain[span.start : span.end] for span in shown.spans] == ["spring", "tide"]
