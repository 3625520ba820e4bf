"""Visiting the cells that qualify for a phase, in a fresh random order: mark, line up, visit."""

from gridarium.core.native.bits import Word, prefetch, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.animal import Species
from gridarium.rabbits.field import Field

_LOOK_AHEAD = 8


@inline
def inner_cells(field: Field) -> range:
    """From the first cell of the field to the last. The border cells between never qualify."""
    return range(field.width + 3, field.crowd.size - field.width - 3)


@inline
def mark(field: Field, cell: int, qualifies: bool) -> None:
    field.queue[Word(cell)] = qualifies


@inline
def line_up(field: Field, key: Word) -> int:
    """Gather the marked cells at the front of the queue, shuffle them, and say how many."""
    queue, count = field.queue, signed(0)
    for cell in inner_cells(field):
        queue[Word(count)] = cell
        count += queue[Word(cell)]
    for last in range(count - 1, 0, -1):
        other = random_below(random_word(key, last), last + 1)
        queue[Word(last)], queue[Word(other)] = queue[Word(other)], queue[Word(last)]
    return count


@inline
def visit(field: Field, species: Species, place: int, count: int, key: Word) -> tuple[int, Word]:
    """The cell at this place in the queue, and a key for its choices.

    On a large field a random cell is never in the cache, so ask now for one that comes later.
    """
    soon = signed(field.queue[Word(min(place + _LOOK_AHEAD, count - 1))])
    for row in range(-1, 2):
        nearby = soon + row * (field.width + 2)
        prefetch(field.crowd, nearby)
        prefetch(field.grass, nearby)
        prefetch(species.slots, nearby)
        prefetch(species.slots, field.crowd.size + nearby)
    cell = signed(field.queue[Word(place)])
    return cell, random_word(~key, cell)
