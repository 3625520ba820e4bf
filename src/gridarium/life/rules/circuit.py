"""Any rule as a logic circuit, which AND, OR and XOR run for every bit of a word at once.

A circuit's values travel on numbered **wires**. The first wires are its inputs: the nine cells of a
block, and their total, 0 to 9, with each binary digit on a wire of its own. The total is added as
hardware does it: first along a row, and then three such rows. Each **gate** reads two earlier
wires, and makes the next.

`search.py` finds the gates for a rule, and `routines.py` turns the circuit into machine code.
"""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

Bits = TypeVar("Bits", bound=Any)
"""Anything that takes `&`, `|`, `^` and `~`: a truth table, or a register of machine code."""
Operation = Callable[[Any, Any], Any]

# The numbers of the input wires, in the order in which `inputs` lists them.
CELL_WIRES = range(9)
CENTER_WIRE = 4
TOTAL_WIRES = range(9, 13)
NEVER_WIRE = 13
ALWAYS_WIRE = 14
FIRST_GATE_WIRE = 15

_GATES_OF_THE_TOTAL = 18


class Row(NamedTuple, Generic[Bits]):
    """Cells with their left and right neighbours, and the two binary digits of the three's sum."""

    left: Bits
    cells: Bits
    right: Bits
    ones: Bits
    twos: Bits


class Gate(NamedTuple):
    """An operation, and the numbers of the two wires that it reads."""

    operation: Operation
    a: int
    b: int


class Circuit(NamedTuple):
    """The gates of a rule in order, and the number of the wire that has the cell's next state."""

    gates: tuple[Gate, ...]
    output: int

    @property
    def size(self) -> int:
        """How many gates it takes to run, with those of the total if it reads that."""
        wires_read = {self.output}.union(*((gate.a, gate.b) for gate in self.gates))
        reads_total = not wires_read.isdisjoint(TOTAL_WIRES)
        return len(self.gates) + (_GATES_OF_THE_TOTAL if reads_total else 0)

    def run(self, inputs: list[Bits]) -> Bits:
        """The value of the output wire, given those of the input wires."""
        wires = list(inputs)
        for operation, a, b in self.gates:
            wires.append(operation(wires[a], wires[b]))
        return wires[self.output]


def summed(left: Bits, cells: Bits, right: Bits) -> Row[Bits]:
    """The `Row` of these cells and their neighbours."""
    ones, twos = _add(left, cells, right)
    return Row(left, cells, right, ones, twos)


def total(a: Row[Bits], b: Row[Bits], c: Row[Bits]) -> list[Bits]:
    """The four binary digits of three rows' sum, lowest first.

    `a` and `b` are added first, so the compiler does that once for two totals that share them.
    """
    ones, carried_twos = _add(a.ones, b.ones, c.ones)
    twos, fours = _add(a.twos, b.twos, c.twos)
    carried_fours = twos & carried_twos
    return [ones, twos ^ carried_twos, fours ^ carried_fours, fours & carried_fours]


def inputs(rows: Sequence[Row[Bits]], digits: list[Bits]) -> list[Bits]:
    """The values of the input wires, from the three rows of a block and their `total`."""
    cells = []
    for row in rows:
        cells += [row.left, row.cells, row.right]
    never = digits[0] ^ digits[0]
    always = ~never
    return [*cells, *digits, never, always]


def _add(a: Bits, b: Bits, c: Bits) -> tuple[Bits, Bits]:
    """The low and the high binary digit of a + b + c."""
    differ = a ^ b
    low = differ ^ c
    high = (a & b) | (differ & c)
    return low, high
