"""What changes one material into another: reactions, decay, sources and blasts."""

import math

from tests.reference.sand.dice import CERTAIN, in_coin_order, odds, roll, word
from tests.reference.sand.grid import EDGE, SIDES, beside

SIDES_MEANT_BY = {
    "anywhere": list(SIDES),
    "above": ["above"],
    "below": ["below"],
    "beside": ["left", "right"],
}


def teach_sources(grid):
    """Before the first step, each source learns the last powder, liquid or gas around it."""
    for place, cell in grid.cells.items():
        for side in SIDES:
            other = grid[beside(place, side)]
            if cell.kind.copies and not other.is_solid and not other.is_air:
                cell.memory = other.name


def react_row(grid, key, y):
    xs = [x for x in range(grid.width) if could_react(grid, (x, y))]
    for x in in_coin_order(xs, key, y):
        react(grid, word(key, grid.index(x, y)), (x, y))


def could_react(grid, place):
    cell = grid[place]
    if cell.is_air or cell.is_fresh:
        return False
    for side in SIDES:
        other = grid[beside(place, side)]
        if reaction_of(grid, cell, other, side) or can_learn(cell, other) or can_fill(cell, other):
            return True
    return any(cell.kind.decay.values())


def reaction_of(grid, cell, other, side):
    """The reaction of a cell with its neighbour on one side, if they have one."""
    reaction = grid.materials.reactions.get((cell.name, other.name))
    if reaction and side in SIDES_MEANT_BY[reaction.where]:
        return reaction
    return None


def react(grid, key, place):
    """A cell meets each neighbour in turn, and then may decay, unless it changes on the way."""
    first_side = roll(key, 4)
    for turn in range(4):
        if grid[place].is_air or grid[place].is_fresh:
            return
        number = (first_side + turn) % 4
        meet(grid, key, place, side=list(SIDES)[number], luck=roll(key, number))
    if not grid[place].is_fresh:
        decay(grid, place, luck=roll(key, 5))


def meet(grid, key, place, side, luck):
    there = beside(place, side)
    cell = grid[place]
    other = grid[there]
    reaction = reaction_of(grid, cell, other, side)
    if can_learn(cell, other):
        cell.memory = lesson_of(other)
        cell.is_fresh = True
        grid.events["learning from a source" if other.is_solid else "learning"] += 1
    elif can_fill(cell, other):
        if luck < odds(cell.kind.copies):
            become(grid, there, cell.memory)
            grid.events["copy"] += 1
    elif reaction and not other.is_fresh and luck < odds(reaction.chance):
        become(grid, place, reaction.gives[0])
        become(grid, there, reaction.gives[1])
        grid.events[f"reaction {reaction.where}"] += 1
        if reaction.blast:
            blast(grid, key, place, reaction)


def become(grid, place, name):
    if grid[place].name == name:
        return
    cell = grid.new_cell(name)
    if not cell.is_air:
        cell.is_fresh = True
        cell.moved = True
    grid.cells[place] = cell


def decay(grid, place, luck):
    chances = grid[place].kind.decay
    threshold = 0
    for product in sorted(chances, key=list(grid.materials.kinds).index):
        threshold += odds(chances[product])
        if luck < threshold:
            become(grid, place, product)
            grid.events["decay"] += 1
            return


def lesson_of(other):
    """The material that a source would learn from a neighbour, if any."""
    if other.is_air or other.is_fresh:
        return None
    return other.memory if other.is_solid else other.name


def can_learn(cell, other):
    return cell.kind.copies > 0 and cell.memory is None and lesson_of(other) is not None


def can_fill(cell, other):
    return cell.memory is not None and other.is_air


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
    reactions = grid.materials.reactions
    with_flame = reactions.get((flame, cell.name)) or reactions.get((cell.name, flame))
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
