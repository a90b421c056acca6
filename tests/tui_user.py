"""A person at the keyboard, who waits for the screen before the next key."""

import asyncio
import functools
from contextlib import asynccontextmanager

from textual.events import Key
from vaultgraph_tui.app import VaultApp
from vaultgraph_tui.workspace import Workspace


def piloted(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


@asynccontextmanager
async def using(site, size=(100, 30), **options):
    async with VaultApp(site.root, **options).run_test(size=size) as pilot:
        user = User(pilot)
        await user.wait()
        yield user


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def messages(self):
        return "\n".join(notification.message for notification in self.app._notifications)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.wait()

    async def type(self, text, *keys):
        """All at once, as a fast typist or a slow connection delivers keys."""
        for letter in text:
            self.app.post_message(Key("space" if letter == " " else letter, letter))
        for key in keys:
            self.app.post_message(Key(key, None))
        await self.wait()

    async def click(self, text):
        y, row = next((y, row) for y, row in enumerate(self.screen.split("\n")) if text in row)
        await self.pilot.click(offset=(row.index(text), y))
        await self.wait()

    async def wait(self):
        calm = 0
        while calm < 2:
            await self.pilot.pause(0.01)
            calm = 0 if self._is_busy() else calm + 1

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await self.pilot.pause(0.05)

    async def sees(self, text):
        try:
            await self.until(lambda: text in self.screen)
        except TimeoutError:
            raise AssertionError(f"{text!r} is not in\n{self.screen}") from None

    def _is_busy(self):
        spaces = [screen for screen in self.app.screen_stack if isinstance(screen, Workspace)]
        parts = [part for space in spaces for part in (space, *space.panes.values())]
        if any(not space.pane.display for space in spaces):  # the next pane is being made
            return True
        if any(
            node.message_queue_size
            for node in (self.app, *self.app.screen.walk_children(), *spaces)
        ):
            return True
        return any(part.jobs.is_running() or getattr(part, "unwritten", 0) for part in parts)
