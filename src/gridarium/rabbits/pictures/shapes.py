"""The shapes of the animals, each a list of ovals that are drawn in order.

An oval is its middle across and down, its two radii, and its paint. Lengths are in the animal's own
size. On a board an animal is a **face**, and in a landscape a **figure** that looks to the right.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.rabbits.species.table import Shape

FUR, SHADE, PALE, EAR, EYE = range(5)

_Oval = tuple[float, float, float, float, int]


def _both_sides(*ovals: _Oval) -> list[_Oval]:
    return [(side * across, *rest) for across, *rest in ovals for side in (-1, 1)]  # type: ignore[misc]


_HEAD = [(0.0, 0.0, 1.0, 1.0, FUR), *_both_sides((0.36, -0.28, 0.11, 0.11, EYE))]
_FACES: dict[Shape, list[_Oval]] = {
    "rabbit": _both_sides((0.48, -1, 0.33, 0.9, EAR)) + _HEAD,
    "fox": _both_sides((0.48, -1, 0.33, 0.45, EAR)) + _HEAD,
    "deer": _both_sides((0.4, -1.3, 0.1, 0.7, SHADE), (1, -0.6, 0.45, 0.25, EAR)) + _HEAD,
    "mouse": _both_sides((0.75, -0.8, 0.48, 0.48, EAR)) + _HEAD,
}
_FIGURES: dict[Shape, list[_Oval]] = {
    "rabbit": [
        (-0.15, 0.32, 0.85, 0.5, SHADE),
        (-0.15, 0.15, 0.85, 0.6, FUR),
        (0.42, -0.95, 0.15, 0.5, FUR),
        (0.72, -0.95, 0.17, 0.52, FUR),
        (0.72, -0.92, 0.09, 0.38, EAR),
        (0.68, -0.25, 0.48, 0.38, FUR),
        (-1.0, 0.1, 0.22, 0.22, PALE),
        (0.84, -0.32, 0.07, 0.07, EYE),
    ],
    "fox": [
        (-0.55, 0.6, 0.11, 0.45, SHADE),
        (0.55, 0.6, 0.11, 0.45, SHADE),
        (-1.35, -0.1, 0.65, 0.3, FUR),
        (-1.82, -0.1, 0.22, 0.2, PALE),
        (0.0, 0.05, 1.0, 0.5, FUR),
        (0.8, -0.85, 0.17, 0.32, FUR),
        (1.08, -0.85, 0.17, 0.32, FUR),
        (1.08, -0.85, 0.09, 0.21, EAR),
        (1.35, -0.24, 0.4, 0.16, PALE),
        (1.0, -0.36, 0.48, 0.38, FUR),
        (1.18, -0.44, 0.07, 0.07, EYE),
    ],
    "deer": [
        (-0.62, 0.7, 0.09, 0.6, SHADE),
        (0.5, 0.7, 0.09, 0.6, SHADE),
        (0.72, -1.4, 0.06, 0.45, SHADE),
        (0.95, -1.4, 0.06, 0.4, SHADE),
        (0.72, -0.45, 0.22, 0.55, FUR),
        (-0.05, 0.05, 0.92, 0.46, FUR),
        (0.5, -1.02, 0.22, 0.1, EAR),
        (0.98, -0.88, 0.42, 0.24, FUR),
        (-0.95, -0.15, 0.16, 0.2, PALE),
        (1.05, -0.94, 0.06, 0.06, EYE),
    ],
    "mouse": [
        (-1.05, 0.38, 0.55, 0.06, SHADE),
        (-0.05, 0.3, 0.75, 0.42, SHADE),
        (-0.05, 0.15, 0.75, 0.5, FUR),
        (0.45, -0.35, 0.28, 0.28, FUR),
        (0.45, -0.35, 0.17, 0.17, EAR),
        (0.75, 0.15, 0.48, 0.3, FUR),
        (0.9, 0.05, 0.07, 0.07, EYE),
    ],
}


def ovals_of(shape: Shape, as_a_face: bool) -> NDArray[np.float64]:
    return np.array((_FACES if as_a_face else _FIGURES)[shape], np.float64)
