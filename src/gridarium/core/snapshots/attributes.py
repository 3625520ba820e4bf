"""The state of a world that does not choose its own: all of its attributes.

NumPy's arrays and numbers are kept as arrays, and so are its tables, the structured arrays. Most
other values are kept as Python literals, which unlike JSON tell a tuple from a list, and unlike a
pickle run nothing when they are read.
"""

import ast
import math
from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt

from gridarium.core.errors import LimitError, quote, warn
from gridarium.core.files.arrays import NUMBER_KINDS, plain, survives_a_file
from gridarium.core.snapshots.reading import Snapshot

# These keys have spaces, so that no attribute can have the same name.
_ARRAYS = "the arrays"
_FLOATS = "the floats"
_LITERALS = "the literals"
_TABLES = "the tables"
"""For each array of anything but real numbers: whether its columns are also its attributes."""
_BYTES_IN_AN_ITEM = 8

_NOT_STATE = ("settings", "rng", "display", "tools", "_steps", "_threads", "_memory_allowance")
_NOT_A_LITERAL = (ValueError, TypeError, SyntaxError, MemoryError, RecursionError)

_NumberType = Annotated[str, Field(pattern=r"^[|<>](b1|[iu][1248]|f([248]|12|16))$")]
_Layouts = dict[str, tuple[tuple[NonNegativeInt, ...], _NumberType]]
"""The shape and type of each array, by its name."""


def attributes_of(world: object, most_items: int) -> dict[str, Any]:
    """A world's attributes as a snapshot's state, with a warning for each that is left out."""
    arrays: dict[str, NDArray[Any]] = {}
    tables: dict[str, bool] = {}
    floats: dict[str, float] = {}
    literals: dict[str, str] = {}
    containers_met: set[int] = set()
    for name, value in vars(world).items():
        if not _is_state(world, name):
            continue
        attribute = f"{type(world).__name__}.{name}"
        if _is_kept_as_an_array(value) and not _shares_memory(value, arrays.values()):
            _check_can_be_opened(attribute, _items_in(value.shape, value.dtype), most_items)
            arrays[name] = np.asarray(value)
            if value.dtype.kind not in NUMBER_KINDS:
                tables[name] = isinstance(value, np.recarray)
        elif type(value) is float:  # JSON can hold infinity, and a literal cannot.
            floats[name] = value
        elif text := _literal_of(value, containers_met):
            literals[name] = text
        else:
            warn(
                f"a snapshot cannot hold {attribute}, because of its type or "
                "because it shares its content, so on loading it is as _setup leaves it; to keep "
                "it, define _state and _restore"
            )
    layouts = {
        name: (array.shape, array.dtype.str) for name, array in arrays.items() if name not in tables
    }
    return {**arrays, _ARRAYS: layouts, _TABLES: tables, _FLOATS: floats, _LITERALS: literals}


def _items_in(shape: tuple[int, ...], dtype: np.dtype[Any]) -> int:
    """An array's size, for the limit. A wide row of a table counts as several items."""
    if dtype.kind in NUMBER_KINDS:
        return math.prod(shape)
    return math.prod(shape) * max(1, math.ceil(dtype.itemsize / _BYTES_IN_AN_ITEM))


def _check_can_be_opened(attribute: str, items: int, most_items: int) -> None:
    if items > most_items:
        warn(
            f"{attribute} has {items:,} items, and a snapshot opens only with up to "
            f"{most_items:,} in an array; before loading it, raise most_cells in the settings class"
        )


def restore_attributes(world: object, snapshot: Snapshot, most_items: int) -> None:
    """Give the saved attributes to a world that has just been set up."""
    saved = snapshot.value(_FLOATS, dict[str, float])
    tables = snapshot.value(_TABLES, dict[str, bool]) if snapshot.has(_TABLES) else {}
    forms = snapshot.value(_ARRAYS, _Layouts)
    forms |= {name: snapshot._form_of(f"state.{name}") for name in tables}
    for name, (shape, dtype) in forms.items():
        if _items_in(shape, np.dtype(dtype)) > most_items:
            raise LimitError(
                f"the snapshot's {quote(name)} has over {most_items:,} items, the limit; "
                "if it is meant to, raise most_cells in the settings class"
            )
        array = snapshot.array(name, shape, dtype)
        if name in tables:
            saved[name] = array.view(np.recarray) if tables[name] else array
        else:
            saved[name] = array if shape else array[()]  # An array with no shape was a number.
    for name, text in snapshot.value(_LITERALS, dict[str, str]).items():
        try:
            saved[name] = ast.literal_eval(text)
        except _NOT_A_LITERAL:
            raise snapshot.damaged(f"its {quote(name)} cannot be read") from None
    vars(world).update({name: item for name, item in saved.items() if _is_state(world, name)})


def _is_state(world: object, name: str) -> bool:
    """Whether a snapshot may hold this attribute. It may never take the place of a method."""
    return name not in _NOT_STATE and not callable(getattr(type(world), name, None))


def _is_kept_as_an_array(value: Any) -> bool:
    if isinstance(value, np.generic):
        return value.dtype.kind in NUMBER_KINDS
    # Other kinds of array, such as a masked one, would come back as something less.
    is_plain = type(value) in (np.ndarray, np.recarray, np.memmap)
    return is_plain and (value.dtype.kind in NUMBER_KINDS or survives_a_file(value.dtype))


def _shares_memory(array: NDArray[Any], others: Iterable[NDArray[Any]]) -> bool:
    return any(np.shares_memory(array, other) for other in others)


def _literal_of(value: object, containers_met: set[int]) -> str | None:
    """A value as Python would write it, or None if that would not read back the same."""
    try:
        plain_value = _without_numpy(value, containers_met)
        text = repr(plain_value)
        return text if ast.literal_eval(text) == plain_value else None
    except _NOT_A_LITERAL:
        return None


def _without_numpy(value: Any, containers_met: set[int]) -> Any:
    """A copy of a value in which NumPy's numbers are Python's.

    `containers_met` has the id of each list, set and dict so far. Meeting one again is an error.
    """
    kind = type(value)
    if kind in (list, set, dict):
        if id(value) in containers_met:
            raise ValueError("it would come back as two")
        containers_met.add(id(value))
    if kind in (list, set, dict, tuple):
        items = value.items() if kind is dict else value
        return kind(_without_numpy(item, containers_met) for item in items)
    return plain(value)
