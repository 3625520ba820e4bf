"""The snapshot of a world that does not choose its own: all of its attributes.

NumPy's arrays and numbers are kept as arrays. Most other values are kept as Python literals,
which unlike JSON tell a tuple from a list, and unlike a pickle run nothing when they are read.
"""

from __future__ import annotations

import ast
import math
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt

from gridarium.core import limits
from gridarium.core.arrays import NUMBER_KINDS, plain
from gridarium.core.errors import quote, warn
from gridarium.core.snapshot import Snapshot

if TYPE_CHECKING:
    from gridarium.core.world import World

# No attribute can have one of these names.
_ARRAYS, _FLOATS, _LITERALS = "the arrays", "the floats", "the literals"
_NOT_STATE = ("settings", "rng", "display", "tools", "_steps", "_threads")
_NOT_A_LITERAL = (ValueError, TypeError, SyntaxError, MemoryError, RecursionError)

_NumberType = Annotated[str, Field(pattern=r"^[|<>](b1|[iu][1248]|f([248]|12|16))$")]
_Layouts = dict[str, tuple[tuple[NonNegativeInt, ...], _NumberType]]


def attributes_of(world: World) -> dict[str, Any]:
    arrays: dict[str, NDArray[Any]] = {}
    floats, literals = {}, {}
    containers: set[int] = set()
    for name, value in vars(world).items():
        if not _is_state(world, name):
            continue
        if _is_numeric(value) and not any(
            np.shares_memory(value, each) for each in arrays.values()
        ):
            arrays[name] = np.asarray(value)
        elif type(value) is float:  # JSON can hold infinity, and a literal cannot.
            floats[name] = value
        elif text := _literal_of(value, containers):
            literals[name] = text
        else:
            warn(
                f"a snapshot cannot hold {type(world).__name__}.{name}, because of its type or "
                "because it shares its content, so on loading it is as _setup leaves it; to keep "
                "it, define _state and _restore"
            )
    layouts = {name: (array.shape, array.dtype.str) for name, array in arrays.items()}
    return {**arrays, _ARRAYS: layouts, _FLOATS: floats, _LITERALS: literals}


def restore_attributes(world: World, snapshot: Snapshot) -> None:
    """For a world that has just been set up."""
    saved = snapshot.value(_FLOATS, dict[str, float])
    most = limits.allowed(limits.ITEMS_PER_CELL * world.settings.most_cells)
    for name, (shape, kind) in snapshot.value(_ARRAYS, _Layouts).items():
        if math.prod(shape) > most:
            raise snapshot.damaged(f"its {quote(name)} has over {most:,} items")
        array = snapshot.array(name, shape, kind)
        saved[name] = array if shape else array[()]
    try:
        for name, text in snapshot.value(_LITERALS, dict[str, str]).items():
            saved[name] = ast.literal_eval(text)
    except _NOT_A_LITERAL:
        raise snapshot.damaged(f"its {quote(name)} cannot be read") from None
    was_of_its_size = _is_of_its_size(world)
    vars(world).update({name: item for name, item in saved.items() if _is_state(world, name)})
    if was_of_its_size and not _is_of_its_size(world):
        raise snapshot.damaged("its cells are not of its size")


def _is_of_its_size(world: World) -> bool:
    return bool(world.cells.shape == (world.bounds[3], world.bounds[2]))


def _is_numeric(value: object) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype.kind in NUMBER_KINDS


def _literal_of(value: object, containers: set[int]) -> str | None:
    """None if it would not read back the same. `containers` are the lists and so on met so far."""

    def bare(item: Any) -> Any:
        if type(item) in (list, set, dict):
            if id(item) in containers:
                raise ValueError("it would come back as two")
            containers.add(id(item))
        if type(item) is dict:
            return dict(map(bare, item.items()))
        return type(item)(map(bare, item)) if type(item) in (list, set, tuple) else plain(item)

    try:
        text = repr(original := bare(value))
        return text if ast.literal_eval(text) == original else None
    except _NOT_A_LITERAL:
        return None


def _is_state(world: World, name: str) -> bool:
    """A snapshot may not put anything in the place of a method."""
    return name not in _NOT_STATE and not callable(getattr(type(world), name, None))
