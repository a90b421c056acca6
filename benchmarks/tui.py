"""Time the TUI on a generated vault: to the first screen, and from a keystroke to its results.

    python benchmarks/tui.py FOLDER [--notes 20000]

The vault is made in FOLDER on the first run and kept. Needs a POSIX system, for its terminal.
"""

import argparse
import asyncio
import fcntl
import os
import random
import select
import statistics
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path

from textual.events import Key
from textual.geometry import Region
from textual.strip import Strip
from vaultgraph_tui.app import VaultApp, reduce_garbage_collection
from vaultgraph_tui.search import SearchPane

import vaultgraph

COLUMNS, ROWS = 160, 50
_COMMON = "the of and to in a is that for with as we on by this are be from at an".split()  # noqa: SIM905
_SYLLABLES = [a + b for a in "bcdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "or")]


class Language:
    """Made-up words whose frequencies follow Zipf's law, as those of real text do."""

    def __init__(self) -> None:
        self.dice = random.Random(0)
        made = ("".join(self.dice.choices(_SYLLABLES, k=2 + n % 3)) for n in range(40_000))
        self._words = [*_COMMON, *dict.fromkeys(made)]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def words(self, count: int) -> list[str]:
        return self.dice.choices(self._words, cum_weights=self._weights, k=count)

    def terms(self, count: int) -> str:
        return " ".join([word for word in self.words(count * 10) if word not in _COMMON][:count])

    def paragraph(self) -> str:
        return " ".join(" ".join(self.words(18)).capitalize() + "." for _ in range(3))


def generate(folder: Path, count: int) -> None:
    """One note in forty is as long as a paper. Early notes are linked to most, and become hubs."""
    language, notes = Language(), folder / "vault" / "Notes"
    notes.mkdir(parents=True, exist_ok=True)
    names = [f"{language.terms(3).capitalize()} {number}" for number in range(count)]
    for number, name in enumerate(names):
        cited = sorted({names[int(number * language.dice.random() ** 3)] for _ in range(3)})
        head = "---\ncites:\n" + "".join(f'  - "[[{other}]]"\n' for other in cited) + "---\n"
        body = (language.paragraph() for _ in range(2 if number % 40 else 100))
        (notes / f"{name}.md").write_text(head + "\n\n".join(body), encoding="utf-8")
    (folder / "raw").mkdir(exist_ok=True)
    (folder / "raw" / "about.md").write_text("# A generated vault\n", encoding="utf-8")
    vaultgraph.build(folder / "raw", vault=folder / "vault", viz=False)
    (folder / "done").touch()


def start(vault: Path, sign: bytes) -> tuple[float, float]:
    """The seconds, and the CPU seconds, until the real command has drawn `sign`."""
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
    command = [sys.executable, "-P", "-m", "vaultgraph", "tui", "--vault", str(vault)]
    began, seen = time.perf_counter(), b""
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        while sign not in seen:
            if not select.select([ours], [], [], 60)[0]:
                sys.exit(f"The app drew no {sign!r}:\n{seen[-2000:].decode(errors='replace')}")
            seen += os.read(ours, 1 << 16)
        seconds = time.perf_counter() - began
    finally:
        process.kill()
        usage = os.wait4(process.pid, 0)[2]
        os.close(ours)
        os.close(theirs)
    return seconds, usage.ru_utime + usage.ru_stime


async def keystrokes(vault: Path, searches: int) -> list[tuple[float, float]]:
    """For each key: the seconds, and the CPU seconds, until its results are painted."""
    reduce_garbage_collection()
    app, language, times = VaultApp(vault), Language(), []
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        await pilot.pause(5)  # the start page, and the first look for changed notes
        pane, painted, typed = app.screen.query_one(SearchPane), asyncio.Event(), [""]

        def watch(paint: Callable[[Region], list[Strip]], crop: Region) -> list[Strip]:
            lines = paint(crop)
            if pane.shown_for == typed[0]:
                painted.set()
            return lines

        for widget in pane.query("#results, Advice"):
            widget.render_lines = partial(watch, widget.render_lines)  # type: ignore[method-assign]
        for number in range(searches):
            text = language.terms(1 + number % 3)
            for at, letter in enumerate(text, 1):
                typed[0] = text[:at]
                painted.clear()
                wall, cpu = time.perf_counter(), time.process_time()
                app.post_message(Key("space" if letter == " " else letter, letter))
                await asyncio.wait_for(painted.wait(), 20)
                times.append((time.perf_counter() - wall, time.process_time() - cpu))
                await asyncio.sleep(0.08)
            await pilot.press("escape")
            await pilot.pause(0.5)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--notes", type=int, default=20_000)
    parser.add_argument("--searches", type=int, default=15)
    options = parser.parse_args()
    vault = options.folder / "vault"
    if not (options.folder / "done").exists():
        generate(options.folder, options.notes)
    status = vaultgraph.Vault(vault).status()  # also brings the index up to date
    print(f"{sum(status.kinds.values()):,} notes, {status.links:,} links")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for name, sign in (("First screen", b"earch your vault"), ("With hubs and topics", b"Hubs")):
        starts = zip(*(start(vault, sign) for _ in range(5)), strict=True)
        print("{}: {:.2f} s ({:.2f} s of CPU)".format(name, *map(statistics.median, starts)))
    times = asyncio.run(keystrokes(vault, options.searches))
    for name, values in zip(("elapsed", "CPU"), zip(*times, strict=True), strict=True):
        cuts = [1000 * cut for cut in statistics.quantiles(values, n=20)]
        print(f"{len(values)} keystrokes, {name}: median {cuts[9]:.0f} ms, 95th {cuts[18]:.0f} ms")


if __name__ == "__main__":
    main()
