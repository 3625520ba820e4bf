"""The phase in which couples bear their litters."""

from gridarium.core.native.bits import Word, prefetch, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_word
from gridarium.rabbits.engine.animal import (
    AGE,
    ATE,
    FEMALE,
    REST,
    Species,
    is_couple,
    row_of,
    turns_since_litter,
)
from gridarium.rabbits.engine.choices import nest
from gridarium.rabbits.engine.field import NOWHERE, Field, animals_at, grass_at, put
from gridarium.rabbits.engine.pedigree import put_new_pair
from gridarium.rabbits.engine.traits import YOUTH, is_inherited, is_young
from gridarium.rabbits.engine.visiting import inner_cells, line_up, mark, visit

_LOOK_AHEAD = 4  # By then `visit` has brought the slots of that cell into the cache.


@kernel
def breed(field: Field, species: Species, key: Word) -> int:
    """Each fertile, rested and fed couple bears a litter, if there is room. Returns the births."""
    # To look up genes would slow this loop, so an inherited youth is left until the visit.
    has_own_youth = is_inherited(species, signed(YOUTH))
    least_youth = 0 if has_own_youth else species.youth
    for cell in inner_cells(field):
        one, other = animals_at(field, species.number, cell)
        are_ready = _is_ready(species, one, least_youth) & _is_ready(species, other, least_youth)
        is_fed = _is_fed(field, species, cell, one | other)
        mark(field, cell, is_couple(one, other) & are_ready & is_fed)
    count = line_up(field, key)

    births = 0
    for place in range(count):
        cell, cell_key = visit(field, species, place, count, key)
        _prefetch_parents(field, species, min(place + _LOOK_AHEAD, count - 1))
        one, other = animals_at(field, species.number, cell)
        if not (has_own_youth and (is_young(species, one) or is_young(species, other))):
            births += _bear_litter(field, species, cell, cell_key)
    return births


@inline
def _prefetch_parents(field: Field, species: Species, place: int) -> None:
    for parent in animals_at(field, species.number, signed(field.queue[Word(place)])):
        prefetch(species.pedigree.first_ids, row_of(parent))


@inline
def _is_ready(species: Species, animal: int, youth: int) -> bool:
    age = animal & AGE
    is_fertile = (age > youth) & (age <= species.last_fertile_age)
    return is_fertile & (turns_since_litter(animal) >= species.litter_gap)


@inline
def _is_fed(field: Field, species: Species, cell: int, either: int) -> bool:
    """Grazers must stand on grass, and of two hunters one must have just eaten."""
    hunts = species.prey != 0
    is_on_grass = grass_at(field, cell) > 0
    has_eaten = ((either & ATE) != 0) | (not species.hunger)
    return (hunts & has_eaten) | ((not hunts) & is_on_grass)


@inline
def _bear_litter(field: Field, species: Species, cell: int, key: Word) -> int:
    """Let a couple bear each of its pairs that finds an empty cell, and return the births."""
    births = 0
    for _ in range(species.litter_pairs):
        birthplace = nest(field, species, cell, key)
        if birthplace == NOWHERE:
            break
        one, other = animals_at(field, species.number, cell)
        father, mother = (other, one) if one & FEMALE else (one, other)
        births += put_new_pair(field, species, birthplace, father, mother, key)
        put(field, species.number, cell, one | REST, other | REST)
        key = random_word(key, -2)
    return births
