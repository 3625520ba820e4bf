"""The table of materials, as arrays that kernels can read. Chances are out of `dice.CERTAIN`."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.kernel import inline
from gridarium.sand.engine import Conditions
from gridarium.sand.materials.table import Material, Materials, Pair, Reaction
from gridarium.sand.sandbox.cell import (
    AIR,
    EDGE,
    GAS,
    LIQUID,
    POWDER,
    REACTS,
    SHADE,
    SOLID,
    WEIGHT,
    WEIGHT_SHIFT,
)
from gridarium.sand.sandbox.dice import odds
from gridarium.sand.sandbox.grid import ABOVE, BELOW, LEFT, RIGHT
from gridarium.sand.sandbox.thermal import Thermal, in_units, tabulate_heat

# These are the values of the trait `electric`.
INSULATOR, WIRE, BATTERY = range(3)
_ELECTRIC = {None: INSULATOR, "wire": WIRE, "battery": BATTERY}

TREAD_PERIOD = 256
"""The treads of a powder repeat after this many rows."""

_DENSEST_IN_THE_WIND = 1000
# A solid has the greatest weight that there is, whatever its density.
_PHASE_BITS = {"gas": GAS, "liquid": LIQUID, "powder": POWDER, "solid": SOLID | WEIGHT}
_SIDE_BITS = {
    "anywhere": (1 << ABOVE) | (1 << RIGHT) | (1 << BELOW) | (1 << LEFT),
    "above": 1 << ABOVE,
    "below": 1 << BELOW,
    "beside": (1 << LEFT) | (1 << RIGHT),
}

_TRAITS = np.dtype(
    [
        ("cell", np.int64),  # a new cell of the material, without its shade
        ("density", np.int64),  # in thousandths
        ("flow", np.int64),
        ("decay", np.int64),  # the chance that it decays into anything
        ("copies", np.int64),
        ("breaks_into", np.int64),  # its own id, if a blast cannot break it
        ("electric", np.int64),
        ("spark_heat", np.int64),
        ("sparks_into", np.int64),  # its own id, if a spark cannot light it
        ("blows_across", np.float32),
        ("blows_down", np.float32),
        ("lift", np.float32),  # how readily the wind takes it, from 0 to 1
        ("stops_wind", np.int32),
    ]
)
_REACTION = np.dtype(
    [
        ("chance", np.int64),
        ("heat", np.int32),
        ("hotter_than", np.float32),
        ("colder_than", np.float32),
        ("sides", np.uint8),  # a bit for each side on which the neighbour may lie
        ("first", np.uint8),  # what the cell becomes
        ("second", np.uint8),  # what its neighbour becomes
        ("blast", np.uint8),
    ],
    align=True,
)


class Rules(NamedTuple):
    """All that kernels know of the materials, besides what each cell carries."""

    traits: NDArray[np.void]
    """A record of `_TRAITS` for each material."""
    reactions: NDArray[np.void]
    """A record of `_REACTION` for [material, neighbour]. Only one order of a pair has it."""
    decays: NDArray[np.int64]
    """For [material, product], the chance of decaying into that product or one with a lower id."""
    treads: NDArray[np.uint8]
    """For [y % `TREAD_PERIOD`, material], the tread, which `sliding.py` explains."""
    thermal: Thermal
    has_air_pressure: bool
    needs_temperatures: bool
    """Whether any reaction does."""


def tabulate(materials: Materials, settings: Conditions) -> Rules:
    """The rules of these materials. With `reactions` off, no cell gets the flag `REACTS`."""
    ids = materials.ids
    in_force = materials.reactions_with_heat() if settings.heat else materials.reactions
    reactions = _reaction_table(in_force, ids)
    decays = _decay_table(materials, bool(settings.heat))
    weights = _weights(materials)

    treads = np.zeros((TREAD_PERIOD, len(ids)), np.uint8)
    table = np.zeros(EDGE + 1, _TRAITS)
    table[EDGE]["stops_wind"] = True
    table[EDGE]["sparks_into"] = EDGE
    for material, (name, kind) in enumerate(materials.kinds.items()):
        traits = table[material]
        traits["density"] = round(1000 * kind.density)
        traits["flow"] = odds(kind.flow)
        treads[:, material] = _treads(kind)
        traits["decay"] = decays[material, -1]
        traits["copies"] = odds(kind.copies)
        traits["breaks_into"] = ids[kind.breaks_into or name]

        traits["electric"] = _ELECTRIC[kind.electric]
        traits["spark_heat"] = in_units(kind.spark_heat)
        traits["sparks_into"] = ids[kind.sparks_into or name]
        is_fan = any(kind.blows) and settings.air_pressure
        if is_fan:
            traits["blows_across"], traits["blows_down"] = kind.blows
        traits["lift"] = _lift(kind)
        traits["stops_wind"] = not is_fan and _lift(kind) == 0

        traits["cell"] = material | _PHASE_BITS[kind.phase] | (weights[material] << WEIGHT_SHIFT)
        is_device = kind.copies > 0 or kind.electric or is_fan
        has_reactions = reactions["sides"][material].any()
        if settings.reactions and (traits["decay"] > 0 or is_device or has_reactions):
            traits["cell"] |= REACTS

    sensitive = {name for pair in in_force if in_force[pair].needs_a_temperature for name in pair}
    return Rules(
        table,
        reactions,
        decays,
        treads,
        tabulate_heat(materials, settings, sensitive),
        has_air_pressure=settings.air_pressure,
        needs_temperatures=bool(sensitive),
    )


def _treads(kind: Material) -> NDArray[np.int64]:
    """A material's tread in each row of a period. Together they make up the slope of its pile."""
    if kind.flow == 0:
        width = 0
    elif kind.phase == "powder":
        width = round(TREAD_PERIOD / math.tan(math.radians(kind.repose)))
    else:
        width = TREAD_PERIOD
    return np.diff((np.arange(TREAD_PERIOD + 1) * width) // TREAD_PERIOD)


def _lift(kind: Material) -> float:
    if kind.phase == "powder":
        return max(0, 1 - (kind.density / _DENSEST_IN_THE_WIND))
    return 1 if kind.phase == "gas" else 0


def _reaction_table(reactions: Mapping[Pair, Reaction], ids: Mapping[str, int]) -> NDArray[np.void]:
    table = np.zeros((len(ids), EDGE + 1), _REACTION)
    for (one, other), reaction in reactions.items():
        first, second = reaction.gives
        table[ids[one], ids[other]] = (
            odds(reaction.chance),
            in_units(reaction.heat),
            -math.inf if reaction.hotter_than is None else reaction.hotter_than,
            math.inf if reaction.colder_than is None else reaction.colder_than,
            _SIDE_BITS[reaction.where],
            ids[first],
            ids[second],
            reaction.blast,
        )
    return table


def _decay_table(materials: Materials, has_heat: bool) -> NDArray[np.int64]:
    ids = materials.ids
    chances = np.zeros((len(ids), len(ids)), np.int64)
    for name, kind in materials.kinds.items():
        for product, chance in kind.decay.items():
            chances[ids[name], ids[product]] = odds(chance)
        if has_heat and kind.condenses:  # Decay into the same thing only stands in for that.
            chances[ids[name], ids[kind.condenses.into]] = 0
    return chances.cumsum(axis=1)


def _weights(materials: Materials) -> list[int]:
    """Each material's rank by density. Any gas ranks below the rest, whatever its density."""
    sort_keys = [(kind.phase != "gas", kind.density) for kind in materials.kinds.values()]
    lightest_first = sorted(set(sort_keys))
    return [lightest_first.index(key) for key in sort_keys]


@inline
def new_cell(rules: Rules, material: int, luck: int) -> int:
    """A cell of a material, at rest, with a shade taken from the bits of `luck`. Air has none."""
    cell: int = rules.traits[material]["cell"]
    if material == AIR:
        return cell
    return cell | (luck & SHADE)
