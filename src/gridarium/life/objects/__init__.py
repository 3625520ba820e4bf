"""What a pattern is, and what it turns into.

An **object** is a still life, an oscillator or a spaceship. `identify_plane.py` and
`identify_grid.py` lead the inquiry, and `report.py` words the answer.
"""
