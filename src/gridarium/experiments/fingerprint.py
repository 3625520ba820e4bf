"""A short name for all that decides a sweep's rows, so that old ones are never taken for new.

It leaves out the varied values and the seeds, so that a table can be extended with more of those.
"""

import dis
import hashlib
import inspect
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from types import CodeType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.attributes import literal_of
from gridarium.core.settings import Settings, specs
from gridarium.core.source import Source
from gridarium.core.world import World
from gridarium.experiments.axes import Axis, label_of
from gridarium.experiments.design import Design


def fingerprint_of(design: Design) -> str:
    model = design.kind.settings_model
    fixed = sorted((name, _identity(model, name, value)) for name, value in design.fixed.items())
    varied = [(axis.name, _files_of(model, axis)) for axis in design.axes]
    plan = design.steps, design.every, design.until_settled
    facts = (design.kind.name, _own_code(design.kind), fixed, varied, *plan)
    return f"s{hashlib.sha256(repr(facts).encode()).hexdigest()[:10]}"


def _own_code(kind: type[World]) -> list[str]:
    """Of a user's world: its defaults and methods, and the constants and functions they name."""
    classes = [*takewhile(lambda each: not each.__module__.startswith("gridarium."), kind.__mro__)]
    if not classes:
        return []
    code: list[str | None] = [repr(spec.default) for spec in specs(kind.settings_model).values()]
    waiting = [
        item
        for each in classes
        for name, item in vars(each).items()
        if callable(item) or not name.startswith("__")
    ]
    packages, seen = {each.__module__.partition(".")[0] for each in classes}, set()
    for item in waiting:
        item = inspect.unwrap(getattr(item, "fget", item))  # Kernels are wrappers too.
        if not inspect.isfunction(item):
            code.append(_constant(item))
        elif item not in seen and item.__module__.partition(".")[0] in packages:
            seen.add(item)
            with suppress(OSError):  # It was typed at a plain prompt.
                code.append(inspect.getsource(item))
            waiting += _globals_of(item.__code__, item.__globals__)
    return list(filter(None, code))


def _globals_of(code: CodeType, module: dict[str, Any]) -> Iterator[Any]:
    """The values of those that it reads."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL" and instruction.argval in module:
            yield module[instruction.argval]
        elif isinstance(instruction.argval, CodeType):
            yield from _globals_of(instruction.argval, module)


def _constant(value: object) -> str | None:
    """The same in every process, which a set's order is not."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return _digest(value)
    return literal_of(sorted(map(repr, value)) if isinstance(value, set | frozenset) else value)


def _files_of(model: type[Settings], axis: Axis) -> list[str]:
    return [_identity(model, axis.name, each) for each in axis.values if isinstance(each, Source)]


def _identity(model: type[Settings], name: str, value: object) -> str:
    content = value.content if isinstance(value, Source) else None
    return label_of(model, name, value) if content is None else _digest(content)


def _digest(content: bytes | NDArray[Any]) -> str:
    if isinstance(content, np.ndarray):
        content = repr(content.shape).encode() + content.tobytes()
    return hashlib.sha256(content).hexdigest()
