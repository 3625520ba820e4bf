"""Sparks, which batteries send along wires.

A wire is live for one step. Its charge then runs down, and it takes no spark until that is gone.
"""

from gridarium.sand.sandbox.thermal import in_units
from tests.reference.sand.becoming import become
from tests.reference.sand.heat.cells import add_heat

LIVE = 9


def around(place):
    """The eight neighbours of a place, in reading order."""
    x, y = place
    square = [(x + across, y + down) for down in (-1, 0, 1) for across in (-1, 0, 1)]
    return [there for there in square if there != place]


def is_idle_wire(cell):
    return cell.kind.electric == "wire" and cell.charge == 0 and not cell.is_fresh


def could_spark(grid, place):
    cell = grid[place]
    if cell.kind.electric == "battery":
        return any(is_idle_wire(grid[there]) for there in around(place))
    return cell.charge > 0


def spark(grid, place):
    """Let a battery or a live wire act on its neighbours, and a wire's charge run down."""
    cell = grid[place]
    is_live = cell.charge == LIVE
    if cell.charge > 0:
        cell.charge -= 1
        cell.is_fresh = cell.charge == 0  # It takes no spark until the next step.
        grid.events["running down"] += cell.charge == 0
    if not is_live and cell.kind.electric != "battery":
        return

    for there in around(place):
        other = grid[there]
        if is_idle_wire(other):
            charge(grid, other)
            grid.events["spark from a wire" if is_live else "spark from a battery"] += 1
        elif is_live and other.kind.sparks_into and not other.is_fresh:
            become(grid, there, other.kind.sparks_into)
            grid.events["lighting by a spark"] += 1


def charge(grid, wire):
    wire.charge = LIVE
    wire.is_fresh = True
    if grid.settings.heat and wire.kind.spark_heat:
        add_heat(grid, wire, in_units(wire.kind.spark_heat), "heaters")
        grid.events["heat from a spark"] += 1
