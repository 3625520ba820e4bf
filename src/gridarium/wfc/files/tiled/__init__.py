"""The `.tmx` maps of the Tiled editor: reading one as an example, and writing an output as one.

A map has *layers*, each of which holds an *id* for every cell, or 0 where it is empty. The ids run
through the map's tilesets in turn, and their top bits say how the tile is flipped. All that is
stacked in one cell counts as one of our tiles.

A module that reads a part of a map may raise ValueError, to which `reading.py` adds the map's name.
"""
