"""The function through which Python calls a stored kernel.

Numba's own wrapper needs Numba to be loaded, so we write one that needs only Python's stable C
interface and the first fields of a NumPy array. `stored/calling.py` is Python's side of it. In
Python, it would read:

    def entry(arguments, constants):
        if the arguments are not of this entry's signature:
            return OTHER_TYPES
        with the GIL released:
            status, result = kernel(*arguments)
        return FAILED if status is an error else result
"""

import itertools
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils

from gridarium.core.native.stored.calling import ANSWERS, FAILED, OTHER_TYPES
from gridarium.core.native.stored.linking import ENTRY
from gridarium.core.native.stored.signature import Array, Group, Number, Signature

_POINTER = cgutils.voidptr_t
_INT = ir.IntType(32)
_LONG = ir.IntType(64)

# These are the offsets in bytes of the fields that we read. C extensions are compiled with the same
# ones, so they are fixed for as long as NumPy 2 lasts.
_OBJECT_CLASS = 8
_ARRAY_DATA = 16
_ARRAY_RANK = 24
_ARRAY_SHAPE = 32
_ARRAY_STRIDES = 40
_ARRAY_DTYPE = 56
_ARRAY_FLAGS = 64

_BY_ROWS = 0x1
_BY_COLUMNS = 0x2
_WRITABLE = 0x400

_IS_EQUAL = 2  # This is Py_EQ, for PyObject_RichCompareBool.


def numba_type(signature: Signature) -> Any:
    match signature:
        case Number(kind):
            return from_dtype(np.dtype(kind))
        case Array(dtype, rank, layout, is_writable):
            return types.Array(from_dtype(dtype), rank, layout, readonly=not is_writable)
        case Group(kind, _, members):
            return types.BaseTuple.from_types([numba_type(each) for each in members], kind)


def write_entry(module: Any, compiled: Any, signature: Group) -> None:
    """Add to a module the entry of a kernel that Numba has compiled for this signature."""
    _EntryWriter(module, compiled.target_context).write(compiled, signature)


class _EntryWriter:
    def __init__(self, module: Any, context: Any) -> None:
        self._context = context
        function = ir.Function(module, ir.FunctionType(_POINTER, [_POINTER, _POINTER]), ENTRY)
        self._arguments, self._constants = function.args
        self._builder = ir.IRBuilder(function.append_basic_block())
        self._other_types = function.append_basic_block()
        self._class_numbers = itertools.count(len(ANSWERS))

    def write(self, compiled: Any, signature: Group) -> None:
        builder = self._builder
        arguments = self._members(self._arguments, signature)
        kernel = self._context.declare_function(builder.module, compiled.fndesc)
        kernel.attributes.clear()  # They belong to its definition, in Numba's module.
        result_type = compiled.signature.return_type

        thread = self._python("PyEval_SaveThread", _POINTER)
        status, result = self._context.call_conv.call_function(
            builder, kernel, result_type, compiled.signature.args, arguments
        )
        self._python("PyEval_RestoreThread", ir.VoidType(), thread)
        with builder.if_then(status.is_error):
            builder.ret(self._answer(FAILED))
        builder.ret(self._boxed(result, types.unliteral(result_type)))

        builder.position_at_end(self._other_types)
        builder.ret(self._answer(OTHER_TYPES))

    # From Python's objects to the kernel's values

    def _unboxed(self, value: Any, signature: Signature) -> Any:
        match signature:
            case Number():
                return self._number(value, signature)
            case Array():
                return self._array(value, signature)
            case Group():
                members = self._members(value, signature)
                return self._context.make_tuple(self._builder, numba_type(signature), members)

    def _members(self, group: Any, signature: Group) -> list[Any]:
        self._require_class(group)
        self._require(self._python("PyTuple_Size", _LONG, group), _LONG(len(signature.members)))
        return [
            self._unboxed(self._python("PyTuple_GetItem", _POINTER, group, _LONG(index)), member)
            for index, member in enumerate(signature.members)
        ]

    def _number(self, number: Any, signature: Number) -> Any:
        found = self._field(number, _OBJECT_CLASS)
        is_numpys = self._builder.icmp_unsigned("==", found, self._next_class())
        is_pythons = self._builder.icmp_unsigned("==", found, self._next_class())
        self._require(self._builder.or_(is_numpys, is_pythons), cgutils.true_bit)
        wanted = numba_type(signature)
        if signature.kind is np.int64:  # It may be one of Python's, and too large.
            overflow = cgutils.alloca_once(self._builder, _INT)
            value = self._python("PyLong_AsLongLongAndOverflow", _LONG, number, overflow)
            self._require(self._builder.load(overflow), _INT(0))
            return value
        if isinstance(wanted, types.Boolean):
            truth = self._python("PyObject_IsTrue", _INT, number)
            return cgutils.is_not_null(self._builder, truth)
        if isinstance(wanted, types.Float):
            real = self._python("PyFloat_AsDouble", ir.DoubleType(), number)
            return self._converted(real, types.float64, wanted)
        bits = self._python("PyLong_AsUnsignedLongLongMask", _LONG, number)
        return self._converted(bits, types.uint64, wanted)

    def _array(self, array: Any, signature: Array) -> Any:
        self._require_class(array)
        dtype = self._field(array, _ARRAY_DTYPE)
        is_equal = self._python(
            "PyObject_RichCompareBool", _INT, dtype, self._next_class(), _INT(_IS_EQUAL)
        )
        self._require(is_equal, _INT(1))
        self._require(self._field(array, _ARRAY_RANK, _INT), _INT(signature.rank))
        looked_at, expected = _flags_of(signature)
        flags = self._field(array, _ARRAY_FLAGS, _INT)
        self._require(self._builder.and_(flags, _INT(looked_at)), _INT(expected))

        def per_axis(offset: int) -> list[Any]:
            numbers = self._field(array, offset)
            return [self._field(numbers, 8 * axis, _LONG) for axis in range(signature.rank)]

        unboxed = self._context.make_array(numba_type(signature))(self._context, self._builder)
        self._context.populate_array(
            unboxed,
            data=self._builder.bitcast(self._field(array, _ARRAY_DATA), unboxed.data.type),
            shape=per_axis(_ARRAY_SHAPE),
            strides=per_axis(_ARRAY_STRIDES),
            itemsize=signature.dtype.itemsize,
            meminfo=None,
        )
        return unboxed._getvalue()

    def _require_class(self, value: Any) -> None:
        self._require(self._field(value, _OBJECT_CLASS), self._next_class())

    def _next_class(self) -> Any:
        return self._constant(next(self._class_numbers))

    def _require(self, found: Any, expected: Any) -> None:
        """Go on only if the two values are the same, and otherwise answer OTHER_TYPES."""
        rest = self._builder.append_basic_block()
        holds = self._builder.icmp_unsigned("==", found, expected)
        self._builder.cbranch(holds, rest, self._other_types)
        self._builder.position_at_end(rest)

    # From the kernel's result to a Python object

    def _boxed(self, value: Any, kind: Any) -> Any:
        if kind == types.none:
            return self._answer(None)
        if isinstance(kind, types.Boolean):
            true, false = self._constant(ANSWERS.index(True)), self._constant(ANSWERS.index(False))
            return self._new_reference(self._builder.select(value, true, false))
        if isinstance(kind, types.Float):
            wide = self._converted(value, kind, types.float64)
            return self._python("PyFloat_FromDouble", _POINTER, wide)
        if isinstance(kind, types.Integer):
            maker = "PyLong_FromLongLong" if kind.signed else "PyLong_FromUnsignedLongLong"
            return self._python(maker, _POINTER, self._converted(value, kind, types.int64))
        if isinstance(kind, types.BaseAnonymousTuple):
            group = self._python("PyTuple_New", _POINTER, _LONG(len(kind)))
            for index, member in enumerate(kind):
                boxed = self._boxed(self._builder.extract_value(value, index), member)
                self._python("PyTuple_SetItem", _INT, group, _LONG(index), boxed)
            return group
        raise TypeError(f"a kernel may give numbers and plain tuples of them, not {kind}")

    def _answer(self, answer: object) -> Any:
        return self._new_reference(self._constant(ANSWERS.index(answer)))

    def _new_reference(self, value: Any) -> Any:
        self._python("Py_IncRef", ir.VoidType(), value)
        return value

    # Single instructions

    def _constant(self, index: int) -> Any:
        return self._python("PyTuple_GetItem", _POINTER, self._constants, _LONG(index))

    def _converted(self, value: Any, found: Any, wanted: Any) -> Any:
        return self._context.cast(self._builder, value, found, wanted)

    def _field(self, address: Any, offset: int, kind: Any = _POINTER) -> Any:
        place = self._builder.gep(address, [_LONG(offset)])
        return self._builder.load(self._builder.bitcast(place, kind.as_pointer()))

    def _python(self, name: str, result: Any, *arguments: Any) -> Any:
        """Call a function of Python's C interface."""
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self._builder.module, kind, name)
        return self._builder.call(function, arguments)


def _flags_of(array: Array) -> tuple[int, int]:
    """The flags that tell such an array from others, and the values that those flags must have."""
    looked_at = _WRITABLE | _BY_ROWS
    if array.layout != "C":  # An array of one row lies both ways, and counts as by rows.
        looked_at |= _BY_COLUMNS
    expected = {"C": _BY_ROWS, "F": _BY_COLUMNS, "A": 0}[array.layout]
    if array.is_writable:
        expected |= _WRITABLE
    return looked_at, expected
