"""Reading the temperatures of a grid from a number, an array or an `.npy` file."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarium.core import limits
from gridarium.core.errors import FileError, SettingError, quote
from gridarium.core.files.arrays import array_in
from gridarium.core.files.source import Source


def temperatures_in(setting: float | Source, size: tuple[int, int]) -> NDArray[Any]:
    """The temperature of each cell, from the setting `temperature`."""
    if not isinstance(setting, Source):
        return checked_temperatures(setting, size)
    array = array_in(setting)
    if array is None:
        raise FileError(f"temperature {quote(setting)} is not an .npy file; save it with np.save")
    return checked_temperatures(array, size)


def checked_temperatures(degrees: ArrayLike, size: tuple[int, int]) -> NDArray[Any]:
    """An array of the grid's shape, from such an array or from one number for all."""
    width, height = size
    try:
        array = np.asarray(degrees)
    except ValueError:
        raise SettingError("temperature: the rows must all have the same length") from None
    if array.dtype.kind not in "iuf":
        raise SettingError(f"temperature {quote(degrees)}: expected degrees, or an array of them")
    if array.shape not in ((), (height, width)):
        raise SettingError(
            f"temperature has shape {array.shape}, and the grid has {(height, width)}; "
            "give one number, or an array of (height, width)"
        )

    temperatures = np.broadcast_to(array, (height, width))
    if not limits.COLDEST <= array.min() <= array.max() <= limits.HOTTEST:  # NaN fails too.
        is_right = (temperatures >= limits.COLDEST) & (temperatures <= limits.HOTTEST)
        y, x = np.unravel_index(is_right.argmin(), temperatures.shape)
        raise SettingError(
            f"temperature has {temperatures[y, x]} at x={x}, y={y}; it must be in °C, "
            f"from {limits.COLDEST} to {limits.HOTTEST}"
        )
    return temperatures
