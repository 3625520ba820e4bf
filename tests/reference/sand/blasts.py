"""The blast of some reactions: a few rays that burn, break and throw, and a puff of wind."""

import math

from tests.reference.sand.becoming import become
from tests.reference.sand.dice import CERTAIN, roll
from tests.reference.sand.grid import EDGE


def blast(grid, key, place, reaction):
    flame = "air"
    for product in reaction.gives:
        if product != "air" and grid.materials.kinds[product].phase == "gas":
            flame = product

    for ray in range(6):
        angle = 2 * math.pi * roll(key, 6 + ray) / CERTAIN
        across = math.cos(angle)
        down = math.sin(angle)
        drift = round(3 * across)
        speed = round(-12 * (2 - down) / 3)
        for target in cells_along(place, across, down, reaction.blast):
            if not strike(grid, target, flame, drift, speed):
                break
    if grid.settings.air_pressure:
        grid.wind.add_pressure(place, 2 * reaction.blast)
        grid.events["pressure from a blast"] += 1


def cells_along(place, across, down, reach):
    """The cells that a ray from the middle of a cell passes through, until it is `reach` away."""
    x, y = place
    dx = dy = 0
    while math.hypot(dx, dy) < reach:
        if (abs(dx) + 0.5) * abs(down) < (abs(dy) + 0.5) * abs(across):
            dx += 1 if across > 0 else -1
        else:
            dy += 1 if down > 0 else -1
        yield x + dx, y + dy


def strike(grid, place, flame, drift, speed):
    """Burn, break or throw one cell, and say whether the ray goes on."""
    cell = grid[place]
    if cell is EDGE:
        return False
    with_flame = grid.reactions.get((flame, cell.name)) or grid.reactions.get((cell.name, flame))
    if cell.is_air or (with_flame and with_flame.blast):
        become(grid, place, flame)
        grid.events["flame" if cell.is_air else "setting off"] += 1
        return True
    if cell.kind.breaks_into:
        become(grid, place, cell.kind.breaks_into)
        grid.events["breaking"] += 1
    if grid[place].is_loose:
        grid[place].throw(drift, speed)
        grid.events["throw"] += 1
    return not cell.is_solid
