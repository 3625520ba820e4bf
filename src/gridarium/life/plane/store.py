"""The owner of a table of nodes, which grows or collects it to stay within a limit on memory."""

from typing import Any, Protocol
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from gridarium.core.limits import Allowance
from gridarium.core.native.bits import Word
from gridarium.life.plane import nodes
from gridarium.life.plane.collector import collect
from gridarium.life.plane.nodes import BYTES_PER_NODE, LEAF_LEVEL, QUARTERS, UNKNOWN, Nodes, Table
from gridarium.life.rules.rule import Rule

_FIRST_CAPACITY = 2**12
_GROWTH = 4
_MOST_NODES = 2**31
_NODES_NOT_WORTH_COLLECTING = 2**18
_SPARE_PART = 8  # A table needs an eighth of its nodes as free room to be of use.


class Holder(Protocol):
    """Something whose nodes must outlive a collection: a tree, or a jump that is under way."""

    @property
    def held(self) -> Nodes:
        """The nodes that a collection must keep. It renumbers them in place."""


class Store:
    """A table of nodes, with Python's way in to it.

    `reserve` and `make_room` may collect the table, which renumbers its nodes. After either, the
    only node numbers that are still good are those of the `holders`.
    """

    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        """It limits how much of a tree in this store may be listed cell by cell."""
        self.table = Table.empty(_FIRST_CAPACITY)
        self.holders: WeakSet[Holder] = WeakSet()
        self.most_bytes = _MOST_NODES * BYTES_PER_NODE
        self.clock = 0
        """The count of HashLife's turns of work, which tells how lately a node was used."""
        self._rule: Rule | None = None
        self._fullness = np.zeros(_FIRST_CAPACITY)

    @property
    def capacity(self) -> int:
        """How many nodes the table has room for."""
        return len(self.table.levels)

    @property
    def used(self) -> int:
        """How many nodes the table has."""
        return int(self.table.used[0])

    def leaves(self, rows: NDArray[np.uint16]) -> Nodes:
        """The leaf for each 16 rows. Those that are new are added."""
        return self._find_or_add(np.ascontiguousarray(rows, np.uint16), LEAF_LEVEL)

    def branches(self, quarters: Nodes | list[list[int]], level: int) -> Nodes:
        """The branch for each four quarters. Those that are new are added."""
        return self._find_or_add(np.ascontiguousarray(quarters, np.uint32), level)

    def branch(self, quarters: Nodes | list[int], level: int) -> int:
        """The one branch that has these four quarters."""
        return int(self.branches(np.reshape(quarters, (1, QUARTERS)), level)[0])

    def rows_of(self, leaves: Nodes) -> NDArray[np.uint16]:
        """The cells of some leaves, indexed [leaf, row]."""
        return self.table.fields[leaves].view(np.uint16)

    def quarters_of(self, branches: Nodes | list[int] | int) -> Nodes:
        """The four quarters of one branch, or those of several, indexed [branch, quarter]."""
        return self.table.fields[branches, :QUARTERS]

    def fullness_of(self, some: Nodes, level: int) -> NDArray[np.float64]:
        """The share of each node's cells that are alive. It is exact up to level 26."""
        stack = np.empty(level, np.uint32)
        nodes.measure(self.table, self._fullness, some, stack)
        return self._fullness[some]

    def use_rule(self, rule: Rule) -> None:
        """Get ready for HashLife to run a rule, by forgetting the results of any other."""
        if self._rule not in (None, rule):
            branches = np.flatnonzero(self.table.levels[: self.used] > LEAF_LEVEL)
            self.table.fields[branches, nodes.FULL_RESULT] = UNKNOWN
            self.table.fields[branches, nodes.PARTIAL_RESULT] = UNKNOWN
        self._rule = rule

    def reserve(self, count: int) -> None:
        """Get ready to build a pattern of `count` nodes. A large table is collected, not grown."""
        room = min(max(self.capacity, _NODES_NOT_WORTH_COLLECTING), self._most_nodes)
        if self.used + count > room or self.capacity > room:
            self._collect(room=max(0, room - count), capacity=max(room, _FIRST_CAPACITY))

    def make_room(self) -> bool:
        """Grow if the limit allows, or else collect. Say whether HashLife has room to go on."""
        most = self._most_nodes
        if self.capacity < most:
            self._grow(min(_GROWTH * self.capacity, most))
            return True
        self._collect(room=most, capacity=most)
        return self.used < most - (most // _SPARE_PART)

    @property
    def _most_nodes(self) -> int:
        return min(self.most_bytes // BYTES_PER_NODE, _MOST_NODES)

    def _find_or_add(self, contents: NDArray[Any], level: int) -> Nodes:
        # A pattern is always given the room it needs. It is the next step that minds the limit.
        needed = self.used + len(contents)
        if needed > self.capacity:
            doubled = min(2 * self.capacity, self._most_nodes)
            self._grow(max(needed + (needed // _SPARE_PART), doubled))
        found = np.empty(len(contents), np.uint32)
        if found.size:
            nodes.find_or_add_all(self.table, contents.view(Word), level, found)
        return found

    def _grow(self, capacity: int) -> None:
        old_slots = self.table.slots
        self._move_to_new_table(capacity)
        nodes.copy_slots(old_slots, self.table)

    def _collect(self, room: int, capacity: int) -> None:
        """Drop nodes until the rest fit well within `room`, and resize the table to `capacity`."""
        holders = list(self.holders)
        held = [holder.held.ravel() for holder in holders]
        roots = np.concatenate([np.zeros(1, np.uint32), *held])
        new_numbers = collect(self.table, roots, room)
        for holder in holders:
            holder.held[:] = new_numbers[holder.held]

        capacity = max(capacity, self.used)
        if capacity == self.capacity:
            self.table.slots.fill(0)
            self._fullness = np.zeros(capacity)
        else:
            self._move_to_new_table(capacity)
        nodes.rehash(self.table)

    def _move_to_new_table(self, capacity: int) -> None:
        """Copy the nodes to a table of another size, whose slots are left empty."""
        used = self.used
        table = Table.empty(capacity)
        table.words[:used] = self.table.words[:used]
        table.levels[:used] = self.table.levels[:used]
        table.used[0] = used
        self.table = table
        self._fullness = np.zeros(capacity)
