"""The materials as tables for kernels, and the dice that kernels roll against them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_word
from gridarium.sand.materials import Materials
from gridarium.sand.sandbox.cell import AIR, EDGE, FALLS, FIRM, REACTS, SHADE, WEIGHT, WEIGHT_SHIFT

CERTAIN = 2**32
"""Chances are counted out of this."""

# A reaction's `sides` has a bit for each neighbour, in this order.
ABOVE, RIGHT, BELOW, LEFT = range(4)
_SIDES = {
    "anywhere": 0b1111,
    "above": 1 << ABOVE,
    "below": 1 << BELOW,
    "beside": 1 << LEFT | 1 << RIGHT,
}
_PHASE_FLAGS = {"gas": 0, "liquid": FALLS, "powder": FALLS | FIRM, "solid": FIRM | WEIGHT}

_TRAITS = np.dtype(
    [
        ("cell", np.int64),  # a new cell of it
        ("density", np.int64),  # in thousandths
        ("flow", np.int64),
        ("decay", np.int64),  # into anything
        ("copies", np.int64),
        ("breaks_into", np.int64),  # itself, if a blast cannot break it
    ]
)
_REACTION = np.dtype(
    [
        ("chance", np.int64),
        ("sides", np.uint8),
        ("first", np.uint8),
        ("second", np.uint8),
        ("blast", np.uint8),
    ],
    align=True,
)


class Rules(NamedTuple):
    traits: NDArray[np.void]
    """By material."""
    reactions: NDArray[np.void]
    """By a material and its neighbour's. Each is listed once, under the one that `REACTS`."""
    decays: NDArray[np.int64]
    """The chance that a material decays into another, or into any with a lower id."""


def tabulate(materials: Materials, reacting: bool) -> Rules:
    count = len(materials.kinds)
    rules = Rules(
        np.zeros(EDGE + 1, _TRAITS),
        np.zeros((count, EDGE + 1), _REACTION),
        np.zeros((count, count), np.int64),
    )
    ids = materials.ids
    for (one, other), reaction in materials.reactions.items():
        first, second = (ids[name] for name in reaction.gives)
        entry = _odds(reaction.chance), _SIDES[reaction.where], first, second, reaction.blast
        rules.reactions[ids[one], ids[other]] = entry

    # Any gas ranks below any powder or liquid, whatever densities they were given.
    heft = [(kind.phase != "gas", kind.density) for kind in materials.kinds.values()]
    ranked = sorted(set(heft))
    for number, (name, kind) in enumerate(materials.kinds.items()):
        rules.decays[number] = np.cumsum([_odds(kind.decay.get(into, 0)) for into in ids])
        decay = rules.decays[number, -1]
        reacts = reacting and (decay or kind.copies or rules.reactions["sides"][number].any())
        weight = ranked.index(heft[number]) << WEIGHT_SHIFT
        rules.traits[number] = (
            number | _PHASE_FLAGS[kind.phase] | weight | REACTS * bool(reacts),
            round(1000 * kind.density),
            _odds(kind.flow),
            decay,
            _odds(kind.copies),
            ids[kind.breaks_into or name],
        )
    return rules


def _odds(chance: float) -> int:
    return round(chance * CERTAIN)


@inline
def roll(key: Word, index: int) -> int:
    """A number from 0 to `CERTAIN` - 1."""
    return signed(random_word(key, index) >> Word(32))


@inline
def new_cell(rules: Rules, material: int, luck: int) -> int:
    """With a shade taken from the bits of `luck`."""
    cell: int = rules.traits[material]["cell"]
    return cell if material == AIR else cell | luck & SHADE
