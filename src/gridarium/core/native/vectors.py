"""The sizes of our vectors, and the instructions on them that intrinsics and routines share."""

from typing import Any

from llvmlite import ir

WORD_BYTES = 8
LANES = 4
"""The words in a vector of `lanes.py`. Data is laid out by it, so it is the same everywhere."""
WINDOW = 64
"""The items in a vector of `window.py`."""

_INDEX = ir.IntType(32)


def broadcast(builder: Any, item: Any, count: int) -> Any:
    """A vector that holds `count` copies of an item."""
    zeros = ir.VectorType(item.type, count)(None)
    in_first_place = builder.insert_element(zeros, item, _INDEX(0))
    always_the_first = ir.VectorType(_INDEX, count)(None)
    return builder.shuffle_vector(in_first_place, in_first_place, always_the_first)


def has_any_bit(builder: Any, vector: Any) -> Any:
    """A truth value that says whether any bit of a vector is set."""
    bits = vector.type.count * vector.type.element.width
    as_one_number = builder.bitcast(vector, ir.IntType(bits))
    return builder.icmp_unsigned("!=", as_one_number, as_one_number.type(0))
