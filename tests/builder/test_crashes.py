"""Kills, full disks, rivals and damaged caches leave every note whole."""

import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from papers import HYBRIDS, library, paper
from vaults import Site, snapshot

from vaultgraph.vault import disk
from vaultgraph.vault.layout import open_layout
from vaultgraph.vault.note.note import parse_note

FAULTY = Path(__file__).with_name("faulty_build.py")


def notes(site):
    return {path: data for path, (data, _) in snapshot(site.root).items()}


def assert_whole(site):
    for path in site.root.rglob("*.md"):
        note = parse_note(path.read_bytes())
        assert note.state and not note.problem, path
    assert "My own words." in (site.root / "Documents/Reading.md").read_text("utf-8")


@pytest.fixture(scope="module")
def due(tmp_path_factory):
    """A vault with edits and an update due, a way back to that state, and the update's result."""
    site = Site(tmp_path_factory.mktemp("due"))
    site.build(library() | {f"{n}.md": f"Note {n}" for n in range(12)})
    site.edit("Reading", "\nStart with", "\nMy own words. Start with")
    site.note("Alfred Wallace").unlink()
    (site.raw / "hardy.pdf").unlink()
    site.put({f"{n}.md": f"Note {n} follows [[{n - 1}]]" for n in range(24)})
    site.put(
        {
            "reading.md": "# Reading\n\nNothing.",
            "fisher.pdf": paper("The Correlation between Relatives", "Ronald Fisher", "Variance."),
        }
    )
    saved = shutil.copytree(site.root, site.folder / "saved")
    site.build()
    # The facts stay cached, so that the faults below fall among the writes.
    shutil.copy(site.root / ".vaultgraph/cache.sqlite", saved / ".vaultgraph")

    def restore():
        shutil.rmtree(site.root)
        shutil.copytree(saved, site.root)

    return site, restore, notes(site)


def build_with(fault, site, *points):
    command = [sys.executable, FAULTY, fault, site.root]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as forker:
        for point in points:
            yield
            print(point, file=forker.stdin, flush=True)
            yield int(forker.stdout.readline())


def outcomes(fault, due, points):
    """For each point: restore the vault, break a build there, and yield its exit code."""
    site, restore, finished = due
    steps = build_with(fault, site, *points)
    for _ in steps:
        restore()
        yield next(steps)
        assert_whole(site)
        site.build()
        assert notes(site) == finished
        assert not list(site.root.rglob(".vaultgraph-tmp*"))


def test_a_build_killed_at_any_of_sixty_points_is_finished_by_the_next(due):
    assert list(outcomes("kill", due, range(1, 61))) == [-signal.SIGKILL] * 60


def test_a_build_killed_among_its_last_writes_is_finished_by_the_next(due):
    codes = list(outcomes("kill", due, range(61, 100, 2)))
    assert codes[0] == -signal.SIGKILL and codes[-1] == 0


def test_ctrl_c_stops_cleanly(due):
    assert list(outcomes("interrupt", due, (1, 8, 30))) == [130] * 3


def test_a_full_disk_is_an_error_and_no_damage(due):
    assert list(outcomes("full", due, (0, 700, 40_000))) == [1] * 3


def test_a_note_saved_during_a_build_is_not_overwritten(site, monkeypatch):
    site.build({"a.md": "Old"})
    path, swap = site.note("a"), disk.swap

    def save_first(file, old, new, **options):
        if file == path and b"Typed" not in old:
            file.write_bytes(old + b"Typed just now\n")
        return swap(file, old, new, **options)

    monkeypatch.setattr(disk, "swap", save_first)
    site.build({"a.md": "New"})
    assert "Typed just now" in site.read("a") and "\nNew\n" in site.read("a")


def test_a_second_writer_is_refused_and_readers_do_not_wait(site):
    site.build(library())
    seen = {}

    def midway(stage, done, total):
        if stage == "Writing notes" and not seen:
            (site.root / "Idea.md").write_text("An axolotl")
            seen.update(writer=site.run("update"), reader=site.run("query", "axolotl"))

    site.build({"new.md": "New"}, progress=midway)
    assert seen["writer"].returncode == 1 and "another vaultgraph" in seen["writer"].stderr
    assert "An axolotl" in seen["reader"].stdout


def test_the_private_folder_may_be_deleted_during_a_build(site):
    def delete(stage, done, total):
        shutil.rmtree(site.root / ".vaultgraph", ignore_errors=True)

    site.build(library(), progress=delete)
    assert HYBRIDS in site.labels() and site.vault.check() == ()


@pytest.mark.parametrize("name", ["index.sqlite", "cache.sqlite"])
@pytest.mark.parametrize("keep", [0, 100, 9000])
def test_a_damaged_index_or_cache_is_rebuilt(site, name, keep):
    site.build({"a.md": "Moss, as in [[b]]", "b.md": "B"})
    before, file = snapshot(site.root), site.root / ".vaultgraph" / name
    for action in (lambda: site.vault.query("moss").passages, site.build):
        data = file.read_bytes()
        file.write_bytes(data[:keep] + b"\xa5" * (len(data) - keep))
        assert action()
    assert snapshot(site.root) == before


def test_a_newer_format_is_refused_untouched(site):
    site.build({"a.md": "A"})
    file = site.root / "vaultgraph.toml"
    file.write_text(file.read_text().replace("format = 1", "format = 99"))
    shutil.rmtree(site.root / ".vaultgraph")
    before = snapshot(site.root)
    for command in (["update"], ["query", "a"], [site.raw]):
        done = site.run(*command)
        assert done.returncode == 1 and "format 99" in done.stderr
    assert snapshot(site.root) == before and not (site.root / ".vaultgraph").exists()


def test_watch_waits_for_a_slow_copy_and_survives_errors(site):
    site.build({"a.md": "A"})
    data, copy = library()["mendel.pdf"], site.raw / "mendel.pdf"
    piece = len(data) // 10

    class Stop(threading.Event):
        """In each of the watcher's pauses, however long they last, the copy grows by a piece."""

        def wait(self, timeout):
            if copy.exists() and (size := copy.stat().st_size) < len(data):
                with open(copy, "ab") as file:
                    file.write(data[size : size + piece])
            return super().wait(min(timeout, 0.05))

    def put_whole(path, content):
        (site.folder / "staged").write_bytes(content)
        with layout.locked(timeout=120):  # or an update could save the settings over it
            (site.folder / "staged").replace(path)

    reports, arrived, stop, layout = [], threading.Condition(), Stop(), open_layout(site.root)

    def report(result):
        with arrived:
            reports.append(result)
            arrived.notify()

    def wait_for(test):
        with arrived:
            assert arrived.wait_for(lambda: reports and test(reports[-1]), timeout=120)

    watcher = threading.Thread(target=site.vault.watch, args=(report, stop))
    watcher.start()
    try:
        wait_for(bool)
        put_whole(copy, data[:piece])
        wait_for(lambda result: "paper" in result.kinds)
        assert not any(file.reason for result in reports for file in result.files)

        settings = site.root / "vaultgraph.toml"
        sound = settings.read_bytes()
        put_whole(settings, b"format = [")
        wait_for(lambda result: isinstance(result, Exception))
        site.put({"b.py": "def f(): pass"})
        put_whole(settings, sound)
        wait_for(lambda result: "function" in getattr(result, "kinds", ()))
    finally:
        stop.set()
        watcher.join()
