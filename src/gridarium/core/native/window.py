"""Sixty-four neighbouring items of an array, examined at once.

In a kernel, `window(cells, at) & FLAG == FLAG` is a word whose bit i answers for `cells[at + i]`.
So a test such as `can_enter`, written for one cell, also picks out a row's movers in a few vector
instructions, and the cells that stay put cost almost nothing. LLVM maps the vectors to whatever
the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

from gridarium.core.native.emitting import broadcast, check_index

WINDOW = 64

_INLINED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _WindowType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        super().__init__(f"Window({item})")
        self.item = item


register_model(_WindowType)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, ir.VectorType(ir.IntType(kind.item.bitwidth), WINDOW)
    )
)


def _load(typing: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, arguments: Any) -> Any:
        items, at = context.make_array(array)(context, builder, arguments[0]), arguments[1]
        for index in (at, builder.add(at, at.type(WINDOW - 1))):
            check_index(context, builder, index, items.nitems)
        pointer = context.get_value_type(kinds.return_type).as_pointer()
        return builder.load(builder.bitcast(builder.gep(items.data, [at]), pointer), align=1)

    return _WindowType(array.dtype)(array, types.int64), emit


window: Callable[[NDArray[Any], int], Any] = intrinsic(_load)
"""The items of a flat, unsigned array from an index on. It takes `&`, `==`, `!=` and `>`."""


def _define_operator(symbol: Callable[[Any, Any], Any], comparison: str | None) -> None:
    """A plain number on the right applies to every item."""

    def typed(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            a, b = arguments
            if right != left:
                b = broadcast(builder, context.cast(builder, b, right, left.item), WINDOW)
            if comparison is None:
                return builder.and_(a, b)
            return builder.bitcast(builder.icmp_unsigned(comparison, a, b), ir.IntType(WINDOW))

        return (types.uint64 if comparison else left)(left, right), emit

    apply = intrinsic(typed)
    overload(symbol, jit_options=_INLINED)(
        lambda a, b: (lambda a, b: apply(a, b)) if isinstance(a, _WindowType) else None
    )


_define_operator(operator.and_, None)
_define_operator(operator.eq, "==")
_define_operator(operator.ne, "!=")
_define_operator(operator.gt, ">")
