"""The visits that a server holds, which outlast their connections for a while."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from gridarium.core import limits
from gridarium.core.errors import LimitError
from gridarium.playground.visits.visit import Visit

_SECONDS_FOR_A_RELOAD = 1.0


@dataclass
class Visitor:
    key: str
    visit: Visit
    page: str = ""
    """Which loading of the page has it."""
    connection: asyncio.Task[None] | None = None
    last_seen: float = field(default_factory=time.perf_counter)

    @property
    def is_here(self) -> bool:
        return self.connection is not None and not self.connection.done()


class Visitors:
    def __init__(self, new_visit: Callable[[], Visit]) -> None:
        self._new_visit = new_visit
        self._all: dict[str, Visitor] = {}

    async def admit(self, key: str, page: str) -> Visitor:
        """The visitor with this key, unless another page has it, as a duplicated tab would."""
        visitor = self._all.get(key)
        if visitor and visitor.connection and visitor.is_here:
            if visitor.page == page:
                visitor.connection.cancel()  # It dropped, and the page noticed first.
            await asyncio.wait([visitor.connection], timeout=_SECONDS_FOR_A_RELOAD)
        if not visitor or visitor.is_here:
            self._make_room()
            visitor = Visitor(secrets.token_urlsafe(16), self._new_visit())
        self._all[visitor.key] = visitor
        visitor.page, visitor.connection = page, asyncio.current_task()
        visitor.last_seen = time.perf_counter()
        return visitor

    async def forget_the_absent(self) -> None:
        """For ever. A page in sight says something every minute, and a hidden one does not."""
        while True:
            await asyncio.sleep(limits.PLAYGROUND_ABSENT_SECONDS / 60)
            for visitor in list(self._all.values()):
                if time.perf_counter() - visitor.last_seen > limits.PLAYGROUND_ABSENT_SECONDS:
                    del self._all[visitor.key]
                    if visitor.connection:
                        visitor.connection.cancel()

    def _make_room(self) -> None:
        if len(self._all) < limits.PLAYGROUND_VISITORS:
            return
        gone = [visitor for visitor in self._all.values() if not visitor.is_here]
        if not gone:
            raise LimitError(f"the playground is full: it takes {limits.PLAYGROUND_VISITORS} pages")
        del self._all[min(gone, key=lambda visitor: visitor.last_seen).key]
