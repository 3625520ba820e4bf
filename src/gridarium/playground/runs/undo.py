"""Undo and redo, within a budget of memory."""

from typing import NamedTuple

from gridarium.playground.runs.stats import StatsLog
from gridarium.playground.runs.stored import Kept
from gridarium.playground.runs.timeline import Timeline

_MOST_ENTRIES = 100


class Entry(NamedTuple):
    """How things stood before the user did something."""

    label: str
    kept: Kept
    timeline: Timeline
    stats: StatsLog
    run: int
    rate: float
    is_edited: bool


class History:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.undos: list[Entry] = []
        self.redos: list[Entry] = []

    def push(self, entry: Entry) -> None:
        self.undos.append(entry)
        self.redos.clear()
        self._trim()

    def exchange(self, present: Entry, forwards: bool) -> Entry:
        """The entry to go back or forwards to. `present` takes its place, on the other side."""
        source, target = (self.redos, self.undos) if forwards else (self.undos, self.redos)
        entry = source.pop()
        target.append(present._replace(label=entry.label))
        self._trim()
        return entry

    def _trim(self) -> None:
        """The farthest go first. The nearest always stays, so that no one slip is for good."""
        for entries in (self.undos, self.redos):
            while len(entries) > 1 and (len(entries) > _MOST_ENTRIES or self._size > self._budget):
                del entries[0]

    @property
    def _size(self) -> int:
        """Entries share most of their keyframes."""
        entries = (*self.undos, *self.redos)
        kept = {id(each): each for entry in entries for each in (entry.kept, *entry.timeline.kept)}
        return sum(each.size for each in kept.values())
