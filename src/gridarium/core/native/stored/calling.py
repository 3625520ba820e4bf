"""How Python calls a stored kernel: through its *entry*, which `compiler/entry.py` writes.

An entry takes a tuple of the kernel's arguments, and a tuple of *constants*. Stored code cannot
hold the address of a Python object, so the constants bring all those that it needs: the answers
that it may give, and then the classes that its arguments must have.
"""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

from gridarium.core.native.stored.signature import Signature, classes_in

OTHER_TYPES = object()
"""An entry's answer when the arguments are not of its signature. It has then done nothing."""
FAILED = object()
"""An entry's answer when the kernel has raised an error."""
ANSWERS = (None, False, True, OTHER_TYPES, FAILED)

_EntryFunction = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.py_object)


class Entry(NamedTuple):
    function: Callable[[tuple[Any, ...], tuple[object, ...]], Any]
    constants: tuple[object, ...]


def entry_at(address: int, signature: Signature) -> Entry:
    return Entry(_EntryFunction(address), (*ANSWERS, *classes_in(signature)))
