"""The stats: how many there are of each species, its books, and its inherited traits."""

import math

import numpy as np

from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import kernel
from gridarium.rabbits.engine.animal import AGE, NONE, SLOTS_PER_CELL, Species
from gridarium.rabbits.engine.ecosystem import Ecosystem
from gridarium.rabbits.engine.field import GRASS_UNITS, Field
from gridarium.rabbits.engine.herd import Herd
from gridarium.rabbits.engine.traits import (
    YOUTH,
    gene_of,
    is_fertile,
    is_inherited,
    is_young,
    youth_of,
)
from gridarium.rabbits.species.table import TRAITS

_DECIMALS = 5


def stats_of(ecosystem: Ecosystem) -> dict[str, int | float]:
    field = ecosystem.field
    rabbits = ecosystem.rabbits.count
    young, fertile = _count_stages(field, ecosystem.rabbits.species)
    stats: dict[str, int | float] = {
        "rabbits": rabbits,
        "pairs": rabbits // 2,
        "young": young,
        "fertile": fertile,
        "old": rabbits - young - fertile,
        "foxes": ecosystem.foxes.count,
        "grass": int(ecosystem.grass.sum(dtype=np.int64)) / GRASS_UNITS,
    }
    for herd in ecosystem.herds:
        stats[herd.kind.plural] = herd.count
        stats |= {name: ecosystem.books[name] for name in herd.accounts.names}
    for herd in ecosystem.herds:
        for trait in herd.traits:
            mean, spread = _mean_and_spread(field, herd, TRAITS.index(trait))
            stats[f"{herd.name}_{trait}_mean"] = mean
            stats[f"{herd.name}_{trait}_spread"] = spread
    return stats


def _mean_and_spread(field: Field, herd: Herd, trait: int) -> tuple[float, float]:
    """A trait's mean and standard deviation. A species that has no animals has neither."""
    if herd.count == 0:
        return math.nan, math.nan
    total, total_of_squares = _sum_genes(field, herd.species, trait)
    mean = total / herd.count
    variance = max((total_of_squares / herd.count) - mean**2, 0)
    return round(mean, _DECIMALS), round(math.sqrt(variance), _DECIMALS)


@kernel
def _count_stages(field: Field, species: Species) -> tuple[int, int]:
    """How many of a species are young, and how many are fertile."""
    young = 0
    fertile = 0
    for slot in range(SLOTS_PER_CELL):
        animals = field.slots[species.number, slot]
        if is_inherited(species, signed(YOUTH)):
            for animal in animals:
                young += is_young(species, animal)
                fertile += is_fertile(species, animal)
        else:  # Without genes to look up, the loop is vectorised.
            for cell in range(animals.size):
                age = animals[cell] & AGE
                young += (animals[cell] != NONE) & (age <= species.youth)
                fertile += (age > species.youth) & (age <= species.last_fertile_age)
    return young, fertile


@kernel
def _sum_genes(field: Field, species: Species, trait: int) -> tuple[float, float]:
    total = 0.0
    total_of_squares = 0.0
    for slot in range(SLOTS_PER_CELL):
        for animal in field.slots[species.number, slot]:
            gene = gene_of(species, animal, trait) if animal != NONE else 0.0
            total += gene
            total_of_squares += gene * gene
    return total, total_of_squares


@kernel
def youth_of_one(species: Species, animal: int) -> int:
    return youth_of(species, animal)
