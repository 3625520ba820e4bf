"""What the world tells its user about the animals: counts by stage, and each one in words."""

from typing import Any

from gridarium.core.native.kernel import kernel
from gridarium.rabbits.animal import (
    AGE,
    FEMALE,
    HEALTH,
    HEALTH_SHIFT,
    Species,
    is_fertile,
    is_young,
)
from gridarium.rabbits.field import animals_at


@kernel
def count_stages(species: Species) -> tuple[int, int]:
    """How many of a species are young, and how many are fertile."""
    young = 0
    fertile = 0
    for cell in range(species.slots.shape[1]):
        for animal in animals_at(species, cell):
            young += is_young(species, animal)
            fertile += is_fertile(species, animal)
    return young, fertile


def describe(species: Species, animal: int) -> dict[str, Any]:
    """One animal's sex, stage of life, age and health."""
    age = animal & AGE
    return {
        "sex": "female" if animal & FEMALE else "male",
        "stage": _stage_at(species, age),
        "age": age,
        "health": (animal & HEALTH) >> HEALTH_SHIFT,
    }


def _stage_at(species: Species, age: int) -> str:
    if age <= species.youth:
        return "young"
    if age <= species.last_fertile_age:
        return "fertile"
    return "old"
