"""One species in one world: its entry in the table as kernels read it, and its count."""

import numpy as np

from gridarium.core.errors import SettingError
from gridarium.rabbits.engine import pedigree as pedigrees
from gridarium.rabbits.engine.animal import Pedigree, Species
from gridarium.rabbits.engine.field import (
    BARRIER,
    BITS_PER_SPECIES,
    BURROW,
    COUNT,
    GRASS_UNITS,
    Field,
)
from gridarium.rabbits.engine.traits import NOT_INHERITED, TRAIT
from gridarium.rabbits.species.stat_names import accounts_of
from gridarium.rabbits.species.table import (
    FARTHEST_REACH,
    GRASS,
    LONGEST_STAGE,
    TRAITS,
    Kind,
    Table,
    TraitName,
)

# The dead are dropped from a pedigree once it has grown by this share, and by this many rows.
_SLACK = 0.25
_LEAST_SLACK = 8192


class Herd:
    """All the animals of one species."""

    kind: Kind
    species: Species

    def __init__(self, name: str, table: Table, litter_range: int) -> None:
        self.name = name
        self.accounts = accounts_of(table, name)
        self.count = 0
        self.has_arrived = False
        """Whether any have come to the field by themselves."""
        self.is_awaited = False
        """Whether its starting pairs have yet to come."""
        self.traits = [trait for trait in TRAITS if trait in table[name].inherits]
        """The inherited traits, in the order of their columns."""
        self._rows_when_untidy = _LEAST_SLACK
        self._take_terms(table, litter_range, pedigrees.new_pedigree(1, len(self.traits)))

    def configure(self, table: Table, litter_range: int) -> None:
        self._take_terms(table, litter_range, self.species.pedigree)

    def make_room(self, field: Field, new_pairs: int) -> None:
        """See that the pedigree can take this many more pairs."""
        pedigree = self.species.pedigree
        used = int(pedigree.rows_used[0])
        if used > self._rows_when_untidy:
            pedigrees.drop_the_dead(field, self.species)
            used = int(pedigree.rows_used[0])
            self._rows_when_untidy = int(used * (1 + _SLACK)) + _LEAST_SLACK
        cells = field.width * field.height
        needed = used + min(new_pairs, cells)
        if needed > len(pedigree.first_ids):
            # Rows take no memory until they are used, and to move them would take twice as much.
            larger = pedigrees.resized(pedigree, 2 * max(needed, cells))
            self.species = self.species._replace(pedigree=larger)

    def __getstate__(self) -> dict[str, object]:
        """A copy leaves out the pedigree's spare rows."""
        pedigree = self.species.pedigree
        trimmed = pedigrees.resized(pedigree, int(pedigree.rows_used[0]) + 1)
        return vars(self) | {"species": self.species._replace(pedigree=trimmed)}

    def highest(self, trait: TraitName) -> int:
        """The most that an inherited trait can become."""
        start: int = getattr(self.kind, trait)
        limit = LONGEST_STAGE if trait == "youth" else FARTHEST_REACH
        highest = self.kind.inherits[trait].highest or min((2 * start) + 2, limit)
        if not start <= highest <= limit:
            name = f"{self.name}_{trait}"
            raise SettingError(
                f"{name}_highest {highest}: must be from {name}, which is {start}, to {limit}"
            )
        return highest

    def _take_terms(self, table: Table, litter_range: int, pedigree: Pedigree) -> None:
        kind = self.kind = table[self.name]
        names = list(table)

        def mask_of(others: list[str]) -> int:
            return sum(COUNT << (names.index(other) * BITS_PER_SPECIES) for other in set(others))

        number = names.index(self.name)
        is_safe_below = kind.burrows and not any(table[threat].burrows for threat in kind.flees)
        self.species = Species(
            number=number,
            weight=1 << (number * BITS_PER_SPECIES),
            own=mask_of([self.name]),
            prey=mask_of(kind.prey),
            threats=mask_of(kind.flees),
            barred=BARRIER if kind.burrows else BARRIER | BURROW,
            shelter=BURROW if is_safe_below else 0,
            youth=kind.youth,
            last_fertile_age=kind.youth + kind.fertile,
            lifespan=kind.youth + kind.fertile + kind.old,
            full_health=kind.health,
            sight=kind.sight,
            longest_sight=self.highest("sight") if "sight" in self.traits else kind.sight,
            speed=kind.speed,
            grazes=GRASS in kind.eats,
            meal=in_units(kind.meal),
            hunger=kind.hunger,
            litter_gap=kind.litter_gap,
            litter_pairs=kind.litter_pairs,
            litter_range=kind.litter_range or litter_range,
            inherits=bool(self.traits),
            traits=np.array([self._record_of(trait) for trait in TRAITS], TRAIT),
            pedigree=pedigree,
        )

    def _record_of(self, trait: TraitName) -> tuple[int, float, float, float, float]:
        usual = getattr(self.kind, trait)
        if trait not in self.traits:
            return NOT_INHERITED, usual, usual, 0, 0
        terms = self.kind.inherits[trait]
        cost = -terms.cost if trait == "youth" else terms.cost  # A shorter youth is the better.
        return self.traits.index(trait), usual, self.highest(trait), terms.mutation, cost


def in_units(grass: float) -> int:
    """An amount of grass in `GRASS_UNITS`. An amount above 0 never rounds to nothing."""
    if grass == 0:
        return 0
    return max(round(grass * GRASS_UNITS), 1)
