"""How many calls may be under way: halved at a rate limit, and raised by one for each round that works."""

import asyncio
import time
from contextlib import suppress

from lawbench_core.data.retries import backoff


class Pacer:
    def __init__(self, most: int) -> None:
        self.allowed = float(most)
        self.slowdowns = 0  # in a row, with no reply between them
        self._most = most
        self._active = 0
        self._round = 0
        self._paused_until = 0.0
        self._changed = asyncio.Event()
        self._stopped = asyncio.Event()

    async def enter(self) -> int | None:
        """Wait for a turn, and `leave` after it. Gives the round to `slow_down`, or None once stopped."""
        while not self._stopped.is_set():
            if (pause := self._paused_until - time.monotonic()) > 0:
                await self.rest(pause)
            elif self._active < int(self.allowed):
                self._active += 1
                return self._round
            else:
                self._changed.clear()
                await self._changed.wait()
        return None

    def leave(self) -> None:
        self._active -= 1
        self._changed.set()

    def speed_up(self) -> None:
        self.slowdowns = 0
        self.allowed = min(self._most, self.allowed + 1 / self.allowed)

    def slow_down(self, begun_in: int, retry_after: float | None) -> None:
        """Pause all calls. Those that were turned away together count once."""
        wait = retry_after or 0.0
        if begun_in == self._round:
            self._round += 1
            self.slowdowns += 1
            self.allowed = max(1.0, self.allowed / 2)
            wait = max(wait, backoff(self.slowdowns))
        self._paused_until = max(self._paused_until, time.monotonic() + wait)

    async def rest(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopped.wait(), seconds)

    def stop(self) -> None:
        self._stopped.set()
        self._changed.set()
