"""The colours of the ecosystem, which its picture and its tools share."""

from gridarium.core.parts import Color

EARTH: Color = (112, 84, 56)
GRASS: Color = (62, 160, 68)
RABBIT_FUR: Color = (255, 255, 255)
FOX_FUR: Color = (255, 122, 20)
MALE_EARS: Color = (120, 190, 255)
FEMALE_EARS: Color = (255, 130, 180)
LONE_RABBIT: Color = (222, 218, 206)
"""Zoomed out, a cell with one rabbit is dimmer than a cell with two."""
BLACK: Color = (0, 0, 0)
