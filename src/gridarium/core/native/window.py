"""Sixty-four neighbouring items of an array, examined at once.

In a kernel, `(window(cells, at) & FLAG) == FLAG` is a word whose bit i answers for `cells[at + i]`.
So a test such as `can_enter`, written for one cell, also picks out a row's movers in a few vector
instructions, and the cells that stay put cost almost nothing. LLVM maps the vectors to whatever
the processor has.
"""

from typing import Any

from numpy.typing import NDArray

from gridarium.core.native.kernel import intrinsic
from gridarium.core.native.vectors import WINDOW as WINDOW


@intrinsic
def window(array: NDArray[Any], start: int) -> Any:
    """The items of a flat, unsigned array from an index on. It takes `&`, `==`, `!=` and `>`."""
    raise NotImplementedError
