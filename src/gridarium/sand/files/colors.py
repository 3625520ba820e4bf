"""From the colours of a picture to materials."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import quote, warn
from gridarium.core.geometry.bounds import Indices
from gridarium.core.parts import Color
from gridarium.sand.engine import Ids
from gridarium.sand.files.legend import listed
from gridarium.sand.materials.table import Materials
from gridarium.sand.sandbox.cell import AIR

Pixels = NDArray[np.uint8]
"""Red, green, blue and alpha, along the last axis."""
Mask = NDArray[np.bool_]

_OPAQUE = 255
_HALF_OPAQUE = 128


class Colors(NamedTuple):
    """The distinct colours of some pixels, so that each is matched once, however common it is."""

    codes: NDArray[np.uint32]
    """Each colour as one number, in order."""
    counts: Indices
    of_pixel: Indices
    """Which of the colours each pixel has."""

    @classmethod
    def of(cls, pixels: Pixels) -> Self:
        pixel_codes = codes_of(pixels)
        codes, counts = np.unique(pixel_codes, return_counts=True)
        return cls(codes, counts, codes.searchsorted(pixel_codes))


class Match(NamedTuple):
    """For each of some `Colors`: its material, and whether that is more than a guess."""

    ids: Ids
    is_exact: Mask


def codes_of(colors: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """Each RGBA or opaque RGB colour as one number."""
    if colors.shape[-1] == 3:
        colors = np.insert(colors, 3, _OPAQUE, axis=-1)
    return colors.view(np.uint32)[..., 0]


def nearest_materials(colors: Colors, materials: Materials) -> Match:
    """The material of the nearest colour, or air for a colour that is mostly clear.

    A device counts only if the picture has its very colour, since older pictures mean no device.
    """
    rgba = colors.codes.view(np.uint8).reshape(-1, 4).astype(np.int32)
    alpha = rgba[:, 3]
    is_present = np.isin(codes_of(np.array(materials.colors, np.uint8)), colors.codes)
    palette = {
        material: color
        for material, color in enumerate(materials.colors)
        if material < materials.first_device or is_present[material]
    }
    nearest, distances = _nearest_colors(rgba[:, :3], palette)
    nearest[alpha < _HALF_OPAQUE] = AIR
    return Match(nearest, is_exact=(alpha == 0) | ((alpha == _OPAQUE) & (distances == 0)))


def _nearest_colors(colors: NDArray[np.int32], palette: Mapping[int, Color]) -> tuple[Ids, Indices]:
    """For each colour, the id of the nearest in the palette and the square of its distance."""
    nearest = np.zeros(len(colors), np.uint8)
    least = np.full(len(colors), np.iinfo(np.int64).max)
    for index, candidate in palette.items():
        distances = np.square(colors - candidate).sum(axis=1)
        nearest[distances < least] = index
        least = np.minimum(least, distances)
    return nearest, least


def warn_of_guesses(picture: str, colors: Colors, match: Match, materials: Materials) -> None:
    """Say how many pixels were guessed to be each material, if any were."""
    is_guess = ~match.is_exact
    if not is_guess.any():
        return
    guessed = np.bincount(match.ids[is_guess], weights=colors.counts[is_guess]).astype(np.int64)
    drawn_exactly = {AIR, *match.ids[match.is_exact].tolist()}

    def importance(material: int) -> tuple[bool, int]:
        # A material that was drawn nowhere in its own colour is the likeliest to be a mistake.
        return material not in drawn_exactly, guessed[material]

    names = list(materials.kinds)
    in_order = sorted(np.flatnonzero(guessed).tolist(), key=importance, reverse=True)
    listing = listed([f"{guessed[material]:,} {names[material]}" for material in in_order])
    warn(
        f"{quote(picture)}: {guessed.sum():,} pixels matched no material exactly and became the "
        f"nearest: {listing}; draw in the exact colours, without smoothing, on black or "
        "transparent, and save it as PNG"
    )
