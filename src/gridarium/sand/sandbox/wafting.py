"""Where a gas may waft to, among air and other gases.

A gas that is lighter than air rises, and any other sinks. Here `onwards` is the step, up or down,
that it wants to take.
"""

from gridarium.core.native.kernel import inline
from gridarium.sand.sandbox.cell import AIR, MATERIAL, MOVED, REACTS, WEIGHT, is_gas
from gridarium.sand.sandbox.dice import left_or_right
from gridarium.sand.sandbox.grid import Grid, get
from gridarium.sand.sandbox.rules import Rules

_REACH = 24
"""A gas under a ceiling finds a way up if that is nearer than this."""
_STRIDE = 6
"""It goes up to this far towards that in a step."""

# A gas takes each of its two steps if any of these bits of its luck is set.
_SIDEWAYS_ONE_IN_TWO = 0b0010
_ONWARDS_THREE_IN_FOUR = 0b1100


@inline
def could_waft(grid: Grid, rules: Rules, at: int) -> bool:
    """Whether a gas has reason to move.

    Under a ceiling, a gas that will decay roams freely. One that lasts moves only towards a way
    up, so that it can come to rest.
    """
    gas = get(grid, at)
    onwards = _onwards(grid, rules, gas)
    if _gives_way(gas, get(grid, at + onwards), onwards):
        return True

    if rules.traits[gas & MATERIAL]["flow"] == 0:
        return False
    for side in (-1, 1):
        if _roams(rules, gas) and _gives_way(gas, get(grid, at + side), onwards):
            return True
        if _distance_to_a_way(grid, at, side, onwards) > 0:
            return True
    return False


@inline
def waft_target(grid: Grid, rules: Rules, at: int, flows: bool, luck: int) -> int:
    """Where a gas goes: perhaps to one side, and then perhaps a step onwards."""
    gas = get(grid, at)
    onwards = _onwards(grid, rules, gas)
    to = at
    side = left_or_right(luck)
    is_under_ceiling = not _gives_way(gas, get(grid, at + onwards), onwards)
    if flows and is_under_ceiling and not _roams(rules, gas):
        to += side * min(_distance_to_a_way(grid, at, side, onwards), _STRIDE)
    elif flows and (luck & _SIDEWAYS_ONE_IN_TWO) and _gives_way(gas, get(grid, at + side), onwards):
        to += side
    if (luck & _ONWARDS_THREE_IN_FOUR) and _gives_way(gas, get(grid, to + onwards), onwards):
        to += onwards
    return to


@inline
def _roams(rules: Rules, gas: int) -> bool:
    return bool(rules.traits[gas & MATERIAL]["decay"] > 0 and (gas & REACTS) != 0)


@inline
def _distance_to_a_way(grid: Grid, at: int, side: int, onwards: int) -> int:
    """How far a gas must go to one side before it can go onwards, or 0 if that is out of reach."""
    gas = get(grid, at)
    for distance in range(1, _REACH):
        to = at + (side * distance)
        if not _gives_way(gas, get(grid, to), onwards):
            break
        if _gives_way(gas, get(grid, to + onwards), onwards):
            return distance
    return 0


@inline
def _onwards(grid: Grid, rules: Rules, gas: int) -> int:
    air = rules.traits[AIR]["cell"]
    is_lighter_than_air = (gas & WEIGHT) < (air & WEIGHT)
    return -grid.stride if is_lighter_than_air else grid.stride


@inline
def _gives_way(gas: int, other: int, onwards: int) -> bool:
    """Whether the other cell is an unmoved gas that belongs behind this one on its way."""
    if not is_gas(other) or (other & MOVED):
        return False
    if onwards < 0:
        return (other & WEIGHT) > (gas & WEIGHT)
    return (other & WEIGHT) < (gas & WEIGHT)
