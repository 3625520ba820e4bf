"""Who each animal is: its id, its parents and its genes.

Those never change, so they do not travel with an animal from cell to cell. Animals are born in
pairs, and each pair adds a **row** to its species' `Pedigree`, whose number both of them carry.
From time to time the rows in which both have died are dropped, which changes nothing in the run.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import ONE, Word, Words, popcount, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_word
from gridarium.rabbits.engine.animal import (
    FEMALE,
    HEALTH_POINT,
    NONE,
    ROW_SHIFT,
    SLOTS_PER_CELL,
    STATE,
    Pedigree,
    Species,
    row_of,
    sex_of,
)
from gridarium.rabbits.engine.field import Field, put
from gridarium.rabbits.engine.traits import TRAIT_COUNT, inherited_gene, is_inherited

FARTHEST_PARENT = 2**32 - 1
"""A parent is forgotten if more animals than this were born between it and its young."""
_ROWS_PER_WORD = 64


def new_pedigree(rows: int, columns: int) -> Pedigree:
    """A pedigree with room for this many rows, and for this many inherited traits."""
    return Pedigree(
        first_ids=np.empty(rows, np.int64),
        parents=np.empty((rows, 2), np.uint32),
        genes=np.empty((rows, 2, columns), np.float32),
        rows_used=np.zeros(1, np.int64),
    )


def resized(pedigree: Pedigree, rows: int) -> Pedigree:
    other = new_pedigree(rows, pedigree.genes.shape[2])
    (used,) = other.rows_used[:] = pedigree.rows_used
    other.first_ids[:used] = pedigree.first_ids[:used]
    other.parents[:used] = pedigree.parents[:used]
    other.genes[:used] = pedigree.genes[:used]
    return other


@inline
def id_of(species: Species, animal: int) -> int:
    return signed(species.pedigree.first_ids[Word(row_of(animal))]) + sex_of(animal)


@inline
def newborn_male(field: Field, species: Species, father: int, mother: int, key: Word) -> int:
    """The male of a new pair, whose sister differs only in her sex. A parent may be `NONE`."""
    pedigree = species.pedigree
    row = signed(pedigree.rows_used[0])
    first_id = signed(field.next_id[0])
    pedigree.rows_used[0] = row + 1
    field.next_id[0] = first_id + 2

    pedigree.first_ids[Word(row)] = first_id
    for sex, parent in enumerate((father, mother)):
        gap = 0 if parent == NONE else first_id - id_of(species, parent)
        pedigree.parents[Word(row), Word(sex)] = gap if gap <= FARTHEST_PARENT else 0
    if species.inherits:
        _pass_on_genes(species, row, father, mother, key)
    return (species.full_health * HEALTH_POINT) | (row << ROW_SHIFT)


@inline
def _pass_on_genes(species: Species, row: int, father: int, mother: int, key: Word) -> None:
    for trait in range(TRAIT_COUNT):
        if not is_inherited(species, trait):
            continue
        terms = species.traits[trait]
        for sex in range(2):
            gene = terms["usual"]
            if father != NONE:
                its_key = random_word(key, -10 - (2 * trait) - sex)
                gene = inherited_gene(species, father, mother, trait, its_key)
            species.pedigree.genes[row, sex, terms["column"]] = gene


@inline
def put_new_pair(
    field: Field, species: Species, cell: int, father: int, mother: int, key: Word
) -> int:
    """Put a newborn male and female in a cell's free slots, and return how many that adds."""
    male = newborn_male(field, species, father, mother, key)
    return put(field, species.number, cell, male, male | FEMALE)


def drop_the_dead(field: Field, species: Species) -> None:
    """Close up a pedigree's rows, without those that no living animal has."""
    words = (int(species.pedigree.rows_used[0]) // _ROWS_PER_WORD) + 1
    _close_up(field, species, np.zeros(words, Word), np.empty(words, np.int64))


@kernel
def _close_up(
    field: Field, species: Species, is_kept: Words, kept_before: NDArray[np.int64]
) -> None:
    """`is_kept` gets a bit for each row, and `kept_before` the count of those before each word."""
    for slot in range(SLOTS_PER_CELL):
        for animal in field.slots[species.number, slot]:
            word, bit = divmod(Word(row_of(animal)), Word(_ROWS_PER_WORD))
            is_kept[word] |= Word(animal != NONE) << bit

    pedigree = species.pedigree
    kept = 0
    for row in range(pedigree.rows_used[0]):
        word, bit = divmod(Word(row), Word(_ROWS_PER_WORD))
        if bit == 0:
            kept_before[word] = kept
        # To spare a branch, every row is copied, and the next overwrites one that is not kept.
        _copy_row(pedigree, Word(row), Word(kept))
        kept += signed((is_kept[word] >> bit) & ONE)
    pedigree.rows_used[0] = kept

    for slot in range(SLOTS_PER_CELL):
        animals = field.slots[species.number, slot]
        for cell in range(animals.size):
            word, bit = divmod(Word(row_of(animals[cell])), Word(_ROWS_PER_WORD))
            row = kept_before[word] + popcount(is_kept[word] & ((ONE << bit) - ONE))
            animals[cell] = (animals[cell] & STATE) | (row << ROW_SHIFT)


@inline
def _copy_row(pedigree: Pedigree, row: Word, to: Word) -> None:
    pedigree.first_ids[to] = pedigree.first_ids[row]
    for sex in range(2):
        pedigree.parents[to, sex] = pedigree.parents[row, sex]
        for column in range(pedigree.genes.shape[2]):
            pedigree.genes[to, sex, column] = pedigree.genes[row, sex, column]
