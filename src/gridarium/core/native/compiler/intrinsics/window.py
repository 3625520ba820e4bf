"""The instructions of the intrinsics in `native/window.py`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from gridarium.core.native.compiler.intrinsics.emitting import (
    check_index,
    define_operator,
    store_as,
)
from gridarium.core.native.vectors import WINDOW, broadcast


class _WindowType(types.Type):  # type: ignore[misc]
    """Numba's type for a window whose items are of the type `item`."""

    def __init__(self, item: Any) -> None:
        super().__init__(f"Window({item})")
        self.item = item


store_as(_WindowType, lambda kind: ir.VectorType(ir.IntType(kind.item.bitwidth), WINDOW))


def window(typing: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items = context.make_array(array)(context, builder, arguments[0])
        first = arguments[1]
        last = builder.add(first, first.type(WINDOW - 1))
        check_index(context, builder, first, items.nitems)
        check_index(context, builder, last, items.nitems)
        vector = context.get_value_type(signature.return_type)
        pointer = builder.bitcast(builder.gep(items.data, [first]), vector.as_pointer())
        return builder.load(pointer, align=1)

    return _WindowType(array.dtype)(array, types.int64), emit


def _define_for_windows(symbol: Callable[[Any, Any], Any], comparison: str | None) -> None:
    """Give windows a comparison, which makes a word of answers; or, with None, their `&`.

    The right side is another window, or a plain number that applies to every item.
    """

    def operation(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            items, others = arguments
            if right != left:
                number = context.cast(builder, others, right, left.item)
                others = broadcast(builder, number, WINDOW)
            if comparison is None:
                return builder.and_(items, others)
            answers = builder.icmp_unsigned(comparison, items, others)
            return builder.bitcast(answers, ir.IntType(WINDOW))

        result = left if comparison is None else types.uint64
        return result(left, right), emit

    define_operator(symbol, _WindowType, operation)


_define_for_windows(operator.and_, None)
_define_for_windows(operator.eq, "==")
_define_for_windows(operator.ne, "!=")
_define_for_windows(operator.gt, ">")
