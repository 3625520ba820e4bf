"""What a snapshot holds of an ecosystem, and the checks on reading that."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt

from gridarium.core.files.toml import MistakeError
from gridarium.core.snapshots.reading import Snapshot
from gridarium.rabbits.engine.animal import (
    AGE,
    FEMALE,
    FEMALE_SHIFT,
    HEALTH,
    NONE,
    ROW_SHIFT,
    SLOTS_PER_CELL,
    STATE,
)
from gridarium.rabbits.engine.ecosystem import EVERYWHERE, Ecosystem
from gridarium.rabbits.engine.herd import Herd
from gridarium.rabbits.engine.pedigree import FARTHEST_PARENT, new_pedigree
from gridarium.rabbits.individuals import NO_PARENT, Identities, identities_of
from gridarium.rabbits.settings import RabbitsSettings
from gridarium.rabbits.species.checks import checked_table
from gridarium.rabbits.species.table import LONGEST_STAGE, Table
from gridarium.rabbits.terrain import GROUNDS, terrain_of

_GREATEST_AGE = 3 * LONGEST_STAGE
_NextId = Annotated[int, Field(gt=0, lt=2**62)]


def state_of(ecosystem: Ecosystem) -> dict[str, Any]:
    state = {
        "species": {name: kind.model_dump() for name, kind in ecosystem.settings._table.items()},
        "terrain": terrain_of(ecosystem.crowds),
        "grass": ecosystem.grass,
        "books": ecosystem.books,
        "next_id": int(ecosystem.field.next_id[0]),
        "arrived": [herd.name for herd in ecosystem.herds if herd.has_arrived],
        "awaited": [herd.name for herd in ecosystem.herds if herd.is_awaited],
        "foxes_are_invited": ecosystem.newcomers.are_foxes_invited,
    }
    for herd in ecosystem.herds:
        slots = ecosystem.animals(herd)
        state[herd.kind.plural] = (slots & STATE).astype(np.int32)
        for part, array in identities_of(herd, slots[slots != NONE])._asdict().items():
            state[f"{herd.kind.plural}.{part}"] = array
    return state


def table_in(snapshot: Snapshot) -> Table:
    """The table of species that a snapshot holds, checked as a user's file is."""
    try:
        return checked_table(snapshot.value("species", dict[str, dict[str, Any]]))
    except MistakeError as mistake:
        raise snapshot.damaged(str(mistake)) from None


def ecosystem_in(snapshot: Snapshot, settings: RabbitsSettings) -> Ecosystem:
    ecosystem = Ecosystem(settings)
    _restore_ground(ecosystem, snapshot)
    ecosystem.field.next_id[0] = snapshot.value("next_id", _NextId)
    for herd in ecosystem.herds:
        _restore_herd(ecosystem, herd, snapshot)
    ecosystem.recount()

    books = snapshot.value("books", dict[str, NonNegativeInt])
    if books.keys() != ecosystem.books.keys():
        raise snapshot.damaged("its books are not those of its species")
    ecosystem.books = books
    ecosystem.newcomers.are_foxes_invited = snapshot.value("foxes_are_invited", bool)
    return ecosystem


def _restore_ground(ecosystem: Ecosystem, snapshot: Snapshot) -> None:
    shape = ecosystem.grass.shape
    terrain = snapshot.array("terrain", shape, np.uint8)
    if terrain.max() >= len(GROUNDS):
        raise snapshot.damaged("its terrain has unknown kinds of ground")
    grass = snapshot.array("grass", shape, np.int32)
    if grass.min() < 0 or grass.max() > ecosystem.most_grass:
        raise snapshot.damaged("its grass is out of range")
    ecosystem.grass[:] = grass
    if terrain.any():
        ecosystem.set_ground(EVERYWHERE, EVERYWHERE, GROUNDS[terrain])


def _restore_herd(ecosystem: Ecosystem, herd: Herd, snapshot: Snapshot) -> None:
    plural = herd.kind.plural
    slots = snapshot.array(plural, (*ecosystem.grass.shape, SLOTS_PER_CELL), np.int32)
    is_taken = slots != NONE
    animals = slots[is_taken].astype(np.int64)
    if not _are_all_alive(animals):
        raise snapshot.damaged(f"some of its {plural} have no health or too great an age")
    if (ecosystem.crowds[is_taken.any(axis=2)] & herd.species.barred).any():
        raise snapshot.damaged(f"some of its {plural} are on ground that they cannot enter")

    count = animals.size
    identities = Identities(
        snapshot.array(f"{plural}.ids", (count,), np.int64),
        snapshot.array(f"{plural}.parents", (count, 2), np.int64),
        snapshot.array(f"{plural}.genes", (count, len(herd.traits)), np.float32),
    )
    if not _are_possible(identities, herd, next_id=ecosystem.field.next_id[0]):
        raise snapshot.damaged(f"some of its {plural} have impossible ids, parents or traits")
    rows = _enter_in_pedigree(herd, animals, identities)
    ecosystem.animals(herd)[is_taken] = animals | (rows << ROW_SHIFT)

    herd.has_arrived = herd.name in snapshot.value("arrived", list[str])
    is_awaited = herd.name in snapshot.value("awaited", list[str])
    herd.is_awaited = is_awaited and herd is not ecosystem.rabbits


def _are_all_alive(animals: NDArray[np.int64]) -> bool:
    """Whether each animal has some health, and an age that some settings would allow."""
    has_health = (animals > 0) & ((animals & HEALTH) != 0)
    has_possible_age = (animals & AGE) <= _GREATEST_AGE
    return bool((has_health & has_possible_age).all())


def _are_possible(identities: Identities, herd: Herd, next_id: int) -> bool:
    ids, parents, genes = identities
    gaps = ids[:, None] - parents
    are_older = (parents > 0) & (gaps > 0) & (gaps <= FARTHEST_PARENT + 1)
    highest = [herd.highest(trait) for trait in herd.traits]
    return bool(
        ((ids > 0) & (ids < next_id)).all()
        and (are_older | (parents == NO_PARENT)).all()
        and ((genes >= 0) & (genes <= highest)).all()
    )


def _enter_in_pedigree(
    herd: Herd, animals: NDArray[np.int64], identities: Identities
) -> NDArray[np.int64]:
    """Give a herd a pedigree of just these animals, and return the row of each."""
    sexes = (animals & FEMALE) >> FEMALE_SHIFT
    own_first_ids = identities.ids - sexes
    first_ids, rows = np.unique(own_first_ids, return_inverse=True)
    gaps = own_first_ids[:, None] - identities.parents

    pedigree = new_pedigree(first_ids.size + 1, len(herd.traits))
    pedigree.rows_used[0] = first_ids.size
    pedigree.first_ids[rows] = own_first_ids
    pedigree.parents[rows] = np.where(identities.parents == NO_PARENT, 0, gaps)
    pedigree.genes[rows, sexes] = identities.genes
    herd.species = herd.species._replace(pedigree=pedigree)
    return rows.astype(np.int64)
