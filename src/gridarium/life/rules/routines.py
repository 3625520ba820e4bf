"""A rule's circuit as machine code, in the three shapes that the engines call for.

All three walk down rows of cells, a vector to a row, so that the rows above and below are simply
the vectors before and after. The left and right neighbours come from shifting each word by a bit.
"""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial

from gridarium.core.native.lanes import LANES
from gridarium.core.native.routine import VECTOR_BYTES, Code, Value, compile_routine
from gridarium.life.rules.circuit import Circuit, Row, circuit_for, inputs, summed, total
from gridarium.life.rules.rule import Rule

TILE_VECTORS = 16
TILE_MARGIN = 8
"""The cells on each side of a tile's 64 that are its neighbours', and so its most generations."""

_GATES_WORTH_SKIPPING = 40
_ROW_PARTS = len(Row._fields)


@cache
def strip_routine(rule: Rule) -> int:
    """(west, here, east, on_grid, out, rows, west_edge, own_edge): one generation of a strip.

    The first five are addresses of row 0, and the rows before and after are read too. `rows` is
    even. An edge is the bit at which that strip's cells end.
    """
    return compile_routine(partial(_write_strip, circuit_for(rule)), 8)


@cache
def leaves_routine(rule: Rule) -> int:
    """(nw, ne, sw, se, out, generations): the middle of four leaves, up to 8 generations later."""
    return compile_routine(partial(_write_leaves, circuit_for(rule)), 6)


@cache
def tile_routine(rule: Rule) -> int:
    """(tile, generations): advance a tile of `plane/tiles.py` in place, and clear its margin."""
    return compile_routine(partial(_write_tile, circuit_for(rule)), 2)


def _write_strip(circuit: Circuit, code: Code, *arguments: Value) -> None:
    west, here, east, on_grid, out, rows, west_edge, own_edge = arguments
    inside = ~(code.vector(*[-2] * LANES) << own_edge)

    def read(y: Value | int) -> Row[Value]:
        cells = here[y]
        return summed(cells << 1 | west[y] >> west_edge, cells, cells >> 1 | east[y] << own_edge)

    def write(y: Value, cells: Value) -> None:
        out[y] = cells & inside & on_grid[y]

    _walk(circuit, code, rows, read, write, skips_empty=False)


def _write_leaves(circuit: Circuit, code: Code, *arguments: Value) -> None:
    """32 rows of 4 bytes make four vectors, and vector k holds rows k, k + 4, k + 8 and so on."""
    *leaves, out, generations = arguments

    def byte_of_leaves(y: int, x: int) -> int:
        return (y // 16 * 2 + x // 2) * VECTOR_BYTES + y % 16 * 2 + x % 2

    def byte_of_square(y: int, x: int) -> int:
        return y % 4 * VECTOR_BYTES + y // 4 * 4 + x

    cells = [leaf[0] for leaf in leaves]
    square = [
        code.pick_bytes(cells, (byte_of_leaves(y, x) for y in range(k, 32, 4) for x in range(4)))
        for k in range(4)
    ]
    later = _advance_square(circuit, code, square, generations)
    out[0] = code.pick_bytes(later, (byte_of_square(y, x) for y in range(8, 24) for x in (1, 2)))


def _write_tile(circuit: Circuit, code: Code, tile: Value, generations: Value) -> None:
    own = (2**64 - 1) >> 2 * TILE_MARGIN << TILE_MARGIN
    square = [tile[k] for k in range(TILE_VECTORS)]
    for k, cells in enumerate(_advance_square(circuit, code, square, generations)):
        tile[k] = cells & code.vector(own, own, own, 0)


def _advance_square(
    circuit: Circuit, code: Code, square: list[Value], generations: Value
) -> list[Value]:
    """For a square whose rows are dealt out to the vectors in turn, like cards.

    What follows the last vector is the first, moved along by a row. Nothing is done about the
    edges, so each generation spoils one more ring of cells.
    """
    count = len(square)
    row_bytes = {4: 4, TILE_VECTORS: 8}[count]
    rows = code.scratch(count + 2)  # with one before the first and one after the last

    def moved(cells: Value, by: int) -> Value:
        return code.pick_bytes([cells], ((i + by) % VECTOR_BYTES for i in range(VECTOR_BYTES)))

    def read(y: Value | int) -> Row[Value]:
        cells = rows[y + 1]
        return summed(cells << 1, cells, cells >> 1)

    def write(y: Value, cells: Value) -> None:
        rows[y + 1] = cells

    for k, cells in enumerate(square, 1):
        rows[k] = cells
    with code.loop(generations):
        rows[0], rows[count + 1] = moved(rows[count], -row_bytes), moved(rows[1], row_bytes)
        _walk(circuit, code, count, read, write, len(circuit.gates) > _GATES_WORTH_SKIPPING)
    return [rows[k + 1] for k in range(count)]


def _walk(
    circuit: Circuit,
    code: Code,
    count: Value | int,
    read: Callable[[Value | int], Row[Value]],
    write: Callable[[Value, Value], None],
    skips_empty: bool,
) -> None:
    """Step two rows at a time, since their blocks share two rows. Each row is read only once.

    In place, and if nothing is born of nothing, a row with no cell near it needs no work.
    """
    carried = code.scratch(2 * _ROW_PARTS)

    def carry(*rows: Row[Value]) -> None:
        for index, part in enumerate(part for row in rows for part in row):
            carried[index] = part

    def step(y: Value, rows: tuple[Row[Value], ...], digits: list[Value]) -> None:
        with (
            code.if_any(rows[0].cells | rows[1].cells | rows[2].cells)
            if skips_empty
            else nullcontext()
        ):
            write(y, circuit.run(inputs(rows, digits)))

    carry(read(-1), read(0))
    with code.loop(count, step=2) as y:
        parts = [carried[index] for index in range(2 * _ROW_PARTS)]
        above, upper = Row(*parts[:_ROW_PARTS]), Row(*parts[_ROW_PARTS:])
        lower = read(y + 1)
        step(y, (above, upper, lower), total(upper, lower, above))
        below = read(y + 2)
        step(y + 1, (upper, lower, below), total(upper, lower, below))
        carry(lower, below)
