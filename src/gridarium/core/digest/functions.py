"""What counts of a function: its text, the names that it uses, and whatever it wraps."""

import inspect
import marshal
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from gridarium.core.digest.data import attributes_in
from gridarium.core.digest.packages import package_of

_BARE_NAME = re.compile(r"(?<![.\w])\w+")  # In `self.steps`, only `self` is bare.


def what_it_wraps(item: Any) -> list[object] | None:
    """The function within a property, a kernel or the like, or None for any other item."""
    if isinstance(item, property):
        return [item.fget]
    if isinstance(item, cached_property):
        return [item.func]
    if isinstance(item, partial):
        return [item.func, item.args, item.keywords]
    if isinstance(item, classmethod | staticmethod):
        return [item.__func__]
    if isinstance(item, MethodType):
        return [item.__func__, item.__self__]
    attributes = attributes_in(item)
    if "__wrapped__" in attributes:
        return [attributes["__wrapped__"]]
    if package_of(item) == "numba" and "kernel_ir" in attributes:  # It is a `numba.stencil`.
        return [attributes["kernel_ir"].func_id.func, attributes.get("options")]
    return None


def parts_of_library_object(item: object) -> list[object]:
    """A library's code counts only by its name, and by any function that it was made from."""
    if isinstance(item, type | np.ufunc) or inspect.isroutine(item):
        return [getattr(item, "__name__", None)]
    return [each for each in attributes_in(item).values() if isinstance(each, FunctionType)]


def read_source(function: FunctionType) -> tuple[str, set[str]]:
    names = names_in(function.__code__)
    try:
        source = inspect.getsource(function)
    except OSError:  # It was typed at a plain prompt, so only its compiled form is left.
        return _compiled_form(function.__code__), names
    return source, names & set(_BARE_NAME.findall(source))


def read_loaded(function: FunctionType) -> tuple[str, set[str]]:
    text = _compiled_form(function.__code__)
    if package_of(function) != "gridarium":
        # The rest of a user's file counts too, since `numba.extending.overload` can redefine it.
        with suppress(OSError):  # A notebook's cell has no file.
            text += Path(function.__code__.co_filename).read_bytes().hex()
    return text, names_in(function.__code__)


def _compiled_form(code: CodeType) -> str:
    # Later versions of this format record which objects are shared, and that varies between runs.
    return marshal.dumps(code.replace(co_filename="", co_firstlineno=1), 2).hex()


def names_in(code: CodeType) -> set[str]:
    """The global and attribute names in some code, and in the functions that it defines."""
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return set(code.co_names).union(*map(names_in, inner))


def enclosed_values(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable has no value yet.
            yield cell.cell_contents
