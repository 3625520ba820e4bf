"""Sources: solids that fill the air beside them with copies of some material.

A source starts blank. It **learns** the first powder, liquid or gas to touch it, or what a source
beside it has learnt, and keeps that in its `MEMORY` for good.
"""

from gridarium.core.native.bits import set_bits
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.becoming import become
from gridarium.sand.sandbox.cell import (
    AIR,
    FALLS,
    FRESH,
    MATERIAL,
    MEMORY,
    MEMORY_SHIFT,
    REACTS,
    is_air,
    is_solid,
    memory_of,
)
from gridarium.sand.sandbox.grid import (
    SIDES,
    Grid,
    awake_among,
    get,
    index_of,
    look,
    neighbor,
    put,
    within,
)
from gridarium.sand.sandbox.rules import Rules


@inline
def can_learn_or_fill(rules: Rules, source: int, other: int) -> bool:
    """Whether a blank source can learn from a neighbour, or one that has learnt can fill it."""
    if source & MEMORY:
        return bool(is_air(other))
    return _lesson_of(rules, other) != AIR and (other & FRESH) == 0


@inline
def learn_or_fill(grid: Grid, rules: Rules, at: int, there: int, luck: int) -> None:
    """Let the source `at` learn from its neighbour `there`, or with luck fill that cell."""
    source = get(grid, at)
    memory = memory_of(source)
    if memory == AIR:
        lesson = _lesson_of(rules, get(grid, there))
        put(grid, at, source | (lesson << MEMORY_SHIFT) | FRESH)
    elif luck < rules.traits[source & MATERIAL]["copies"]:
        become(grid, rules, there, memory, luck)


@inline
def _lesson_of(rules: Rules, other: int) -> int:
    """The material that a blank source would learn from a neighbour, or `AIR` for none."""
    material = other & MATERIAL
    if not is_solid(other):
        return material
    is_source = rules.traits[material]["copies"] > 0
    return int(memory_of(other)) if is_source else AIR


@kernel
def teach_sources(grid: Grid, rules: Rules) -> None:
    """Let the blank sources learn between steps, before what was drawn against them falls away."""
    for y in range(grid.height):
        for group in range(0, grid.segments, WINDOW):
            for segment in set_bits(awake_among(grid, y, group, grid.segments)):
                x = (group + segment) * WINDOW
                start = index_of(grid, x, y)
                may_be_blank = (look(grid, start) & (REACTS | FALLS | MEMORY)) == REACTS
                for i in set_bits(may_be_blank & within(x, grid.width)):
                    _teach(grid, rules, start + i)


@inline
def _teach(grid: Grid, rules: Rules, at: int) -> None:
    """If a cell is a source, teach it the last of its neighbours that is not air or a solid."""
    blank = get(grid, at)
    if rules.traits[blank & MATERIAL]["copies"] == 0:
        return
    for side in range(SIDES):
        other = get(grid, neighbor(grid, at, side))
        if not is_solid(other) and not is_air(other):
            put(grid, at, blank | ((other & MATERIAL) << MEMORY_SHIFT))
