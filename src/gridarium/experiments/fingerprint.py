"""A short name for all that decides a sweep's rows, so that old ones are never taken for new.

It leaves out the varied values and the seeds, so that a table can be extended with more of those.
"""

import dis
import hashlib
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import takewhile
from types import CodeType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.files.source import Source
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs
from gridarium.core.world import World
from gridarium.experiments.axes import Axis, label_of
from gridarium.experiments.design import Design

_CONSTANTS = (int, float, complex, str, bytes, range, np.generic, type(None))


def fingerprint_of(design: Design) -> str:
    model = design.kind.settings_model
    fixed = sorted((name, _identity(model, name, value)) for name, value in design.fixed.items())
    varied = [(axis.name, _files_of(model, axis)) for axis in design.axes]
    plan = design.steps, design.every, design.until_settled
    facts = (design.kind.name, _own_code(design.kind), fixed, varied, *plan)
    return f"s{hashlib.sha256(repr(facts).encode()).hexdigest()[:10]}"


def _own_code(kind: type[World]) -> list[str]:
    """Of a user's world: its defaults, its methods, and all of the user's that those refer to."""
    classes = [*takewhile(lambda each: not each.__module__.startswith("gridarium."), kind.__mro__)]
    if not classes:
        return []
    packages = {each.__module__.partition(".")[0] for each in classes}
    defaults = [spec.default for spec in specs(kind.settings_model).values()]
    return list(_spelled([defaults, classes], packages, {}))


def _spelled(item: Any, packages: set[str], seen: dict[int, Any]) -> Iterator[str]:
    """Text that is the same in every process, as a pickle or the order of a set is not."""
    if isinstance(item, _CONSTANTS):
        yield repr(item)
    elif isinstance(item, np.ndarray) and not item.dtype.hasobject:
        yield _digest(item)
    elif isinstance(item, set | frozenset):
        yield from sorted(" ".join(_spelled(each, packages, dict(seen))) for each in item)
    elif id(item) not in seen:
        seen[id(item)] = item  # Holding it keeps its id from going to another.
        for part in _parts_of(item, packages):
            yield from _spelled(part, packages, seen)


def _parts_of(item: Any, packages: set[str]) -> Iterator[Any]:
    if isinstance(item, list | tuple | dict):
        yield from item.items() if isinstance(item, dict) else item
    elif isinstance(item, property | cached_property | partial):
        yield from (getattr(item, name, None) for name in ("fget", "func", "args", "keywords"))
    elif inspect.unwrap(item) is not item:  # Such as a kernel, or a class method.
        yield inspect.unwrap(item)
    elif str(getattr(item, "__module__", "")).partition(".")[0] not in packages:
        return
    elif inspect.isfunction(item):
        with suppress(OSError):  # It was typed at a plain prompt.
            yield inspect.getsource(item)
        yield from (item.__defaults__, item.__kwdefaults__)
        with suppress(ValueError):  # A variable that has no value yet.
            yield from (cell.cell_contents for cell in item.__closure__ or ())
        yield from _globals_of(item.__code__, item.__globals__)
    else:
        members = getattr(item, "__dict__", {}).items()
        yield from (each for name, each in members if callable(each) or not name.startswith("__"))
        yield type(item)


def _globals_of(code: CodeType, module: dict[str, Any]) -> Iterator[Any]:
    """The values of those that it reads."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL" and instruction.argval in module:
            yield module[instruction.argval]
        elif isinstance(instruction.argval, CodeType):
            yield from _globals_of(instruction.argval, module)


def _files_of(model: type[Settings], axis: Axis) -> list[str]:
    return [_identity(model, axis.name, each) for each in axis.values if isinstance(each, Source)]


def _identity(model: type[Settings], name: str, value: object) -> str:
    content = value.content if isinstance(value, Source) else None
    return label_of(model, name, value) if content is None else _digest(content)


def _digest(content: bytes | NDArray[Any]) -> str:
    if isinstance(content, np.ndarray):
        content = repr(content.shape).encode() + content.tobytes()
    return hashlib.sha256(content).hexdigest()
