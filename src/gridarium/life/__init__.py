"""Conway's Game of Life, and every other birth/survival rule.

Start with `world.py`. It runs in a `Space`: `bounded.py`, whose engine is in `grid/`, or
`unbounded.py`, whose engines are in `plane/`.
"""
