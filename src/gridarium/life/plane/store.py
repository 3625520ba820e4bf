"""The table of nodes, kept within a limit on memory."""

from typing import Any, Protocol
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word
from gridarium.life.plane import nodes
from gridarium.life.plane.collector import collect
from gridarium.life.plane.nodes import BYTES_PER_NODE, LEAF_LEVEL, UNKNOWN, Nodes, Table
from gridarium.life.rules.rule import Rule

_FIRST_CAPACITY = 2**12
_GROWTH = 4
_MOST_NODES = 2**31
_NODES_NOT_WORTH_COLLECTING = 2**18


class Holder(Protocol):
    @property
    def held(self) -> Nodes:
        """The nodes that a collection must keep. It renumbers them in place."""


class Store:
    """Node numbers stay good until `reserve` or `make_room`, unless a holder has them."""

    def __init__(self) -> None:
        self.table = Table.empty(_FIRST_CAPACITY)
        self.holders: WeakSet[Holder] = WeakSet()
        self.most_bytes = _MOST_NODES * BYTES_PER_NODE
        self.clock = 0
        """Counts HashLife's turns of work, for telling which nodes were used lately."""
        self._rule: Rule | None = None
        self._fullness = np.zeros(_FIRST_CAPACITY)

    @property
    def capacity(self) -> int:
        return len(self.table.levels)

    @property
    def used(self) -> int:
        return int(self.table.used[0])

    def leaves(self, rows: NDArray[np.uint16]) -> Nodes:
        """The leaf for each 16 rows."""
        return self._intern(rows, np.uint16, LEAF_LEVEL)

    def branches(self, quarters: Nodes | list[list[int]], level: int) -> Nodes:
        """The branch for each four quarters."""
        return self._intern(quarters, np.uint32, level)

    def rows_of(self, leaves: Nodes) -> NDArray[np.uint16]:
        return self.table.fields[leaves].view(np.uint16)

    def quarters_of(self, branches: Nodes | list[int]) -> Nodes:
        return self.table.fields[branches, :4]

    def fullness_of(self, some: Nodes, level: int) -> NDArray[np.float64]:
        """The share of each node's cells that are alive. It is exact up to level 26."""
        nodes.measure(self.table, self._fullness, some, np.empty(level, np.uint32))
        return self._fullness[some]

    def use_rule(self, rule: Rule) -> None:
        """Forget the results of any other."""
        if self._rule not in (None, rule):
            branches = np.flatnonzero(self.table.levels[: self.used] > LEAF_LEVEL)
            self.table.fields[branches, nodes.FULL_RESULT : nodes.PARTIAL_RESULT + 1] = UNKNOWN
        self._rule = rule

    def reserve(self, count: int) -> None:
        """Before building a pattern: drop old nodes in preference to growing, once it is large."""
        room = min(max(self.capacity, _NODES_NOT_WORTH_COLLECTING), self._most_nodes)
        if self.used + count > room or self.capacity > room:
            self._collect(max(0, room - count), max(room, _FIRST_CAPACITY))

    def make_room(self) -> bool:
        """For HashLife: grow if the limit allows, else collect. False if that leaves too little."""
        most = self._most_nodes
        if self.capacity < most:
            self._grow(min(_GROWTH * self.capacity, most))
            return True
        self._collect(most, most)
        return self.used < most - most // 8

    @property
    def _most_nodes(self) -> int:
        return min(self.most_bytes // BYTES_PER_NODE, _MOST_NODES)

    def _intern(self, contents: Any, kind: type, level: int) -> Nodes:
        found = np.empty(len(contents), np.uint32)
        # A pattern is always given the room it needs. It is the next step that minds the limit.
        if (needed := self.used + len(found)) > self.capacity:
            self._grow(max(needed + needed // 8, min(2 * self.capacity, self._most_nodes)))
        if len(found):
            nodes.intern_all(
                self.table, np.ascontiguousarray(contents, kind).view(Word), level, found
            )
        return found

    def _grow(self, capacity: int) -> None:
        slots = self.table.slots
        self._move_to(capacity)
        nodes.copy_slots(slots, self.table)

    def _collect(self, room: int, capacity: int) -> None:
        holders = list(self.holders)
        roots = np.concatenate([np.zeros(1, np.uint32), *(each.held.ravel() for each in holders)])
        numbers = collect(self.table, roots, room)
        for holder in holders:
            holder.held[:] = numbers[holder.held]
        if max(capacity, self.used) != self.capacity:
            self._move_to(max(capacity, self.used))
        else:
            self.table.slots.fill(0)
            self._fullness = np.zeros(self.capacity)
        nodes.rehash(self.table)

    def _move_to(self, capacity: int) -> None:
        old, new, used = self.table, Table.empty(capacity), self.used
        new.words[:used], new.levels[:used], new.used[0] = old.words[:used], old.levels[:used], used
        self.table, self._fullness = new, np.zeros(capacity)
