"""The server's list of visits, which lets a page find its worlds again after a reload.

Each visit has a *seat*, and the page holds the seat's key. A seat outlasts its connection, until
the page has been silent for too long or a newcomer needs the room.
"""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from gridarium.core import limits
from gridarium.core.errors import LimitError
from gridarium.playground.visits.visit import Visit

_KEY_BYTES = 16
_SECONDS_FOR_A_RELOAD = 1.0
"""After a reload, the old page's connection may take this long to close."""
_LOOKS_PER_ABSENCE = 60
"""How often the roster looks for absent pages, within the time that a page may be absent."""


@dataclass
class Seat:
    """A visit, and the page that has it or last had it."""

    key: str
    visit: Visit
    page: str = ""
    """A name that the page makes up each time that it is loaded."""
    connection: asyncio.Task[None] | None = None
    last_seen: float = field(default_factory=time.perf_counter)

    @property
    def is_occupied(self) -> bool:
        return self.connection is not None and not self.connection.done()


class Roster:
    """All the seats, of which there is a limited number."""

    def __init__(self, new_visit: Callable[[], Visit]) -> None:
        self._new_visit = new_visit
        self._seats: dict[str, Seat] = {}

    async def admit(self, key: str, page: str) -> Seat:
        """Give a page the seat with its key, or a new one if that is gone or occupied.

        A duplicated browser tab brings the key of a page that is still here, so it gets a new seat.
        """
        seat = self._seats.get(key)
        if seat:
            await _wait_for_it_to_be_left(seat, page)
        if seat is None or seat.is_occupied:
            self._make_room()
            seat = Seat(secrets.token_urlsafe(_KEY_BYTES), self._new_visit())
        self._seats[seat.key] = seat
        seat.page = page
        seat.connection = asyncio.current_task()
        seat.last_seen = time.perf_counter()
        return seat

    async def forget_the_absent(self) -> None:
        """Go on freeing the seats of pages that have been silent for too long, until cancelled.

        A page that is in sight says something every minute, and a hidden one does not.
        """
        while True:
            await asyncio.sleep(limits.PLAYGROUND_ABSENT_SECONDS / _LOOKS_PER_ABSENCE)
            for seat in list(self._seats.values()):
                if time.perf_counter() - seat.last_seen > limits.PLAYGROUND_ABSENT_SECONDS:
                    self._free(seat)

    def _make_room(self) -> None:
        """If all seats are taken, free the one whose page left longest ago."""
        if len(self._seats) < limits.PLAYGROUND_VISITORS:
            return
        left = [seat for seat in self._seats.values() if not seat.is_occupied]
        if not left:
            raise LimitError(f"the playground is full: it takes {limits.PLAYGROUND_VISITORS} pages")
        self._free(min(left, key=lambda seat: seat.last_seen))

    def _free(self, seat: Seat) -> None:
        del self._seats[seat.key]
        if seat.connection:
            seat.connection.cancel()


async def _wait_for_it_to_be_left(seat: Seat, page: str) -> None:
    """Give a seat's present connection a moment to end, since `page` has come with its key."""
    if seat.connection is None or seat.connection.done():
        return
    if seat.page == page:  # The connection has dropped, and the page noticed before we did.
        seat.connection.cancel()
    await asyncio.wait([seat.connection], timeout=_SECONDS_FOR_A_RELOAD)
