"""Worlds that are put aside for undo or the timeline, and how much memory they take."""

import gc
import sys
import types
from typing import NamedTuple, Self

import numpy as np

from gridarium.core.world import World

_SHARED_BY_ALL = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType)


class StoredWorld(NamedTuple):
    """A world that does not change while it is stored, and its size in bytes."""

    world: World
    size: int

    @classmethod
    def of(cls, world: World) -> Self:
        return cls(world, footprint(world))


def footprint(world: World) -> int:
    """The bytes taken by a world and by all the data that it refers to, whatever it is made of."""
    total = 0
    seen_ids = set()
    waiting: list[object] = [world]
    while waiting:
        item = waiting.pop()
        if id(item) in seen_ids or isinstance(item, _SHARED_BY_ALL):
            continue
        seen_ids.add(id(item))
        total += sys.getsizeof(item)
        if isinstance(item, np.ndarray):
            waiting.append(item.base)  # If the array is a view, its base owns the memory.
        else:
            waiting += gc.get_referents(item)
    return total
