"""Bill Gosper's HashLife.

Nothing travels faster than a cell a generation. So a node of level k decides, by itself, what its
middle half will be for the next 2^(k-2) generations. That is its **result**, and it is made from
the results of smaller nodes, in two rounds:

    a b c      Nine overlapping nodes, half as wide, give nine results that fit together.
    d e f      Those are grouped into four overlapping nodes: abde, bcef, degh and efhi.
    g h i      The four results of those are the quarters of the answer.

Each result is remembered in its node. A pattern that repeats itself, in space or in time, soon
meets only nodes whose results are known, and then a jump costs the same however long it is.

A jump of 2^stride generations wants that **full** result only from the nodes small enough for it.
The larger ones give a **partial** result, in which the second round takes no time. At the bottom,
a node of four leaves is simply run for eight generations.

The recursion is kept in an array of frames, so that it can stop at any moment, for Ctrl-C or a
collection, and go on where it was.
"""

from typing import NamedTuple

import numpy as np

from gridarium.core.native.bits import Word, Words, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.routine import address, call
from gridarium.life.plane.nodes import (
    FULL_RESULT,
    LAST_USED,
    LEAF_LEVEL,
    PARTIAL_RESULT,
    PARTIAL_STRIDE,
    UNKNOWN,
    Nodes,
    Table,
    between,
    branch,
    expect_branch,
    leaf,
    pair,
)
from gridarium.life.plane.tree import Tree
from gridarium.life.rules.routines import leaves_routine
from gridarium.life.rules.rule import Rule

# A frame holds 9 + 4 parts, each replaced by its result in turn; its node; and the part it is at.
_SECOND_ROUND, _PARTS = 9, 13
_NODE, _NEXT = 13, 14
_BASE_LEVEL = LEAF_LEVEL + 1
_MOST_NODES_AT_ONCE = 32
_TURNS_TO_FILL = 64  # A turn makes so small a share of the nodes that its number dates them well.


class _Turn(NamedTuple):
    top_level: int
    stride: int
    routine: int
    clock: int
    last_node: int
    """Stop before making a node past this one."""


class Jump:
    """The work of advancing a tree by 2^stride generations."""

    def __init__(self, start: Tree, rule: Rule, stride: int) -> None:
        self.start, self.rule, self.stride = start, rule, stride
        self.found = 0
        """How many results it has found so far."""
        # With room to spread as far as it can, and still be within the middle half.
        self._level = max(start.level, stride + 1) + 2
        self._store = start.store
        # Frame 0 stands for the caller, and has one part.
        self._frames = np.zeros((self._level, _NEXT + 1), np.uint32)
        self._frames[0, 0], self._depth = start.root_at(self._level), 0
        self._store.holders.add(self)

    @property
    def held(self) -> Nodes:
        return self._frames[: self._depth + 1, :_NEXT]

    @property
    def is_stuck(self) -> bool:
        """Whether it needs room for more nodes."""
        return self._store.used + 2 * _MOST_NODES_AT_ONCE > self._store.capacity

    def result(self) -> Tree | None:
        is_done = self._frames[0, _NEXT]
        return Tree(self._store, int(self._frames[0, 0]), self._level - 1) if is_done else None

    def work(self, most: int) -> int:
        """Find up to `most` results, and say how many."""
        store = self._store
        store.use_rule(self.rule)
        store.clock = (store.clock + 1) % UNKNOWN
        last_node = min(
            store.used + store.capacity // _TURNS_TO_FILL, store.capacity - _MOST_NODES_AT_ONCE
        )
        turn = _Turn(self._level, self.stride, leaves_routine(self.rule), store.clock, last_node)
        scratch = np.empty(4, Word)
        self._depth, found = _work(store.table, turn, self._frames, self._depth, most, scratch)
        self.found += found
        return found


@kernel
def _work(
    table: Table, turn: _Turn, frames: Nodes, depth: int, most: int, scratch: Words
) -> tuple[int, int]:
    found = 0
    while not frames[0, _NEXT] and found < most and table.used[0] <= turn.last_node:
        frame, level = frames[depth], turn.top_level - depth  # the level of its parts
        index = signed(frame[_NEXT])
        while index != _PARTS:
            part = signed(frame[index])
            result = _known_result(table, turn, part, level)
            if result == UNKNOWN:
                if level > _BASE_LEVEL:
                    break
                result = _middle_of_leaves(table, turn, part, 1 << min(turn.stride, 3), scratch)
                _remember(table, turn, part, level, result)
                found += 1
            frame[index], index = result, index + 1
            if not depth:
                frame[_NEXT] = 1
                return depth, found
            if index == _SECOND_ROUND:
                _regroup(table, frame, level)
                if turn.stride < level - 1:
                    _take_middles(table, turn, frame, level, scratch)
                    index = _PARTS
        frame[_NEXT] = index

        if index == _PARTS:
            result = branch(table, pair(frame[9], frame[10]), pair(frame[11], frame[12]), level)
            _remember(table, turn, signed(frame[_NODE]), level + 1, result)
            depth, found = depth - 1, found + 1  # The frame above will now find it known.
        else:
            depth += 1
            _open(table, frames[depth], signed(frame[index]), level - 1)
    return depth, found


@inline
def _known_result(table: Table, turn: _Turn, node: int, level: int) -> int:
    if not node:
        return 0
    fields = table.fields[Word(node)]
    fields[LAST_USED] = turn.clock
    if turn.stride >= level - 2:
        return signed(fields[FULL_RESULT])
    return signed(fields[PARTIAL_RESULT]) if fields[PARTIAL_STRIDE] == turn.stride else UNKNOWN


@inline
def _remember(table: Table, turn: _Turn, node: int, level: int, result: int) -> None:
    fields = table.fields[Word(node)]
    if turn.stride >= level - 2:
        fields[FULL_RESULT] = result
    else:
        fields[PARTIAL_RESULT], fields[PARTIAL_STRIDE] = result, turn.stride


@inline
def _open(table: Table, frame: Nodes, node: int, level: int) -> None:
    """Lay out the node's nine parts: its quarters at the corners, and five that straddle them."""
    fields, words = table.fields[Word(node)], table.words
    nw, ne, sw, se = words[fields[0]], words[fields[1]], words[fields[2]], words[fields[3]]
    frame[0], frame[2], frame[6], frame[8] = fields[0], fields[1], fields[2], fields[3]
    upper, lower = between(nw[1], ne[1]), between(sw[0], se[0])
    straddling = (
        (between(nw[0], ne[0]), upper),
        (nw[1], sw[0]),
        (upper, lower),
        (ne[1], se[0]),
        (lower, between(sw[1], se[1])),
    )
    _join(table, straddling, level, frame, (1, 3, 4, 5, 7))
    frame[9] = frame[10] = frame[11] = frame[12] = frame[_NEXT] = 0
    frame[_NODE] = node


@inline
def _regroup(table: Table, frame: Nodes, level: int) -> None:
    west, east = pair(frame[3], frame[4]), pair(frame[4], frame[5])
    groups = (
        (pair(frame[0], frame[1]), west),
        (pair(frame[1], frame[2]), east),
        (west, pair(frame[6], frame[7])),
        (east, pair(frame[7], frame[8])),
    )
    _join(table, groups, level, frame, (9, 10, 11, 12))


@inline
def _join(
    table: Table,
    contents: tuple[tuple[Word, Word], ...],
    level: int,
    frame: Nodes,
    places: tuple[int, ...],
) -> None:
    for north, south in contents:
        expect_branch(table, north, south)
    for i in range(len(contents)):
        frame[places[i]] = branch(table, contents[i][0], contents[i][1], level)


@inline
def _take_middles(table: Table, turn: _Turn, frame: Nodes, level: int, scratch: Words) -> None:
    """The second round of a partial result."""
    fields = table.fields
    for index in range(_SECOND_ROUND, _PARTS):
        node = signed(frame[index])
        if level == _BASE_LEVEL:
            frame[index] = _middle_of_leaves(table, turn, node, signed(0), scratch)
        else:
            nw, ne, sw, se = fields[node, 0], fields[node, 1], fields[node, 2], fields[node, 3]
            north, south = pair(fields[nw, 3], fields[ne, 2]), pair(fields[sw, 1], fields[se, 0])
            frame[index] = branch(table, north, south, level - 1)


@inline
def _middle_of_leaves(table: Table, turn: _Turn, node: int, later: int, scratch: Words) -> int:
    quarters, words = table.fields[Word(node)], table.words
    arguments = (
        address(words, quarters[0]),
        address(words, quarters[1]),
        address(words, quarters[2]),
        address(words, quarters[3]),
        address(scratch, 0),
        later,
    )
    call(turn.routine, arguments)
    return leaf(table, scratch)
