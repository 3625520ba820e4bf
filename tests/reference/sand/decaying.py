"""Decay, by which a cell turns into something else all by itself."""

from tests.reference.sand.becoming import become
from tests.reference.sand.dice import odds


def decays_of(grid, cell):
    """The chance of each thing that a cell may decay into."""
    chances = {product: chance for product, chance in cell.kind.decay.items() if chance > 0}
    if grid.settings.heat and cell.kind.condenses:
        chances.pop(cell.kind.condenses.into, None)  # That decay only stands in for condensing.
    return chances


def decay(grid, place, luck):
    chances = decays_of(grid, grid[place])
    threshold = 0
    for product in sorted(chances, key=list(grid.materials.kinds).index):
        threshold += odds(chances[product])
        if luck < threshold:
            become(grid, place, product)
            grid.events["decay"] += 1
            return
