"""The phases in which animals move. Each moves at most once in a turn."""

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.engine.animal import MOVED, Species, is_couple, may_move
from gridarium.rabbits.engine.choices import hunting_ground
from gridarium.rabbits.engine.field import (
    NOWHERE,
    SIDES,
    Field,
    animals_at,
    cell_at,
    crowd_at,
    grass_at,
    move_couple,
    move_one,
    neighbor,
)
from gridarium.rabbits.engine.fleeing import is_in_danger, list_threats, next_door, refuge
from gridarium.rabbits.engine.surroundings import is_in_the_open
from gridarium.rabbits.engine.traits import sight_and_speed
from gridarium.rabbits.engine.visiting import inner_cells, line_up, visit

# These are how many animals move together.
_ALONE = signed(1)
_COUPLE = signed(2)

_CONTENT = -1
"""Grazers have no wish to move. Those that go `NOWHERE` together may still part."""
_ALARM = 2
"""This bit of `Field.marks` lies beside the one that `visiting.py` reads."""


@kernel
def move_grazers(field: Field, species: Species, has_threats: bool, key: Word) -> None:
    """Grazers leave bare ground, and flee the threats that they see."""
    _raise_alarms(field, species, has_threats)
    for cell in inner_cells(field):
        is_restless = (grass_at(field, cell) == 0) | _is_alarmed(field, cell)
        _mark_if_present(field, species, cell, is_restless)
    count = line_up(field, key)

    for place in range(count):
        cell, cell_key = visit(field, species, place, count, key)
        one, other = grazers = animals_at(field, species.number, cell)
        if _is_unmoved_couple(one, other):
            pace = sight_and_speed(species, one, other, cell_key)
            to = _pasture(field, species, cell, _COUPLE, pace, cell_key)
            if to > NOWHERE:
                move_couple(field, species, cell, to)
            if to != NOWHERE:
                continue
        for slot in _slots_in_random_order(cell_key):
            grazer = grazers[slot]
            if may_move(grazer):
                pace = sight_and_speed(species, grazer, grazer, cell_key)
                to = _pasture(field, species, cell, _ALONE, pace, _key_of_slot(cell_key, slot))
                if to > NOWHERE:
                    move_one(field, species, cell, slot, to)


@inline
def _pasture(
    field: Field, species: Species, cell: int, movers: int, pace: tuple[int, int], key: Word
) -> int:
    """Where some grazers go: a cell, `NOWHERE` or `_CONTENT`. `pace` is their sight and speed."""
    sight, speed = pace
    if sight == speed == species.longest_sight == 1 and is_in_the_open(field, cell, signed(1)):
        return next_door(field, species, cell, movers, key)
    threat_count = list_threats(field, species, cell, sight) if _is_alarmed(field, cell) else 0
    if grass_at(field, cell) > 0 and not is_in_danger(species, crowd_at(field, cell), threat_count):
        return _CONTENT
    return refuge(field, species, cell, movers, speed, threat_count, key)


@kernel
def move_hunters(field: Field, species: Species, has_threats: bool, key: Word) -> None:
    """Hunters flee their own threats, or else look for prey. A couple never splits."""
    _raise_alarms(field, species, has_threats)
    for cell in inner_cells(field):
        is_restless = ((crowd_at(field, cell) & species.prey) == 0) | _is_alarmed(field, cell)
        _mark_if_present(field, species, cell, is_restless)
    count = line_up(field, key)

    for place in range(count):
        cell, cell_key = visit(field, species, place, count, key)
        one, other = hunters = animals_at(field, species.number, cell)
        together = _is_unmoved_couple(one, other)
        for slot in _slots_in_random_order(cell_key):
            hunter = hunters[slot]
            if not may_move(hunter):
                continue
            companion = hunters[1 - slot] if together else hunter
            pace = sight_and_speed(species, hunter, companion, cell_key)
            movers = _COUPLE if together else _ALONE
            to = _next_haunt(field, species, cell, movers, pace, _key_of_slot(cell_key, slot))
            if to == NOWHERE:
                continue
            if together:
                move_couple(field, species, cell, to)
                break
            move_one(field, species, cell, slot, to)


@inline
def _next_haunt(
    field: Field, species: Species, cell: int, movers: int, pace: tuple[int, int], key: Word
) -> int:
    """Where some hunters go, or `NOWHERE` if they stay."""
    sight, speed = pace
    if _is_alarmed(field, cell):
        crowd = crowd_at(field, cell)
        threat_count = list_threats(field, species, cell, sight)
        if is_in_danger(species, crowd, threat_count):
            return refuge(field, species, cell, movers, speed, threat_count, key)
        if crowd & species.prey:
            return NOWHERE
    return hunting_ground(field, species, cell, movers, sight, speed, key)


@inline
def _raise_alarms(field: Field, species: Species, has_threats: bool) -> None:
    """Give `_ALARM` to each cell from which a threat might be seen. Only there need one look."""
    reach = species.longest_sight
    field.marks[:] = 0
    if has_threats and reach == 1:  # This is vectorised, and the other way is not.
        for cell in inner_cells(field):
            nearby = crowd_at(field, cell)
            for side in range(SIDES):
                nearby |= crowd_at(field, neighbor(field, cell, side))
            field.marks[Word(cell)] = _ALARM * ((nearby & species.threats) != 0)
    elif has_threats:
        for y in range(field.height):
            for x in range(field.width):
                if crowd_at(field, cell_at(field, x, y)) & species.threats:
                    _alarm_around(field, x, y, reach)
    if has_threats and field.wraps:  # A threat may be seen across an edge.
        for cell in inner_cells(field):
            field.marks[Word(cell)] |= _ALARM * (field.clearance[Word(cell)] < reach)


@inline
def _alarm_around(field: Field, x: int, y: int, reach: int) -> None:
    for near_y in range(max(y - reach, 0), min(y + reach + 1, field.height)):
        for near_x in range(max(x - reach, 0), min(x + reach + 1, field.width)):
            field.marks[Word(cell_at(field, near_x, near_y))] |= _ALARM


@inline
def _is_alarmed(field: Field, cell: int) -> bool:
    return bool((field.marks[Word(cell)] & _ALARM) != 0)


@inline
def _mark_if_present(field: Field, species: Species, cell: int, is_restless: bool) -> None:
    """Mark a cell for a visit if it has any of a species, and keep its alarm."""
    field.marks[Word(cell)] |= ((crowd_at(field, cell) & species.own) != 0) & is_restless


@inline
def _is_unmoved_couple(one: int, other: int) -> bool:
    return is_couple(one, other) & (((one | other) & MOVED) == 0)


@inline
def _key_of_slot(cell_key: Word, slot: int) -> Word:
    """A key for the choices of one of a cell's animals. No cell has a negative index to clash."""
    return random_word(cell_key, -2 - slot)


@inline
def _slots_in_random_order(cell_key: Word) -> tuple[int, int]:
    first = random_below(cell_key, 2)
    return first, 1 - first
