"""A circuit while it is being made, with the truth table of each wire.

A wire's **truth table** is the set of blocks for which it is 1, as an integer of 512 bits. So a
gate's table is one operation on two integers, and a rule is itself a table.
"""

import operator
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from gridarium.life.rules.circuit import (
    ALWAYS_WIRE,
    FIRST_GATE_WIRE,
    NEVER_WIRE,
    Circuit,
    Gate,
    Operation,
    inputs,
    summed,
    total,
)
from gridarium.life.rules.neighborhood import BLOCKS, OFFSETS, set_of


class Wiring:
    """The gates so far, of which the finished circuit keeps only those that it needs."""

    def __init__(self, input_wires: Iterable[int]) -> None:
        """Begin with no gates, and with only the input wires that may be used."""
        self.tables = {
            wire: _input_tables()[wire] for wire in (NEVER_WIRE, ALWAYS_WIRE, *input_wires)
        }
        self._gates: dict[int, Gate] = {}

    def add_gate(self, operation: Operation, a: int, b: int) -> int:
        """The wire for an operation on two others. No gate is added if it equals one of them."""
        table = operation(self.tables[a], self.tables[b])
        if table == self.tables[a]:
            return a
        if table == self.tables[b]:
            return b
        wire = FIRST_GATE_WIRE + len(self._gates)
        self._gates[wire] = Gate(operation, a, b)
        self.tables[wire] = table
        return wire

    def circuit(self, output: int) -> Circuit:
        """The circuit of the gates that `output` depends on."""
        new_numbers = {wire: wire for wire in range(FIRST_GATE_WIRE)}
        kept: list[Gate] = []

        def keep(wire: int) -> int:
            """Keep a wire's gate after those that it reads, and return the wire's new number."""
            if wire not in new_numbers:
                operation, a, b = self._gates[wire]
                gate = Gate(operation, keep(a), keep(b))
                new_numbers[wire] = FIRST_GATE_WIRE + len(kept)
                kept.append(gate)
            return new_numbers[wire]

        new_output = keep(output)
        return Circuit(tuple(kept), new_output)


class Wire(NamedTuple):
    """A wire on which `&`, `|` and `^` add gates, so that they can be written as formulas."""

    wiring: Wiring
    number: int

    def __and__(self, other: "Wire") -> "Wire":
        return self._joined(operator.and_, other)

    def __or__(self, other: "Wire") -> "Wire":
        return self._joined(operator.or_, other)

    def __xor__(self, other: "Wire") -> "Wire":
        return self._joined(operator.xor, other)

    def _joined(self, operation: Operation, other: "Wire") -> "Wire":
        return Wire(self.wiring, self.wiring.add_gate(operation, self.number, other.number))


@cache
def _input_tables() -> list[int]:
    """The truth table of each input wire."""
    cells = [set_of(block for block in BLOCKS if block & bit) for bit in OFFSETS]
    rows = [summed(*cells[0:3]), summed(*cells[3:6]), summed(*cells[6:9])]
    return inputs(rows, total(*rows))
