"""The instructions of the intrinsics in `native/routine.py`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from gridarium.core.native.compiler.intrinsics.emitting import check_index

_INTEGER = ir.IntType(64)


def call(typing: Any, routine: Any, operands: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [_INTEGER] * len(operands))
        function = builder.inttoptr(arguments[0], kind.as_pointer())
        builder.call(function, cgutils.unpack_tuple(builder, arguments[1]))

    return types.void(types.int64, types.UniTuple(types.int64, len(operands))), emit


def address(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items = context.make_array(array)(context, builder, arguments[0])
        row = arguments[1]
        check_index(context, builder, row, builder.extract_value(items.shape, 0))
        offset = builder.mul(row, builder.extract_value(items.strides, 0))
        return builder.add(builder.ptrtoint(items.data, _INTEGER), offset)

    return types.int64(array, types.int64), emit
