"""What an output keeps of a Tiled map."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class TiledMap:
    layers: list[Element]
    """Without their data."""
    ids: NDArray[np.uint32]
    """Indexed [tile, layer]: one of our tiles is all that is stacked in a cell."""
    tilesets: list[Element]
    """Each complete in itself, with its images named as in `files`."""
    files: dict[str, bytes]
