"""The flight of a powder or a liquid that a splash or a blast has thrown."""

from gridarium.core.native.kernel import inline
from gridarium.sand.sandbox.cell import (
    LONGEST_FALL,
    MOVED,
    QUARTERS,
    TOP_SPEED,
    drift_of,
    is_gas,
    is_resting,
    is_thrown,
    speed_of,
    thrown,
    with_speed,
)
from gridarium.sand.sandbox.grid import Grid, get, index_of, move, put, wake

_DRAG_ONE_IN = 16
_SHOVING_SPEED = -7
"""A cell that rises at least this fast throws what lies on it too."""
_SLOWING_ONE_IN_TWO = 1 << 8
"""A rising cell slows in the steps in which this bit of its luck is set."""


@inline
def fly(grid: Grid, x: int, y: int, luck: int) -> bool:
    """Move a thrown cell up or down and then across, and return whether it got anywhere.

    It goes a cell at a time, and a hit ends that part of its motion. Another thrown cell only
    holds it up, since that will be out of the way soon.
    """
    at = index_of(grid, x, y)
    cell = get(grid, at)
    speed = speed_of(cell)
    drift = drift_of(cell)
    # On the way up, gravity acts only half the time, which doubles the height of a throw.
    if speed >= 0 or (luck & _SLOWING_ONE_IN_TWO):
        speed = min(speed + 1, TOP_SPEED)

    to = at
    up_or_down = grid.stride if speed > 0 else -grid.stride
    rows = (abs(speed) + (luck % QUARTERS)) // QUARTERS  # Quarters are rounded by chance.
    for _ in range(rows):
        ahead = get(grid, to + up_or_down)
        if is_gas(ahead):
            to += up_or_down
        elif speed > 0:  # It has landed.
            speed = 0
            drift = 0
        elif is_resting(ahead) and speed <= _SHOVING_SPEED:
            put(grid, to + up_or_down, thrown(ahead, drift, speed) | MOVED)
        elif not is_thrown(ahead):
            speed = 0

    side = 1 if drift > 0 else -1
    for _ in range(abs(drift)):
        ahead = get(grid, to + side)
        if is_gas(ahead):
            to += side
        elif not is_thrown(ahead):
            drift = 0
    unused_luck = luck // QUARTERS
    if drift != 0 and (unused_luck % _DRAG_ONE_IN) == 0:
        drift -= side

    # Once it neither drifts nor rises, it falls as any other cell does.
    is_spent = drift == 0 and speed >= 0
    below = to + grid.stride
    is_over_gas = below == at or is_gas(get(grid, below))  # It leaves a gas where it was.
    if is_spent and is_over_gas:
        speed = max(speed, 1)  # Nothing in mid-air is at rest, or it could freeze there.
    cell = with_speed(cell, speed) if is_spent else thrown(cell, drift, speed)
    move(grid, cell, at, to)
    wake(grid, x, y - LONGEST_FALL, y + LONGEST_FALL)
    return to != at
