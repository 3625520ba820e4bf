"""The table of materials, as arrays that kernels can read. Chances are out of `dice.CERTAIN`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.kernel import inline
from gridarium.sand.materials.table import Materials
from gridarium.sand.sandbox.cell import (
    AIR,
    EDGE,
    FRESH,
    GAS,
    LIQUID,
    MATERIAL,
    MOVED,
    POWDER,
    REACTS,
    SHADE,
    SOLID,
    WEIGHT,
    WEIGHT_SHIFT,
)
from gridarium.sand.sandbox.dice import odds
from gridarium.sand.sandbox.grid import ABOVE, BELOW, LEFT, RIGHT, Grid, get, put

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
    ]
)
_REACTION = np.dtype(
    [
        ("chance", np.int64),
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


def tabulate(materials: Materials, reacting: bool) -> Rules:
    """The rules of these materials. Unless `reacting`, no cell gets the flag `REACTS`."""
    ids = materials.ids
    reactions = _reaction_table(materials)
    decays = _decay_table(materials)
    weights = _weights(materials)

    traits = np.zeros(EDGE + 1, _TRAITS)
    for material, (name, kind) in enumerate(materials.kinds.items()):
        decay = decays[material, -1]
        has_reactions = reactions["sides"][material].any()
        cell = material | _PHASE_BITS[kind.phase] | (weights[material] << WEIGHT_SHIFT)
        if reacting and (decay > 0 or kind.copies > 0 or has_reactions):
            cell |= REACTS
        traits[material] = (
            cell,
            round(1000 * kind.density),
            odds(kind.flow),
            decay,
            odds(kind.copies),
            ids[kind.breaks_into or name],
        )
    return Rules(traits, reactions, decays)


def _reaction_table(materials: Materials) -> NDArray[np.void]:
    ids = materials.ids
    table = np.zeros((len(ids), EDGE + 1), _REACTION)
    for (one, other), reaction in materials.reactions.items():
        first, second = reaction.gives
        table[ids[one], ids[other]] = (
            odds(reaction.chance),
            _SIDE_BITS[reaction.where],
            ids[first],
            ids[second],
            reaction.blast,
        )
    return table


def _decay_table(materials: Materials) -> NDArray[np.int64]:
    ids = materials.ids
    chances = np.zeros((len(ids), len(ids)), np.int64)
    for name, kind in materials.kinds.items():
        for product, chance in kind.decay.items():
            chances[ids[name], ids[product]] = odds(chance)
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


@inline
def become(grid: Grid, rules: Rules, at: int, material: int, luck: int) -> None:
    """Turn a cell into another material, which then neither reacts nor moves in this step."""
    if material != (get(grid, at) & MATERIAL):
        flags = 0 if material == AIR else FRESH | MOVED
        put(grid, at, new_cell(rules, material, luck) | flags)
