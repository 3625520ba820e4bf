"""The colours of the ecosystem, which its picture and its tools share."""

from gridarium.core.parts import Color

EARTH: Color = (112, 84, 56)
GRASS: Color = (62, 160, 68)

# In a landscape, grass goes through these shades as it grows.
BARE_GROUND: Color = (140, 116, 74)
THIN_GRASS: Color = (116, 146, 66)
DEEP_GRASS: Color = (38, 126, 56)
WINTER_GRASS: Color = (176, 178, 150)

WATER: Color = (58, 132, 196)
SHALLOWS: Color = (126, 190, 222)
FENCE: Color = (66, 44, 30)
BURROW: Color = (92, 62, 38)
POOR_SOIL: Color = (206, 186, 124)

RABBIT_FUR: Color = (255, 255, 255)
FOX_FUR: Color = (255, 122, 20)
MALE_EARS: Color = (120, 190, 255)
FEMALE_EARS: Color = (255, 130, 180)
BLACK: Color = (0, 0, 0)

TRAIT_SCALE: tuple[Color, ...] = (
    (20, 40, 170),
    (90, 170, 255),
    (255, 255, 255),
    (255, 130, 230),
    (190, 0, 170),
)
"""From the lowest value of a trait, through its usual one, to its highest."""
