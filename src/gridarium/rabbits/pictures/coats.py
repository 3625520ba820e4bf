"""The colour of each animal: its species' own, or one that shows an inherited trait."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import inline
from gridarium.core.parts import Color
from gridarium.rabbits.engine.animal import Species
from gridarium.rabbits.engine.ecosystem import Ecosystem
from gridarium.rabbits.engine.herd import Herd
from gridarium.rabbits.engine.traits import gene_of
from gridarium.rabbits.pictures.palette import TRAIT_SCALE
from gridarium.rabbits.species.table import TRAITS, TraitName

_SHADES = 64
_NO_TRAIT = -1


class Coat(NamedTuple):
    """How one species is coloured."""

    trait: int
    shades: NDArray[np.uint8]
    """The colours, at even steps from 0 to the trait's highest. With no trait there is one."""


def coat_of(ecosystem: Ecosystem, herd: Herd) -> Coat:
    trait = _shown_trait(ecosystem, herd)
    if trait is None:
        return Coat(_NO_TRAIT, np.array([herd.kind.color], np.uint8))
    values = np.linspace(0, herd.highest(trait), _SHADES + 1)
    stops = _stops_of(herd, trait)
    channels = [np.interp(values, stops, channel) for channel in zip(*TRAIT_SCALE, strict=True)]
    return Coat(TRAITS.index(trait), np.column_stack(channels).round().astype(np.uint8))


def color_key(ecosystem: Ecosystem) -> dict[str, Any] | None:
    """What the playground needs to draw the key to a trait's colours, if they are shown."""
    for herd in ecosystem.herds:
        if trait := _shown_trait(ecosystem, herd):
            colors = [f"#{bytes(color).hex()}" for color in TRAIT_SCALE]
            stops = dict(zip(_stops_of(herd, trait), colors, strict=True))
            return {"title": f"{herd.name}_{trait}".replace("_", " "), "stops": list(stops.items())}
    return None


def _shown_trait(ecosystem: Ecosystem, herd: Herd) -> TraitName | None:
    shown = getattr(ecosystem.settings, "color_by", None)
    return next((trait for trait in herd.traits if shown == f"{herd.name}_{trait}"), None)


def _stops_of(herd: Herd, trait: TraitName) -> list[float]:
    """The trait's value at each colour of `TRAIT_SCALE`."""
    usual = getattr(herd.kind, trait)
    highest = herd.highest(trait)
    return [0, usual / 2, usual, (usual + highest) / 2, highest]


@inline
def fur_of(species: Species, coat: Coat, animal: int) -> Color:
    shade = 0
    if coat.trait != _NO_TRAIT:
        share = gene_of(species, animal, coat.trait) / species.traits[coat.trait]["highest"]
        shade = int((share * _SHADES) + 0.5)
    red, green, blue = coat.shades[shade]
    return signed(red), signed(green), signed(blue)
