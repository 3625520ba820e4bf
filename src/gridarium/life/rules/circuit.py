"""Any rule as a logic circuit, which AND, OR and XOR run for every bit of a word at once.

**The inputs** are the nine cells of a block and their total, 0 to 9, with each binary digit on a
wire of its own. It is added as hardware does: first along a row, and then three such rows.

**The gates** are found by search. A wire is described by its truth table, 512 bits that give its
value for each block, so a gate's table is one operation on two integers. To make a wanted table,
look for a wire that has it, or one gate on two wires. Failing that, split on an input: make the
table where the input is 0, and then a correction for where it is 1. Each half need only be right
for its own blocks, so it is ever more likely that a wire exists already. Life takes about five
gates after the total, and a rule drawn at random about 150.
"""

import operator
import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

from gridarium.life.rules.neighborhood import BLOCKS, OFFSETS
from gridarium.life.rules.rule import Rule

Bits = TypeVar("Bits", bound=Any)
"""Anything that takes `&`, `|`, `^` and `~`: a truth table here, a register in `routines.py`."""
Operation = Callable[[Any, Any], Any]

_EVERY_BLOCK = 2 ** len(BLOCKS) - 1
_CELLS, _DIGITS, _CENTER, _NEVER, _ALWAYS = range(9), range(9, 13), 4, 13, 14  # as in `inputs`
_GATES_OF_THE_TOTAL = 18
_GATES_TRIED = 1000  # The search starts again in other orders until it has made this many.
_MOST_ORDERS = 40


class Row(NamedTuple, Generic[Bits]):
    """Cells with their left and right neighbours, and the two digits of the three's sum."""

    left: Bits
    cells: Bits
    right: Bits
    one: Bits
    two: Bits


class Gate(NamedTuple):
    """It reads two earlier wires, by number, and makes the next."""

    operation: Operation
    a: int
    b: int


class Circuit(NamedTuple):
    gates: tuple[Gate, ...]
    output: int

    def run(self, inputs: list[Bits]) -> Bits:
        wires = list(inputs)
        for operation, a, b in self.gates:
            wires.append(operation(wires[a], wires[b]))
        return wires[self.output]


def summed(left: Bits, cells: Bits, right: Bits) -> Row[Bits]:
    return Row(left, cells, right, *_add(left, cells, right))


def total(a: Row[Bits], b: Row[Bits], c: Row[Bits]) -> list[Bits]:
    """The digits of three rows' sum, lowest first. Two totals with one `a` and `b` share work."""
    pair_two, pair_four = _add(a.two, b.two, a.one & b.one)
    pair_one = a.one ^ b.one
    two, carry = _add(pair_two, c.two, pair_one & c.one)
    return [pair_one ^ c.one, two, pair_four ^ carry, pair_four & carry]


def inputs(rows: Sequence[Row[Bits]], digits: list[Bits]) -> list[Bits]:
    """A circuit's first wires, from the three rows of a block and their `total`."""
    never = digits[0] ^ digits[0]
    return [*(cell for row in rows for cell in row[:3]), *digits, never, ~never]


def _add(a: Bits, b: Bits, c: Bits) -> tuple[Bits, Bits]:
    """The two digits of a + b + c."""
    odd = a ^ b
    return odd ^ c, a & b | odd & c


def _and_not(a: Bits, b: Bits) -> Any:
    return a & ~b


@cache
def circuit_for(rule: Rule) -> Circuit:
    """The smallest of several tries, which split on the inputs in different orders."""
    shuffle = random.Random(0)
    best: list[tuple[int, Circuit]] = []
    while len(best) < _MOST_ORDERS and sum(size for size, _ in best) < _GATES_TRIED:
        cells = shuffle.sample(_CELLS, len(_CELLS))
        counted = shuffle.sample([_CENTER, *_DIGITS], 1 + len(_DIGITS)) if len(best) % 3 < 2 else []
        search = _Search([*counted, *cells], shuffle)
        output = search.wire_for(rule.table, _EVERY_BLOCK)
        size = len(search.gates) + (_GATES_OF_THE_TOTAL if counted else 0)
        best.append((size, Circuit(tuple(search.gates), output)))
    return min(best, key=operator.itemgetter(0))[1]


@cache
def _input_tables() -> list[int]:
    cells = [sum(1 << block for block in BLOCKS if block & bit) for bit in OFFSETS]
    rows = [summed(*cells[first : first + 3]) for first in (0, 3, 6)]
    return inputs(rows, total(*rows))


class _Search:
    def __init__(self, order: list[int], shuffle: random.Random) -> None:
        """`order` has the inputs that may be used, in the order in which to split on them."""
        self.gates: list[Gate] = []
        self._order, self._shuffle = order, shuffle
        self._tables = {wire: _input_tables()[wire] for wire in (_NEVER, _ALWAYS, *order)}

    def wire_for(self, table: int, blocks: int) -> int:
        """A wire that agrees with `table` on `blocks`."""
        wanted = table & blocks
        known = {each & blocks: wire for wire, each in reversed(self._tables.items())}
        if wanted in known:
            return known[wanted]
        if gate := _one_gate(wanted, known):
            return self._wire(*gate)

        split = next(wire for wire in self._order if self._tables[wire] & blocks not in (0, blocks))
        within = self._shuffle.choice([operator.and_, _and_not])
        second_half = within(blocks, self._tables[split])
        first = self.wire_for(wanted, blocks ^ second_half)
        correction = self.wire_for(wanted ^ self._tables[first], second_half)
        if correction == _NEVER:
            return first
        return self._wire(operator.xor, first, self._wire(within, correction, split))

    def _wire(self, operation: Operation, a: int, b: int) -> int:
        table = operation(self._tables[a], self._tables[b])
        if table in (self._tables[a], self._tables[b]):
            return a if table == self._tables[a] else b
        wire = _ALWAYS + 1 + len(self.gates)
        self.gates.append(Gate(operation, a, b))
        self._tables[wire] = table
        return wire


def _one_gate(wanted: int, known: dict[int, int]) -> Gate | None:
    """`known` has the wire for each table."""
    for table, wire in known.items():
        if table ^ wanted in known:
            return Gate(operator.xor, wire, known[table ^ wanted])
    more = [table for table in known if table & wanted == wanted]
    less = [table for table in known if table & wanted == table]
    apart = [table for table in known if not table & wanted]
    for operation, firsts, seconds in (
        (operator.and_, more, more),
        (operator.or_, less, less),
        (_and_not, more, apart),
    ):
        for a, b in product(firsts, seconds):
            if operation(a, b) == wanted:
                return Gate(operation, known[a], known[b])
    return None
