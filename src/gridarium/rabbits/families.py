"""What the playground's panel is told of families: that of one animal, and the tree of them all."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Bounds
from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import kernel
from gridarium.rabbits.engine.animal import NONE, SLOTS_PER_CELL, Species, row_of
from gridarium.rabbits.engine.ecosystem import Ecosystem
from gridarium.rabbits.engine.field import Field, place_of
from gridarium.rabbits.engine.herd import Herd
from gridarium.rabbits.engine.pedigree import id_of
from gridarium.rabbits.individuals import NO_PARENT, Columns, columns_of

_Row = dict[str, Any]

_NEAR = re.compile(r"near (\d{1,9}),(\d{1,9})")
_NAMED = re.compile(r"id (\d{1,18})")
_REACH_OF_A_CLICK = 2
_MOST_RELATIVES = 200
_MOST_IN_A_TREE = 2 * 377
"""This is Fibonacci's number for turn 14."""


def seen_through(ecosystem: Ecosystem, lens: str) -> dict[str, Any] | None:
    """The family of the animal that a lens names, as "near X,Y" or "id N"."""
    if near := _NEAR.fullmatch(lens):
        animal_id = _id_near(ecosystem, int(near[1]), int(near[2]))
        return None if animal_id is None else _family_of(ecosystem, animal_id)
    named = _NAMED.fullmatch(lens)
    return _family_of(ecosystem, int(named[1])) if named else None


def _id_near(ecosystem: Ecosystem, x: int, y: int) -> int | None:
    """The id of the animal that is nearest to a cell, if any is near."""
    left, top = (max(each - _REACH_OF_A_CLICK, 0) for each in (x, y))
    side = (2 * _REACH_OF_A_CLICK) + 1
    nearby = []
    # Hunters come later in the table and are fewer, so in a tie they were probably meant.
    for herd in reversed(ecosystem.herds):
        nearby += _animals_within(ecosystem, herd, Bounds(left, top, side, side))

    def distance(row: _Row) -> float:
        return float(np.hypot(row["x"] - x, row["y"] - y))

    return int(min(nearby, key=distance)["id"]) if nearby else None


def _family_of(ecosystem: Ecosystem, animal_id: int) -> dict[str, Any] | None:
    """An animal and its living relatives, each with its `relation`, or None if it is not alive."""
    for herd in ecosystem.herds:
        found = _kin(ecosystem, herd, animal_id, NO_PARENT, NO_PARENT) if herd.count else []
        for animal in found:
            if animal["id"] == animal_id:
                return {
                    "animal": animal,
                    "traits": {trait: animal[trait] for trait in herd.traits},
                    "relatives": _relatives_of(ecosystem, herd, animal),
                }
    return None


def _relatives_of(ecosystem: Ecosystem, herd: Herd, animal: _Row) -> list[_Row]:
    kin = _kin(ecosystem, herd, animal["id"], animal["father"], animal["mother"])
    relatives = {other["id"]: other | {"relation": _relation(other, animal)} for other in kin}
    del relatives[animal["id"]]
    for other in _animals_within(ecosystem, herd, Bounds(animal["x"], animal["y"], 1, 1)):
        if other["sex"] != animal["sex"]:
            relatives.setdefault(other["id"], other | {"relation": "mate"})
    return list(relatives.values())


def _animals_within(ecosystem: Ecosystem, herd: Herd, area: Bounds) -> list[_Row]:
    left, top, width, height = area
    slots = ecosystem.animals(herd)[top : top + height, left : left + width]
    ys, xs, _ = places = np.nonzero(slots)
    return _as_rows(columns_of(herd, slots[places], xs + left, ys + top))


def _relation(other: _Row, animal: _Row) -> str:
    is_female = other["sex"] == "female"
    if other["id"] in (animal["mother"], animal["father"]):
        return "mother" if is_female else "father"
    if animal["id"] in (other["mother"], other["father"]):
        return "daughter" if is_female else "son"
    return "sister" if is_female else "brother"


def _kin(ecosystem: Ecosystem, herd: Herd, animal_id: int, father: int, mother: int) -> list[_Row]:
    found = np.empty((_MOST_RELATIVES, 3), np.int64)
    count = _find_kin(ecosystem.field, herd.species, animal_id, (father, mother), found)
    animals, xs, ys = found[:count].T
    return sorted(_as_rows(columns_of(herd, animals, xs, ys)), key=lambda row: row["id"])


@kernel
def _find_kin(
    field: Field, species: Species, wanted: int, parents: tuple[int, int], found: NDArray[np.int64]
) -> int:
    """List the animal, x and y of one that is wanted, and of its parents, siblings and young."""
    pedigree = species.pedigree
    count = 0
    for slot in range(SLOTS_PER_CELL):
        for cell, animal in enumerate(field.slots[species.number, slot]):
            if animal == NONE:
                continue
            own_id = id_of(species, animal)
            is_kin = own_id in (wanted, parents[0], parents[1])
            for sex in range(2):
                gap = signed(pedigree.parents[row_of(animal), sex])
                parent = pedigree.first_ids[row_of(animal)] - gap
                is_kin |= gap > 0 and parent in (wanted, parents[sex])
            has_room = count < len(found) - 1  # The last place is kept for the one that is wanted.
            if (is_kin and has_room) or (own_id == wanted and count < len(found)):
                found[count, 0] = animal
                found[count, 1], found[count, 2] = place_of(field, cell)
                count += 1
    return count


def tree_of_pairs(ecosystem: Ecosystem) -> list[tuple[int, int | None, int]] | None:
    """The rabbits' family tree, unless it is too large to draw.

    For each pair that was born together and is still alive, it has their first id, that of their
    mother's pair if there is one, and their age.
    """
    herd = ecosystem.rabbits
    if herd.count > _MOST_IN_A_TREE:
        return None
    pairs = {}
    for row in _animals_within(ecosystem, herd, Bounds(0, 0, *ecosystem.settings.size)):
        first_id = row["id"] - (row["sex"] == "female")
        parents = None if row["mother"] == NO_PARENT else row["mother"] - 1
        pairs[first_id] = (first_id, parents, row["age"])
    return sorted(pairs.values())


def _as_rows(columns: Columns) -> list[_Row]:
    values = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in values]
