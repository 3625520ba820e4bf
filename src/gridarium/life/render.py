"""Life's colours: live cells white, those born in the last generation red.

`grid/render.py` and `plane/render.py` count the cells under each pixel, and take its shade here.
"""

import math

import numpy as np

from gridarium.core.native.kernel import inline
from gridarium.core.parts import Color
from gridarium.core.pictures.drawing import OUTSIDE, Picture

DEAD: Color = (13, 16, 23)
ALIVE: Color = (232, 238, 244)
NEWBORN: Color = (255, 48, 48)

_SHADES = 15
_FAINTEST = 0.35  # So that a lone glider can be seen from far away.


def _palette() -> Picture:
    """Indexed by (how full, how much of that is newborn), and then the colour of the outside."""
    levels = np.linspace(0, 1, _SHADES + 1)
    strength = np.where(levels > 0, _FAINTEST + (1 - _FAINTEST) * levels, 0)[:, None, None]
    hue = np.add(ALIVE, levels[:, None] * np.subtract(NEWBORN, ALIVE))
    shades = np.add(DEAD, strength * (hue - DEAD)).reshape(-1, 3)
    return np.vstack([shades.round(), OUTSIDE]).astype(np.uint8)


PALETTE = _palette()


@inline
def shade_of(alive: float, newborn: float, seen: int) -> int:
    """The place in `PALETTE` for a block of cells."""
    if not alive:
        return 0
    # Life is mostly sparse, so the root gives more of the shades to the thinner blocks.
    fullness = max(1, int(_SHADES * math.sqrt(alive / seen)))
    return fullness * (_SHADES + 1) + int(_SHADES * newborn / alive)
