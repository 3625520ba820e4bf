"""Life on the open plane: a `Space`."""

from typing import Any, Literal, Self

import numpy as np
import psutil
from numpy.typing import NDArray
from pydantic import NonNegativeInt

from gridarium.core import limits
from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.geometry.view import View
from gridarium.core.pictures.drawing import Picture
from gridarium.core.snapshots.reading import Snapshot
from gridarium.life.grid.cycles import Cycle
from gridarium.life.objects.identify import identify_on_plane
from gridarium.life.objects.settling import Scout
from gridarium.life.plane.listing import Listing
from gridarium.life.plane.nodes import BYTES_PER_NODE, LEAF_SIDE
from gridarium.life.plane.plane import Plane
from gridarium.life.plane.render import render
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import Tree, too_large
from gridarium.life.rules.rule import Rule
from gridarium.life.settings import LifeSettings
from gridarium.life.sparse import Sparse

_SHARE_OF_MEMORY = 4
_MOST_BY_DEFAULT = 4 * 2**30  # A larger table takes seconds to collect, and Ctrl-C would wait.

_TreeName = Literal["now", "before", "origin"]


class Unbounded:
    def __init__(self, tree: Tree, rule: Rule, settings: LifeSettings) -> None:
        self._plane = Plane(tree, rule, _most_bytes(settings))
        self._scout = Scout(tree, 0)

    @classmethod
    def restored(cls, snapshot: Snapshot, rule: Rule, settings: LifeSettings) -> Self:
        listings = {}
        sizes = snapshot.value("trees", dict[_TreeName, tuple[NonNegativeInt, NonNegativeInt]])
        for name, (leaves, branches) in sizes.items():
            if (leaves + branches) * BYTES_PER_NODE > limits.allowed(limits.LIFE_SNAPSHOT_BYTES):
                raise snapshot.damaged("it claims more nodes than there is room for")
            listings[name] = Listing(
                snapshot.array(f"{name}_leaves", (leaves, LEAF_SIDE), np.uint16),
                snapshot.array(f"{name}_branches", (branches, 5), np.uint32),
            )
        is_whole = {"now", "origin"} <= set(listings)
        if not (is_whole and all(each.is_sound() for each in listings.values())):
            raise snapshot.damaged("its nodes do not fit together")
        history = (
            snapshot.value("origin_step", NonNegativeInt),
            snapshot.value("cycle", Cycle | None),
        )
        return cls._assembled(listings, rule, _most_bytes(settings), *history)

    @classmethod
    def _assembled(
        cls,
        listings: dict[str, Listing],
        rule: Rule,
        most_bytes: int,
        step: int,
        cycle: Cycle | None,
    ) -> Self:
        space, store = cls.__new__(cls), Store()
        trees = {name: listing.tree(store) for name, listing in listings.items()}
        space._plane = Plane(trees["now"], rule, most_bytes, trees.get("before"))
        space._scout = Scout(trees["origin"], step)
        space._scout.cycle = cycle
        return space

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the cells, and none of what the engines have learnt."""
        history = self._scout.origin_step, self._scout.cycle
        return self._assembled, (self._listings(), self.rule, self._plane.most_bytes, *history)

    def state(self) -> dict[str, Any]:
        listings = self._listings()
        return {
            "trees": {name: [len(part) for part in each] for name, each in listings.items()},
            **{f"{name}_leaves": each.leaves for name, each in listings.items()},
            **{f"{name}_branches": each.branches for name, each in listings.items()},
            "origin_step": self._scout.origin_step,
            "cycle": self._scout.cycle,
        }

    def _listings(self) -> dict[str, Listing]:
        trees = {
            "now": self._plane.tree,
            "before": self._plane.before,
            "origin": self._scout.origin,
        }
        return {name: Listing.of(tree) for name, tree in trees.items() if tree}

    @property
    def rule(self) -> Rule:
        return self._plane.rule

    @property
    def bounds(self) -> Bounds:
        return self._plane.tree.bounds

    def cells(self) -> NDArray[np.uint8]:
        tree = self._plane.tree
        if max(tree.bounds.width, 64) * tree.bounds.height > limits.allowed(limits.LIFE_CELLS):
            raise too_large(tree, "for an array")
        return tree.cut(tree.bounds).bitmap(tree.bounds).to_array()

    def stats(self) -> dict[str, int | float]:
        return {"population": self._plane.population}

    def render(self, view: View) -> Picture:
        return render(self._plane.tree, self._plane.before, view)

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        alive, before = self._plane.tree.is_alive(x, y), self._plane.before
        return {
            "alive": alive,
            "newborn": alive and before is not None and not before.is_alive(x, y),
        }

    def as_saved(self) -> Tree:
        return self._plane.tree

    def near(self, box: Bounds) -> Sparse:
        return self._plane.tree.cut(box)

    def cycle(self, step: int) -> Cycle | None:
        cycle = self._scout.cycle
        return cycle if cycle and step >= cycle.start + cycle.period else None

    def advance(self, step: int, limit: int, threads: int | None) -> int:
        return self._plane.advance(limit)

    def advance_watching(self, step: int, limit: int, threads: int | None) -> int:
        scout = self._scout
        while not scout.cycle and scout.cleared <= step:
            scout.look_ahead(self._plane, step)
        end = scout.cycle.start + scout.cycle.period if scout.cycle else scout.cleared
        return self._plane.advance(min(limit, end - step)) if end > step else 0

    def identify(self, generation: int, cap: int | None) -> dict[str, Any]:
        return identify_on_plane(self._plane, generation, cap)

    def paint(self, step: int, xs: Indices, ys: Indices, alive: bool) -> None:
        self._plane.paint(Sparse.at(xs, ys), alive)
        self._scout = Scout(self._plane.tree, step)

    def clear(self, step: int) -> None:
        self._plane = self._plane.fork(Tree(Store(), 0, 0))
        self._scout = Scout(self._plane.tree, step)

    def configure(self, step: int, rule: Rule, settings: LifeSettings) -> None:
        self._plane.most_bytes = _most_bytes(settings)
        if rule != self.rule:
            self._plane.rule = rule
            self._scout = Scout(self._plane.tree, step)


def _most_bytes(settings: LifeSettings) -> int:
    usual = int(min(psutil.virtual_memory().total // _SHARE_OF_MEMORY, _MOST_BY_DEFAULT))
    asked = settings.max_memory << 20 if settings.max_memory else usual
    return asked if limits.allowed(usual) == usual else min(asked, limits.allowed(usual))
