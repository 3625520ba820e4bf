"""Visiting the cells that qualify for a phase, in a fresh random order.

A phase calls `mark` on each of the `inner_cells`, then `line_up`, and then `visit` for each place
in the line. The marks and the line share one array, the field's `queue`.
"""

from gridarium.core.native.bits import Word, prefetch, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.animal import Species
from gridarium.rabbits.field import Field, cell_at

_LOOK_AHEAD = 8


@inline
def inner_cells(field: Field) -> range:
    """The cells from the field's first to its last. The border cells among them never qualify."""
    first = cell_at(field, signed(0), signed(0))
    last = cell_at(field, field.width - 1, field.height - 1)
    return range(first, last + 1)


@inline
def mark(field: Field, cell: int, qualifies: bool) -> None:
    field.queue[Word(cell)] = qualifies


@inline
def line_up(field: Field, key: Word) -> int:
    """Gather the marked cells at the front of the queue, shuffle them, and return how many."""
    queue = field.queue
    count = signed(0)
    for cell in inner_cells(field):
        # To spare a branch, every cell is written, and the next overwrites one that is unmarked.
        # The line always ends short of the marks that are still to be read.
        queue[Word(count)] = cell
        count += queue[Word(cell)]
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
    second_slots = field.crowd.size
    for row in range(-1, 2):
        nearby = later_cell + (row * field.stride)
        prefetch(field.crowd, nearby)
        prefetch(field.grass, nearby)
        prefetch(species.slots, nearby)
        prefetch(species.slots, second_slots + nearby)

    cell = signed(field.queue[Word(place)])
    return cell, random_word(~key, cell)  # The shuffle has used the numbers of `key` itself.
