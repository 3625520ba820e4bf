"""One cell of the sandbox, packed into 32 bits so that a move is a single swap.

    bits 0-7     material
    bits 8-10    shade
    bits 11-15   speed  } together its motion; a solid keeps its memory here instead
    bits 16-18   drift  }
    bits 19-21   the flags FALLS, REACTS and FRESH
    bits 22-29   weight
    bits 30-31   the flags MOVED and FIRM

A cell carries the facts about its material that decide most moves, so that a row can be sorted
into movers and the rest without looking anything up. The tests below, such as `is_air`, take
either one cell, or a `window` of 64 cells, for which they give a word with a bit for each.
"""

from typing import Any

from gridarium.core.native.kernel import inline

MATERIAL = 0xFF

SHADES = 8
SHADE_SHIFT = 8
SHADE = (SHADES - 1) << SHADE_SHIFT

# Speed is downwards, in quarters of a cell a step. The codes above `TOP_SPEED` wrap round to mean
# negative speeds, which are upwards.
QUARTERS = 4
SPEED_CODES = 32
SPEED_SHIFT = 11
SPEED = (SPEED_CODES - 1) << SPEED_SHIFT
TOP_SPEED = 19
TOP_UPWARD_SPEED = TOP_SPEED + 1 - SPEED_CODES
LONGEST_FALL = 5
"""The most cells that anything falls in a step: `TOP_SPEED` quarters, rounded up."""

# Drift is to the right, in cells a step. Only a cell that has been thrown, by a splash or a blast,
# has one. It is stored with an offset, so that the field is zero for every other cell.
DRIFT_SHIFT = 16
DRIFT = 0b111 << DRIFT_SHIFT
TOP_DRIFT = 3
_DRIFT_OFFSET = TOP_DRIFT + 1

MOTION = SPEED | DRIFT

# A solid never moves, so these bits are free to hold what a source copies, or a wire's charge.
MEMORY = MOTION
MEMORY_SHIFT = SPEED_SHIFT

FALLS = 1 << 19
"""The cell is a powder or a liquid."""
REACTS = 1 << 20
"""The cell's material decays, copies, sparks, blows, or comes first in some reaction."""
FRESH = 1 << 21
"""The cell was made in this step, and takes no further part in its reactions."""

# Weight is the material's rank by density. `MOVED` and `FIRM` lie above it, so in a comparison of
# weights that keeps either flag, a cell with that flag is heavier than anything.
WEIGHT_SHIFT = 22
WEIGHT = 0xFF << WEIGHT_SHIFT
MOVED = 1 << 30
"""The cell has moved in this step."""
FIRM = 1 << 31
"""The cell is a powder or a solid."""

PHASE = FALLS | FIRM
"""These two flags together tell a cell's phase."""
GAS = 0
LIQUID = FALLS
POWDER = FALLS | FIRM
SOLID = FIRM

AIR = 0
EDGE = 255
"""The material beyond the grid, with which nothing reacts."""
EDGE_CELL = EDGE | SOLID | WEIGHT


@inline
def is_air(cell: Any) -> Any:
    return (cell & MATERIAL) == AIR


@inline
def is_gas(cell: Any) -> Any:
    """Whether a cell is a gas, as air is too."""
    return (cell & PHASE) == GAS


@inline
def is_liquid(cell: Any) -> Any:
    return (cell & PHASE) == LIQUID


@inline
def is_powder(cell: Any) -> Any:
    return (cell & PHASE) == POWDER


@inline
def is_loose(cell: Any) -> Any:
    """Whether a cell is a powder or a liquid."""
    return (cell & FALLS) != 0


@inline
def is_solid(cell: Any) -> Any:
    return (cell & PHASE) == SOLID


@inline
def is_resting(cell: Any) -> Any:
    """Whether a cell is a powder or a liquid that has no motion, and has not moved in this step."""
    return (cell & (FALLS | MOTION | MOVED)) == FALLS


@inline
def is_still_liquid(cell: Any) -> Any:
    """Whether a cell is a liquid that has no motion, and has not moved in this step."""
    return (cell & (PHASE | MOTION | MOVED)) == LIQUID


@inline
def is_falling(cell: Any) -> Any:
    """Whether a cell is a powder or a liquid on its way straight down."""
    goes_straight = (cell & (FALLS | DRIFT)) == FALLS
    return goes_straight & ((cell & SPEED) != 0)


@inline
def is_thrown(cell: Any) -> Any:
    return ((cell & FALLS) != 0) & ((cell & DRIFT) != 0)


@inline
def is_reactive(cell: Any) -> Any:
    """Whether a cell is of a material that reacts, and was not made in this step."""
    return (cell & (REACTS | FRESH)) == REACTS


@inline
def outweighs(cell: Any, other: Any) -> Any:
    """Whether the other cell is lighter, and has not moved in this step."""
    return (cell & WEIGHT) > (other & (WEIGHT | MOVED))


@inline
def can_enter(cell: Any, other: Any) -> Any:
    """Whether the other cell is a lighter liquid or gas, and has not moved in this step."""
    return (cell & WEIGHT) > (other & (WEIGHT | MOVED | FIRM))


@inline
def moved(cell: int) -> int:
    """The cell marked as `MOVED`, unless it is air: many may pass through one gap in a step."""
    return cell if is_air(cell) else cell | MOVED


@inline
def speed_of(cell: int) -> int:
    code = (cell & SPEED) >> SPEED_SHIFT
    return code if code <= TOP_SPEED else code - SPEED_CODES


@inline
def drift_of(cell: int) -> int:
    """The drift of a cell that has been thrown."""
    return ((cell & DRIFT) >> DRIFT_SHIFT) - _DRIFT_OFFSET


@inline
def memory_of(solid: Any) -> Any:
    return (solid & MEMORY) >> MEMORY_SHIFT


@inline
def with_speed(cell: int, speed: int) -> int:
    """The cell going straight down at this speed, or at rest if that is 0."""
    return (cell & ~MOTION) | (speed << SPEED_SHIFT)


@inline
def thrown(cell: int, drift: int, speed: int) -> int:
    """The cell in flight, with this drift and speed. Either may be negative."""
    speed_bits = (speed << SPEED_SHIFT) & SPEED
    drift_bits = (drift + _DRIFT_OFFSET) << DRIFT_SHIFT
    return (cell & ~MOTION) | speed_bits | drift_bits
