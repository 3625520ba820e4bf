"""The stacks for undo and redo, within a budget of memory.

An entry holds a whole earlier run, with its own timeline. The timeline moves through the steps of
one run; undo moves between the runs that the user's changes have made.
"""

from typing import NamedTuple

from gridarium.playground.runs.stats import StatsLog
from gridarium.playground.runs.stored import StoredWorld
from gridarium.playground.runs.timeline import Timeline

_MOST_ENTRIES = 100


class Entry(NamedTuple):
    """How a tab stood before the user did something. The fields are those of `Tab`."""

    label: str
    """What the user did, in words that follow "Undo"."""
    stored: StoredWorld
    timeline: Timeline
    stats: StatsLog
    run: int
    rate: float
    is_edited: bool


class UndoHistory:
    """The entries that can be undone and redone. In each list, the next to be used is last."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.undos: list[Entry] = []
        self.redos: list[Entry] = []

    def push(self, entry: Entry) -> None:
        """Note a new change, after which nothing can be redone."""
        self.undos.append(entry)
        self.redos.clear()
        self._trim()

    def undo(self, present: Entry) -> Entry:
        """Take the entry to go back to, and keep `present` so that the change can be redone."""
        return self._exchange(present, take_from=self.undos, put_on=self.redos)

    def redo(self, present: Entry) -> Entry:
        """Take the entry to go forwards to, and keep `present` so that it can be undone again."""
        return self._exchange(present, take_from=self.redos, put_on=self.undos)

    def _exchange(self, present: Entry, take_from: list[Entry], put_on: list[Entry]) -> Entry:
        entry = take_from.pop()
        put_on.append(present._replace(label=entry.label))
        self._trim()
        return entry

    def _trim(self) -> None:
        """Drop the farthest entries. The nearest always stays, so that one slip can be undone."""
        for entries in (self.undos, self.redos):
            while len(entries) > 1 and self._is_too_much(entries):
                del entries[0]

    def _is_too_much(self, entries: list[Entry]) -> bool:
        return len(entries) > _MOST_ENTRIES or self._size() > self._budget

    def _size(self) -> int:
        """The bytes of all entries. They share most of their keyframes, and each counts once."""
        size_by_id = {}
        for entry in self.undos + self.redos:
            for stored in (entry.stored, *entry.timeline.stored_worlds):
                size_by_id[id(stored)] = stored.size
        return sum(size_by_id.values())
