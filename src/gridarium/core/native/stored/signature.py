"""The types of a kernel's arguments, which together with its source decide its machine code."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Layout = Literal["C", "F", "A"]
"""How an array lies in memory, in Numba's letters: by rows, by columns, or any other way."""

_PYTHONS_TYPES: dict[type, type] = {np.bool_: bool, np.int64: int, np.float64: float}


class UnusualArgumentError(TypeError):
    """An argument is of a kind that only plain Numba can take."""


@dataclass(frozen=True)
class Number:
    """A number. Python's `int` is the same as NumPy's `int64`, so a caller may have either."""

    kind: type
    """Its NumPy type."""


@dataclass(frozen=True)
class Array:
    dtype: np.dtype[Any]
    rank: int
    layout: Layout
    is_writable: bool


@dataclass(frozen=True)
class Group:
    """A tuple or a named tuple. A kernel's whole list of arguments is one too."""

    kind: type
    names: tuple[str, ...]
    members: tuple["Number | Array | Group", ...]


Signature = Number | Array | Group


def signature_of(value: Any) -> Signature:
    kind = type(value)
    if isinstance(value, tuple):
        return Group(kind, getattr(value, "_fields", ()), tuple(map(signature_of, value)))
    if kind is np.ndarray and value.dtype.isnative and not value.dtype.hasobject:
        return Array(value.dtype, value.ndim, _layout_of(value), value.flags.writeable)
    if kind in (bool, float) or (kind is int and -(2**63) <= value < 2**63):
        return Number(np.dtype(kind).type)
    if isinstance(value, np.bool_ | np.integer | np.float32 | np.float64):
        return Number(kind)
    raise UnusualArgumentError(kind.__name__)


def _layout_of(array: np.ndarray[Any, Any]) -> Layout:
    if array.flags.c_contiguous:
        return "C"
    return "F" if array.flags.f_contiguous else "A"


def name_of(signature: Signature) -> str:
    """A signature as text that is the same on every computer, such as `(int64, uint8[2C])`."""
    match signature:
        case Number(kind):
            return np.dtype(kind).name
        case Array(dtype, rank, layout, is_writable):
            access = "" if is_writable else " read-only"
            items = dtype.descr if dtype.names else dtype.name
            return f"{items}[{rank}{layout}{access}]"
        case Group(_, names, members):
            return f"{' '.join(names)}({', '.join(map(name_of, members))})"


def classes_in(signature: Signature) -> list[object]:
    """What an entry must check its arguments against, outermost first.

    A number may be of either of two classes. An array has its class and then its dtype.
    """
    match signature:
        case Number(kind):
            return [kind, _PYTHONS_TYPES.get(kind, kind)]
        case Array(dtype):
            return [np.ndarray, dtype]
        case Group(kind, _, members):
            return [kind, *(each for member in members for each in classes_in(member))]
