"""Single precision, in which the engine keeps its wind and works out its flows of heat.

A sum or a product that is rounded to it afterwards is the same as one worked out in it.
"""

from ctypes import c_float


def single(number):
    """The nearest 32-bit float."""
    return c_float(number).value
