"""One cell of the sandbox, packed into 32 bits so that a move is a single swap.

A cell carries the facts about its material that decide most moves, so that a row can be sorted
into movers and the rest without looking anything up. The tests below take one cell or a `window`
of them.
"""

from typing import Any

from gridarium.core.native.kernel import inline

MATERIAL = 0xFF
SHADES, SHADE_SHIFT = 8, 8
SHADE = SHADES - 1 << SHADE_SHIFT

# Downwards, in quarters of a cell a step. The field wraps round: its highest values are upwards.
SPEED_SHIFT, QUARTERS = 11, 4
SPEED = 31 << SPEED_SHIFT
TOP_SPEED, TOP_UPWARD_SPEED = 19, -12
LONGEST_FALL = (TOP_SPEED + QUARTERS - 1) // QUARTERS

# To the right, in cells a step, plus `_NO_DRIFT`. Zero unless the cell has been thrown.
DRIFT_SHIFT, TOP_DRIFT = 16, 3
DRIFT = 7 << DRIFT_SHIFT
_NO_DRIFT = TOP_DRIFT + 1

MOTION = SPEED | DRIFT
MEMORY, MEMORY_SHIFT = MOTION, SPEED_SHIFT  # A source never moves, and keeps here what it copies.

FALLS = 1 << 19  # a powder or a liquid
REACTS = 1 << 20
FRESH = 1 << 21  # made by a reaction in this step

# Materials ranked by density. The last two flags lie above it, so they outweigh everything.
WEIGHT_SHIFT = 22
WEIGHT = 0xFF << WEIGHT_SHIFT
MOVED = 1 << 30  # in this step
FIRM = 1 << 31  # a powder or a solid

AIR = 0
EDGE = 255
"""The material beyond the grid, with which nothing reacts."""
EDGE_CELL = EDGE | WEIGHT | FIRM


@inline
def is_air(cell: Any) -> Any:
    return cell & MATERIAL == AIR


@inline
def is_thin(cell: Any) -> Any:
    """Air or a gas."""
    return cell & (FALLS | FIRM) == 0


@inline
def is_liquid(cell: Any) -> Any:
    return cell & (FALLS | FIRM) == FALLS


@inline
def is_solid(cell: Any) -> Any:
    return cell & (FALLS | FIRM) == FIRM


@inline
def is_resting(cell: Any) -> Any:
    """A powder or liquid that is neither on its way nor has moved in this step."""
    return cell & (FALLS | MOTION | MOVED) == FALLS


@inline
def is_falling(cell: Any) -> Any:
    return (cell & (FALLS | DRIFT) == FALLS) & (cell & SPEED != 0)


@inline
def is_thrown(cell: Any) -> Any:
    return (cell & FALLS != 0) & (cell & DRIFT != 0)


@inline
def outweighs(cell: Any, other: Any) -> Any:
    """And the other has not moved in this step."""
    return cell & WEIGHT > other & (WEIGHT | MOVED)


@inline
def can_enter(cell: Any, other: Any) -> Any:
    """Whether the other is a lighter fluid that has not moved in this step."""
    return cell & WEIGHT > other & (WEIGHT | MOVED | FIRM)


@inline
def moved(cell: int) -> int:
    """Air is never marked: any number of things may pass through one gap in a step."""
    return cell | MOVED * (not is_air(cell))


@inline
def speed_of(cell: int) -> int:
    speed = (cell & SPEED) >> SPEED_SHIFT
    return speed if speed <= TOP_SPEED else speed - 32


@inline
def drift_of(cell: int) -> int:
    return ((cell & DRIFT) >> DRIFT_SHIFT) - _NO_DRIFT


@inline
def with_speed(cell: int, speed: int) -> int:
    """Going straight down, or at rest."""
    return cell & ~MOTION | speed << SPEED_SHIFT


@inline
def thrown(cell: int, drift: int, speed: int) -> int:
    return cell & ~MOTION | speed << SPEED_SHIFT & SPEED | drift + _NO_DRIFT << DRIFT_SHIFT
