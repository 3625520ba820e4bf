"""The pass in which cells react, decay, copy, spark and blow."""

from gridarium.sand.sandbox.thermal import in_units
from tests.reference.sand.becoming import become
from tests.reference.sand.blasts import blast
from tests.reference.sand.decaying import decay, decays_of
from tests.reference.sand.dice import in_coin_order, odds, roll, word
from tests.reference.sand.grid import SIDES, beside
from tests.reference.sand.heat.cells import share_heat, temperature_of
from tests.reference.sand.sources import can_learn_or_fill, learn_or_fill
from tests.reference.sand.sparks import could_spark, spark
from tests.reference.sand.wind import drive, is_fan

SIDES_MEANT_BY = {
    "anywhere": list(SIDES),
    "above": ["above"],
    "below": ["below"],
    "beside": ["left", "right"],
}


def react_row(grid, key, y):
    """Let the cells of a row act. Only those that could at first may."""
    xs = [x for x in range(grid.width) if could_react(grid, (x, y))]
    for x in in_coin_order(xs, key, y):
        react(grid, word(key, grid.index(x, y)), (x, y))


def could_react(grid, place):
    cell = grid[place]
    if cell.is_air or cell.is_fresh:
        return False
    if cell.name in grid.reactants or cell.kind.copies:
        for side in SIDES:
            other = grid[beside(place, side)]
            if reaction_of(grid, cell, other, side) or can_learn_or_fill(cell, other):
                return True
    return bool(decays_of(grid, cell)) or is_fan(grid, cell) or could_spark(grid, place)


def reaction_of(grid, cell, other, side):
    """The reaction of a cell with its neighbour on one side, if they have one as they are now."""
    reaction = grid.reactions.get((cell.name, other.name))
    if not reaction or side not in SIDES_MEANT_BY[reaction.where]:
        return None
    if reaction.needs_a_temperature:
        cooler, warmer = sorted([temperature_of(grid, cell), temperature_of(grid, other)])
        if reaction.hotter_than is not None and warmer <= reaction.hotter_than:
            grid.events["too cold to react"] += 1
            return None
        if reaction.colder_than is not None and cooler >= reaction.colder_than:
            grid.events["too hot to react"] += 1
            return None
    return reaction


def react(grid, key, place):
    """A cell meets each neighbour in turn, and then may decay, unless it changes on the way."""
    if is_fan(grid, grid[place]):
        drive(grid, place)
    if grid[place].kind.electric and not grid[place].is_fresh:
        spark(grid, place)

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
    if can_learn_or_fill(cell, other):
        learn_or_fill(grid, cell, there, luck)
        return
    reaction = reaction_of(grid, cell, other, side)
    if not reaction or other.is_fresh or luck >= odds(reaction.chance):
        return

    become(grid, place, reaction.gives[0])
    become(grid, there, reaction.gives[1])
    grid.events[f"reaction {reaction.where}"] += 1
    grid.events["reaction at a temperature"] += reaction.needs_a_temperature
    if reaction.heat and grid.settings.heat:
        share_heat(grid, [grid[place], grid[there]], in_units(reaction.heat))
    if reaction.blast:
        blast(grid, key, place, reaction)
