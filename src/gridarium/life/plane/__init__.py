"""Life without edges: a quadtree of cells, and two engines that advance it.

Start with `nodes.py` for the quadtree, and with `plane.py` for the engines.
"""
