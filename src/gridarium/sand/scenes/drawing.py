"""Drawing a built-in scene by its name."""

from collections.abc import Callable, Mapping

from gridarium.sand.scenes import fire, heat, motion
from gridarium.sand.scenes.canvas import Canvas

_DRAWINGS: dict[str, Callable[[Canvas], None]] = {
    "cascade": motion.cascade,
    "hourglass": motion.hourglass,
    "dam-break": motion.dam_break,
    "u-tube": motion.u_tube,
    "siphon": motion.siphon,
    "kettle": heat.kettle,
    "iced-drink": heat.iced_drink,
    "foundry": heat.foundry,
    "water-cycle": heat.water_cycle,
    "circuit": heat.circuit,
    "volcano": fire.volcano,
    "forest-fire": fire.forest_fire,
    "quarry": fire.quarry,
    "shower": motion.shower,
    "empty": motion.empty,
}


def draw(name: str, size: tuple[int, int], ids: Mapping[str, int], seed: int) -> Canvas:
    """A canvas with a built-in scene on it. `ids` gives the number to draw each material with."""
    canvas = Canvas(size, ids, seed)
    _DRAWINGS[name](canvas)
    return canvas
