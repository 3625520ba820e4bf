"""A whole pattern as one node, and what can be asked of it.

A tree never changes. Its root is the smallest node around the pattern whose middle is `MIDDLE`, so
two trees in one store hold the same cells exactly if they have the same root. Coordinates and
counts are Python's integers; arrays hold only offsets within a window.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridarium.core import limits
from gridarium.core.errors import LimitError, quote
from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.native.bits import Word
from gridarium.core.native.kernel import kernel
from gridarium.life.plane.nodes import LEAF_LEVEL, LEAF_SIDE, Nodes
from gridarium.life.plane.store import Store
from gridarium.life.sparse import Sparse, grouped

MIDDLE = (0, 1)
"""The top left cell of a root's last quarter, as in Golly's macrocell files."""
LEAST_LEVEL = LEAF_LEVEL + 1

_LAST_EXACT_LEVEL = 26
_WIDEST_WINDOW = 2**62
_OUTER_SIXTEENTHS = np.arange(4) != np.arange(4)[::-1, None]  # [quarter, its quarter]
_NEAR_AND_FAR = {
    "left": ([0, 2], [1, 3]),
    "top": ([0, 1], [2, 3]),
    "right": ([1, 3], [0, 2]),
    "bottom": ([2, 3], [0, 1]),
}


class Places(NamedTuple):
    """Nodes of one level and where they lie, in units of their size from `MIDDLE`."""

    nodes: Nodes
    xs: Indices
    ys: Indices
    left: int
    """To be added to `xs`, as `top` is to `ys`."""
    top: int


class Tree:
    def __init__(self, store: Store, root: int, level: int) -> None:
        """`root` is any node whose middle is to be `MIDDLE`."""
        while level > LEAST_LEVEL and root:
            sixteenths = store.quarters_of(store.quarters_of([root])[0])
            if sixteenths[_OUTER_SIXTEENTHS].any():
                break
            level -= 1
            root = int(store.branches(sixteenths[~_OUTER_SIXTEENTHS][None], level)[0])
        self.store, self.level = store, level if root else LEAST_LEVEL
        self.held = np.array([root], np.uint32)
        store.holders.add(self)

    @property
    def root(self) -> int:
        return int(self.held[0])

    def root_at(self, level: int) -> int:
        """The same cells in the middle of a larger node."""
        nw, ne, sw, se = self.store.quarters_of(self.held)[0].tolist()
        for larger in range(self.level, level):
            padded = [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]]
            nw, ne, sw, se = self.store.branches(padded, larger).tolist()
        return int(self.store.branches([[nw, ne, sw, se]], level)[0])

    @cached_property
    def population(self) -> int:
        level = min(self.level, _LAST_EXACT_LEVEL)
        nodes, copies = self._distinct(level)
        cells = (self.store.fullness_of(nodes, level) * 4.0**level).astype(np.int64)
        return int(copies @ cells.astype(object))

    def count(self, level: int) -> int:
        """How many squares of a level have anything in them."""
        return int(self._distinct(min(level, self.level))[1].sum())

    def _distinct(self, level: int) -> tuple[Nodes, Indices]:
        """The nodes of a level that are in the tree, and how many times each is."""
        nodes = self.held[self.held != 0]
        copies = np.ones(len(nodes), object)
        for _ in range(level, self.level):
            quarters = self.store.quarters_of(nodes)
            parents, which = quarters.nonzero()
            nodes, index = np.unique(quarters[parents, which], return_inverse=True)
            copies, each = np.zeros(len(nodes), object), copies[parents]
            np.add.at(copies, index, each)
        return nodes, copies

    @cached_property
    def bounds(self) -> Bounds:
        if not self.root:
            return Bounds(0, 0, 0, 0)
        left, top, right, bottom = map(self._margin, _NEAR_AND_FAR)
        side = 1 << self.level
        x, y = MIDDLE[0] - side // 2 + left, MIDDLE[1] - side // 2 + top
        return Bounds(x, y, side - left - right, side - top - bottom)

    def _margin(self, side: str) -> int:
        """The empty cells along one side of the root. It follows the nodes nearest that side."""
        near, far = _NEAR_AND_FAR[side]
        nodes, margin = [self.root], 0
        for level in range(self.level - 1, LEAF_LEVEL - 1, -1):
            quarters = self.store.quarters_of(nodes).T.tolist()
            nodes = list({*quarters[near[0]], *quarters[near[1]]} - {0})
            if not nodes:
                nodes = list({*quarters[far[0]], *quarters[far[1]]} - {0})
                margin += 1 << level
        rows = np.bitwise_or.reduce(self.store.rows_of(np.array(nodes)))
        columns = np.bitwise_or.reduce(rows) >> np.arange(LEAF_SIDE) & 1
        filled = np.flatnonzero(columns if side in ("left", "right") else rows)
        return margin + int(filled[0] if side in ("left", "top") else LEAF_SIDE - 1 - filled[-1])

    def places(self, window: Bounds, level: int = LEAF_LEVEL, most: float = math.inf) -> Places:
        """The nodes of a level that have anything in them and overlap a window."""
        x, y = window.x - MIDDLE[0], window.y - MIDDLE[1]

        def span(level: int) -> tuple[int, int, int, int]:
            left, top = x >> level, y >> level
            right, bottom = x + window.width - 1 >> level, y + window.height - 1 >> level
            return left, top, right - left + 1, bottom - top + 1

        # The root's corner is not on the grid of nodes of its own size, but its quarters' are.
        first = max(self.level - 1, level)
        left, top, width, height = span(first)
        quarters = self.store.quarters_of([self.root_at(first + 1)])[0].tolist()
        corners = [(node, i % 2 - 1 - left, i // 2 - 1 - top) for i, node in enumerate(quarters)]
        seen = [
            each for each in corners if each[0] and 0 <= each[1] < width and 0 <= each[2] < height
        ]
        found = np.array(seen, np.int64).reshape(-1, 3)
        for smaller in range(first - 1, level - 1, -1):
            left, top, width, height = span(smaller)
            parts = np.empty((4 * len(found), 3), np.int64)
            inside = Bounds(left % 2, top % 2, width, height)
            found = parts[: _split(self.store.table.fields, found, inside, parts)]
            if len(found) > most:
                raise too_large(self, "to take cell by cell")
        return Places(found[:, 0].astype(np.uint32), found[:, 1], found[:, 2], left, top)

    def is_alive(self, x: int, y: int) -> bool:
        rows = self.store.rows_of(self.places(Bounds(x, y, 1, 1)).nodes)
        return bool((rows[:, (y - MIDDLE[1]) % LEAF_SIDE] >> (x - MIDDLE[0]) % LEAF_SIDE & 1).any())

    @property
    def can_be_listed(self) -> bool:
        """Whether `sparse` would be of a reasonable size."""
        if max(self.bounds[2:]) >= _WIDEST_WINDOW:
            return False
        most = limits.allowed(limits.LIFE_LISTED_LEAVES)
        return self.population <= most or self.count(LEAF_LEVEL) <= most

    def sparse(self) -> Sparse:
        if not self.can_be_listed:
            raise too_large(self, "to write cell by cell")
        return self.cut(self.bounds)

    def cut(self, window: Bounds) -> Sparse:
        """The cells of all the leaves that overlap a window."""
        most = limits.allowed(limits.LIFE_LISTED_LEAVES)
        leaves, xs, ys, left, top = self.places(window, most=most)
        strips, bands, group = grouped(xs >> 2, ys)
        blocks = np.zeros((len(strips), LEAF_SIDE, 4), np.uint16)
        blocks[group, :, xs & 3] = self.store.rows_of(leaves)
        words = blocks.view(Word)[:, :, 0]
        block, row = words.nonzero()
        rows = LEAF_SIDE * bands[block] + row
        order = rows.argsort(kind="stable")
        x, y = MIDDLE[0] + LEAF_SIDE * left, MIDDLE[1] + LEAF_SIDE * top
        return Sparse(strips[block[order]], rows[order], words[block, row][order], x, y)

    def layers(self) -> Iterator[Nodes]:
        """The distinct nodes of each level, sorted, from the root down to the leaves."""
        nodes = self.held[self.held != 0]
        for _ in range(LEAF_LEVEL, self.level):
            yield nodes
            nodes = np.unique(self.store.quarters_of(nodes))
            nodes = nodes[nodes != 0]
        yield nodes


def too_large(tree: Tree, purpose: str) -> LimitError:
    sides = " by ".join(map(quote, tree.bounds[2:]))
    return LimitError(
        f"the pattern is too large {purpose}: it is {sides}, with {quote(tree.population)} alive; "
        "save it as macrocell, with a name that ends in .mc"
    )


@kernel
def _split(fields: Nodes, found: Indices, inside: Bounds, parts: Indices) -> int:
    """From rows of (node, x, y), those of their quarters that have cells and lie `inside`."""
    count = 0
    for i in range(len(found)):
        for quarter in range(4):
            node = fields[found[i, 0], quarter]
            x = 2 * found[i, 1] + (quarter & 1) - inside.x
            y = 2 * found[i, 2] + (quarter >> 1) - inside.y
            if node and 0 <= x < inside.width and 0 <= y < inside.height:
                parts[count, 0], parts[count, 1], parts[count, 2] = node, x, y
                count += 1
    return count
