"""The parts of a Tiled map that are kept with its tiles, so that an output can be saved like it."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class TiledMap:
    """A map of the Tiled editor, without its cells. `files/tiled/` reads and writes these."""

    layers: list[Element]
    """The tile layers, from the bottom up, with their properties but without their data."""
    ids: NDArray[np.uint32]
    """Tiled's ids, indexed [tile, layer]. One of our tiles is all that is stacked in a cell."""
    tilesets: list[Element]
    """The tilesets, each written out in full, with its images named as in `files`."""
    files: dict[str, bytes]
    """The content of each file that the map needs, by its name."""
