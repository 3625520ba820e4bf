"""Squares of cells, each kept only once.

A **node** of level k is a square of 2^k cells a side. A **leaf** is 16 x 16, and holds its rows as
16-bit numbers whose lowest bit is the leftmost cell. A larger node, a **branch**, holds the numbers
of its four quarters. Node 0 is the empty square of every size.

A hash table finds a node by its content, so equal squares anywhere, at any time, are one node. A
node always comes after its quarters. Each takes 32 bytes, and a branch has room left to remember
its future, which is the heart of `hashlife.py`.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import ALL, ONE, ZERO, Word, Words, popcount, prefetch, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.lanes import aligned_words

Nodes = NDArray[np.uint32]

LEAF_LEVEL = 4
LEAF_SIDE = 2**LEAF_LEVEL

# The fields of a branch after its quarters, which are in reading order.
FULL_RESULT, PARTIAL_RESULT, PARTIAL_STRIDE, LAST_USED = 4, 5, 6, 7
UNKNOWN = 2**32 - 1

BYTES_PER_NODE = 32 + 2 + 8 + 12  # its fields, its level, its fullness, and a slot and a half

_HALF = Word(32)
_LOW_HALF = Word(2**32 - 1)
_MIX = tuple(map(Word, (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93)))


class Table(NamedTuple):
    fields: Nodes
    """[node, field]"""
    words: Words
    """The same memory. A branch's first word is its two upper quarters, its second the lower."""
    levels: NDArray[np.uint16]
    slots: Words
    """A node's number, with its hash above it so that most other nodes need not be fetched."""
    used: NDArray[np.int64]
    """How many nodes there are, as an array so that kernels can change it."""

    @classmethod
    def empty(cls, capacity: int) -> Self:
        words = aligned_words(4 * capacity).reshape(capacity, 4)
        words[0] = 0
        levels, slots = np.zeros(capacity, np.uint16), np.zeros(capacity * 3 // 2, Word)
        return cls(words.view(np.uint32), words, levels, slots, np.ones(1, np.int64))


@inline
def pair(west: int, east: int) -> Word:
    """Two quarters side by side, as a branch holds them."""
    return Word(west) | Word(east) << _HALF


@inline
def between(west: Word, east: Word) -> Word:
    """The middle two of two such pairs."""
    return west >> _HALF | east << _HALF


@inline
def branch(table: Table, north: Word, south: Word, level: int) -> int:
    """The node with these two pairs of quarters. It is added if it is new."""
    if not north | south:
        return 0
    return _find(table, _branch_hash(north, south), (north, south, ALL, ZERO), level)


@inline
def leaf(table: Table, words: Words) -> int:
    content = words[0], words[1], words[2], words[3]
    if not content[0] | content[1] | content[2] | content[3]:
        return 0
    return _find(table, _leaf_hash(content), content, signed(LEAF_LEVEL))


@inline
def expect_branch(table: Table, north: Word, south: Word) -> None:
    """Start fetching its slot. Most of HashLife's time is spent waiting for memory."""
    prefetch(table.slots, signed(_first_slot(table, _branch_hash(north, south))))


@inline
def _find(table: Table, hashed: Word, content: tuple[Word, Word, Word, Word], level: int) -> int:
    slot, words = _first_slot(table, hashed), table.words
    while table.slots[slot]:
        node = table.slots[slot] & _LOW_HALF
        if table.slots[slot] >> _HALF == hashed:
            difference = words[node, 0] ^ content[0] | words[node, 1] ^ content[1]
            if hashed & ONE:
                difference |= words[node, 2] ^ content[2] | words[node, 3] ^ content[3]
            if not difference:
                return signed(node)
        slot = _next_slot(table, slot)
    node = Word(table.used[0])
    table.used[0] += 1
    words[node, 0], words[node, 1], words[node, 2], words[node, 3] = content
    table.levels[node], table.slots[slot] = level, hashed << _HALF | node
    return signed(node)


@inline
def _branch_hash(north: Word, south: Word) -> Word:
    """32 bits. It is even, and a leaf's is odd, so that neither is taken for the other."""
    return _mixed(_mixed(north * _MIX[0]) ^ south * _MIX[1]) >> _HALF & ~ONE


@inline
def _leaf_hash(content: tuple[Word, Word, Word, Word]) -> Word:
    upper, lower = _mixed(_mixed(content[0]) + content[1]), _mixed(_mixed(content[2]) ^ content[3])
    return _mixed(upper + lower * _MIX[0]) >> _HALF | ONE


@inline
def _mixed(word: Word) -> Word:
    return (word ^ word >> _HALF) * _MIX[2]


@inline
def _first_slot(table: Table, hashed: Word) -> Word:
    return hashed * Word(len(table.slots)) >> _HALF


@inline
def _next_slot(table: Table, slot: Word) -> Word:
    return slot + ONE if signed(slot) + 1 < len(table.slots) else ZERO


@kernel
def intern_all(table: Table, contents: Words, level: int, out: Nodes) -> None:
    """The node for each row of `contents`: four words for a leaf, two for a branch."""
    for i in range(len(out)):
        if level == LEAF_LEVEL:
            out[i] = leaf(table, contents[i])
        else:
            out[i] = branch(table, contents[i, 0], contents[i, 1], level)


@kernel
def rehash(table: Table) -> None:
    """Fill empty slots from the nodes."""
    for node in range(1, table.used[0]):
        words = table.words[node]
        hashed = _branch_hash(words[0], words[1])
        if table.levels[node] == LEAF_LEVEL:
            hashed = _leaf_hash((words[0], words[1], words[2], words[3]))
        _enter(table, hashed << _HALF | Word(node))


@kernel
def copy_slots(slots: Words, table: Table) -> None:
    """Quicker than `rehash`, since slots lie in the order of their hashes in any table."""
    for entry in slots:
        if entry:
            _enter(table, entry)


@inline
def _enter(table: Table, entry: Word) -> None:
    slot = _first_slot(table, entry >> _HALF)
    while table.slots[slot]:
        slot = _next_slot(table, slot)
    table.slots[slot] = entry


@kernel
def measure(table: Table, fullness: NDArray[np.float64], nodes: Nodes, path: Nodes) -> None:
    """Find the share of live cells in `nodes` and all within them. 0 means not yet known."""
    for first in nodes:
        path[0], depth = first, 1 if first and not fullness[first] else 0
        while depth:
            node, share = path[depth - 1], 0.0
            if table.levels[node] == LEAF_LEVEL:
                for word in table.words[node]:
                    share += popcount(word) / LEAF_SIDE**2
            else:
                for quarter in table.fields[node, :4]:
                    if quarter and not fullness[quarter]:
                        path[depth], depth = quarter, depth + 1
                        break
                    share += fullness[quarter] / 4
            if path[depth - 1] == node:
                fullness[node], depth = max(share, 1e-300), depth - 1
