"""What an animal's genes do.

A gene is a real number, while speed, sight and youth are whole ones. So a gene is rounded by
chance: an animal with a speed of 1.3 goes two cells in three turns out of ten. Any small change in
a gene then makes a small difference, on which selection can act.

A better trait costs food. An animal's **appetite** is 1 with its species' usual traits.
"""

import math

import numpy as np

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_word
from gridarium.rabbits.engine.animal import AGE, NONE, Species, row_of, sex_of

# These are in the order of the table's `TRAITS`.
SPEED, SIGHT, YOUTH = range(3)
TRAIT_COUNT = 3

NOT_INHERITED = -1
TRAIT = np.dtype(
    [
        ("column", np.int64),  # in `Pedigree.genes`, or `NOT_INHERITED`
        ("usual", np.float64),
        ("highest", np.float64),
        ("mutation", np.float64),
        ("cost", np.float64),  # the appetite for each unit above the usual; for youth, negative
    ]
)

_LEAST_APPETITE = 0.1
_FRACTION_BITS = 16
_FRACTION = (1 << _FRACTION_BITS) - 1
_SPREAD_OF_FOUR_FRACTIONS = math.sqrt(1 / 3)
_KEY_OF_YOUTH = Word(0x59)


@inline
def is_inherited(species: Species, trait: int) -> bool:
    return bool(species.traits[Word(trait)]["column"] != NOT_INHERITED)


@inline
def gene_of(species: Species, animal: int, trait: int) -> float:
    """An animal's own value of a trait, or its species' if that is not inherited."""
    terms = species.traits[Word(trait)]
    if terms["column"] == NOT_INHERITED:
        return float(terms["usual"])
    genes = species.pedigree.genes
    return float(genes[Word(row_of(animal)), Word(sex_of(animal)), Word(terms["column"])])


@inline
def rounded_by_chance(value: float, luck: Word) -> int:
    return signed(value + _fraction(luck, signed(0)))


@inline
def _fraction(luck: Word, which: int) -> float:
    """One of the four numbers from 0 up to 1 that a random word holds."""
    bits = signed(luck >> Word(which * _FRACTION_BITS)) & _FRACTION
    return bits / (_FRACTION + 1)


@inline
def sight_and_speed(species: Species, one: int, other: int, key: Word) -> tuple[int, int]:
    """How far two animals see and go in this turn: as far as the sharper and the slower do."""
    if not species.inherits:
        return species.sight, species.speed
    sight = max(gene_of(species, one, signed(SIGHT)), gene_of(species, other, signed(SIGHT)))
    speed = min(gene_of(species, one, signed(SPEED)), gene_of(species, other, signed(SPEED)))
    luck = random_word(key, -4)  # No cell or slot has this index.
    return signed(sight + _fraction(luck, signed(0))), signed(speed + _fraction(luck, signed(1)))


@inline
def youth_of(species: Species, animal: int) -> int:
    """The last age at which an animal is too young to breed. It is rounded once for its life."""
    if animal == NONE or not is_inherited(species, signed(YOUTH)):
        return species.youth
    own_id = species.pedigree.first_ids[Word(row_of(animal))] + sex_of(animal)
    luck = random_word(_KEY_OF_YOUTH, own_id)
    return rounded_by_chance(gene_of(species, animal, signed(YOUTH)), luck)


@inline
def is_young(species: Species, animal: int) -> bool:
    return (animal != NONE) & ((animal & AGE) <= youth_of(species, animal))


@inline
def is_fertile(species: Species, animal: int) -> bool:
    age = animal & AGE
    return (age > youth_of(species, animal)) & (age <= species.last_fertile_age)


@inline
def appetite_of(species: Species, animal: int) -> float:
    """How much food an animal needs. For no animal this is some harmless number."""
    appetite = 1.0
    for trait in range(TRAIT_COUNT):
        if is_inherited(species, trait):
            terms = species.traits[trait]
            appetite += terms["cost"] * (gene_of(species, animal, trait) - terms["usual"])
    return max(appetite, _LEAST_APPETITE)


@inline
def inherited_gene(species: Species, father: int, mother: int, trait: int, key: Word) -> float:
    """A newborn's gene: that of one parent or the other, changed a little by chance."""
    terms = species.traits[Word(trait)]
    parent = father if _fraction(random_word(key, 0), signed(0)) < 0.5 else mother
    # A sum of four fractions is nearly normal, and is the same on every computer.
    luck = random_word(key, 1)
    total = 0.0
    for which in range(4):
        total += _fraction(luck, which)
    change = terms["mutation"] * (total - 2) / _SPREAD_OF_FOUR_FRACTIONS
    return float(min(max(gene_of(species, parent, trait) + change, 0.0), terms["highest"]))
