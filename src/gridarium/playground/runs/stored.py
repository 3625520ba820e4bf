"""Worlds that are put aside, and how much memory they take."""

import gc
import sys
import types
from typing import NamedTuple, Self

import numpy as np

from gridarium.core.world import World

_SHARED = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType)


class Kept(NamedTuple):
    world: World
    size: int
    """In bytes."""

    @classmethod
    def of(cls, world: World) -> Self:
        return cls(world, footprint(world))


def footprint(world: World) -> int:
    """The bytes of all that a world refers to, whatever it is made of."""
    waiting: list[object] = [world]
    seen, total = set(), 0
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, _SHARED):
            continue
        seen.add(id(item))
        total += sys.getsizeof(item)
        waiting += [item.base] if isinstance(item, np.ndarray) else gc.get_referents(item)
    return total
