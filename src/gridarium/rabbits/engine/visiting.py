"""Visiting the cells that qualify for a phase, in a fresh random order.

A phase calls `mark` on each of the `inner_cells`, then `line_up`, and then `visit` for each place
in the line, which is the field's `queue`.
"""

from gridarium.core.native.bits import Word, prefetch, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.engine.animal import SLOTS_PER_CELL, Species
from gridarium.rabbits.engine.field import Field, animals_at, cell_at

_LOOK_AHEAD = 8


@inline
def inner_cells(field: Field) -> range:
    """The cells from the field's first to its last. The border cells among them never qualify."""
    first = cell_at(field, signed(0), signed(0))
    last = cell_at(field, field.width - 1, field.height - 1)
    return range(first, last + 1)


@inline
def mark(field: Field, cell: int, qualifies: bool) -> None:
    field.marks[Word(cell)] = qualifies


@inline
def gather(field: Field) -> int:
    """List the marked cells at the front of the queue, and return how many."""
    queue = field.queue
    count = signed(0)
    for cell in inner_cells(field):
        # To spare a branch, every cell is written, and the next overwrites one that is unmarked.
        queue[Word(count)] = cell
        count += field.marks[Word(cell)] & 1
    return count


@inline
def line_up(field: Field, key: Word) -> int:
    """Gather the marked cells, shuffle them, and return how many."""
    queue = field.queue
    count = gather(field)
    for last in range(count - 1, 0, -1):
        other = random_below(random_word(key, last), last + 1)
        queue[Word(last)], queue[Word(other)] = queue[Word(other)], queue[Word(last)]
    return count


@inline
def visit(field: Field, species: Species, place: int, count: int, key: Word) -> tuple[int, Word]:
    """The cell at this place in a line of `count`, and a key for the choices made there."""
    # On a large field a random cell is never in the cache, so ask now for one that comes later.
    later_place = min(place + _LOOK_AHEAD, count - 1)
    later_cell = signed(field.queue[Word(later_place)])
    cells = field.crowd.size
    first_slots = species.number * SLOTS_PER_CELL * cells
    for row in range(-1, 2):
        nearby = later_cell + (row * field.stride)
        prefetch(field.crowd, nearby)
        prefetch(field.grass, nearby)
        prefetch(field.slots, first_slots + nearby)
        prefetch(field.slots, first_slots + cells + nearby)

    cell = signed(field.queue[Word(place)])
    return cell, random_word(~key, cell)  # The shuffle has used the numbers of `key` itself.


@inline
def in_random_order(field: Field, number: int, cell: int, key: Word) -> tuple[int, int]:
    """What is in a cell's two slots for one species, in the order that a coin decides."""
    one, other = animals_at(field, number, cell)
    is_heads = random_below(random_word(key, cell), 2) == 1
    return (one, other) if is_heads else (other, one)
