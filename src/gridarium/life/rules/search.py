"""Finding a small circuit for a rule. `circuit.py` says what a circuit is.

A wire is described by its **truth table**: the set of blocks for which it is 1, as an integer of
512 bits. So a gate's table is one operation on two integers, and the rule is itself a table.

To make a wanted table, look for a wire that has it, or for one gate on two wires. Failing that,
split the blocks in two by the value of an input: make the table for one half, and then a correction
for the other. Each half need only be right for its own blocks, so it is ever more likely that a
wire exists already. Life takes about five gates after the total, and a random rule about 150.
"""

import operator
import random
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

from gridarium.life.rules.circuit import (
    ALWAYS_WIRE,
    CELL_WIRES,
    CENTER_WIRE,
    FIRST_GATE_WIRE,
    NEVER_WIRE,
    TOTAL_WIRES,
    Circuit,
    Gate,
    Operation,
    inputs,
    summed,
    total,
)
from gridarium.life.rules.neighborhood import BLOCKS, OFFSETS, set_of
from gridarium.life.rules.rule import Rule

_EVERY_BLOCK = set_of(BLOCKS)
_GATES_OF_THE_TOTAL = 18
# The search starts again, with the inputs in another order, until it reaches either of these.
_MOST_ATTEMPTS = 40
_MOST_GATES_IN_ALL = 1000


@cache
def circuit_for(rule: Rule) -> Circuit:
    """The smallest circuit that several attempts find. It is the same one every time."""
    rng = random.Random(0)
    circuits = []
    sizes = []
    for attempt in range(_MOST_ATTEMPTS):
        # A rule that depends on more than counts may do better without the total.
        uses_total = attempt % 3 != 2
        search = _Search(_shuffled_inputs(uses_total, rng), rng)
        output = search.wire_for(rule.table, _EVERY_BLOCK)
        circuits.append(Circuit(tuple(search.gates), output))
        sizes.append(len(search.gates) + (_GATES_OF_THE_TOTAL if uses_total else 0))
        if sum(sizes) >= _MOST_GATES_IN_ALL:
            break
    return circuits[sizes.index(min(sizes))]


def _shuffled_inputs(uses_total: bool, rng: random.Random) -> list[int]:
    """The input wires for one attempt. The centre and the total come first, if they are used."""
    cells = rng.sample(CELL_WIRES, len(CELL_WIRES))
    if not uses_total:
        return cells
    counting = [CENTER_WIRE, *TOTAL_WIRES]
    return rng.sample(counting, len(counting)) + cells


@cache
def _input_tables() -> list[int]:
    """The truth table of each input wire."""
    cells = [set_of(block for block in BLOCKS if block & bit) for bit in OFFSETS]
    rows = [summed(*cells[0:3]), summed(*cells[3:6]), summed(*cells[6:9])]
    return inputs(rows, total(*rows))


class _Search:
    """One attempt at a circuit, which adds to `gates` as it goes."""

    def __init__(self, order: list[int], rng: random.Random) -> None:
        """`order` has the input wires that may be used, in the order in which to split on them."""
        self.gates: list[Gate] = []
        self._order = order
        self._rng = rng
        self._tables = {wire: _input_tables()[wire] for wire in (NEVER_WIRE, ALWAYS_WIRE, *order)}

    def wire_for(self, table: int, blocks: int) -> int:
        """A wire, old or new, that agrees with `table` on a set of blocks."""
        wanted = table & blocks
        # Of the wires that are alike on these blocks, the earliest is entered last and so is kept.
        known = {each & blocks: wire for wire, each in reversed(self._tables.items())}
        if wanted in known:
            return known[wanted]
        if gate := _single_gate_for(wanted, known):
            return self._add_gate(*gate)
        return self._wire_by_halves(wanted, blocks)

    def _wire_by_halves(self, wanted: int, blocks: int) -> int:
        """A wire that is made for half of the blocks, and then corrected for the other half."""
        splitter = next(wire for wire in self._order if self._varies(wire, blocks))
        # The second half is either where the splitter is 1, or where it is 0.
        in_second_half = self._rng.choice([operator.and_, _and_not])
        second_half = in_second_half(blocks, self._tables[splitter])
        first_half = blocks ^ second_half

        draft = self.wire_for(wanted, first_half)
        mistakes = wanted ^ self._tables[draft]
        correction = self.wire_for(mistakes, second_half)
        if correction == NEVER_WIRE:
            return draft
        confined_correction = self._add_gate(in_second_half, correction, splitter)
        return self._add_gate(operator.xor, draft, confined_correction)

    def _varies(self, wire: int, blocks: int) -> bool:
        """Whether a wire is 1 for some of the blocks, and 0 for others."""
        return (self._tables[wire] & blocks) not in (0, blocks)

    def _add_gate(self, operation: Operation, a: int, b: int) -> int:
        """The wire for an operation on two others. No gate is added if it equals one of them."""
        table = operation(self._tables[a], self._tables[b])
        if table == self._tables[a]:
            return a
        if table == self._tables[b]:
            return b
        wire = FIRST_GATE_WIRE + len(self.gates)
        self.gates.append(Gate(operation, a, b))
        self._tables[wire] = table
        return wire


def _single_gate_for(wanted: int, known: dict[int, int]) -> Gate | None:
    """A gate that makes the wanted table, if there is one. `known` has the wire for each table."""
    for table, wire in known.items():
        partner = table ^ wanted
        if partner in known:
            return Gate(operator.xor, wire, known[partner])

    supersets = [table for table in known if (table & wanted) == wanted]
    subsets = [table for table in known if (table & wanted) == table]
    disjoint = [table for table in known if (table & wanted) == 0]
    candidates: dict[Operation, Iterable[tuple[int, int]]] = {
        operator.and_: product(supersets, supersets),
        operator.or_: product(subsets, subsets),
        _and_not: product(supersets, disjoint),
    }
    for operation, pairs in candidates.items():
        for a, b in pairs:
            if operation(a, b) == wanted:
                return Gate(operation, known[a], known[b])
    return None


def _and_not(a: Any, b: Any) -> Any:
    return a & ~b
