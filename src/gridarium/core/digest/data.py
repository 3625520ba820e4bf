"""What counts of the data that some code names: its plain values, and what its objects hold."""

import hashlib
import re
from collections import deque
from contextlib import suppress
from enum import Enum
from numbers import Number
from pathlib import PurePath
from types import FunctionType, MappingProxyType, MemberDescriptorType, SimpleNamespace
from typing import Any

import numpy as np

_TOLD_BY_REPR = (
    Number,
    str,
    bytes,
    bytearray,
    range,
    slice,
    PurePath,
    np.generic,
    np.dtype,
    type(None),
)


def plain_text(item: object) -> str | None:
    """A value that has no parts as text, or None for any other."""
    if type(item) is int:
        return hex(item)  # Python refuses to write a huge one in decimal.
    if isinstance(item, _TOLD_BY_REPR) and not isinstance(item, Enum):
        return repr(item)
    if isinstance(item, re.Pattern):
        return f"{item.pattern!r} {item.flags}"
    if isinstance(item, np.ndarray) and not item.dtype.hasobject:
        return f"{item.dtype} {item.shape} {hashlib.sha256(item.tobytes()).hexdigest()}"
    return None


def members_of_container(item: Any) -> list[object] | None:
    """What a list, a dict, a table or the like holds, or None if the item is no such thing."""
    if isinstance(item, dict | MappingProxyType):
        return list(item.items())
    if isinstance(item, list | tuple | deque):
        return [getattr(type(item), "_fields", None), *item]
    if isinstance(item, set | frozenset):
        return sorted(item, key=_place_in_set)
    if isinstance(item, SimpleNamespace):
        return [vars(item)]
    if isinstance(item, np.ndarray):
        return [item.shape, *item.flat]
    if hasattr(type(item), "to_numpy"):  # It is a table or a column, such as those of pandas.
        return [np.asarray(item)]
    return None


def _place_in_set(member: object) -> str:
    """Text to sort a set by, since its own order changes from process to process."""
    if isinstance(member, tuple):
        return " ".join(map(_place_in_set, member))
    if isinstance(member, FunctionType | type):
        return member.__qualname__
    values = [member, *attributes_in(member).values()]
    return " ".join(plain_text(value) or "" for value in values)


def attributes_in(item: object) -> dict[Any, Any]:
    """The attributes that an object holds itself, in its dict or its slots."""
    attributes: dict[Any, Any] = {}
    with suppress(AttributeError):
        attributes |= object.__getattribute__(item, "__dict__")
    if "__slots__" in vars(type(item)):
        for name, slot in vars(type(item)).items():
            if isinstance(slot, MemberDescriptorType):
                with suppress(AttributeError):  # The slot has no value yet.
                    attributes[name] = slot.__get__(item)
    return attributes


def own_members(item: object) -> list[object]:
    """A class's methods and constants, or an object's attributes, but not Python's own notes."""
    members = attributes_in(item).items()
    return [member for name, member in members if callable(member) or not _is_dunder(name)]


def _is_dunder(name: object) -> bool:
    return str(name).startswith("__")
