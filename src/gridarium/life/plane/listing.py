"""A tree apart from any store, as snapshots, copies and macrocell files need it."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.geometry.bounds import Indices
from gridarium.life.plane.nodes import LEAF_LEVEL, Nodes
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import Tree


class Listing(NamedTuple):
    """Nodes are numbered from 1, the leaves first. The last branch is the root."""

    leaves: NDArray[np.uint16]
    """The 16 rows of each."""
    branches: Nodes
    """The level of each, and the numbers of its quarters; 0 is empty."""

    @classmethod
    def of(cls, tree: Tree) -> Self:
        leaves, *layers = reversed(list(tree.layers()))
        below, first, branches = leaves, 1, []
        for level, nodes in enumerate(layers, LEAF_LEVEL + 1):
            quarters = tree.store.quarters_of(nodes)
            numbers = np.where(quarters, first + below.searchsorted(quarters), 0)
            branches.append(np.insert(numbers, 0, level, axis=1))
            below, first = nodes, first + len(below)
        return cls(tree.store.rows_of(leaves), np.concatenate(branches).astype(np.uint32))

    def is_sound(self) -> bool:
        all_leaves = np.tile([LEAF_LEVEL, 0, 0, 0, 0], (len(self.leaves), 1))
        nodes = np.concatenate([all_leaves, self.branches])
        return not misfits(nodes[:, 0], nodes[:, 1:], LEAF_LEVEL)[len(self.leaves) :].any()

    def tree(self, store: Store) -> Tree:
        """For a listing that is sound."""
        store.reserve(len(self.leaves) + len(self.branches))
        first = 1 + len(self.leaves)
        nodes = np.zeros(first + len(self.branches), np.uint32)
        nodes[1:first] = store.leaves(self.leaves)
        if not len(self.branches):
            return Tree(store, 0, LEAF_LEVEL)
        order = self.branches[:, 0].argsort()
        levels, starts = np.unique(self.branches[order, 0], return_index=True)
        for level, layer in zip(levels.tolist(), np.split(order, starts[1:]), strict=True):
            nodes[first + layer] = store.branches(nodes[self.branches[layer, 1:]], level)
        return Tree(store, int(nodes[-1]), int(self.branches[-1, 0]))


def misfits(levels: Indices, quarters: Indices, leaf_level: int) -> NDArray[np.bool_]:
    """Which of all the nodes, from number 1 on, cannot be branches."""
    quarter_levels = np.r_[0, levels, -1].take(quarters, mode="clip")
    is_wrong = (quarters != 0) & (quarter_levels != levels[:, None] - 1)
    return np.asarray(is_wrong.any(axis=1) | (levels <= leaf_level) | (levels > limits.LIFE_LEVEL))
