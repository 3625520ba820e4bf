"""Sources: solids that learn the first material to touch them, and fill the air with it."""

from tests.reference.sand.becoming import become
from tests.reference.sand.dice import odds
from tests.reference.sand.grid import SIDES, beside


def teach_sources(grid):
    """Before the first step, each source learns the last powder, liquid or gas around it."""
    for place, cell in grid.items():
        for side in SIDES:
            other = grid[beside(place, side)]
            if cell.kind.copies and not other.is_solid and not other.is_air:
                cell.memory = other.name


def lesson_of(other):
    """The material that a source would learn from a neighbour, if any."""
    if other.is_air or other.is_fresh:
        return None
    return other.memory if other.is_solid else other.name


def can_learn_or_fill(cell, other):
    if cell.kind.copies == 0:
        return False
    return other.is_air if cell.memory else lesson_of(other) is not None


def learn_or_fill(grid, source, there, luck):
    other = grid[there]
    if source.memory is None:
        source.memory = lesson_of(other)
        source.is_fresh = True
        grid.events["learning from a source" if other.is_solid else "learning"] += 1
    elif luck < odds(source.kind.copies):
        become(grid, there, source.memory)
        grid.events["copy"] += 1
